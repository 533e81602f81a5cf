package agentformat

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/schema"
)

// A file is one path that was asked for, and what came of it.
type file struct {
	path  string
	first *subAgent       // the first to name it, or nil for the target
	doc   *check.Document // nil if it could not be had
	root  tree.Node
	err   error  // from getting or parsing it
	agent *agent // nil unless it is an agent that can be judged
	// judged is set if an earlier report has its defects.
	judged bool
}

// An agent is a file in Agent Format 1.x.
type agent struct {
	*file
	subAgents []*subAgent
	byAlias   map[string]*subAgent
	// otherAliases holds the list of action_space that each other alias is in.
	otherAliases map[string]string
	// aliasesKnown is false when local_agents is too malformed to say that an
	// alias is not in it.
	aliasesKnown bool
	hasUnknown   bool // fields

	input, output schema.Shape
	required      []string // the fields of input that a caller must supply
	runs          []string // the aliases that its policy runs or routes to

	imposed, effective limits // by its ancestors; and with its own
}

// A subAgent is an entry of local_agents.
type subAgent struct {
	entry tree.Node
	alias string
	file  *file  // nil if its source is not followed
	cycle string // the way round the cycle that it closes, if it does
}

// definition returns the agent that s names, or nil if that is not known.
func (s *subAgent) definition() *agent {
	if s == nil || s.file == nil {
		return nil
	}
	return s.file.agent
}

// child is like definition, but is also nil if s closes a cycle.
func (s *subAgent) child() *agent {
	if s.cycle != "" {
		return nil
	}
	return s.definition()
}

func newAgent(f *file) *agent {
	space := f.root.Get("action_space")
	list := space.Get("local_agents")
	a := &agent{
		file: f, byAlias: map[string]*subAgent{}, otherAliases: map[string]string{},
		aliasesKnown: absentOr(space, tree.Object) && absentOr(list, tree.Array),
	}
	for _, entry := range list.Items() {
		sub := &subAgent{entry: entry, alias: entry.Get("alias").Text()}
		a.subAgents = append(a.subAgents, sub)
		if sub.alias == "" {
			a.aliasesKnown = false
		} else if a.byAlias[sub.alias] == nil {
			a.byAlias[sub.alias] = sub
		}
	}
	for _, name := range []string{"local_tools", "mcp_servers", "remote_agents"} {
		for _, entry := range space.Get(name).Items() {
			if alias := entry.Get("alias").Text(); alias != "" {
				a.otherAliases[alias] = name
			}
		}
	}
	return a
}

func absentOr(n tree.Node, kind tree.Kind) bool { return !n.Exists() || n.Kind() == kind }

func (a *agent) policyID() tree.Node { return a.root.Get("execution_policy").Get("id") }

// members yields the members of an object. Of repeated names it yields only the
// last, which is the one that has effect.
func members(object tree.Node) iter.Seq2[string, tree.Node] {
	return func(yield func(string, tree.Node) bool) {
		for name, value := range object.Members() {
			if object.Get(name) == value && !yield(name, value) {
				return
			}
		}
	}
}

func (r *run) readFiles(ctx context.Context, target *check.Target, out *check.Outcome) error {
	files := load(ctx, target)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if files[0].unread() {
		return files[0].err
	}
	r.files = files
	r.ledger = ledgerOf(ctx, target.URL())
	for i, f := range files {
		if f.agent != nil {
			r.agents = append(r.agents, f.agent)
		}
		switch f.judged = i > 0 && r.ledger.reportOn(f.path) != ""; {
		case f.judged:
		case f.agent != nil:
			judgeYAML(out, f.root)
		case !f.unread(): // that is for the tree's step, where the reference is
			explainUnusable(out, f)
		}
	}
	if files[0].agent == nil {
		r.ledger.enter(files)
		out.Stop()
	}
	return nil
}

// unread reports whether f is absent or could not be looked at.
func (f *file) unread() bool {
	_, malformed := errors.AsType[*tree.SyntaxError](f.err)
	return f.err != nil && !malformed
}

func judgeYAML(out *check.Outcome, root tree.Node) {
	for repeat, first := range root.Repeats() {
		out.Report(ruleRepeatedKey, repeat, "key %q is already set on line %d", repeat.Text(), first.Locate().Line)
	}
	if at, ok := root.NextDocument(); ok {
		out.Report(ruleSecondDocument, at, "a second YAML document starts here; only the first is checked")
	}
}

// explainUnusable says why a file that was read leaves nothing to judge.
func explainUnusable(out *check.Outcome, f *file) {
	malformed, _ := errors.AsType[*tree.SyntaxError](f.err)
	text := bytes.TrimSpace(f.doc.Text())
	second, hasSecond := f.root.NextDocument()
	switch {
	case isAgent(f.root):
		declared := f.root.Get("schema_version")
		out.Report(ruleUnsupportedVersion, declared, "schema_version is %s, and only major version 1 is known", declared.Text())
	case f.doc.IsHTML():
		out.Report(ruleNotAnAgent.WithFix("Remove the markup, or save the raw file in place of the page that shows it."), f.doc.At(0), "the file starts with HTML, not YAML")
	case len(text) == 0:
		out.Report(ruleNotAnAgent, f.doc.At(0), "the file is empty")
	case bytes.HasPrefix(text, []byte("```")):
		out.Report(ruleSyntax.WithFix("Remove the ``` lines."), f.doc.At(bytes.IndexByte(f.doc.Text(), '`')), "the file starts with a Markdown code fence")
	case malformed != nil:
		out.Report(ruleSyntax, malformed, "the file does not parse: %s", malformed.Reason)
	case hasSecond:
		out.Report(ruleSecondDocument, second, "a second YAML document starts here, and the first is not an agent")
	case f.root.Kind() != tree.Object || f.root.Len() == 0:
		is := map[tree.Kind]string{tree.Null: "empty", tree.Object: "empty", tree.Array: "a list"}[f.root.Kind()]
		out.Report(ruleNotAnAgent, f.root, "the file is %s, not an agent definition", cmp.Or(is, "plain text"))
	default:
		out.Report(ruleNotAnAgent, f.root, "the file is not an agent definition: its keys are %s", prose.List(slices.Collect(f.root.Names())))
	}
}

// load gets the target and every file that it leads to, each once, breadth
// first. It judges nothing.
func load(ctx context.Context, target *check.Target) []*file {
	files := []*file{{path: target.URL()}}
	byPath := map[string]*file{path.Clean(target.URL()): files[0]}
	for i := 0; i < len(files) && ctx.Err() == nil; i++ {
		f := files[i]
		if f.doc, f.err = target.Get(ctx, f.resource()); f.err == nil {
			f.root, f.err = f.doc.Tree(ctx)
		}
		if f.err != nil || !isAgent(f.root) || isUnsupported(f.root) {
			continue
		}
		f.agent = newAgent(f)
		for _, sub := range f.agent.subAgents {
			name, ok := sub.resolve(f.doc)
			if !ok {
				continue
			}
			if byPath[name] == nil {
				byPath[name] = &file{path: name, first: sub}
				files = append(files, byPath[name])
				target.Prefetch(ctx, byPath[name].resource())
			}
			sub.file = byPath[name]
		}
	}
	return files
}

// resource accepts HTML: a local file that holds it is wrong, not absent.
func (f *file) resource() check.Resource { return check.Resource{URL: f.path, HTML: true} }

func (s *subAgent) source() tree.Node { return s.entry.Get("source") }

// sourceType returns "" if the field is malformed.
func (s *subAgent) sourceType() string {
	if declared := s.entry.Get("source_type"); declared.Exists() {
		return declared.Text()
	}
	return "file"
}

// resolve returns the path of the file that s names in doc, if it names one.
func (s *subAgent) resolve(doc *check.Document) (string, bool) {
	source := strings.ReplaceAll(s.source().Text(), `\`, "/")
	if s.sourceType() != "file" || source == "" || !isRelative(source) {
		return "", false
	}
	// A source is a path, not a URL, so % and # in it are ordinary characters.
	name, err := doc.Resolve((&url.URL{Path: "./" + source}).String())
	return name, err == nil
}

// isRelative is false for a URL, and for an absolute path of any system.
func isRelative(source string) bool {
	first, _, nested := strings.Cut(source, "/")
	return !nested || first != "" && first != "~" && !strings.HasSuffix(first, ":")
}
