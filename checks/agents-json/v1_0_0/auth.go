package agentsjson

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/schema"
)

var authNames = []string{"securitySchemes", "auth", "authentication", "security"}

func isAuthName(name string) bool { return slices.Contains(authNames, name) }

// A need says what running something takes. Only a sound declaration makes a
// need: a faulty one has its own finding.
type need uint8

const (
	needsCredentials need = 1 << iota
	needsPayment
	needsWrite
)

func (n need) when(holds bool) need {
	if holds {
		return n
	}
	return 0
}

// An authJudge judges the auth declarations of a contract and its operations.
type authJudge struct {
	*run
	out     *check.Outcome
	seen    *Security
	named   map[string]tree.Node // the schemes that a requirement in the document may name
	schemes map[tree.Node]need   // those judged so far
	lists   map[tree.Node]need
	calls   map[*operation]need
	always  need // what the document demands of every call
}

func newAuthJudge(r *run, out *check.Outcome, seen *Security) *authJudge {
	j := &authJudge{run: r, out: out, seen: seen, named: map[string]tree.Node{}}
	j.schemes, j.lists, j.calls = map[tree.Node]need{}, map[tree.Node]need{}, map[*operation]need{}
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
	for _, s := range r.sources {
		if s.api != nil {
			learn(s.api.Schemes())
		}
		learn(s.node.Get("securitySchemes"))
	}
	learn(r.root.Get("components").Get("securitySchemes"))
	for _, name := range authNames[:3] {
		if declared := r.root.Get(name); !declared.Get("type").IsSet() || declared.Get("type").Kind() == tree.Object {
			learn(declared)
			learn(declared.Get("schemes"))
		}
	}
	return j
}

// judgeHolder judges what the document or a source declares, and returns what
// that demands of every call.
func (j *authJudge) judgeHolder(holder tree.Node) (demanded need) {
	for _, name := range authNames {
		declared := holder.Get(name)
		switch {
		case !declared.IsSet():
		case name == "security" && declared.Kind() == tree.Array:
			demanded |= j.judgeRequirements(declared, nil)
		case name == "securitySchemes": // it only defines
			j.judgeDeclaration(name, declared)
		default:
			demanded |= j.judgeDeclaration(name, declared)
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
		demanded |= j.judgeDeclaration("", item)
	}
	for key, member := range group.Members() {
		isScheme := member.Kind() == tree.Object && (member.Get("type").IsSet() || group != n || knownType(key)) ||
			name == "securitySchemes" || member.Kind() == tree.Number && knownType(key)
		if isScheme && n.Get("type").Kind() != tree.String {
			nested, demanded = true, demanded|j.judgeScheme(key, member)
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
		return 0
	}
	return demanded
}

func isRequirement(n tree.Node) bool {
	return n.Kind() == tree.Object && !n.Any(func(scopes tree.Node) bool { return scopes.Kind() != tree.Array })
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
			demanded |= j.judgeScheme(item.Text(), j.named[item.Text()])
		case item.Kind() == tree.String && !knownType(item.Text()):
			demanded |= j.undeclared(item, s, maps.Keys(j.named))
		case item.Kind() != tree.Object, item.Get("type").Kind() == tree.String:
			demanded |= j.judgeScheme("", item)
		default:
			demanded |= j.judgeRequirement(item, s)
		}
	}
	if anonymous {
		demanded = 0
	}
	j.lists[list] = demanded
	return demanded
}

func (j *authJudge) judgeRequirement(requirement tree.Node, s *source) (demanded need) {
	for name, scopes := range requirement.Members() {
		scheme, candidates := j.named[name], maps.Keys(j.named)
		if s != nil {
			scheme, candidates = s.api.Schemes().Get(name), s.api.Schemes().Names()
		}
		switch {
		case !scheme.Exists():
			demanded |= j.undeclared(scopes.Key(), s, candidates)
		case scopes.Kind() == tree.Number || scopes.Kind() == tree.Bool:
			j.out.Report(ruleAuthMalformed.WithFix("List the scopes, or write []."), scopes, "the scopes of %q are %s, not a list", name, schema.Article(scopes.Kind()))
		default:
			demanded |= j.judgeScheme(name, scheme)
		}
	}
	return demanded
}

// undeclared judges a requirement whose name is that of no known scheme.
func (j *authJudge) undeclared(name tree.Node, s *source, candidates iter.Seq[string]) need {
	if s == nil && j.unloaded { // which may declare it
		return needsCredentials
	}
	rule := shape.Suggest(ruleAuthMalformed.WithFix("Declare it under securitySchemes."), &j.names, name.Text(), candidates)
	j.out.Report(rule, name, "security requires the scheme %q, which is not declared", name.Text())
	return 0
}

func (j *authJudge) judgeScheme(name string, n tree.Node) need {
	n, unresolved := j.schemas.Deref(n)
	if unresolved != nil {
		if unresolved.Kind != schema.Malformed {
			return needsCredentials
		}
		j.out.Report(ruleAuthMalformed, unresolved.At, "%s", unresolved.Message)
		return 0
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
	j.seen.Auth = listed(j.seen.Auth, AuthScheme{prose.Name(name), prose.Name(kind), complete})
	pays := prose.Fold(kind) == "x402"
	j.schemes[n] = needsCredentials.when(complete && !isOpen(kind) && !pays) | needsPayment.when(complete && pays)
	return j.schemes[n]
}

func isURLName(name string) bool {
	name = prose.Fold(name)
	return name == "issuer" || strings.HasPrefix(name, "authorizationserver") || strings.HasSuffix(name, "url") && name != "curl" || strings.HasSuffix(name, "endpoint")
}

// schemeType returns the type of a scheme, which its shorthand or its name may give.
func schemeType(name string, n tree.Node) string {
	switch declared := first(n, "type", "scheme", "method"); {
	case n.Kind() == tree.String:
		return n.Text()
	case n.Kind() == tree.Bool && !n.Bool():
		return "none"
	case declared.IsSet() || !knownType(name):
		return declared.Text()
	}
	return name
}

func isOpen(kind string) bool {
	return slices.Contains([]string{"none", "public", "anonymous", "noauth", "open"}, prose.Fold(kind))
}

// needsNoMore reports whether the type alone tells a client what to send.
func needsNoMore(kind string) bool {
	return isOpen(kind) || slices.Contains([]string{"bearer", "bearertoken", "basic", "jwt", "digest", "mutualtls", "x402"}, prose.Fold(kind))
}

func isOAuth(kind string) bool {
	kind = prose.Fold(kind)
	return strings.HasPrefix(kind, "oauth") || kind == "openidconnect" || kind == "oidc"
}

func knownType(kind string) bool {
	return needsNoMore(kind) || isOAuth(kind) || prose.Fold(kind) == "apikey" || prose.Fold(kind) == "http"
}

// judgeSchemeFields reports whether a scheme is sound and complete.
func judgeSchemeFields(out *check.Outcome, kind string, n tree.Node) bool {
	switch place := first(n, "in", "location"); {
	case n.Kind() == tree.Number, n.Kind() == tree.Array, n.Kind() == tree.Null:
		out.Report(ruleAuthMalformed, n, "an auth declaration is %s, not an object", schema.Article(n.Kind()))
		return false
	case !memberKinds(out, n, tree.String, "type", "name", "in", "scheme"):
		return false
	case place.IsSet() && !slices.Contains([]string{"header", "query", "cookie"}, strings.ToLower(place.Text())):
		out.Report(ruleAuthMalformed.WithFix("Use header, query or cookie."), place, "credentials cannot be sent in %q", place.Scalar())
	case kind == "":
		out.Report(ruleAuthIncomplete, n, "the auth declaration has no type")
	case needsNoMore(kind), prose.Fold(kind) == "http" && n.Get("scheme").Text() != "":
		return true
	case prose.Fold(kind) == "http":
		out.Report(ruleAuthIncomplete.WithFix(`Add "scheme": "bearer" or "basic".`), n, "the http auth declaration has no scheme")
	case prose.Fold(kind) == "apikey":
		return judgeAPIKey(out, n)
	case isOAuth(kind):
		return judgeOAuth(out, n)
	default:
		out.Report(ruleAuthIncomplete.WithFix("Use apiKey, http, oauth2, openIdConnect or mutualTLS."), n, "the auth type %q is not a known one", kind)
	}
	return false
}

// memberKinds reports whether each of the named members that n has is of the kind.
func memberKinds(out *check.Outcome, n tree.Node, kind tree.Kind, names ...string) bool {
	for _, name := range names {
		if member := n.Get(name); member.IsSet() && member.Kind() != kind {
			out.Report(ruleAuthMalformed, member, "%s of an auth declaration is %s, not %s", name, schema.Article(member.Kind()), schema.Article(kind))
			return false
		}
	}
	return true
}

func judgeAPIKey(out *check.Outcome, n tree.Node) bool {
	header := first(n, "header", "headerName", "header_name").Text() != ""
	var lacks []string
	if first(n, "name", "param", "parameter", "keyName").Text() == "" && !header {
		lacks = append(lacks, "name")
	}
	if !first(n, "in", "location").IsSet() && !header {
		lacks = append(lacks, `place ("in")`)
	}
	if lacks != nil {
		out.Report(ruleAuthIncomplete, n, "the API key has no %s", strings.Join(lacks, " and no "))
	}
	return lacks == nil
}

func judgeOAuth(out *check.Outcome, n tree.Node) bool {
	if flows := n.Get("flows"); flows.IsSet() && flows.Kind() < tree.Array {
		return memberKinds(out, n, tree.Object, "flows")
	}
	var server, scopes, discovery bool
	for value := range n.Walk() {
		given := value.Text() != "" || value.Len() > 0
		switch prose.Fold(value.Key().Text()) {
		case "openidconnecturl", "discoveryurl", "metadataurl", "oauth2metadataurl", "resourcemetadata":
			discovery = discovery || given // that document lists the scopes too
		case "issuer", "authorizationurl", "authorizationendpoint", "tokenurl", "tokenendpoint",
			"authorizationserver", "authorizationservers", "deviceauthorizationurl":
			server = server || given
		case "scopes", "scope", "scopessupported":
			scopes = scopes || given
		default:
			continue
		}
		if kind := value.Kind(); kind == tree.Number || kind == tree.Bool {
			out.Report(ruleAuthMalformed, value, "%s of an auth declaration is %s", value.Key().Text(), schema.Article(kind))
			return false
		}
	}
	switch {
	case discovery || server && scopes:
		return true
	case server:
		out.Report(ruleOAuthIncomplete.WithFix("List the scopes, each with what it allows."), n, "OAuth is declared with no scopes")
	case scopes:
		out.Report(ruleOAuthIncomplete, n, "OAuth is declared with no endpoints and no issuer")
	default:
		out.Report(ruleOAuthIncomplete, n, "OAuth is declared with no endpoints, no issuer and no scopes")
	}
	return false
}
