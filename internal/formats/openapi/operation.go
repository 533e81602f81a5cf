package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/xslices"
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
	// These are the roots of the schemas that its parameters use, and of the rest, for linting.
	ParameterSchemas, Schemas []schema.Root
	// Examples are those beside its parameters, body and responses.
	Examples []schema.Example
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

// Operation builds the model of e, with its references resolved and its mistyped
// members left out.
func (a *API) Operation(e *Entry) *Operation {
	b := builder{a, &Operation{Entry: e, Description: cmp.Or(describe(e.Node), describe(e.pathItem))}}
	loaded := true
	if a.Swagger() {
		loaded = b.swagger()
	} else {
		b.openAPI()
	}
	if !loaded || !a.reader.Spend(0) {
		b.op.Parameters, b.op.Body, b.op.Responses, b.op.Opaque = nil, nil, nil, true
	}
	return b.op
}

// describe joins a summary and a description as sentences.
func describe(n tree.Node) string {
	summary, description := strings.TrimSpace(text(n.Get("summary"))), strings.TrimSpace(text(n.Get("description")))
	if description == "" || strings.HasPrefix(description, summary) {
		return cmp.Or(description, summary)
	}
	return strings.TrimSuffix(summary, ".") + ". " + description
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

// Failure returns the first answer to a failed call that has a schema, or the zero Response.
func (op *Operation) Failure() Response {
	return xslices.First(op.Responses, func(r Response) bool {
		return r.HasSchema && (strings.HasPrefix(r.Status, "4") || r.Status == "default" && len(op.Responses) > 1)
	})
}

// RequiredFields names what a call must send in its query and its body.
func (op *Operation) RequiredFields() (names []string) {
	for _, p := range op.Parameters {
		if p.Required && !p.HasDefault && p.In == "query" {
			names = append(names, p.Name)
		}
	}
	if op.Body != nil {
		names = append(names, op.Body.Shape.Required()...)
	}
	return names
}

// A builder fills in one operation.
type builder struct {
	*API
	op *Operation
}

// partCost is the steps of the reader's budget for one parameter, response or media type.
const partCost = 4

func (b builder) openAPI() {
	for _, n := range b.parameters() {
		own, content, hasContent := n.Get("schema"), b.content(n), n.Get("content").Kind() == tree.Object
		if !own.Exists() && !hasContent {
			own = n
		}
		parameter := b.parameter(n, own)
		if hasContent {
			parameter.Shape = content.Shape
		}
		b.expect("style", n.Get("style"), tree.String)
		b.flag(n, "explode")
		b.examples(b.schema(n), n)
		b.op.Parameters = append(b.op.Parameters, parameter)
	}
	b.op.ParameterSchemas, b.op.Schemas = b.op.Schemas, nil
	if declared := b.op.Node.Get("requestBody"); declared.IsSet() {
		if n, ok := b.object("requestBody", declared); ok {
			b.op.Body = &Body{b.flag(n, "required"), b.content(n)}
		} else {
			b.op.Opaque = true
		}
	}
	b.responses(b.content)
}

// swagger gathers a body parameter, or those of a form, into the body.
func (b builder) swagger() (loaded bool) {
	var form []schema.Field
	bodies := 0
	for _, n := range b.parameters() {
		p := b.parameter(n, n)
		if p.In == "body" {
			bodies, b.op.Body = bodies+1, &Body{p.Required, b.swaggerContent(n, "consumes")}
			b.examples(n.Get("schema"), n)
			continue
		}
		b.op.ParameterSchemas = append(b.op.ParameterSchemas, schema.Root{Node: n, Form: schema.Parameter})
		if p.Required = p.Required || p.In == "path"; p.In == "formData" {
			form = append(form, schema.Field{Name: p.Name, Shape: p.Shape, Required: p.Required})
		} else {
			b.op.Parameters = append(b.op.Parameters, p)
		}
	}
	if form != nil {
		fields := schema.ObjectOf(form)
		bodies, b.op.Body = bodies+1, &Body{len(fields.Required()) > 0, Content{b.swaggerMediaType("consumes"), true, fields, b.op.Node}}
	}
	b.responses(func(n tree.Node) Content {
		b.example(n.Get("schema"), n.Get("examples").Get("application/json"))
		return b.swaggerContent(n, "produces")
	})
	if bodies > 1 {
		b.op.Problems = append(b.op.Problems, schema.Problem{At: b.op.Node, Message: "the operation cannot be loaded: it has more than one body"})
	}
	return bodies <= 1
}

func (b builder) swaggerContent(holder tree.Node, mediaTypes string) Content {
	if root := b.schema(holder); root.IsSet() {
		return Content{b.swaggerMediaType(mediaTypes), true, b.reader.Shape(root), holder}
	}
	return Content{Node: holder}
}

// swaggerMediaType returns the one media type that stands for all of a list.
func (b builder) swaggerMediaType(member string) string {
	list := b.op.Node.Get(member)
	if !list.Exists() {
		list = b.Root.Get(member)
	}
	if first := text(list.Index(0)); first != "" && !isJSON(text(list.Index(1))) {
		return first
	}
	return "application/json"
}

func isJSON(mediaType string) bool { return strings.Contains(mediaType, "json") }

// expect reports whether n has the kind, and records a problem if it has another.
func (b builder) expect(name string, n tree.Node, kind tree.Kind) bool {
	if n.IsSet() && n.Kind() != kind {
		b.op.Problems = append(b.op.Problems, schema.Problem{
			At: n, Message: fmt.Sprintf("%s is %s, not %s", name, schema.Article(n.Kind()), schema.Article(kind)),
			Fix: "Make it " + schema.Article(kind) + ".",
		})
	}
	return n.Kind() == kind
}

func (b builder) flag(n tree.Node, name string) bool {
	return b.expect(name, n.Get(name), tree.Bool) && n.Get(name).Bool()
}

// object returns the object that n is or refers to.
func (b builder) object(name string, n tree.Node) (tree.Node, bool) {
	if !b.reader.Spend(partCost) {
		return n, false
	}
	n, problem := b.reader.Deref(n)
	if problem != nil {
		b.op.Problems = append(b.op.Problems, *problem)
		return n, false
	}
	return n, b.expect(name, n, tree.Object)
}

// parameters returns the operation's own, then those of its path that they do not replace.
func (b builder) parameters() (all []tree.Node) {
	own := map[[2]string]bool{}
	for _, holder := range []tree.Node{b.op.Node, b.op.pathItem} {
		declared := holder.Get("parameters")
		b.op.Opaque = !b.expect("parameters", declared, tree.Array) && declared.IsSet() || b.op.Opaque
		for _, item := range declared.Items() {
			n, ok := b.object("a parameter", item)
			switch key := [2]string{text(n.Get("name")), text(n.Get("in"))}; {
			case !b.reader.Spend(0):
				return nil
			case !ok:
				b.op.Opaque = true
			case holder == b.op.Node || !own[key]:
				own[key], all = holder == b.op.Node, append(all, n)
			}
		}
	}
	return all
}

// parameter reads n, whose schema is own.
func (b builder) parameter(n, own tree.Node) Parameter {
	target, _ := b.reader.Deref(own)
	p := Parameter{
		Description: cmp.Or(text(n.Get("description")), text(target.Get("description"))),
		HasDefault:  target.Get("default").IsSet(), Shape: b.reader.Shape(own), Node: n,
	}
	if name := n.Get("name"); name.Kind() == tree.Number || b.expect("name", name, tree.String) { // YAML may read it as a number
		p.Name = prose.Name(name.Scalar())
	}
	if in := n.Get("in"); b.expect("in", in, tree.String) {
		p.In = prose.Name(in.Text())
	}
	p.Required = b.flag(n, "required") || p.In == "path" && !n.Get("required").IsSet()
	return p
}

func (b builder) responses(content func(response tree.Node) Content) {
	declared := b.op.Node.Get("responses")
	if !b.expect("responses", declared, tree.Object) || !b.reader.Spend(declared.Len()/8) {
		return
	}
	for status, item := range declared.Members() {
		if !strings.HasPrefix(status, "x-") && declared.Get(status) == item && b.reader.Spend(0) {
			n, _ := b.object("a response", item)
			response := Response{prose.Clip(status, 16), content(n)}
			response.Node = item // as it is written, perhaps a reference
			b.op.Responses = append(b.op.Responses, response)
		}
	}
	slices.SortFunc(b.op.Responses, func(a, b Response) int { return strings.Compare(a.Status, b.Status) })
}

// content reads every media type of holder, and returns the one that stands for all.
func (b builder) content(holder tree.Node) Content {
	media, c := holder.Get("content"), Content{Node: holder}
	if !b.expect("content", media, tree.Object) || !b.reader.Spend(partCost*media.Len()) {
		return c
	}
	var chosen tree.Node
	for mediaType, item := range media.Members() {
		mediaType = prose.Name(mediaType)
		item, _ = b.object("a media type", item)
		root := b.schema(item)
		if isJSON(mediaType) { // other examples are in their body's own syntax
			b.examples(root, item)
		}
		if each := item.Get("itemSchema"); each.IsSet() { // some generators write it before 3.2
			b.op.Schemas = append(b.op.Schemas, schema.Root{Node: each})
		}
		asGood := isJSON(mediaType) == isJSON(c.MediaType)
		if c.MediaType == "" || asGood && mediaType <= c.MediaType || !asGood && isJSON(mediaType) {
			c.MediaType, chosen = mediaType, item
		}
	}
	c.HasSchema, c.Shape = chosen.Get("schema").IsSet() || chosen.Get("itemSchema").IsSet(), b.reader.Shape(chosen.Get("schema"))
	return c
}

// schema notes and returns the schema of holder.
func (b builder) schema(holder tree.Node) tree.Node {
	root := holder.Get("schema")
	if root.IsSet() {
		b.op.Schemas = append(b.op.Schemas, schema.Root{Node: root})
	}
	return root
}

func (b builder) examples(root, holder tree.Node) {
	if !root.IsSet() || !b.reader.Spend(holder.Get("examples").Len()) {
		return
	}
	b.example(root, holder.Get("example"))
	for _, named := range holder.Get("examples").Members() {
		if ref := named.Get("$ref").Text(); ref == "" || ref[0] == '#' { // an example is not worth a request
			named, _ = b.reader.Deref(named)
			b.example(root, named.Get("value"))
		}
	}
}

func (b builder) example(root, value tree.Node) {
	if root.IsSet() && value.IsSet() {
		b.op.Examples = append(b.op.Examples, schema.Example{Schema: root, Value: value})
	}
}
