package agentsjson

import (
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/checks/internal/openapi"
	"github.com/agentready/agentready/checks/internal/schema"
)

// operation models an entry the first time that it is used.
func (b *binder) operation(ctx context.Context, s *source, entry *openapi.Entry) *operation {
	if known := b.operations[entry]; known != nil {
		return known
	}
	model := s.api.Operation(ctx, entry)
	op := &operation{method: entry.Method, path: entry.Path, source: s, model: model, supplied: map[string]bool{}}
	effective := op.applyOverrides(ctx, b.overrides[entry])
	op.description = effective.Description
	op.io = ports{success: s.api.Success(effective), noBody: effective.Body == nil && !effective.Opaque}
	if body := effective.Body; body != nil {
		op.io.body, op.io.bodyRequired = body.Shape, body.Required
		op.io.textBody = !strings.Contains(body.MediaType, "json")
	}
	if !effective.Opaque {
		inputs := make([]schema.Field, len(effective.Parameters))
		for i, p := range effective.Parameters {
			inputs[i] = schema.Field{Name: p.Name, Shape: p.Shape, Required: p.Required && !p.HasDefault && !isStandardHeader(p)}
		}
		op.io.parameters = schema.ObjectOf(inputs)
	}
	b.operations[entry], b.used = op, append(b.used, op)
	return op
}

// isStandardHeader reports whether the HTTP client sets p, not the flow.
func isStandardHeader(p openapi.Parameter) bool {
	return p.In == "header" && slices.Contains([]string{"accept", "content-type", "content-length", "user-agent", "host"}, strings.ToLower(p.Name))
}

// ports returns the shapes that f declares. Those of a nil f are unknown.
func (f *fields) ports(schemas *schema.Reader) ports {
	if f == nil {
		return ports{}
	}
	io := ports{success: schemas.Shape(f.success.schema), noBody: f.bodies == nil, bodyRequired: f.bodyRequired}
	var bodies []schema.Shape
	for _, body := range f.bodies {
		bodies = append(bodies, schemas.Shape(body.schema))
	}
	io.body = schemas.Either(bodies...)
	var inputs []schema.Field
	for _, p := range f.parameters {
		if p.name == "" { // reported already, and it may be the one that a link means
			return io
		}
		inputs = append(inputs, schema.Field{Name: p.name, Shape: schemas.Shape(p.schema), Required: p.required})
	}
	if io.parameters = schema.ObjectOf(inputs); f.wholeInput.IsSet() {
		io.parameters = schemas.Shape(f.wholeInput)
	}
	return io
}
