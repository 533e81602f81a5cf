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
	seen := new(Actions)
	out.Record(seen)
	r.loadSources(ctx, target, out)

	for _, f := range r.allFields {
		for _, root := range f.schemas {
			r.schemas.Embed(root.Node)
		}
	}
	for _, f := range r.allFields {
		r.judgeFields(out, f, &seen.Schemas)
	}

	used := r.bindActions(ctx, out)
	for _, op := range used { // first, as a schema is read only once
		r.sourceExamples = append(r.sourceExamples, r.lint(out, op.model.ParameterSchemas, ruleParameterSchema, &seen.SourceSchemas)...)
	}
	for _, op := range used {
		r.judgeOperation(ctx, out, op, &seen.SourceSchemas)
	}
	r.judgeSources(out, seen)

	counts := map[binding]int{}
	for _, a := range r.allActions {
		counts[a.binding]++
	}
	seen.ActionCount, seen.Verified, seen.Unverified = len(r.allActions), counts[bound], counts[unverified]
	if len(r.sources) == 0 && len(r.actions) == 0 && seen.Verified == 0 && !r.badSources {
		out.Report(ruleNoActions, r.root.Get("sources"), "the document names no OpenAPI source and defines no operation, so its flows have nothing to call")
	}
}

func (r *run) judgeSources(out *check.Outcome, seen *Actions) {
	seen.SourceCount = len(r.sources)
	for _, s := range r.sources {
		if s.name != "" && r.sourceByID[s.name] != s {
			out.Report(ruleDuplicateSourceID, s.at, "another source already has the id %s", s.quoted())
		}
		entry := Source{ID: prose.Name(s.name), URL: s.url, State: s.state}
		if s.api != nil {
			entry.Version, entry.OperationCount = prose.Name(s.api.Version), s.api.Indexed()
		}
		seen.Sources = listed(seen.Sources, entry)
	}
	for _, s := range r.loaded {
		for _, gap := range s.api.Gaps {
			if gap.Kind == schema.Unreadable {
				r.judgeProblem(out, gap, ruleSourceRemark, new(SchemaSummary))
			} else {
				out.Report(ruleSourceRemark, gap.At, "%s", gap.Message)
			}
		}
	}
}

func (r *run) judgeFields(out *check.Outcome, f *fields, summary *SchemaSummary) {
	for _, p := range f.parameters {
		if p.name == "" {
			summary.Defects++
			out.Report(ruleParameterUnnamed, p.node, "a parameter has no name")
		}
	}
	f.examples = append(r.lint(out, f.schemas, ruleSchemaMalformed, summary), f.examples...)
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
	named := map[string]bool{}
	for _, a := range r.allActions {
		named[a.sourceID.Scalar()] = true
	}
	byNeed := map[bool][]*source{}
	for _, s := range r.sources {
		if r.locateSource(out, s) {
			byNeed[named[s.name]] = append(byNeed[named[s.name]], s)
		}
	}
	apis := map[string]*openapi.API{} // a description is indexed once, however many sources name it
	for _, group := range [][]*source{byNeed[true], byNeed[false]} {
		for _, s := range group {
			target.Prefetch(ctx, check.Resource{URL: s.url, Large: true})
		}
		for i := 0; i < len(group) && ctx.Err() == nil; i++ {
			s := group[i]
			var err error
			if apis[s.url] == nil {
				apis[s.url], err = openapi.Get(ctx, target, r.schemas, s.url)
			}
			out.Incomplete(err)
			if s.api = apis[s.url]; err == nil || !s.optional {
				s.state = r.judgeSource(out, s, err)
			}
		}
	}
	r.sources = slices.DeleteFunc(r.sources, func(s *source) bool { return s.optional && s.api == nil })

	met := map[*openapi.API]bool{}
	for _, s := range r.sources {
		if r.unloaded = r.unloaded || s.api == nil; s.api != nil && !met[s.api] {
			met[s.api], r.loaded = true, append(r.loaded, s)
		}
	}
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
		s.state = r.judgeSource(out, s, err)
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

// judgeSource reports why s did not load, if it did not, and returns its state.
func (r *run) judgeSource(out *check.Outcome, s *source, err error) SourceState {
	rule := ruleSourceNotOpenAPI
	switch _, unreadable := errors.AsType[*fetch.Error](err); {
	case err == nil:
		return SourceLoaded
	case unreadable:
		out.Report(r.ruleOfUnread(err), s.ref, "the operations of %s are unverified: %v", s.label(), err)
		return SourceUnreadable
	case check.LookupOf(err) == evidence.LookupNotFound:
		out.Report(ruleSourceMissing, s.ref, "%s is not there: %v", s.label(), err)
		return SourceMissing
	case strings.Contains(s.url, "://github.com/") && strings.Contains(s.url, "/blob/"):
		raw := strings.Replace(strings.Replace(s.url, "://github.com/", "://raw.githubusercontent.com/", 1), "/blob/", "/", 1)
		rule = rule.WithFix("This is GitHub's page about the file. Use the file itself: %s", raw)
	}
	out.Report(rule, s.ref, "%s is not OpenAPI: %v", s.label(), err)
	return SourceNotOpenAPI
}
