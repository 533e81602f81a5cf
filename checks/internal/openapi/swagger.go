package openapi

import (
	"fmt"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
)

// swaggerOperation builds the version 2 model, and has kin-openapi convert it.
func (p *projection) swaggerOperation() *openapi3.Operation {
	old := &openapi2.Operation{Produces: p.swaggerMediaType("produces"), Responses: new(openapi2.Responses)}
	for n := range p.parameters() {
		parameter := &openapi2.Parameter{Extensions: from(n), Name: p.name(n), In: p.text(n, "in"), Required: p.flag(n, "required")}
		if parameter.In == "body" {
			parameter.Schema = swaggerStub(p.schema(n, true))
		} else { // it is its own schema
			parameter.Type = &openapi3.Types{"string"}
			p.op.Schemas = append(p.op.Schemas, Schema{n, schema.Parameter})
		}
		old.Parameters = append(old.Parameters, parameter)
	}
	for status, item := range p.responses() {
		n, _ := p.object("a response", item)
		old.Responses.Set(status, &openapi2.Response{Extensions: from(item), Schema: swaggerStub(p.schema(n, false))})
		p.example(n.Get("schema"), n.Get("examples").Get("application/json"))
	}
	model, err := convert(old, p.swaggerMediaType("consumes"))
	if err != nil {
		p.op.Problems = append(p.op.Problems, schema.Problem{At: p.op.Node, Message: "the operation cannot be loaded: " + prose.Name(err.Error())})
		return nil
	}
	return model
}

func convert(old *openapi2.Operation, consumes []string) (model *openapi3.Operation, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	return openapi2conv.ToV3Operation(new(openapi3.Components), new(openapi2.PathItem), old, consumes)
}

func swaggerStub(root tree.Node) *openapi2.SchemaRef {
	if !root.IsSet() {
		return nil
	}
	return &openapi2.SchemaRef{Value: &openapi2.Schema{Extensions: from(root)}}
}

// swaggerMediaType returns a list of the one media type that stands for all.
func (p *projection) swaggerMediaType(member string) []string {
	list := p.op.Node.Get(member)
	if !list.Exists() {
		list = p.Root.Get(member)
	}
	if first := text(list.Index(0)); first != "" && !isJSON(text(list.Index(1))) {
		return []string{first}
	}
	return []string{"application/json"}
}
