package agentformat

import (
	"slices"
	"strings"
)

// A graph is the agents of a tree, in which several parents may share a child.
// Without the references that close a cycle it has an order, so one pass in each
// direction answers every question, however many paths there are.
type graph struct {
	// bottomUp lists each agent after all those that it runs.
	bottomUp []*agent
	// cycles holds the references that close a cycle, and the way round it.
	cycles map[*subAgent]string
}

func newGraph(root *agent) graph {
	const done = -1
	g := graph{cycles: map[*subAgent]string{}}
	chain, next := []*agent{root}, []int{0} // the agents being visited, and how far each has got
	position := map[*agent]int{root: 0}     // in chain, or done
	for len(chain) > 0 {
		top := len(chain) - 1
		a := chain[top]
		if next[top] == len(a.subAgents) {
			g.bottomUp, position[a] = append(g.bottomUp, a), done
			chain, next = chain[:top], next[:top]
			continue
		}
		sub := a.subAgents[next[top]]
		next[top]++
		child := sub.definition()
		if at, seen := position[child]; seen && at != done {
			g.cycles[sub] = spellCycle(chain[at:])
		} else if !seen && child != nil {
			position[child] = len(chain)
			chain, next = append(chain, child), append(next, 0)
		}
	}
	return g
}

// child returns the agent that sub names, or nil if it is unknown or closes a cycle.
func (g graph) child(sub *subAgent) *agent {
	if _, closes := g.cycles[sub]; closes {
		return nil
	}
	return sub.definition()
}

func spellCycle(agents []*agent) string {
	const shown = 4
	var names []string
	for _, a := range agents[:min(len(agents), shown)] {
		names = append(names, a.path)
	}
	if len(agents) > shown {
		names = append(names, "…")
	}
	return strings.Join(slices.Concat(names, names[:1]), " → ")
}
