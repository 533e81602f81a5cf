package openapi

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/schema"
)

// fixes has the advice for kin-openapi's codes.
var fixes = map[string]string{
	"parameter-name-required":        "Give it the name under which it is sent.",
	"path-parameter-required":        `Add "required": true.`,
	"content-or-schema-exactly-one":  `Give it either "schema", such as {"type": "string"}, or "content".`,
	"parameter-content-single-entry": "Keep one media type.",
	"serialization-method-invalid":   "Use form in a query or cookie, and simple in a path or header. deepObject needs explode.",
}

// ValidateParameter has kin-openapi judge how the parameter or header n is sent.
func (a *API) ValidateParameter(ctx context.Context, n tree.Node, name, in string) []schema.Problem {
	stub := openapi3.NewSchemaRef("", new(openapi3.Schema))
	p := openapi3.Parameter{Name: name, In: in, Required: true, Schema: stub}
	if !a.Swagger() {
		p.Required, p.Style, p.Content = n.Get("required").Bool(), prose.Name(n.Get("style").Text()), openapi3.Content{}
		if !n.Get("schema").IsSet() {
			p.Schema = nil
		}
		if explode := n.Get("explode"); explode.IsSet() {
			p.Explode = new(explode.Bool())
		}
	}
	for mediaType := range n.Get("content").Names() {
		if p.Content == nil || len(p.Content) > 1 { // two are already too many
			break
		}
		p.Content[prose.Name(mediaType)] = new(openapi3.MediaType)
	}
	// What 3.2 adds is not yet known to kin-openapi.
	switch latest := a.AtLeast(2); {
	case in == "querystring" && a.AtLeast(1):
		return nil
	case latest && p.Style == "cookie" && in == openapi3.ParameterInCookie:
		p.Style = ""
	case latest && p.Style == openapi3.SerializationDeepObject:
		p.Explode = nil
	}
	err := p.Validate(ctx)
	if err == nil {
		return nil
	}
	problem := schema.Problem{At: n, Message: prose.Name(err.Error())}
	if coded, ok := errors.AsType[openapi3.CodedError](err); ok {
		problem.Fix = fixes[coded.Code()]
	}
	return []schema.Problem{problem}
}

// Violations returns the rules of OpenAPI that op breaks, beyond its Problems.
func (a *API) Violations(ctx context.Context, op *Operation) (found []schema.Problem) {
	violate := func(at tree.Node, message string) { found = append(found, schema.Problem{At: at, Message: message}) }
	seen := map[[2]string]bool{}
	for _, p := range op.Parameters {
		found = append(found, a.ValidateParameter(ctx, p.Node, p.Name, p.In)...)
		if seen[[2]string{p.In, p.Name}] {
			violate(p.Node, fmt.Sprintf("parameter %q is declared twice", p.Name))
		}
		seen[[2]string{p.In, p.Name}] = true
	}
	if op.Body != nil && !a.Swagger() && op.Body.Node.Get("content").Kind() != tree.Object {
		violate(op.Body.Node, "the request body has no content")
	}
	for _, response := range op.Responses {
		n, _ := a.reader.Deref(response.Node)
		if n.Kind() == tree.Object && !n.Get("description").IsSet() && !a.Swagger() && !a.AtLeast(2) {
			violate(response.Node, "the response has no description")
		}
	}
	if len(op.Responses) == 0 && !op.Opaque && !a.AtLeast(1) {
		violate(op.Node, "the operation declares no response")
	}
	return append(found, a.PathMismatches(op)...)
}

// PathMismatches holds the path parameters and the path's template to each other.
func (a *API) PathMismatches(op *Operation) (found []schema.Problem) {
	mismatch := func(at tree.Node, format, name string) {
		const fix = `Give each {name} in the path one parameter of that name, with "in": "path".`
		found = append(found, schema.Problem{At: at, Message: fmt.Sprintf(format, name), Fix: fix})
	}
	var names []string // as written, perhaps with an operator
	written := map[string]bool{}
	for _, opened := range strings.Split(op.Path, "{")[1:] {
		if name, _, _ := strings.Cut(opened, "}"); !written[name] {
			names, written[name], written[strings.Trim(name, "+*")] = append(names, name), true, true
		}
	}
	declared := map[string]bool{}
	for _, p := range op.Parameters {
		if p.In != openapi3.ParameterInPath {
			continue
		}
		if declared[p.Name] = true; !written[p.Name] {
			mismatch(p.Node, "path parameter %q is not in the path", p.Name)
		}
	}
	for _, name := range names {
		if !declared[strings.Trim(name, "+*")] && !declared[name] && !op.Opaque && a.reader.Spend(1) {
			mismatch(op.Node, "no parameter is declared for {%s} in the path", prose.Name(name))
		}
	}
	return found
}
