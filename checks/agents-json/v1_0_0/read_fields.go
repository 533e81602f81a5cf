package agentsjson

import (
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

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
