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

// The codes of the violations that concern several parameters, or one and the path.
const (
	DuplicateParameter = "duplicate-parameter"
	PathMismatch       = "path-parameters-mismatch"
)

// withOptions turns off all of kin-openapi that is unsafe on a site's data.
func (a *API) withOptions(ctx context.Context) context.Context {
	opts := []openapi3.ValidationOption{
		openapi3.DisableExamplesValidation(), openapi3.DisableSchemaDefaultsValidation(), openapi3.DisableSchemaPatternValidation(),
	}
	if a.AtLeast(1) {
		opts = append(opts, openapi3.IsOpenAPI31OrLater())
	}
	return openapi3.WithValidationOptions(ctx, opts...)
}

// ValidateParameter has kin-openapi judge one parameter of OpenAPI 3, which need
// not be an operation's. A header object is a parameter without a name.
func (a *API) ValidateParameter(ctx context.Context, n tree.Node, header bool) []Violation {
	p := &projection{API: a, op: new(Operation)}
	parameter := p.parameter(n)
	if header {
		parameter.Name, parameter.In = text(n.Key()), openapi3.ParameterInHeader
	}
	if a.reader.Spend(0) {
		p.validateParameter(a.withOptions(ctx), *parameter)
	}
	return p.op.Violations
}

func (p *projection) validateParameter(ctx context.Context, parameter openapi3.Parameter) {
	// What 3.2 adds is not yet known to kin-openapi.
	switch latest := p.AtLeast(2); {
	case parameter.In == "querystring" && p.AtLeast(1):
		return
	case latest && parameter.Style == "cookie" && parameter.In == openapi3.ParameterInCookie:
		parameter.Style = ""
	case latest && parameter.Style == openapi3.SerializationDeepObject:
		parameter.Explode = nil
	}
	p.judge(nodeOf(parameter.Extensions), parameter.Validate(ctx))
}

// validate has kin-openapi judge each part of the operation on its own, which
// places every violation and lets none hide another.
func (p *projection) validate(ctx context.Context, model *openapi3.Operation) {
	ctx = p.withOptions(ctx)
	seen := map[[2]string]bool{}
	for _, ref := range model.Parameters {
		p.validateParameter(ctx, *ref.Value)
		key := [2]string{ref.Value.In, ref.Value.Name}
		if seen[key] {
			p.violate(nodeOf(ref.Value.Extensions), DuplicateParameter, fmt.Sprintf("parameter %q is declared twice", ref.Value.Name))
		}
		seen[key] = true
	}
	p.matchPath(model.Parameters)
	if body := model.RequestBody; body != nil && !p.Swagger() {
		p.judge(nodeOf(body.Value.Extensions), body.Value.Validate(ctx))
	}
	responses := model.Responses.Map()
	for _, status := range slices.Sorted(maps.Keys(responses)) {
		if response := responses[status].Value; response.Description != nil || !p.AtLeast(2) {
			p.judge(nodeOf(response.Extensions), response.Validate(ctx))
		}
	}
	if len(responses) == 0 && !p.AtLeast(1) {
		p.violate(p.op.Node, "operation-responses-required", "the operation declares no response")
	}
}

// matchPath holds the path parameters and the path's template to each other.
func (p *projection) matchPath(parameters openapi3.Parameters) {
	var names []string // as written, perhaps with an operator
	written := map[string]bool{}
	for _, opened := range strings.Split(p.op.Path, "{")[1:] {
		if name, _, _ := strings.Cut(opened, "}"); !written[name] {
			names, written[name], written[strings.Trim(name, "+*")] = append(names, name), true, true
		}
	}
	declared := map[string]bool{}
	for _, ref := range parameters {
		name := ref.Value.Name
		if ref.Value.In != openapi3.ParameterInPath || !p.reader.Spend(len(p.op.Path)/256) {
			continue
		}
		if declared[name] = true; !written[name] && (p.Exact || !strings.Contains(p.op.Path, "{"+name)) {
			p.violate(nodeOf(ref.Value.Extensions), PathMismatch, fmt.Sprintf("path parameter %q is not in the path", name))
		}
	}
	for _, name := range names {
		if !declared[strings.Trim(name, "+*")] && !declared[name] && !p.op.Opaque && p.reader.Spend(1) {
			p.violate(p.op.Node, PathMismatch, fmt.Sprintf("no parameter is declared for {%s} in the path", prose.Name(name)))
		}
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
