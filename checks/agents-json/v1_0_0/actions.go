package agentsjson

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/formats/openapi"
	"github.com/agentready/agentready/internal/formats/schema"
)

func (r *run) validateActions(ctx context.Context, target *check.Target, out *check.Outcome) {
	c, seen := r.contract, new(Actions)
	out.Record(seen)
	r.loadSources(ctx, target, out)
	for _, f := range c.allFields {
		for _, root := range f.schemas() {
			r.schemas.Embed(root.Node)
		}
	}
	for _, f := range c.allFields {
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
	for _, op := range b.used { // first, as a schema is read only once
		r.sourceExamples = append(r.sourceExamples, r.lint(out, op.model.ParameterSchemas(), ruleParameterSchema, &seen.SourceSchemas)...)
	}
	for _, op := range b.used {
		r.judgeOperation(ctx, out, op, &seen.SourceSchemas)
	}
	r.judgeSources(out, b, seen)
	seen.count(c)
	if len(c.sources) == 0 && len(c.actions) == 0 && seen.Verified == 0 && !c.badSources {
		out.Report(ruleNoActions, c.root.Get("sources"), "the document names no OpenAPI source and defines no operation, so its flows have nothing to call")
	}
}

func (seen *Actions) count(c *contract) {
	for _, a := range c.allActions {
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
		entry := Source{ID: prose.Name(s.name), URL: s.url, State: s.state}
		if s.api != nil {
			entry.Version, entry.OperationCount = prose.Name(s.api.Version), s.api.Indexed()
		}
		seen.Sources = listed(seen.Sources, entry)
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
	case sentence:
		out.Report(ruleActionMalformed, a.node, "action %s has no method and path, and names no operation of a source", a.quoted())
	case noSuchSource, noSuchOperation:
		r.reportUnbound(out.Report, a, ruleActionMalformed, ruleActionMalformed)
	default:
	}
}

// schemas returns the root of each schema in f.
func (f *fields) schemas() []schema.Root {
	roots := []schema.Root{{Node: f.wholeInput}}
	for _, p := range f.parameters {
		switch {
		case f.wholeInput.IsSet():
		case p.schema == p.node:
			roots = append(roots, schema.Root{Node: p.schema, Form: schema.Parameter})
		default:
			roots = append(roots, schema.Root{Node: p.schema})
		}
	}
	for _, c := range append([]content{f.success}, f.bodies...) {
		roots = append(roots, schema.Root{Node: c.schema})
	}
	return slices.DeleteFunc(roots, func(root schema.Root) bool { return !root.Node.IsSet() })
}

func (r *run) judgeFields(out *check.Outcome, f *fields, summary *SchemaSummary) {
	for _, p := range f.parameters {
		if p.name == "" {
			summary.Defects++
			out.Report(ruleParameterUnnamed, p.node, "a parameter has no name")
		}
	}
	f.examples = r.lint(out, f.schemas(), ruleSchemaMalformed, summary)
}

func (r *run) judgeOperation(ctx context.Context, out *check.Outcome, op *operation, summary *SchemaSummary) {
	for _, problem := range op.model.Problems {
		r.judgeProblem(out, problem, ruleSourceSchemaMalformed, summary)
	}
	for _, violation := range op.source.api.Violations(ctx, op.model) {
		violation.Report(out, ruleSourceRemark)
	}
	r.sourceExamples = append(r.sourceExamples, op.model.Examples...)
	r.sourceExamples = append(r.sourceExamples, r.lint(out, op.model.Schemas, ruleSourceSchemaMalformed, summary)...)
}

// lint reports the problems of schemas, and returns the examples in them.
func (r *run) lint(out *check.Outcome, roots []schema.Root, malformed check.Rule, summary *SchemaSummary) (examples []schema.Example) {
	for _, root := range roots {
		lint := r.schemas.Lint(root.Node, root.Form)
		summary.Checked += lint.Schemas
		for _, problem := range lint.Problems {
			r.judgeProblem(out, problem, malformed, summary)
		}
		examples = append(examples, lint.Examples...)
	}
	return examples
}

// ruleParameterSchema fails in a source too, as the specification asks.
var ruleParameterSchema = ruleSchemaMalformed.WithFix("Correct the parameter's schema in the OpenAPI description.")

// judgeProblem reports a schema's problem; a defect is raised as malformed, or
// as a source's if it lies in another file.
func (r *run) judgeProblem(out *check.Outcome, p schema.Problem, malformed check.Rule, summary *SchemaSummary) {
	rule := malformed
	switch p.Kind {
	case schema.Malformed:
		if summary.Defects++; p.At.Resource() != r.doc.URL && rule != ruleParameterSchema {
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
		if r.unreadable[p.Message] = true; p.Err != nil {
			rule = r.ruleOfUnread(p.Err)
		}
	case schema.Unchecked:
		summary.Unchecked++
		rule = ruleReferenceUnchecked
	}
	p.Report(out, rule)
}

// loadSources loads the sources that actions name, all at once, and then the
// rest, so that those can never use up a limit first.
func (r *run) loadSources(ctx context.Context, target *check.Target, out *check.Outcome) {
	c := r.contract
	used := map[string]bool{}
	for _, a := range c.allActions {
		used[a.sourceID.Scalar()] = true
	}
	var wanted, others []*source
	for _, s := range c.sources {
		switch {
		case !r.locateSource(out, s):
		case used[s.name]:
			wanted = append(wanted, s)
		default:
			others = append(others, s)
		}
	}
	apis := map[string]*openapi.API{} // a description is indexed once, however many sources name it
	for _, group := range [][]*source{wanted, others} {
		if len(group) > 1 { // a lone source is not worth a goroutine
			for _, s := range group {
				target.Prefetch(ctx, check.Resource{URL: s.url, Large: true})
			}
		}
		for i := 0; i < len(group) && ctx.Err() == nil; i++ {
			s := group[i]
			var err error
			if apis[s.url] == nil {
				apis[s.url], err = openapi.Get(ctx, target, r.schemas, s.url)
			}
			s.api = apis[s.url]
			out.Incomplete(err)
			if s.state = sourceState(err); err != nil && !s.optional {
				r.judgeSource(out, s, err)
			}
		}
	}
	c.sources = slices.DeleteFunc(c.sources, func(s *source) bool { return s.optional && s.api == nil })
}

// ruleOfUnread returns the rule for a file that could not be read.
func (r *run) ruleOfUnread(err error) check.Rule {
	if r.optional && fetch.Unseen(err) {
		return ruleSourceUnseen
	}
	return ruleSourceUnreadable.WithFix("%s", fetch.AdviceOn(err))
}

// locateSource finds the URL of s, and reports whether there is anything to fetch.
func (r *run) locateSource(out *check.Outcome, s *source) bool {
	var err error
	switch {
	case s.inline:
		s.api, err = openapi.Open(r.schemas, s.node)
		if s.state = sourceState(err); err != nil {
			out.Report(ruleSourceNotOpenAPI, s.node, "%s is not OpenAPI: %v", s.label(), err)
		}
	case s.ref.IsSet() && s.ref.Kind() != tree.String:
		s.state = SourceInvalidURL
		r.badURLs = append(r.badURLs, schema.Problem{At: s.ref, Message: "the URL of " + s.label() + " is " + schema.Article(s.ref.Kind()) + ", not a string"})
	case strings.TrimSpace(s.ref.Text()) == "":
		s.state = SourceMissing
		out.Report(ruleSourceMissing, s.ref, "%s has no path", s.label())
	default:
		if s.url, err = r.doc.Resolve(s.ref.Text()); err == nil {
			return true
		}
		s.state = SourceInvalidURL
		r.badURLs = append(r.badURLs, schema.Problem{At: s.ref, Message: "the URL of " + s.label() + " is not usable: " + err.Error()})
	}
	return false
}

func (s *source) label() string {
	if s.name == "" {
		return "the source"
	}
	return "source " + s.quoted()
}

func sourceState(err error) SourceState {
	_, unreadable := errors.AsType[*fetch.Error](err)
	switch {
	case err == nil:
		return SourceLoaded
	case unreadable:
		return SourceUnreadable
	case check.LookupOf(err) == evidence.LookupNotFound:
		return SourceMissing
	}
	return SourceNotOpenAPI
}

func (r *run) judgeSource(out *check.Outcome, s *source, err error) {
	rule := ruleSourceNotOpenAPI
	if strings.Contains(s.url, "://github.com/") && strings.Contains(s.url, "/blob/") {
		raw := strings.Replace(strings.Replace(s.url, "://github.com/", "://raw.githubusercontent.com/", 1), "/blob/", "/", 1)
		rule = rule.WithFix("This is GitHub's page about the file. Use the file itself: %s", raw)
	}
	switch _, malformed := errors.AsType[*tree.SyntaxError](err); {
	case s.state == SourceUnreadable:
		out.Report(r.ruleOfUnread(err), s.ref, "the operations of %s are unverified: %v", s.label(), err)
	case s.state == SourceMissing:
		out.Report(ruleSourceMissing, s.ref, "%s is not there: %v", s.label(), err)
	case malformed:
		out.Report(rule, s.ref, "%s is neither JSON nor YAML: %v", s.label(), err)
	default:
		out.Report(rule, s.ref, "%s is not OpenAPI: %v", s.label(), err)
	}
}
