package agentsjson

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/xslices"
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
	c.overrides = r.entries("overrides", root.Get("overrides"), tree.Object)
	c.badSources = r.faultsIn(func() {
		c.sources = r.sources(root)
		c.actions = r.actions(first(root, "actions", "operations"))
	})
	c.badFlows = r.faultsIn(func() {
		c.flows = xslices.Map(r.entries("flows", first(root, "flows", "workflows"), tree.Object), r.flow)
	})
	for _, n := range root.Get("links").Items() {
		origin, target := endsOf(n)
		if (origin.Exists() || target.Exists()) && !first(n, "href", "url").IsSet() && r.admit(1) { // the rest lead to pages
			c.links = append(c.links, n)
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

// entries returns those that have one of the kinds, of the items of a list or the
// members of a map from ids.
func (r *reader) entries(name string, list tree.Node, kinds ...tree.Kind) []tree.Node {
	if !r.expect(name, list, tree.Array, tree.Object) || !r.admit(list.Len()) {
		return nil
	}
	if list.Get("id").Kind() == tree.String { // one entry without its list
		r.entry(name, list, tree.Array)
		return nil
	}
	name = "an entry of " + name
	return slices.DeleteFunc(slices.Collect(list.Children()), func(n tree.Node) bool { return !r.entry(name, n, kinds...) })
}

// id reads the id of n, which may be its name, or its key in a map from ids.
func (r *reader) id(n, key tree.Node) id {
	declared := n.Get("id")
	if !declared.IsSet() && key.Text() == "" {
		declared = n.Get("name")
	}
	switch {
	case r.expect("id", declared, tree.String, tree.Number):
		return id{declared.Scalar(), declared}
	case key.Exists():
		return id{key.Text(), key}
	}
	return id{at: n}
}

func (r *reader) sources(root tree.Node) (sources []*source) {
	add := func(n, key tree.Node) *source {
		s := &source{id: r.id(n, key), node: n, ref: n, inline: n.Get("paths").Kind() == tree.Object}
		if n.Kind() == tree.Object && !s.inline {
			s.ref = first(n, "path", "url", "openapi", "spec", "href")
		}
		sources = append(sources, s)
		return s
	}
	for _, n := range r.entries("sources", root.Get("sources"), tree.Object, tree.String) {
		if add(n, n.Key()).name == "" && root.Get("agentsJson").IsSet() && n.Get("path").IsSet() && !n.Get("id").IsSet() {
			r.faults++
			r.out.Report(ruleMalformedMember.WithFix("Give it the id that actions use as sourceId."), n, "a source has no id")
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
		add(root, tree.Node{})
	case single.Kind() == tree.Object, strings.Trim(single.Text(), "0123456789.") != "": // not a version number
		add(single, tree.Node{})
	case hinted.Kind() == tree.String:
		add(hinted, tree.Node{}).optional = true
	}
	return sources
}

func (r *reader) flow(n tree.Node) *flow {
	f := &flow{node: n}
	f.damaged = r.faultsIn(func() {
		f.id = r.id(n, n.Key())
		f.actions = r.actions(first(n, "actions", "steps"))
		if links := n.Get("links"); r.expect("links", links, tree.Array) {
			f.links = r.entries("links", links, tree.Object)
		}
		if declared := n.Get("fields"); r.expect("fields", declared, tree.Object) {
			f.fields = r.fields(declared, true)
		} else {
			f.fields = r.fields(n, false)
		}
	})
	return f
}

func endsOf(link tree.Node) (origin, target tree.Node) {
	return first(link, "origin", "from", "source"), first(link, "target", "to")
}

func (r *reader) actions(list tree.Node) []*action {
	return xslices.Map(r.entries("actions", list, tree.Object, tree.String), r.action)
}

func (r *reader) action(n tree.Node) *action {
	a := &action{id: r.id(n, n.Key()), node: n, sourceID: first(n, "sourceId", "source_id", "source")}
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
	if !r.admit(parameters.Len() + parameters.Get("properties").Len() + body.Get("content").Len()) {
		return nil
	}
	f.readParameters(parameters, wildcard)
	f.success = responses.Get("success")
	if output := first(n, "outputSchema", "output_schema", "output", "returns"); !responses.IsSet() && isSchema(output) {
		f.success = output
	}
	f.declare(f.success, schema.Plain)
	f.exemplify(f.success, examplesOf(responses))
	f.readBody(body)
	if !wildcard && parameters.Kind() != tree.Array && f.parameters == nil && f.bodies == nil && f.schemas == nil {
		return nil
	}
	return f
}

func (f *fields) declare(root tree.Node, form schema.Form) {
	if root.IsSet() {
		f.schemas = append(f.schemas, schema.Root{Node: root, Form: form})
	}
}

func (f *fields) exemplify(root tree.Node, values []tree.Node) {
	for _, value := range values {
		f.examples = append(f.examples, schema.Example{Schema: root, Value: value})
	}
}

func isSchema(n tree.Node) bool {
	return n.Get("type").Kind() == tree.String || n.Get("properties").Kind() == tree.Object || n.Get("$ref").Exists()
}

func (f *fields) readParameters(list tree.Node, wildcard bool) {
	add := func(name string, n tree.Node, required bool) {
		root, form, examples := n.Get("schema"), schema.Plain, examplesOf(n)
		if !root.IsSet() && n.Kind() == tree.Object { // it is its own schema, of which the other forms of example are keywords
			root, form, examples = n, schema.Parameter, namedExamples(n)
		}
		if !f.wholeInput.IsSet() {
			f.declare(root, form)
		}
		f.exemplify(root, examples)
		f.parameters = append(f.parameters, parameter{name, n, root, required || n.Get("required").Bool()})
	}
	switch {
	case list.Kind() == tree.Array:
		for _, n := range list.Items() {
			add(strings.TrimSpace(n.Text()+n.Get("name").Text()), n, false)
		}
	case list.Get("type").Text() == "object" || list.Get("$ref").Exists() || prose.Fold(list.Key().Text()) == "inputschema" && list.IsSet():
		f.wholeInput = list
		f.declare(list, schema.Plain)
		required := map[string]bool{}
		for _, name := range list.Get("required").Texts() {
			required[name] = true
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
}

func (f *fields) readBody(body tree.Node) {
	add := func(root tree.Node, mediaType string, examples []tree.Node) {
		f.bodies = append(f.bodies, root)
		f.declare(root, schema.Plain)
		if mediaType != "" && !strings.Contains(mediaType, "json") && len(examples) > 0 && examples[0].Kind() == tree.String {
			root = tree.Node{} // a form or XML body may be exemplified in its own syntax
		}
		f.exemplify(root, examples)
	}
	f.bodyRequired = body.Get("required").Bool()
	beside := examplesOf(body) // some write the example beside the content, not in it
	for mediaType, media := range body.Get("content").Members() {
		add(media.Get("schema"), mediaType, append(examplesOf(media), beside...))
		beside = nil
	}
	switch {
	case f.bodies != nil:
	case body.Get("schema").IsSet():
		add(body.Get("schema"), "", beside)
	case isSchema(body):
		add(body, "", nil)
	}
}

// examplesOf returns the examples that stand beside a schema, in any of OpenAPI's forms.
func examplesOf(holder tree.Node) (examples []tree.Node) {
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
