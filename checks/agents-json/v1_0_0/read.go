package agentsjson

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/formats/schema"
)

// A reader builds a contract, and reports each member that has the wrong type.
type reader struct {
	out    *check.Outcome
	faults int
	room   int // for more sources, flows, actions, links and parameters
}

// partCost is how many values one part of the model counts as. The parts of a
// real document are never this small.
const partCost = 50

// admit reports whether the model may have n more parts.
func (r *reader) admit(n int) bool {
	r.room -= n
	return r.room >= 0
}

func readContract(out *check.Outcome, root tree.Node, shape Shape, limits check.Limits) (*contract, error) {
	most := limits.Values / partCost
	r := &reader{out: out, room: most}
	c := &contract{root: root, shape: shape, sourceByID: map[string]*source{}, actionByID: map[string]*action{}}
	r.expect("info", root.Get("info"), tree.Object)
	for _, override := range r.entries("overrides", root.Get("overrides")) {
		if r.entry("an override", override, tree.Object) {
			c.overrides = append(c.overrides, override)
		}
	}
	c.badSources = r.faultsIn(func() {
		c.sources = r.sources(root)
		c.actions = r.actions("actions", first(root, "actions", "operations"))
	})
	c.badFlows = r.faultsIn(func() {
		for key, n := range r.entries("flows", first(root, "flows", "workflows")) {
			if r.entry("a flow", n, tree.Object) {
				c.flows = append(c.flows, r.flow(key, n))
			}
		}
	})
	for _, n := range root.Get("links").Items() {
		if l := readLink(n); (l.origin.Exists() || l.target.Exists()) && !first(n, "href", "url").IsSet() && r.admit(1) { // the rest lead to pages
			c.links = append(c.links, l)
		}
	}
	c.allActions = slices.Clone(c.actions)
	for _, f := range c.flows {
		c.allActions, c.allFields = append(c.allActions, f.actions...), append(c.allFields, f.fields)
	}
	for _, a := range c.allActions {
		c.allFields = append(c.allFields, a.fields)
	}
	c.allFields = slices.DeleteFunc(c.allFields, func(f *fields) bool { return f == nil })
	for _, s := range slices.Backward(c.sources) {
		c.sourceByID[s.name] = s
	}
	for _, a := range slices.Backward(c.actions) {
		c.actionByID[a.name] = a
	}
	delete(c.actionByID, "")
	if !r.admit(0) {
		passed := &fetch.LimitError{Limit: "Values", Max: fmt.Sprintf("%d sources, flows, actions, links and parameters", most)}
		return nil, &fetch.Error{URL: root.Resource(), Cause: fetch.CauseLimit, Err: passed}
	}
	return c, nil
}

func (r *reader) faultsIn(read func()) bool {
	before := r.faults
	read()
	return r.faults > before
}

// expect reports whether an optional member is there with one of the kinds.
func (r *reader) expect(name string, n tree.Node, kinds ...tree.Kind) bool {
	return n.IsSet() && r.entry(name, n, kinds...)
}

// entry is expect for a value that may not be null.
func (r *reader) entry(name string, n tree.Node, kinds ...tree.Kind) bool {
	if slices.Contains(kinds, n.Kind()) {
		return true
	}
	r.faults++
	want := schema.Article(kinds[0])
	r.out.Report(ruleMalformedMember.WithFix("Make it %s.", want), n, "%s is %s, not %s", name, schema.Article(n.Kind()), want)
	return false
}

// entries yields the items of a list, or the members of a map from ids, each
// with its key.
func (r *reader) entries(name string, n tree.Node) iter.Seq2[id, tree.Node] {
	return func(yield func(id, tree.Node) bool) {
		if !r.expect(name, n, tree.Array, tree.Object) || !r.admit(n.Len()) {
			return
		}
		if n.Get("id").Kind() == tree.String { // one entry without its list
			r.entry(name, n, tree.Array)
			return
		}
		for _, item := range n.Items() {
			if !yield(id{at: item}, item) {
				return
			}
		}
		for key, member := range n.Members() {
			if !yield(id{key, member.Key()}, member) {
				return
			}
		}
	}
}

// id reads the id of n, which may be its name or its key.
func (r *reader) id(key id, n tree.Node) id {
	declared := n.Get("id")
	if !declared.IsSet() && key.name == "" {
		declared = n.Get("name")
	}
	if r.expect("id", declared, tree.String, tree.Number) {
		return id{declared.Scalar(), declared}
	}
	return key
}

func (r *reader) sources(root tree.Node) []*source {
	var sources []*source
	add := func(key id, n tree.Node) *source {
		s := &source{id: r.id(key, n), node: n, ref: n}
		if n.Kind() == tree.Object {
			s.ref = first(n, "path", "url", "openapi", "spec", "href")
			s.inline = n.Get("paths").Kind() == tree.Object
		}
		sources = append(sources, s)
		return s
	}
	for key, n := range r.entries("sources", root.Get("sources")) {
		if r.entry("a source", n, tree.Object, tree.String) {
			if add(key, n).name == "" && root.Get("agentsJson").IsSet() && n.Get("path").IsSet() && !n.Get("id").IsSet() {
				r.faults++
				r.out.Report(ruleMalformedMember.WithFix("Give it the id that actions use as sourceId."), n, "a source has no id")
			}
		}
	}
	if sources != nil {
		return sources
	}
	single, hinted := first(root, "source", "openapi"), first(root.Get("links"), "openapi")
	if !hinted.IsSet() {
		hinted = first(root.Get("api"), "openapi", "spec")
	}
	switch {
	case root.Get("paths").Kind() == tree.Object && first(root, "openapi", "swagger").IsSet():
		add(id{at: root}, root)
	case single.Kind() == tree.Object, strings.Trim(single.Text(), "0123456789.") != "": // not a version number
		add(id{at: single}, single)
	case hinted.Kind() == tree.String:
		add(id{at: hinted}, hinted).optional = true
	}
	return sources
}

func (r *reader) flow(key id, n tree.Node) *flow {
	f := &flow{node: n}
	f.damaged = r.faultsIn(func() {
		f.id = r.id(key, n)
		f.actions = r.actions("actions", first(n, "actions", "steps"))
		if links := n.Get("links"); r.expect("links", links, tree.Array) && r.admit(links.Len()) {
			for _, l := range links.Items() {
				if r.entry("a link", l, tree.Object) {
					f.links = append(f.links, readLink(l))
				}
			}
		}
		if declared := n.Get("fields"); r.expect("fields", declared, tree.Object) {
			f.fields = r.fields(declared, true)
		} else {
			f.fields = r.fields(n, false)
		}
	})
	return f
}

func readLink(n tree.Node) *link {
	return &link{n, first(n, "origin", "from", "source"), first(n, "target", "to")}
}

func (r *reader) actions(name string, list tree.Node) []*action {
	var actions []*action
	for key, n := range r.entries(name, list) {
		if r.entry("an action", n, tree.Object, tree.String) {
			actions = append(actions, r.action(key, n))
		}
	}
	return actions
}

func (r *reader) action(key id, n tree.Node) *action {
	a := &action{id: r.id(key, n), node: n, sourceID: first(n, "sourceId", "source_id", "source")}
	named := first(n, "operationId", "operation_id")
	switch other := first(n, "operation", "action", "actionId", "action_id", "uses", "call"); {
	case named.IsSet(): // whatever it holds, it claims to be a name
		a.callee = id{named.Scalar(), named}
	case n.Kind() == tree.String:
		a.callee = id{n.Text(), n}
	case other.Kind() == tree.String:
		a.callee = id{other.Text(), other}
	}
	a.method, a.path = splitRoute(a.callee.name)
	if !named.IsSet() && a.path == "" && !isIdentifier(a.callee.name) {
		a.callee = id{}
	}
	if endpoint := first(n, "endpoint", "path", "url"); a.path == "" && endpoint.Text() != "" {
		if a.method, a.path = splitRoute(endpoint.Text()); a.path == "" {
			a.method, a.path = strings.ToUpper(n.Get("method").Text()), endpoint.Text()
		}
		if !a.callee.at.Exists() {
			a.callee.at = endpoint
		}
	}
	if a.name == "" {
		a.name = a.callee.name
	}
	if a.path != "" || !named.IsSet() {
		a.fields = r.fields(n, false)
	}
	return a
}

// splitRoute reads "POST /tasks", which prose may follow. It returns nothing for
// any other text.
func splitRoute(text string) (method, path string) {
	method, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	path, _, _ = strings.Cut(strings.TrimSpace(rest), " ")
	if len(method) > len("OPTIONS") || !strings.HasPrefix(path, "/") && !strings.Contains(path, "://") {
		return "", ""
	}
	if method = strings.ToUpper(method); !slices.Contains(methods, method) {
		return "", ""
	}
	return method, path
}

var methods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

func isIdentifier(text string) bool {
	return text != "" && !strings.HasSuffix(text, ".") && !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}

// fields reads the inputs and output that n declares, or returns nil if it
// declares none. A Wildcard fields object is held to its format; elsewhere only
// what clearly is a declaration counts, as a step's "input" may be its arguments.
func (r *reader) fields(n tree.Node, wildcard bool) *fields {
	f := new(fields)
	parameters := first(n, "parameters", "params", "inputs", "inputSchema", "input_schema", "input")
	body, responses := first(n, "requestBody", "request_body"), n.Get("responses")
	if wildcard || parameters == n.Get("parameters") && parameters.Kind() != tree.String {
		r.expect("parameters", parameters, tree.Array, tree.Object)
	}
	if wildcard {
		r.expect("requestBody", body, tree.Object)
		r.expect("content", body.Get("content"), tree.Object)
		r.expect("responses", responses, tree.Object)
	}
	if r.admit(parameters.Len() + parameters.Get("properties").Len() + body.Get("content").Len()) {
		f.readParameters(parameters, wildcard)
		f.readBody(body)
	}
	f.success = content{schema: responses.Get("success"), examples: examplesOf(responses)}
	if output := first(n, "outputSchema", "output_schema", "output", "returns"); !responses.IsSet() && isSchema(output) {
		f.success.schema = output
	}
	if !wildcard && !f.hasParameters && f.bodies == nil && !f.success.schema.IsSet() {
		return nil
	}
	return f
}

func isSchema(n tree.Node) bool {
	return n.Get("type").Kind() == tree.String || n.Get("properties").Kind() == tree.Object || n.Get("$ref").Exists()
}

func (f *fields) readParameters(list tree.Node, wildcard bool) {
	add := func(name string, n tree.Node, required bool) {
		p := parameter{name: name, node: n, required: required || n.Get("required").Bool()}
		if n.Kind() == tree.Object {
			p.schema = n
		}
		if inner := n.Get("schema"); inner.IsSet() {
			p.schema = inner
		}
		f.parameters = append(f.parameters, p)
	}
	switch {
	case list.Kind() == tree.Array:
		for _, n := range list.Items() {
			add(strings.TrimSpace(n.Text()+n.Get("name").Text()), n, false)
		}
	case list.Get("type").Text() == "object" || list.Get("$ref").Exists() || prose.Fold(list.Key().Text()) == "inputschema" && list.IsSet():
		f.wholeInput = list
		required := map[string]bool{}
		for _, name := range list.Get("required").Items() {
			required[name.Text()] = true
		}
		for name, n := range list.Get("properties").Members() {
			add(name, n, required[name])
		}
	default:
		for name, n := range list.Members() {
			if wildcard || isSchema(n) || first(n, "type", "description").IsSet() {
				add(name, n, false)
			}
		}
	}
	f.hasParameters = list.Kind() == tree.Array || f.parameters != nil || f.wholeInput.IsSet()
}

func (f *fields) readBody(body tree.Node) {
	f.bodyRequired = body.Get("required").Bool()
	for mediaType, media := range body.Get("content").Members() {
		examples := examplesOf(media)
		if f.bodies == nil { // some write the example beside the content, not in it
			examples = append(examples, examplesOf(body)...)
		}
		f.bodies = append(f.bodies, content{mediaType, media.Get("schema"), examples})
	}
	switch {
	case f.bodies != nil:
	case body.Get("schema").IsSet():
		f.bodies = []content{{schema: body.Get("schema"), examples: examplesOf(body)}}
	case isSchema(body):
		f.bodies = []content{{schema: body}}
	}
}

// examplesOf returns the examples that stand beside a schema, in any of OpenAPI's forms.
func examplesOf(holder tree.Node) []tree.Node {
	var examples []tree.Node
	if example := holder.Get("example"); example.IsSet() {
		examples = append(examples, example)
	}
	for _, example := range holder.Get("examples").Items() {
		examples = append(examples, example)
	}
	return append(examples, namedExamples(holder)...)
}

func namedExamples(holder tree.Node) (examples []tree.Node) {
	for _, named := range holder.Get("examples").Members() {
		if value := named.Get("value"); value.IsSet() {
			examples = append(examples, value)
		}
	}
	return examples
}
