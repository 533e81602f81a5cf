package internal

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/openapi"
	"github.com/agentready/agentready/evidence"
)

// cover runs one test on every operation. The test reports why it is not met.
// The result goes into coverage, which is a part of seen.
func (r *run) cover(out *check.Outcome, seen evidence.Value, coverage *Coverage, met func(*description, *openapi.Operation) bool) {
	for _, d := range r.described {
		for _, op := range d.operations {
			if coverage.OperationCount++; met(d, op) {
				coverage.MetCount++
			}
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
	r.cover(out, seen, &seen.Coverage, func(d *description, op *openapi.Operation) bool {
		switch first := d.ByID(op.ID); {
		case strings.TrimSpace(op.ID) == "":
			out.Report(ruleMissingID, op.Node, "%s has no operationId", name(op.Entry))
		case first != op.Entry:
			out.Report(ruleDuplicateID, op.Node.Get("operationId"), "%s has the operationId %q, as %s does", name(op.Entry), op.ID, name(first))
		default:
			return true
		}
		return false
	})
	return nil
}

func (r *run) checkDescriptions(_ context.Context, _ *check.Target, out *check.Outcome) error {
	seen := new(OperationDescriptions)
	r.cover(out, seen, &seen.Coverage, func(_ *description, op *openapi.Operation) bool {
		if op.Description == "" {
			out.Report(ruleUndescribed, op.Node, "%s has neither a summary nor a description", name(op.Entry))
		}
		return op.Description != ""
	})
	for _, d := range r.described {
		judgeParameters(d, out)
	}
	return nil
}

func judgeParameters(d *description, out *check.Outcome) {
	var first openapi.Parameter
	bare := map[tree.Node]bool{}
	for _, op := range d.operations {
		for _, parameter := range op.Parameters {
			if strings.TrimSpace(parameter.Description) != "" {
				continue
			}
			if len(bare) == 0 {
				first = parameter
			}
			bare[parameter.Node] = true
		}
	}
	if len(bare) > 0 {
		out.Report(ruleUndescribedParameters, first.Node, "there is no description of %s, starting with %q", prose.Count(len(bare), "parameter"), first.Name)
	}
}

func (r *run) checkSchemas(_ context.Context, _ *check.Target, out *check.Outcome) error {
	seen := new(OperationSchemas)
	r.cover(out, seen, &seen.Coverage, func(d *description, op *openapi.Operation) bool {
		takes, returns := judgeRequest(op, out), judgeResponses(d, op, out)
		return takes && returns
	})
	return nil
}

// hasFields reports whether a body of this type is opaque without a schema. An
// image or plain text is not.
func hasFields(mediaType string) bool {
	essence, _, _ := strings.Cut(mediaType, ";")
	return strings.Contains(essence, "json") || strings.Contains(essence, "form-data") || strings.Contains(essence, "form-urlencoded")
}

func judgeRequest(op *openapi.Operation, out *check.Outcome) bool {
	if body := op.Body; body != nil && !body.HasSchema && hasFields(body.MediaType) {
		out.Report(ruleNoRequestSchema, body.Node, "%s takes %s, but no schema says what to send", name(op.Entry), body.MediaType)
		return false
	}
	return true
}

func judgeResponses(d *description, op *openapi.Operation, out *check.Outcome) bool {
	if slices.ContainsFunc(op.Responses, func(r openapi.Response) bool { return r.HasSchema && strings.HasPrefix(r.Status, "2") }) {
		return true
	}
	for _, response := range op.Responses {
		// A reference that was not resolved may hide a schema.
		if _, problem := d.reader.Deref(response.Node); problem != nil || !strings.HasPrefix(response.Status, "2") || response.Status == "204" || op.Method == http.MethodHead {
			continue
		}
		switch {
		case hasFields(response.MediaType):
			out.Report(ruleNoResponseSchema, response.Node, "%s returns %s, but no schema says what is in it", name(op.Entry), response.MediaType)
			return false
		case response.MediaType == "" && op.Method == http.MethodGet && response.Status == "200":
			out.Report(ruleNoResponseSchema, response.Node, "%s does not say what it returns", name(op.Entry))
			return false
		}
	}
	return true
}
