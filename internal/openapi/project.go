package openapi

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"

	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/schema"
)

// A projection writes one operation as a small, flat document for kin-openapi:
// references resolved, mistyped members left out, and each schema replaced by a
// stub. Every part carries the number of the node that it came from.
type projection struct {
	*API
	op         *Operation
	nodes      []tree.Node
	formFields bool
}

type object = map[string]any

const (
	nodeKey  = "x-node"
	partCost = 4 // steps of the reader's budget for one parameter, response or media type
)

func (p *projection) part(n tree.Node) object {
	p.nodes = append(p.nodes, n)
	return object{nodeKey: len(p.nodes) - 1}
}

func (p *projection) node(extensions map[string]any) tree.Node {
	if i, ok := extensions[nodeKey].(float64); ok {
		return p.nodes[int(i)]
	}
	return tree.Node{}
}

// load returns kin-openapi's model of the operation, or nil.
func (p *projection) load() (model *openapi3.Operation) {
	n := p.op.Node
	out := object{"parameters": p.parameters(), "responses": p.responses()}
	if body := n.Get("requestBody"); body.IsSet() && !p.Swagger() {
		if body, ok := p.object("requestBody", body); ok {
			projected := p.part(body)
			p.copy(projected, body, "required", tree.Bool)
			p.content(projected, body)
			out["requestBody"] = projected
		} else {
			p.op.Opaque = true
		}
	}
	if !p.reader.Spend(0) {
		return nil
	}
	model, err := p.decode(out)
	if err != nil {
		p.op.Problems = append(p.op.Problems, schema.Problem{At: n, Message: "the operation cannot be loaded: " + plain.Name(err.Error())})
		return nil
	}
	return model
}

func (p *projection) decode(projected object) (model *openapi3.Operation, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	data, err := json.Marshal(projected)
	if err != nil {
		return nil, err
	}
	if !p.Swagger() {
		model = new(openapi3.Operation)
		return model, model.UnmarshalJSON(data)
	}
	var old openapi2.Operation
	if err := old.UnmarshalJSON(data); err != nil {
		return nil, err
	}
	old.Produces = []string{p.swaggerMediaType("produces")}
	return openapi2conv.ToV3Operation(&openapi3.Components{}, &openapi2.PathItem{}, &old, []string{p.swaggerMediaType("consumes")})
}

func (p *projection) swaggerMediaType(member string) string {
	list := p.op.Node.Get(member)
	if !list.Exists() {
		list = p.Root.Get(member)
	}
	if first := text(list.Index(0)); first != "" && !isJSON(text(list.Index(1))) {
		return first
	}
	return "application/json"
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

func (p *projection) copy(into object, from tree.Node, name string, kind tree.Kind) {
	switch member := from.Get(name); {
	case !p.expect(name, member, kind):
	case kind == tree.Bool:
		into[name] = member.Bool()
	default:
		into[name] = plain.Name(member.Text())
	}
}

func (p *projection) parameters() []object {
	var list []object
	own := map[[2]string]bool{}
	for _, holder := range []tree.Node{p.op.Node, p.op.pathItem} {
		declared := holder.Get("parameters")
		p.op.Opaque = !p.expect("parameters", declared, tree.Array) && declared.IsSet() || p.op.Opaque
		for _, item := range declared.Items() {
			n, ok := p.object("a parameter", item)
			if !ok {
				if p.op.Opaque = true; !p.reader.Spend(0) {
					break
				}
				continue
			}
			key := [2]string{text(n.Get("name")), text(n.Get("in"))}
			if holder == p.op.Node {
				own[key] = true
			} else if own[key] {
				continue
			}
			list = append(list, p.parameter(n))
		}
	}
	return list
}

func (p *projection) parameter(n tree.Node) object {
	out := p.part(n)
	if name := n.Get("name"); name.Kind() == tree.Number {
		out["name"] = text(name)
	} else {
		p.copy(out, n, "name", tree.String)
	}
	p.copy(out, n, "in", tree.String)
	p.copy(out, n, "required", tree.Bool)
	if p.Swagger() && out["in"] != "body" {
		out["type"] = "string"
		p.op.Schemas = append(p.op.Schemas, Schema{n, schema.Parameter})
		return out
	}
	if !p.Swagger() {
		p.copy(out, n, "style", tree.String)
		p.copy(out, n, "explode", tree.Bool)
		p.content(out, n)
	}
	p.schema(out, n, true)
	return out
}

func (p *projection) responses() object {
	out := object{}
	declared := p.op.Node.Get("responses")
	if !p.expect("responses", declared, tree.Object) || !p.reader.Spend(declared.Len()/8) {
		return out
	}
	for status, item := range declared.Members() {
		if strings.HasPrefix(status, "x-") {
			continue
		}
		n, ok := p.object("a response", item)
		response := p.part(item)
		if !ok || n.Get("description").IsSet() {
			response["description"] = "given"
		}
		if p.Swagger() {
			p.schema(response, n, false)
			p.example(n.Get("schema"), n.Get("examples").Get("application/json"))
		} else {
			p.content(response, n)
		}
		out[plain.Clip(status, 16)] = response
	}
	return out
}

func (p *projection) content(into object, holder tree.Node) {
	declared := holder.Get("content")
	if !p.expect("content", declared, tree.Object) || !p.reader.Spend(partCost*declared.Len()) {
		return
	}
	content := object{}
	for mediaType, item := range declared.Members() {
		mediaType, media := plain.Name(mediaType), object{}
		if item, ok := p.object("a media type", item); ok {
			p.schema(media, item, isJSON(mediaType))
		}
		content[mediaType] = media
	}
	into["content"] = content
}

// schema puts a stub in place of holder's schema. Examples of a body that is
// not JSON are written in that body's own syntax, and are not collected.
func (p *projection) schema(into object, holder tree.Node, examples bool) {
	root := holder.Get("schema")
	if !root.IsSet() {
		return
	}
	into["schema"] = p.part(root)
	p.op.Schemas = append(p.op.Schemas, Schema{root, schema.Plain})
	if !examples || !p.reader.Spend(holder.Get("examples").Len()) {
		return
	}
	p.example(root, holder.Get("example"))
	for _, named := range holder.Get("examples").Members() {
		if ref := named.Get("$ref").Text(); ref == "" || ref[0] == '#' { // an example is not worth a request
			named, _ = p.reader.Deref(named)
			p.example(root, named.Get("value"))
		}
	}
}

func (p *projection) example(root, value tree.Node) {
	if root.IsSet() && value.IsSet() {
		p.op.Examples = append(p.op.Examples, schema.Example{Schema: root, Value: value})
	}
}
