package agentsjson

import (
	"iter"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/openapi"
	"github.com/agentready/agentready/checks/internal/schema"
)

// allFields yields what the flows and actions declare.
func (c *contract) allFields() iter.Seq[*fields] {
	return func(yield func(*fields) bool) {
		for _, f := range c.flows {
			if f.fields != nil && !yield(f.fields) {
				return
			}
		}
		for a := range c.allActions() {
			if a.fields != nil && !yield(a.fields) {
				return
			}
		}
	}
}

// schemas yields the root of each schema in f.
func (f *fields) schemas() iter.Seq2[tree.Node, schema.Form] {
	return func(yield func(tree.Node, schema.Form) bool) {
		more := !f.wholeInput.IsSet() || yield(f.wholeInput, schema.Plain)
		for _, p := range f.parameters {
			if more && p.schema.IsSet() && !f.wholeInput.IsSet() {
				form := schema.Plain
				if p.schema == p.node {
					form = schema.Parameter
				}
				more = yield(p.schema, form)
			}
		}
		for _, c := range append([]content{f.success}, f.bodies...) {
			more = more && (!c.schema.IsSet() || yield(c.schema, schema.Plain))
		}
	}
}

func (r *run) embedSchemas(f *fields) {
	for root := range f.schemas() {
		r.schemas.Embed(root)
	}
}

func (r *run) judgeFields(out *check.Outcome, f *fields, summary *SchemaSummary) {
	for _, p := range f.parameters {
		if p.name == "" {
			summary.Defects++
			out.Report(ruleParameterUnnamed, p.node, "a parameter has no name")
		}
	}
	for root, form := range f.schemas() {
		lint := r.schemas.Lint(root, form)
		summary.Checked += lint.Schemas
		for _, problem := range lint.Problems {
			r.judgeProblem(out, problem, ruleSchemaMalformed, summary)
		}
		f.examples = append(f.examples, lint.Examples...)
	}
}

func (r *run) judgeOperation(out *check.Outcome, op *openapi.Operation, summary *SchemaSummary) {
	for _, problem := range op.Problems {
		r.judgeProblem(out, problem, ruleSourceSchemaMalformed, summary)
	}
	for _, violation := range op.Violations {
		out.Report(ruleSourceRemark, violation.At, "%s", violation.Message)
	}
	r.sourceExamples = append(r.sourceExamples, op.Examples...)
	for _, root := range op.Schemas {
		lint := r.schemas.Lint(root.Node, root.Form)
		summary.Checked += lint.Schemas
		for _, problem := range lint.Problems {
			r.judgeProblem(out, problem, ruleSourceSchemaMalformed, summary)
		}
		r.sourceExamples = append(r.sourceExamples, lint.Examples...)
	}
}

// judgeProblem reports a schema's problem; a defect is raised as malformed, or
// as a source's if it lies in another file.
func (r *run) judgeProblem(out *check.Outcome, p schema.Problem, malformed check.Rule, summary *SchemaSummary) {
	rule := malformed
	switch p.Kind {
	case schema.Malformed:
		if summary.Defects++; p.At.Resource() != r.doc.URL {
			rule = ruleSourceSchemaMalformed
		}
	case schema.BadURL:
		summary.Defects++
		r.badURLs = append(r.badURLs, p)
		return
	case schema.Unreadable:
		summary.Unchecked++
		out.Incomplete(p.Err)
		if rule = ruleSourceUnreadable; r.unreadable[p.Message] {
			return
		}
		if r.unreadable == nil {
			r.unreadable = map[string]bool{}
		}
		if r.unreadable[p.Message] = true; p.Err != nil {
			rule = r.ruleOfUnread(p.Err)
		}
	case schema.Unchecked:
		summary.Unchecked++
		rule = ruleReferenceUnchecked
	}
	if p.Fix != "" {
		rule.Fix = p.Fix
	}
	out.Report(rule, p.At, "%s", p.Message)
}
