package openapi

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/formats/openapi"
	"github.com/agentready/agentready/internal/xslices"
)

// cover runs one test on every operation. The test reports why it is not met.
// The result goes into coverage, which is a part of seen.
func (r *run) cover(out *check.Outcome, seen evidence.Value, coverage *Coverage, met func(operation) bool) {
	for _, op := range r.operations {
		if coverage.OperationCount++; met(op) {
			coverage.MetCount++
		}
	}
	if coverage.OperationCount == 0 {
		out.NotApplicable()
	} else {
		out.Record(seen)
	}
}

func (r *run) checkIDs(_ context.Context, _ *check.Target, out *check.Outcome) error {
	seen := new(OperationIDs)
	r.cover(out, seen, &seen.Coverage, func(op operation) bool {
		switch first := op.of.ByID(op.ID); {
		case strings.TrimSpace(op.ID) == "":
			out.Report(ruleMissingID, op.Node, "%s has no operationId", op.Name())
		case first != op.Entry:
			out.Report(ruleDuplicateID, op.Node.Get("operationId"), "%s has the operationId %q, as %s does", op.Name(), op.ID, first.Name())
		default:
			return true
		}
		return false
	})
	r.once(out, ruleLongID, "has an operationId too long for a tool's name", func(op operation) tree.Node {
		return when(len(op.ID) > 64, op.Node.Get("operationId"))
	})
	return nil
}

// once raises one finding for all the operations in which find finds a place, and
// reports whether there are any.
func (r *run) once(out *check.Outcome, rule check.Rule, says string, find func(operation) tree.Node) bool {
	var first tree.Node
	var names []string
	for _, op := range r.operations {
		if at := find(op); at.Exists() {
			first, names = cmp.Or(first, at), append(names, op.Name())
		}
	}
	if len(names) > 1 {
		says += " (and " + prose.Count(len(names)-1, "more operation") + ")"
	}
	if names != nil {
		out.Report(rule, first, "%s %s", names[0], says)
	}
	return names != nil
}

func when(holds bool, at tree.Node) tree.Node {
	if !holds {
		return tree.Node{}
	}
	return at
}

func (r *run) checkDescriptions(_ context.Context, _ *check.Target, out *check.Outcome) error {
	seen := new(OperationDescriptions)
	r.cover(out, seen, &seen.Coverage, func(op operation) bool {
		if op.Description == "" {
			out.Report(ruleUndescribed, op.Node, "%s has neither a summary nor a description", op.Name())
		}
		return op.Description != ""
	})
	r.once(out, ruleUndescribedParameters, "has a parameter with no description", func(op operation) tree.Node {
		return op.parameter(func(p openapi.Parameter) bool { return strings.TrimSpace(p.Description) == "" })
	})
	return nil
}

// parameter returns the first that passes a test, if any does.
func (op operation) parameter(test func(openapi.Parameter) bool) tree.Node {
	return xslices.First(op.Parameters, test).Node
}

func (r *run) checkSchemas(_ context.Context, _ *check.Target, out *check.Outcome) error {
	seen := new(OperationSchemas)
	r.cover(out, seen, &seen.Coverage, func(op operation) bool {
		opaque := op.Body != nil && !op.Body.HasSchema && hasFields(op.Body.MediaType)
		if opaque {
			out.Report(ruleNoRequestSchema, op.Body.Node, "%s takes %s, but no schema says what to send", op.Name(), op.Body.MediaType)
		}
		return judgeResponses(op, out) && !opaque
	})
	r.once(out, ruleGetBody, "needs a body, which most clients do not send with it", func(op operation) tree.Node {
		if op.Body == nil {
			return tree.Node{}
		}
		return when(op.Body.Required && (op.Method == http.MethodGet || op.Method == http.MethodHead), op.Body.Node)
	})
	return nil
}

// hasFields reports whether a body of this type is opaque without a schema. An
// image or plain text is not.
func hasFields(mediaType string) bool {
	essence, _, _ := strings.Cut(mediaType, ";")
	return strings.Contains(essence, "json") || strings.Contains(essence, "form-data") || strings.Contains(essence, "form-urlencoded")
}

func judgeResponses(op operation, out *check.Outcome) bool {
	if slices.ContainsFunc(op.Responses, func(r openapi.Response) bool { return r.HasSchema && strings.HasPrefix(r.Status, "2") }) {
		return true
	}
	for _, response := range op.Responses {
		// A reference that was not resolved may hide a schema.
		_, problem := op.of.reader.Deref(response.Node)
		if problem != nil || !strings.HasPrefix(response.Status, "2") || response.Status == "204" || op.Method == http.MethodHead {
			continue
		}
		switch {
		case hasFields(response.MediaType):
			out.Report(ruleNoResponseSchema, response.Node, "%s returns %s, but no schema says what is in it", op.Name(), response.MediaType)
			return false
		case response.MediaType == "" && op.Method == http.MethodGet && response.Status == "200":
			out.Report(ruleNoResponseSchema, response.Node, "%s does not say what it returns", op.Name())
			return false
		}
	}
	return true
}

func (r *run) checkSecurity(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	if len(r.described) == 0 {
		out.NotApplicable()
		return nil
	}
	found := &Security{}
	out.Record(found)
	told := r.once(out, ruleHeaderCredential, "has no credential but the ignored parameter Authorization", ignoredCredential)
	for _, d := range r.described {
		for name, scheme := range d.Schemes().Members() {
			if !d.reader.Spend(1) {
				break
			}
			if len(found.Schemes) < maxListed {
				found.Schemes = append(found.Schemes, prose.Name(name))
			}
			d.validator.scheme(ctx, out, scheme)
		}
		if stated := judgeRequirements(d, found, out); !stated && !told {
			judgeSilence(d, out)
		}
		if err := d.err(ctx); err != nil {
			return err
		}
	}
	return nil
}

func ignoredCredential(op operation) tree.Node {
	at := op.parameter(func(p openapi.Parameter) bool { return p.In == "header" && strings.EqualFold(p.Name, "Authorization") })
	return when(!op.of.Swagger() && op.of.Security(op.Entry).Len() == 0, at)
}

// judgeRequirements counts the operations into found, and reports whether any
// has a requirement, even an empty one.
func judgeRequirements(d *description, found *Security, out *check.Outcome) (stated bool) {
	protects := map[tree.Node]bool{} // many operations share one list
	for _, op := range d.operations {
		list := d.Security(op.Entry)
		if !list.IsSet() {
			found.UnstatedCount++
			continue
		}
		if _, judged := protects[list]; !judged {
			protects[list] = d.judgeRequirement(list, out)
		}
		if protects[list] {
			found.ProtectedCount++
		} else {
			found.PublicCount++
		}
	}
	return len(protects) > 0
}

// judgeRequirement reports whether list names a scheme.
func (d *description) judgeRequirement(list tree.Node, out *check.Outcome) (protects bool) {
	schemes, malformed := d.Schemes(), list.Kind() != tree.Array
	for _, requirement := range list.Items() {
		malformed = malformed || requirement.Kind() != tree.Object
		if !d.reader.Spend(requirement.Len() / 4) {
			return true
		}
		for name, scopes := range requirement.Members() {
			isURI := strings.ContainsAny(name, "/#") && d.AtLeast(2) // from which version one may name a scheme
			if protects = true; !schemes.Has(name, "$ref") && !d.unknown[name] && !isURI && d.reader.Spend(1) {
				d.unknown[name] = true
				rule := shape.Suggest(ruleUnknownScheme, &d.names, name, schemes.Names())
				out.Report(rule, scopes.Key(), "the security scheme %q is not defined", name)
			}
		}
	}
	return protects || malformed // which the validator has reported
}

// judgeSilence judges a description that states no requirement. For an API that
// only reads and never refuses, that plainly means it is public.
func judgeSilence(d *description, out *check.Outcome) {
	const silence = "no operation says whether it needs credentials"
	if schemes := d.Schemes(); schemes.Len() > 0 {
		out.Report(ruleUndeclaredSecurity, schemes, "security schemes are defined, but %s", silence)
		return
	}
	for _, op := range d.operations {
		if i := slices.IndexFunc(op.Responses, func(r openapi.Response) bool { return r.Status == "401" }); i >= 0 {
			out.Report(ruleUndeclaredSecurity, op.Responses[i].Node, "%s can answer 401, but %s", op.Name(), silence)
			return
		}
	}
	for _, op := range d.operations {
		if slices.Contains([]string{"POST", "PUT", "PATCH", "DELETE"}, op.Method) {
			out.Report(ruleUndeclaredSecurity, op.Node, "the API has writes such as %s, but %s", op.Name(), silence)
			return
		}
	}
}
