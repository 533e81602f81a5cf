package agentsjson

import (
	"context"
	"iter"
	"maps"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/openapi"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/schema"
)

func (r *run) validateActions(ctx context.Context, target *check.Target, out *check.Outcome) {
	c, seen := r.contract, new(Actions)
	out.Record(seen)
	r.loadSources(ctx, target, out)
	for f := range c.allFields() {
		r.embedSchemas(f)
	}
	for f := range c.allFields() {
		r.judgeFields(out, f, &seen.Schemas)
	}

	b := newBinder(c, r.schemas)
	overrides := r.readOverrides(out, b)
	for _, a := range c.actions {
		b.define(ctx, a)
		r.judgeDefinition(out, a)
	}
	for _, f := range c.flows {
		for i := 0; i < len(f.actions) && ctx.Err() == nil; i++ {
			b.bind(ctx, f.actions[i])
		}
	}
	for _, o := range overrides {
		if *o.err != nil {
			out.Report(ruleOverrideIneffective, o.at, "the override's path %q cannot be set: %v", o.at.Text(), *o.err)
		}
	}
	for _, op := range b.used {
		r.judgeOperation(out, op.model, &seen.SourceSchemas)
	}
	r.judgeSources(out, b, seen)
	seen.count(c)
	if len(c.sources) == 0 && len(c.actions) == 0 && seen.Verified == 0 && !c.badSources {
		out.Report(ruleNoActions, c.root.Get("sources"), "the document names no OpenAPI source and defines no operation, so its flows have nothing to call")
	}
}

func (seen *Actions) count(c *contract) {
	for a := range c.allActions() {
		seen.ActionCount++
		switch a.binding {
		case bound:
			seen.Verified++
		case unverified:
			seen.Unverified++
		default:
		}
	}
}

func (r *run) judgeSources(out *check.Outcome, b *binder, seen *Actions) {
	seen.SourceCount = len(b.sources)
	for _, s := range b.sources {
		if s.name != "" && b.sourceByID[s.name] != s {
			out.Report(ruleDuplicateSourceID, s.at, "another source already has the id %s", s.quoted())
		}
		seen.Sources = listed(seen.Sources, func() Source {
			entry := Source{ID: plain.Name(s.name), URL: s.url, State: s.state}
			if s.api != nil {
				entry.Version, entry.OperationCount = plain.Name(s.api.Version), s.api.Indexed()
			}
			return entry
		})
	}
	for _, s := range b.searched {
		for _, gap := range s.api.Gaps {
			if gap.Kind == schema.Unreadable {
				r.judgeProblem(out, gap, ruleSourceRemark, new(SchemaSummary))
			} else {
				out.Report(ruleSourceRemark, gap.At, "%s", gap.Message)
			}
		}
	}
}

func (r *run) judgeDefinition(out *check.Outcome, a *action) {
	switch a.binding {
	case prose:
		out.Report(ruleActionMalformed, a.node, "action %s has no method and path, and names no operation of a source", a.quoted())
	case noSuchSource, noSuchOperation:
		r.reportUnbound(out.Report, a, ruleActionMalformed, ruleActionMalformed)
	default:
	}
}

type reportFunc = func(check.Rule, check.Locator, string, ...any)

// reportUnbound explains why an action calls nothing, and suggests what it meant.
func (r *run) reportUnbound(report reportFunc, a *action, noSource, noOperation check.Rule) {
	c := r.contract
	where, candidates := "the document or its sources", c.callableNames()
	if s := a.source; s != nil {
		where, candidates = s.label(), operationIDs(s)
	} else if len(c.sources) == 1 && len(c.actions) == 0 {
		where = c.sources[0].label()
	}
	switch name := a.sourceID.Scalar(); {
	case a.binding == noSuchSource:
		report(r.suggest(noSource, name, maps.Keys(c.sourceByID)), a.sourceID, "source %q is not in sources", name)
	case !a.callee.at.Exists():
		report(noOperation, a.node, "action %s has no operationId", a.quoted())
	case a.path != "" && (a.callee.name == "" || !isIdentifier(a.callee.name)):
		rule := noOperation.WithFix("Use a method and path that the source has, or add the operation to it.")
		report(rule, a.callee.at, "no operation %s %s is in %s", a.method, a.path, where)
	default:
		rule := r.suggest(noOperation, a.callee.name, candidates)
		if other := c.holderOf(a.callee.name); other != nil && other.name != "" {
			rule = rule.WithFix("It is in %s: change sourceId.", other.label())
		}
		report(rule, a.callee.at, "operation %q is not in %s", a.callee.name, where)
	}
}

// holderOf returns one of the first sources that has an operation.
func (c *contract) holderOf(operationID string) *source {
	for _, s := range c.sources[:min(len(c.sources), 16)] {
		if s.api != nil && s.api.Has(operationID) {
			return s
		}
	}
	return nil
}

// suggest returns rule with the nearest candidate as its fix, if one is near.
func (r *run) suggest(rule check.Rule, name string, candidates iter.Seq[string]) check.Rule {
	rule.Fix = r.names.Hint(name, candidates, rule.Fix)
	return rule
}

func operationIDs(sources ...*source) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, s := range sources {
			if !yield("") { // so that a source with no operations still costs the finder a step
				return
			}
			if s.api == nil {
				continue
			}
			for _, entry := range s.api.Entries() {
				if !yield(entry.ID) {
					return
				}
			}
		}
	}
}

// callableNames yields the ids of the top-level actions and of all operations.
func (c *contract) callableNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, a := range c.actions {
			if !yield(a.name) {
				return
			}
		}
		operationIDs(c.sources...)(yield)
	}
}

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
		if rule = ruleSourceUnreadable; r.unreadable[p.Message] {
			return
		}
		if r.unreadable == nil {
			r.unreadable = map[string]bool{}
		}
		r.unreadable[p.Message] = true
	case schema.Unchecked:
		summary.Unchecked++
		rule = ruleReferenceUnchecked
	}
	if p.Fix != "" {
		rule.Fix = p.Fix
	}
	out.Report(rule, p.At, "%s", p.Message)
}
