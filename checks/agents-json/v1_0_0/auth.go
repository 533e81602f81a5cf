package agentsjson

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
)

var authNames = []string{"securitySchemes", "auth", "authentication", "security"}

func isAuthName(name string) bool { return slices.Contains(authNames, name) }

// A need says what running something takes. Only a sound declaration makes a
// need: a faulty one has its own finding.
type need struct{ credentials, payment bool }

func (n need) or(other need) need {
	return need{n.credentials || other.credentials, n.payment || other.payment}
}

// An authJudge judges the auth declarations of a contract and its operations.
type authJudge struct {
	*run
	out     *check.Outcome
	seen    *Security
	named   map[string]tree.Node // the schemes that a requirement in the document may name
	blind   bool                 // an unread source may hold more
	schemes map[tree.Node]need   // those judged so far
	lists   map[tree.Node]need
}

func newAuthJudge(r *run, out *check.Outcome, seen *Security) *authJudge {
	j := &authJudge{run: r, out: out, seen: seen, named: map[string]tree.Node{}, schemes: map[tree.Node]need{}, lists: map[tree.Node]need{}}
	known := map[tree.Node]bool{}
	learn := func(schemes tree.Node) {
		if known[schemes] {
			return
		}
		known[schemes] = true
		for name, scheme := range schemes.Members() {
			j.named[name] = scheme
		}
	}
	for _, s := range r.contract.sources {
		if j.blind = j.blind || s.api == nil; s.api != nil {
			learn(s.api.Schemes())
		}
		learn(s.node.Get("securitySchemes"))
	}
	root := r.contract.root
	learn(root.Get("components").Get("securitySchemes"))
	for _, name := range authNames[:3] {
		if declared := root.Get(name); !declared.Get("type").IsSet() || declared.Get("type").Kind() == tree.Object {
			learn(declared)
			learn(declared.Get("schemes"))
		}
	}
	return j
}

// judgeHolder judges what the document or a source declares, and returns what
// that demands of every call.
func (j *authJudge) judgeHolder(holder tree.Node) need {
	var demanded need
	for _, name := range authNames {
		declared := holder.Get(name)
		switch {
		case !declared.IsSet():
		case name == "security" && declared.Kind() == tree.Array:
			demanded = demanded.or(j.judgeRequirements(declared, nil))
		case name == "securitySchemes": // it only defines
			j.judgeDeclaration(name, declared)
		default:
			demanded = demanded.or(j.judgeDeclaration(name, declared))
		}
	}
	return demanded
}

// judgeDeclaration judges one scheme, or a list or map of them.
func (j *authJudge) judgeDeclaration(name string, n tree.Node) need {
	group := n
	if inner := first(n, "schemes", "methods", "options"); inner.Kind() >= tree.Array && !n.Get("type").IsSet() {
		group = inner
	}
	var demanded need
	nested := false
	for _, item := range group.Items() {
		demanded = demanded.or(j.judgeDeclaration("", item))
	}
	for key, member := range group.Members() {
		isScheme := member.Kind() == tree.Object && (member.Get("type").IsSet() || group != n || knownType(key)) ||
			name == "securitySchemes" || member.Kind() == tree.Number && knownType(key)
		if isScheme && n.Get("type").Kind() != tree.String {
			nested, demanded = true, demanded.or(j.judgeScheme(key, member))
		}
	}
	optional := n.Get("required").Kind() == tree.Bool && !n.Get("required").Bool()
	switch {
	case nested, group.Kind() == tree.Array, group.Kind() == tree.Object && group.Len() == 0 && name != "auth" && name != "authentication":
	case optional && !n.Get("type").IsSet():
	case name == "security" && isRequirement(n):
		demanded = j.judgeRequirement(n, nil)
	default:
		demanded = j.judgeScheme("", n)
	}
	if optional {
		return need{}
	}
	return demanded
}

func isRequirement(n tree.Node) bool {
	for _, scopes := range n.Members() {
		if scopes.Kind() != tree.Array {
			return false
		}
	}
	return n.Kind() == tree.Object
}

// judgeRequirements judges a list of alternatives. Their names are those of
// the source's schemes, or for a nil source of any.
func (j *authJudge) judgeRequirements(list tree.Node, s *source) need {
	if known, ok := j.lists[list]; ok {
		return known
	}
	var demanded need
	anonymous := false
	if list.IsSet() && list.Kind() != tree.Array {
		j.out.Report(ruleAuthMalformed.WithFix(`Write a list of requirements, such as [{"scheme": []}].`), list, "security is %s, not a list", schema.Article(list.Kind()))
	}
	for _, item := range list.Items() {
		switch {
		case item.Kind() == tree.Object && item.Len() == 0:
			anonymous = true
		case s == nil && j.named[item.Text()].Exists():
			demanded = demanded.or(j.judgeScheme(item.Text(), j.named[item.Text()]))
		case item.Kind() == tree.String && !knownType(item.Text()):
			demanded = demanded.or(j.undeclared(item, s, maps.Keys(j.named)))
		case item.Kind() != tree.Object, item.Get("type").Kind() == tree.String:
			demanded = demanded.or(j.judgeScheme("", item))
		default:
			demanded = demanded.or(j.judgeRequirement(item, s))
		}
	}
	if anonymous {
		demanded = need{}
	}
	j.lists[list] = demanded
	return demanded
}

func (j *authJudge) judgeRequirement(requirement tree.Node, s *source) need {
	var demanded need
	for name, scopes := range requirement.Members() {
		scheme, candidates := j.named[name], maps.Keys(j.named)
		if s != nil {
			scheme, candidates = s.api.Schemes().Get(name), s.api.Schemes().Names()
		}
		switch {
		case !scheme.Exists():
			demanded = demanded.or(j.undeclared(scopes.Key(), s, candidates))
		case scopes.Kind() == tree.Number || scopes.Kind() == tree.Bool:
			j.out.Report(ruleAuthMalformed.WithFix("List the scopes, or write []."), scopes, "the scopes of %q are %s, not a list", name, schema.Article(scopes.Kind()))
		default:
			demanded = demanded.or(j.judgeScheme(name, scheme))
		}
	}
	return demanded
}

// undeclared judges a requirement whose name is that of no known scheme.
func (j *authJudge) undeclared(name tree.Node, s *source, candidates iter.Seq[string]) need {
	if s == nil && j.blind {
		return need{credentials: true}
	}
	rule := j.suggest(ruleAuthMalformed.WithFix("Declare it under securitySchemes."), name.Text(), candidates)
	j.out.Report(rule, name, "security requires the scheme %q, which is not declared", name.Text())
	return need{}
}

func (j *authJudge) judgeScheme(name string, n tree.Node) need {
	n, unresolved := j.schemas.Deref(n)
	if unresolved != nil {
		if unresolved.Kind != schema.Malformed {
			return need{credentials: true}
		}
		j.out.Report(ruleAuthMalformed, unresolved.At, "%s", unresolved.Message)
		return need{}
	}
	if known, ok := j.schemes[n]; ok {
		return known
	}
	kind := schemeType(name, n)
	complete := judgeSchemeFields(j.out, kind, n)
	for value := range n.Walk() {
		if isURLName(value.Key().Text()) {
			complete = judgeURL(j.out, value) && complete
			for _, item := range value.Items() {
				complete = judgeURL(j.out, item) && complete
			}
		}
	}
	j.seen.Auth = listed(j.seen.Auth, func() AuthScheme { return AuthScheme{prose.Name(name), prose.Name(kind), complete} })
	if complete {
		j.schemes[n] = need{credentials: !isOpen(kind) && prose.Fold(kind) != "x402", payment: prose.Fold(kind) == "x402"}
	} else {
		j.schemes[n] = need{}
	}
	return j.schemes[n]
}

func isURLName(name string) bool {
	name = prose.Fold(name)
	return name == "issuer" || strings.HasPrefix(name, "authorizationserver") || strings.HasSuffix(name, "url") && name != "curl" || strings.HasSuffix(name, "endpoint")
}
