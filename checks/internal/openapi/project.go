package openapi

import (
	"fmt"
	"iter"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
)

// A projection builds kin-openapi's model of one operation: references resolved,
// mistyped members left out, and each schema replaced by a stub. Every part
// carries, as an extension, the node that it came from.
type projection struct {
	*API
	op         *Operation
	formFields bool
}

const (
	nodeKey  = "x-node"
	partCost = 4 // steps of the reader's budget for one parameter, response or media type
)

func from(n tree.Node) map[string]any { return map[string]any{nodeKey: n} }

func nodeOf(extensions map[string]any) tree.Node {
	n, _ := extensions[nodeKey].(tree.Node)
	return n
}

// load returns the model, or nil.
func (p *projection) load() *openapi3.Operation {
	build := p.operation
	if p.Swagger() {
		build = p.swaggerOperation
	}
	if model := build(); p.reader.Spend(0) {
		return model
	}
	return nil
}

func (p *projection) operation() *openapi3.Operation {
	model := &openapi3.Operation{Responses: openapi3.NewResponsesWithCapacity(2)}
	for n := range p.parameters() {
		model.AddParameter(p.parameter(n))
	}
	if declared := p.op.Node.Get("requestBody"); declared.IsSet() {
		if n, ok := p.object("requestBody", declared); ok {
			model.RequestBody = &openapi3.RequestBodyRef{Value: &openapi3.RequestBody{Extensions: from(n), Required: p.flag(n, "required"), Content: p.content(n)}}
		} else {
			p.op.Opaque = true
		}
	}
	for status, item := range p.responses() {
		n, ok := p.object("a response", item)
		response := &openapi3.Response{Extensions: from(item), Content: p.content(n)}
		if !ok || n.Get("description").IsSet() {
			response.Description = new("given")
		}
		model.Responses.Set(status, &openapi3.ResponseRef{Value: response})
	}
	return model
}

func (p *projection) parameter(n tree.Node) *openapi3.Parameter {
	parameter := &openapi3.Parameter{
		Extensions: from(n), Name: p.name(n), In: p.text(n, "in"), Required: p.flag(n, "required"), Style: p.text(n, "style"),
		Content: p.content(n), Schema: stub(p.schema(n, true)),
	}
	if explode := p.flag(n, "explode"); n.Get("explode").IsSet() {
		parameter.Explode = &explode
	}
	return parameter
}

// expect reports whether n has the kind, and records a problem if it has another.
func (p *projection) expect(name string, n tree.Node, kind tree.Kind) bool {
	if n.IsSet() && n.Kind() != kind {
		p.op.Problems = append(p.op.Problems, schema.Problem{
			At: n, Message: fmt.Sprintf("%s is %s, not %s", name, schema.Article(n.Kind()), schema.Article(kind)),
			Fix: "Make it " + schema.Article(kind) + ".",
		})
	}
	return n.Kind() == kind
}

// object returns the object that n is or refers to.
func (p *projection) object(name string, n tree.Node) (tree.Node, bool) {
	if !p.reader.Spend(partCost) {
		return n, false
	}
	n, problem := p.reader.Deref(n)
	if problem != nil {
		p.op.Problems = append(p.op.Problems, *problem)
		return n, false
	}
	return n, p.expect(name, n, tree.Object)
}

func (p *projection) text(n tree.Node, name string) string {
	if member := n.Get(name); p.expect(name, member, tree.String) {
		return prose.Name(member.Text())
	}
	return ""
}

func (p *projection) flag(n tree.Node, name string) bool {
	member := n.Get(name)
	return p.expect(name, member, tree.Bool) && member.Bool()
}

// name returns a parameter's name, which YAML may have read as a number.
func (p *projection) name(n tree.Node) string {
	if name := n.Get("name"); name.Kind() == tree.Number {
		return text(name)
	}
	return p.text(n, "name")
}

// parameters yields the operation's own, then those of its path that they do not replace.
func (p *projection) parameters() iter.Seq[tree.Node] {
	return func(yield func(tree.Node) bool) {
		own := map[[2]string]bool{}
		for _, holder := range []tree.Node{p.op.Node, p.op.pathItem} {
			declared := holder.Get("parameters")
			p.op.Opaque = !p.expect("parameters", declared, tree.Array) && declared.IsSet() || p.op.Opaque
			for _, item := range declared.Items() {
				n, ok := p.object("a parameter", item)
				key := [2]string{text(n.Get("name")), text(n.Get("in"))}
				switch {
				case !p.reader.Spend(0):
					return
				case !ok:
					p.op.Opaque = true
				case holder == p.op.Node || !own[key]:
					if own[key] = holder == p.op.Node; !yield(n) {
						return
					}
				}
			}
		}
	}
}

func (p *projection) responses() iter.Seq2[string, tree.Node] {
	return func(yield func(string, tree.Node) bool) {
		declared := p.op.Node.Get("responses")
		if !p.expect("responses", declared, tree.Object) || !p.reader.Spend(declared.Len()/8) {
			return
		}
		for status, item := range declared.Members() {
			if !p.reader.Spend(0) || !strings.HasPrefix(status, "x-") && !yield(prose.Clip(status, 16), item) {
				return
			}
		}
	}
}

func (p *projection) content(holder tree.Node) openapi3.Content {
	declared := holder.Get("content")
	if !p.expect("content", declared, tree.Object) || !p.reader.Spend(partCost*declared.Len()) {
		return nil
	}
	content := openapi3.Content{}
	for mediaType, item := range declared.Members() {
		mediaType, media := prose.Name(mediaType), new(openapi3.MediaType)
		if item, ok := p.object("a media type", item); ok {
			media.Schema = stub(p.schema(item, isJSON(mediaType)))
			if each := item.Get("itemSchema"); each.IsSet() { // some generators write it before 3.2
				media.Extensions, p.op.Schemas = from(each), append(p.op.Schemas, Schema{each, schema.Plain})
			}
		}
		content[mediaType] = media
	}
	return content
}

func stub(root tree.Node) *openapi3.SchemaRef {
	if !root.IsSet() {
		return nil
	}
	return &openapi3.SchemaRef{Value: &openapi3.Schema{Extensions: from(root)}}
}

// schema returns holder's schema, and notes it and its examples. Those of a body
// that is not JSON are written in that body's own syntax, and are not wanted.
func (p *projection) schema(holder tree.Node, examples bool) tree.Node {
	root := holder.Get("schema")
	if !root.IsSet() {
		return root
	}
	p.op.Schemas = append(p.op.Schemas, Schema{root, schema.Plain})
	if !examples || !p.reader.Spend(holder.Get("examples").Len()) {
		return root
	}
	p.example(root, holder.Get("example"))
	for _, named := range holder.Get("examples").Members() {
		if ref := named.Get("$ref").Text(); ref == "" || ref[0] == '#' { // an example is not worth a request
			named, _ = p.reader.Deref(named)
			p.example(root, named.Get("value"))
		}
	}
	return root
}

func (p *projection) example(root, value tree.Node) {
	if root.IsSet() && value.IsSet() {
		p.op.Examples = append(p.op.Examples, schema.Example{Schema: root, Value: value})
	}
}
