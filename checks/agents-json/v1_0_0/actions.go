package agentsjson

import (
	"context"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks/internal/schema"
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
			entry := Source{ID: prose.Name(s.name), URL: s.url, State: s.state}
			if s.api != nil {
				entry.Version, entry.OperationCount = prose.Name(s.api.Version), s.api.Indexed()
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
	case sentence:
		out.Report(ruleActionMalformed, a.node, "action %s has no method and path, and names no operation of a source", a.quoted())
	case noSuchSource, noSuchOperation:
		r.reportUnbound(out.Report, a, ruleActionMalformed, ruleActionMalformed)
	default:
	}
}
