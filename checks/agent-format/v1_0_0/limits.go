package agentformat

import (
	"math"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
)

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
	least := 0.0
	if n.Key().Text() == "max_duration_seconds" {
		least = 1
	}
	if v := numberOf(n); n.Kind() != tree.Number || v < least || v != math.Trunc(v) {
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
// returns the limits in effect for each agent.
func (g graph) tightenOnly(out *check.Outcome) map[*agent]limits {
	imposed, effective := map[*agent]limits{}, map[*agent]limits{}
	judged := map[tree.Node]bool{} // the files whose bounds an earlier report has applied
	for _, a := range slices.Backward(g.bottomUp) {
		judged[a.root] = a.judged
		var own limits
		for i, pointer := range limitPointers {
			own[i] = a.limit(pointer)
			if bound := imposed[a][i]; bound.Exists() && numberOf(own[i]) > numberOf(bound) && !judged[bound.Root()] {
				out.Report(ruleLoosenedLimit.WithFix("Lower it to %s or less, or remove it to inherit the limit.", bound.Scalar()), own[i],
					"%s is %s, above the %s that %s allows its sub-agents", own[i].Key().Text(), own[i].Scalar(), bound.Scalar(), bound.Resource())
			}
		}
		own.tighten(imposed[a])
		effective[a] = own
		if isFalse(a.root.Find("/constraints/tighten_only_invariant")) {
			own = imposed[a] // it frees its sub-agents of its own limits, not of its ancestors'
		}
		for _, sub := range a.subAgents {
			if child := g.child(sub); child != nil {
				bounds := imposed[child]
				bounds.tighten(own)
				imposed[child] = bounds
			}
		}
	}
	return effective
}

// delegationDepth reports each agent whose sub-agents nest deeper than it allows,
// and returns how deep they nest below the root.
func (g graph) delegationDepth(out *check.Outcome) (depth int) {
	depths := map[*agent]int{}
	for _, a := range g.bottomUp {
		var deepest *subAgent
		depth = 0
		for _, sub := range a.subAgents {
			if below := 1 + depths[g.child(sub)]; below > depth {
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
