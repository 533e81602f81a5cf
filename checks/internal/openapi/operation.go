package openapi

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
)

// An Operation is the model of one Entry, the same for every version.
type Operation struct {
	*Entry
	// Description is the start of the summary and of the description.
	Description string
	Parameters  []Parameter // with those of the path
	Body        *Body       // nil if it takes none
	Responses   []Response  // by status

	// Opaque is set when its inputs could not all be read, so that a parameter
	// or body which is not listed may still exist.
	Opaque bool
	// Problems are those of its references and of the types of its members.
	Problems []schema.Problem
	// Violations are the rules of OpenAPI that kin-openapi finds it breaks.
	Violations []Violation
	// Schemas are the roots of the schemas that it uses, for linting.
	Schemas []Schema
	// Examples are those beside its parameters, body and responses.
	Examples []schema.Example
}

// A Schema is the root of a schema in an operation.
type Schema struct {
	Node tree.Node
	Form schema.Form
}

// A Violation is a rule of OpenAPI that an operation breaks.
type Violation struct {
	At      tree.Node
	Code    string // kin-openapi's, such as "parameter-in-invalid"
	Message string
}

// A Parameter is an input in the path, query, a header or a cookie.
type Parameter struct {
	Name, In, Description string
	Required, HasDefault  bool
	Shape                 schema.Shape
	Node                  tree.Node
}

// A Body is a request body.
type Body struct {
	Required bool
	Content
}

// A Response is one answer that an operation declares.
type Response struct {
	Status string // such as "200", "4XX" or "default"
	Content
}

// Content is a body in its JSON media type, or else its first.
type Content struct {
	MediaType string // empty if no content is declared
	HasSchema bool
	Shape     schema.Shape
	Node      tree.Node // the request body or response
}

// Operation builds the model of e.
func (a *API) Operation(ctx context.Context, e *Entry) *Operation {
	op := &Operation{Entry: e}
	for _, n := range []tree.Node{e.Node, e.pathItem} {
		if op.Description == "" {
			op.Description = strings.TrimSpace(text(n.Get("summary")) + " " + text(n.Get("description")))
		}
	}
	p := &projection{API: a, op: op}
	model := p.load()
	if model == nil {
		op.Opaque = true
		return op
	}
	p.validate(ctx, model)
	for _, ref := range model.Parameters {
		op.Parameters = append(op.Parameters, p.readParameter(ref.Value))
	}
	if model.RequestBody != nil && model.RequestBody.Value != nil {
		body := model.RequestBody.Value
		op.Body = &Body{body.Required, p.readContent(body.Content, body.Extensions)}
		op.Body.Required = op.Body.Required || p.formFields && len(op.Body.Shape.Required()) > 0
	}
	responses := model.Responses.Map()
	for _, status := range slices.Sorted(maps.Keys(responses)) {
		response := responses[status].Value
		op.Responses = append(op.Responses, Response{status, p.readContent(response.Content, response.Extensions)})
	}
	return op
}

// Success returns the shape of what a successful call returns.
func (a *API) Success(op *Operation) schema.Shape {
	var shapes []schema.Shape
	for _, response := range op.Responses {
		if response.HasSchema && (strings.HasPrefix(response.Status, "2") || response.Status == "default" && len(op.Responses) == 1) {
			shapes = append(shapes, response.Shape)
		}
	}
	return a.reader.Either(shapes...)
}

func (p *projection) readParameter(model *openapi3.Parameter) Parameter {
	node := nodeOf(model.Extensions)
	own := node.Get("schema")
	if p.Swagger() || !own.Exists() && model.Content == nil {
		own = node
	}
	target, _ := p.reader.Deref(own)
	parameter := Parameter{
		Name: model.Name, In: model.In, Description: text(node.Get("description")), Node: node,
		Required:   model.Required || model.In == openapi3.ParameterInPath && !node.Get("required").IsSet(),
		HasDefault: target.Get("default").IsSet(),
		Shape:      p.reader.Shape(own),
	}
	if model.Content != nil {
		parameter.Shape = p.readContent(model.Content, nil).Shape
	}
	if parameter.Description == "" {
		parameter.Description = text(target.Get("description"))
	}
	return parameter
}

func (p *projection) readContent(content openapi3.Content, extensions map[string]any) Content {
	c := Content{Node: nodeOf(extensions)}
	for _, mediaType := range slices.Sorted(maps.Keys(content)) {
		if c.MediaType == "" || isJSON(mediaType) && !isJSON(c.MediaType) {
			c.MediaType = mediaType
		}
	}
	media := content[c.MediaType]
	if media == nil || media.Schema == nil || media.Schema.Value == nil {
		c.HasSchema = media != nil && nodeOf(media.Extensions).Exists() // that of each item of a stream
		return c
	}
	model := media.Schema.Value
	if c.HasSchema = true; nodeOf(model.Extensions).Exists() {
		c.Shape = p.reader.Shape(nodeOf(model.Extensions))
		return c
	}
	// Conversion has gathered Swagger's form parameters into one object.
	var fields []schema.Field
	for _, name := range slices.Sorted(maps.Keys(model.Properties)) {
		node := nodeOf(model.Properties[name].Value.Extensions)
		fields = append(fields, schema.Field{Name: name, Shape: p.reader.Shape(node), Required: node.Get("required").Bool()})
	}
	c.Shape, c.Node, p.formFields = schema.ObjectOf(fields), p.op.Node, true
	return c
}

func isJSON(mediaType string) bool { return strings.Contains(mediaType, "json") }
