package agentformat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
)

func (r *run) validateTree(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	g := newGraph(r.agents[0])
	out.Record(describeTree(r.agents, g.delegationDepth(out), g.tightenOnly(out)))
	g.memoryScopes(out)
	if len(r.agents[0].subAgents) == 0 {
		out.NotApplicable()
	}
	err := r.each(ctx, out, func(j judge) {
		for _, sub := range j.subAgents {
			if way, closes := g.cycles[sub]; closes {
				out.Report(ruleCycle, sub.source(), "sub-agent %q closes a cycle: %s", sub.alias, way)
			} else {
				j.source(sub)
			}
		}
	})
	if err != nil {
		return err
	}
	r.ledger.enter(r.files)
	return r.unreadSubAgents()
}

func (j judge) source(sub *subAgent) {
	at := sub.source()
	source := at.Text()
	switch {
	case source == "" || sub.entry.Get("source_type").Exists() && sub.entry.Get("source_type").Kind() != tree.String:
	case sub.sourceType() != "file":
		j.out.Report(ruleSourceUnresolved, at, "sub-agent %q is not checked: only a runtime can resolve a source of type %q", sub.alias, sub.sourceType())
	case sub.file == nil:
		j.out.Report(ruleSourceNotRelative, at, "sub-agent %q is not checked: %q is not a relative path", sub.alias, source)
	case errors.Is(sub.file.err, check.ErrAbsent):
		j.out.Report(ruleMissingSubAgent, at, "sub-agent %q has no definition: there is no file %s", sub.alias, sub.file.path)
	case strings.Contains(source, `\`):
		j.out.Report(ruleSourceBackslash, at, "the source of sub-agent %q has a backslash, which separates folders only on Windows", sub.alias)
	}
	if sub.file != nil && sub.file.judged {
		j.out.Report(ruleJudgedEarlier, at, "sub-agent %q is judged in the report on %s", sub.alias, j.ledger.reportOn(sub.file.path))
	}
}

// unreadSubAgents returns why the first file that could not be looked at was not.
func (r *run) unreadSubAgents() error {
	var first *subAgent
	unread := map[*file]bool{}
	for _, a := range r.agents {
		for _, sub := range a.subAgents {
			if f := sub.file; f != nil && f.unread() && !errors.Is(f.err, check.ErrAbsent) {
				first, unread[f] = cmp.Or(first, sub), true
			}
		}
	}
	if first == nil {
		return nil
	}
	err := fmt.Errorf("sub-agent %q is not checked: %w", prose.Name(first.alias), first.file.err)
	if len(unread) > 1 {
		err = fmt.Errorf("%w; %s could not be read either", err, prose.Count(len(unread)-1, "more file"))
	}
	return placedError{first.source(), err}
}

// A placedError is a failure to look, at the reference that could not be followed.
type placedError struct {
	at tree.Node
	error
}

func (e placedError) Locate() evidence.Location { return e.at.Locate() }
func (e placedError) Unwrap() error             { return e.error }

// memoryScopes reports each sub-agent that is denied memory that it needs, for
// itself or for an agent that inherits its scope.
func (g graph) memoryScopes(out *check.Outcome) {
	needer := map[*agent]*agent{}
	for _, a := range g.bottomUp {
		if a.root.Find("/memory/required").Bool() {
			needer[a] = a
		}
		for _, sub := range a.subAgents {
			needs, strategy := needer[g.child(sub)], sub.entry.Get("memory_scope_strategy")
			switch {
			case needs == nil:
			case strategy.Text() == "none" && !a.judged:
				out.Report(ruleMemoryDenied, strategy, "sub-agent %q gets no memory, but %s requires it", sub.alias, needs.path)
			case !strategy.Exists() || strategy.Text() == "inherit":
				needer[a] = cmp.Or(needer[a], needs)
			}
		}
	}
}
