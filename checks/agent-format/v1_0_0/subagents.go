package agentformat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/xslices"
)

func (r *run) validateTree(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	g := newGraph(r.agents[0])
	g.tightenOnly(out)
	out.Record(describeTree(r.agents, g.delegationDepth(out)))
	g.memoryScopes(out)
	if len(r.agents[0].subAgents) == 0 {
		out.NotApplicable()
	}
	err := r.each(ctx, out, func(j judge) {
		for _, sub := range j.subAgents {
			j.source(sub)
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
	case sub.cycle != "":
		j.out.Report(ruleCycle, at, "sub-agent %q closes a cycle: %s", sub.alias, sub.cycle)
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
	if sub.file != nil && sub.file.judged && sub.cycle == "" {
		j.out.Report(ruleJudgedEarlier, at, "sub-agent %q is judged in the report on %s", sub.alias, j.ledger.reportOn(sub.file.path))
	}
}

// unreadSubAgents returns why the first file that could not be looked at was not.
func (r *run) unreadSubAgents() error {
	unread := slices.DeleteFunc(slices.Clone(r.files), func(f *file) bool { return !f.unread() || errors.Is(f.err, check.ErrAbsent) })
	if len(unread) == 0 {
		return nil
	}
	err := fmt.Errorf("sub-agent %q is not checked: %w", prose.Name(unread[0].first.alias), unread[0].err)
	if len(unread) > 1 {
		err = fmt.Errorf("%w; %s could not be read either", err, prose.Count(len(unread)-1, "more file"))
	}
	return placedError{unread[0].first.source(), err}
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
	for _, a := range g {
		if a.root.Find("/memory/required").Bool() {
			needer[a] = a
		}
		for _, sub := range a.subAgents {
			needs, strategy := needer[sub.child()], sub.entry.Get("memory_scope_strategy")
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

// A graph is the agents of a tree, each after all those that it runs. Several parents may
// share a child. Without the references that close a cycle it has this order, so one pass
// in each direction answers every question, however many paths there are.
type graph []*agent

// newGraph marks the references that close a cycle.
func newGraph(root *agent) (g graph) {
	const done = -1
	position := map[*agent]int{} // in the chain of agents being visited, or done
	var visit func(chain []*agent)
	visit = func(chain []*agent) {
		a := chain[len(chain)-1]
		position[a] = len(chain) - 1
		for _, sub := range a.subAgents {
			if at, seen := position[sub.definition()]; seen && at != done {
				sub.cycle = spellCycle(chain[at:])
			} else if !seen && sub.definition() != nil {
				visit(append(chain, sub.definition()))
			}
		}
		g, position[a] = append(g, a), done
	}
	visit([]*agent{root})
	return g
}

func spellCycle(agents []*agent) string {
	const shown = 4
	names := xslices.Map(xslices.Take(agents, shown), func(a *agent) string { return a.path })
	if len(agents) > shown {
		names = append(names, "…")
	}
	return strings.Join(slices.Concat(names, names[:1]), " → ")
}

const depthLimit = "/constraints/limits/max_delegation_depth"

var limitPointers = [...]string{
	"/constraints/budget/max_token_usage",
	"/constraints/budget/max_duration_seconds",
	"/constraints/limits/max_llm_calls",
	"/constraints/limits/max_tool_calls",
	depthLimit,
}

// limits holds the value, in any file, that sets each of limitPointers.
type limits [len(limitPointers)]tree.Node

// limit returns a missing node unless the agent sets the limit to a usable value.
func (a *agent) limit(pointer string) tree.Node {
	n := a.root.Find(pointer)
	if v := numberOf(n); n.Kind() != tree.Number || v < 0 || v != math.Trunc(v) || v == 0 && n.Key().Text() == "max_duration_seconds" {
		return tree.Node{}
	}
	return n
}

// tighten lowers each of l that other sets lower.
func (l *limits) tighten(other limits) {
	for i, n := range other {
		if n.Exists() && (!l[i].Exists() || numberOf(n) < numberOf(l[i])) {
			l[i] = n
		}
	}
}

// tightenOnly reports each limit that is above one that an ancestor imposes, and
// works out the limits in effect for each agent.
func (g graph) tightenOnly(out *check.Outcome) {
	judged := map[tree.Node]bool{} // the files whose bounds an earlier report has applied
	for _, a := range slices.Backward(g) {
		judged[a.root] = a.judged
		var own limits
		for i, pointer := range limitPointers {
			own[i] = a.limit(pointer)
			if bound := a.imposed[i]; bound.Exists() && numberOf(own[i]) > numberOf(bound) && !judged[bound.Root()] {
				out.Report(ruleLoosenedLimit.WithFix("Lower it to %s or less, or remove it to inherit the limit.", bound.Scalar()), own[i],
					"%s is %s, above the %s that %s allows its sub-agents", own[i].Key().Text(), own[i].Scalar(), bound.Scalar(), bound.Resource())
			}
		}
		own.tighten(a.imposed)
		a.effective = own
		if isFalse(a.root.Find("/constraints/tighten_only_invariant")) {
			own = a.imposed // it frees its sub-agents of its own limits, not of its ancestors'
		}
		for _, sub := range a.subAgents {
			if child := sub.child(); child != nil {
				child.imposed.tighten(own)
			}
		}
	}
}

// delegationDepth reports each agent whose sub-agents nest deeper than it allows,
// and returns how deep they nest below the root.
func (g graph) delegationDepth(out *check.Outcome) (depth int) {
	depths := map[*agent]int{}
	for _, a := range g {
		var deepest *subAgent
		depth = 0
		for _, sub := range a.subAgents {
			if below := 1 + depths[sub.child()]; below > depth {
				depth, deepest = below, sub
			}
		}
		depths[a] = depth
		if most := a.limit(depthLimit); most.Exists() && !a.judged && float64(depth) > numberOf(most) {
			out.Report(ruleTooDeep.WithFix("Raise it to %d, or flatten the tree.", depth), most,
				"max_delegation_depth is %s, but sub-agents nest %d deep through %q", most.Scalar(), depth, deepest.alias)
		}
	}
	return depth
}

// numberOf returns an infinity for a number beyond the range of float64.
func numberOf(n tree.Node) float64 {
	v, _ := n.Float()
	return v
}
