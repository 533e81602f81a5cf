package openapi

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// validate has kin-openapi judge each part of the operation on its own, which
// places every violation and lets none hide another.
func (p *projection) validate(ctx context.Context, model *openapi3.Operation) {
	opts := []openapi3.ValidationOption{
		openapi3.DisableExamplesValidation(), openapi3.DisableSchemaDefaultsValidation(), openapi3.DisableSchemaPatternValidation(),
	}
	modern := !p.Swagger() && !strings.HasPrefix(p.Version+".", "3.0.")
	if modern {
		opts = append(opts, openapi3.IsOpenAPI31OrLater())
	}
	ctx = openapi3.WithValidationOptions(ctx, opts...)

	seen, inPath := map[[2]string]bool{}, map[string]bool{}
	for _, ref := range model.Parameters {
		parameter, at := ref.Value, nodeOf(ref.Value.Extensions)
		if parameter.In != "querystring" || !modern { // new in 3.2, and not yet known to kin-openapi
			p.judge(at, parameter.Validate(ctx))
		}
		key := [2]string{parameter.In, parameter.Name}
		if seen[key] {
			p.violate(at, "duplicate-parameter", fmt.Sprintf("parameter %q is declared twice", parameter.Name))
		}
		if seen[key] = true; parameter.In == openapi3.ParameterInPath {
			if inPath[parameter.Name] = true; !strings.Contains(p.op.Path, "{"+parameter.Name) {
				p.violate(at, "path-parameters-mismatch", fmt.Sprintf("path parameter %q is not in the path", parameter.Name))
			}
		}
	}
	for _, opened := range strings.Split(p.op.Path, "{")[1:] {
		if name, _, _ := strings.Cut(opened, "}"); !inPath[strings.Trim(name, "+*")] && !inPath[name] && !p.op.Opaque {
			p.violate(p.op.Node, "path-parameters-mismatch", fmt.Sprintf("no parameter is declared for {%s} in the path", prose.Name(name)))
		}
	}
	if body := model.RequestBody; body != nil && !p.Swagger() {
		p.judge(nodeOf(body.Value.Extensions), body.Value.Validate(ctx))
	}
	responses := model.Responses.Map()
	for _, status := range slices.Sorted(maps.Keys(responses)) {
		if response := responses[status].Value; response.Description != nil || !strings.HasPrefix(p.Version, "3.2") {
			p.judge(nodeOf(response.Extensions), response.Validate(ctx))
		}
	}
	if len(responses) == 0 && !modern {
		p.violate(p.op.Node, "operation-responses-required", "the operation declares no response")
	}
}

func (p *projection) judge(at tree.Node, err error) {
	if coded, ok := errors.AsType[openapi3.CodedError](err); ok {
		p.violate(at, coded.Code(), prose.Name(err.Error()))
	} else if err != nil {
		p.violate(at, "", prose.Name(err.Error()))
	}
}

func (p *projection) violate(at tree.Node, code, message string) {
	p.op.Violations = append(p.op.Violations, Violation{at, code, message})
}
