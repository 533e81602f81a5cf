package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

// maxAgents is how many agents a table, a diff or a summary tells apart.
const maxAgents = 200

// agents returns what the site says to each agent, if a step of c saw all that decides it.
func (c Check) agents() []evidence.AgentAccess {
	for _, step := range c.Steps {
		if access, ok := evidence.As[evidence.Access](step.Evidence); ok && !obstructed(step) {
			return access.Agents[:min(len(access.Agents), maxAgents)]
		}
	}
	return nil
}

func (r *Report) agents() []evidence.AgentAccess {
	for _, c := range r.Checks {
		if agents := c.agents(); len(agents) > 0 {
			return agents
		}
	}
	return nil
}

// accessTables returns c's agents by purpose, or nothing. Agents that one line
// decides alike share a row.
func (c Check) accessTables() []table {
	agents := c.agents()
	if len(agents) == 0 {
		return nil
	}
	purposes := []evidence.Purpose{evidence.PurposeTraining, evidence.PurposeSearch, evidence.PurposeUser}
	slices.SortStableFunc(agents, func(a, b evidence.AgentAccess) int {
		return slices.Index(purposes, b.Purpose) - slices.Index(purposes, a.Purpose)
	})
	t := table{Title: "Who may read the site", Headings: []string{"Purpose", "Agents", "Verdict", "Deciding line", "Note"}}
	rows, allowed := map[evidence.AgentAccess]int{}, 0
	for _, a := range agents {
		name := plain.Name(a.Name)
		if a.Name, a.Operator = "", ""; a.Allowed {
			allowed++
		}
		at, known := rows[a]
		if !known {
			at, rows[a] = len(t.Rows), len(t.Rows)
			t.Rows = append(t.Rows, tableRow{notable: !a.Allowed, Cells: []evidence.Mark{
				{Text: plain.Name(string(a.Purpose))}, {}, verdictOn(a), {Text: decidingLine(a)}, {Text: plain.Name(a.Note)},
			}})
		}
		names := &t.Rows[at].Cells[1]
		names.Text = commas(names.Text, name)
	}
	t.gist = fmt.Sprintf("%d of %s", allowed, plain.Count(len(agents), "agent"))
	t.dropEmptyColumns()
	return []table{t}
}

func verdictOn(a evidence.AgentAccess) evidence.Mark {
	switch {
	case a.Allowed:
		return evidence.Mark{Text: "allowed", Status: evidence.StatusPass}
	case a.Purpose == evidence.PurposeTraining: // the owner's choice, and no fault
		return evidence.Mark{Text: "refused", Status: evidence.StatusNotApplicable}
	}
	return evidence.Mark{Text: "refused", Status: evidence.StatusFail}
}

func decidingLine(a evidence.AgentAccess) string {
	return unless0(a.Line, fmt.Sprintf("line %d: ", a.Line)) + plain.Name(cmp.Or(a.Rule, "no line applies"))
}

// accessChanges names the agents whose verdict differs, of those that both reports know.
func accessChanges(before, after *Report) (letIn, shutOut []string) {
	allowed := map[string]bool{}
	for _, a := range before.agents() {
		allowed[a.Name] = a.Allowed
	}
	for _, a := range after.agents() {
		switch was, known := allowed[a.Name]; {
		case known && a.Allowed && !was:
			letIn = append(letIn, a.Name)
		case known && !a.Allowed && was:
			shutOut = append(shutOut, a.Name)
		}
	}
	return letIn, shutOut
}
