package agentsjsonclient

import (
	"slices"
	"sync"

	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
)

// model is the client's. A member that it requires is optional here if its absence
// fails agents-json.
var model = sync.OnceValue(func() shape.Shape {
	required, optional := shape.Required, shape.Optional
	text, object := shape.String(), shape.Map(shape.Any())
	closed := func(members ...shape.Member) shape.Shape {
		return shape.Object(members...).Raising(ruleRefused, shape.Misspelt, shape.Unknown).Advising(adviseOnUnknown)
	}
	end := shape.Object(optional("actionId", text), required("fieldPath", text)).Allowing(shape.Misspelt, shape.Unknown)
	fields := shape.Object(
		required("parameters", shape.List(closed(
			optional("name", text), optional("description", text), optional("required", shape.Bool()),
			optional("type", text), optional("enum", shape.List(text)),
		))),
		optional("requestBody", closed(
			optional("content", shape.Map(closed(optional("schema", object), optional("example", object)))),
			optional("required", shape.Bool()),
		)),
		required("responses", closed(required("success", object), optional("example", object))),
	)
	flow := shape.Object(
		required("id", text), required("title", text), required("description", text),
		required("actions", shape.List(shape.Object(required("id", text), required("sourceId", text), required("operationId", text)))),
		optional("links", shape.List(closed(optional("origin", end).MistakenAs("from", "source"), optional("target", end).MistakenAs("to")))),
		required("fields", fields),
	)
	source := shape.Object(optional("id", text), optional("path", text).MistakenAs("url", "openapi", "spec", "href"))
	override := shape.Object(optional("sourceId", text), optional("operationId", text), required("fieldPath", text), required("value", shape.Any()))
	return shape.Object(
		required("agentsJson", text),
		required("info", shape.Object(required("title", text), required("version", text), required("description", text))),
		optional("sources", shape.List(source.Raising(ruleRefused, shape.Misspelt))),
		optional("overrides", shape.List(override)),
		optional("flows", shape.List(flow)),
	).Raising(ruleRefused).Allowing(shape.Null).Noting("Wildcard's client refuses the contract")
})

func adviseOnUnknown(d shape.Defect) string {
	switch name := d.At.Text(); {
	case d.Fault != shape.Unknown:
		return ""
	case name == "example" || name == "examples":
		return `Wildcard's client refuses it here. Move it to the flow, as "examples": [{"parameters": {…}}].`
	}
	return "Wildcard's client refuses it here. Remove it, or say it in a description."
}

// leniencies holds the members whose type agents-json judges too, each with the
// kinds that it lets pass and the client does not.
var leniencies = map[string][]tree.Kind{
	"agentsJson": {tree.Null}, "info": {tree.Null}, "fields": {tree.Null}, "responses": {tree.Null},
	"sources": {tree.Object}, "flows": {tree.Object}, "overrides": {tree.Object},
	"actions": {tree.Object, tree.Null}, "parameters": {tree.Object, tree.Null}, "id": {tree.Number, tree.Null},
	"origin": {tree.String}, "target": {tree.String}, "type": {tree.Array}, "schema": {tree.Bool}, "success": {tree.Bool, tree.Null},
	"sourceId": {tree.Null},
	"links":    nil, "requestBody": nil, "content": nil, "path": nil, "operationId": nil, "actionId": nil, "enum": nil,
}

func failsTheSpecification(d shape.Defect) bool {
	if d.Fault == shape.Missing { // an action that names only its source
		return d.Nearest == "" && d.At.Get("sourceId").IsSet() && d.At.Len() <= 2 && !d.At.Get("operationId").Exists()
	}
	passes, judged := leniencies[d.At.Key().Text()]
	switch holders := slices.Collect(d.At.Ancestors()); {
	case d.Fault != shape.WrongType:
		return false
	case holders[len(holders)-1].Kind() == tree.Array: // it takes a source, an action or a parameter as a string too
		list := holders[len(holders)-1].Key().Text()
		return list != "enum" && (d.At.Kind() != tree.String || !slices.Contains([]string{"sources", "actions", "parameters"}, list))
	case holders[len(holders)-1].Get("name").Exists() && slices.Contains([]string{"name", "description", "required"}, d.At.Key().Text()):
		return true // a parameter is its own schema
	}
	return judged && !slices.Contains(passes, d.At.Kind())
}
