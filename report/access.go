package report

import (
	"cmp"
	"fmt"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

// maxAgents is how many agents a table, a diff or a summary tells apart.
const maxAgents = 200

// agents returns each agent with its verdict, if a step of c saw all that decides it.
// Evidence without verdicts is of robots.txt alone, which byRules then says.
func (c Check) agents() (agents []evidence.AgentAccess, byRules bool) {
	var access evidence.Access
	at := slices.IndexFunc(c.Steps, func(s evidence.Step) bool { return s.Evidence.Kind() == access.Kind() && !obstructed(s) })
	if at < 0 || jsonv2.Unmarshal([]byte(c.Steps[at].Evidence.String()), &access, lenient) != nil {
		return nil, false
	}
	agents = access.Agents[:min(len(access.Agents), maxAgents)]
	for i := range agents {
		a := &agents[i]
		switch byRules = byRules || a.Verdict == ""; {
		case a.Verdict != "":
		case !a.Allowed:
			a.Verdict = evidence.VerdictRefused
		case c.Status == evidence.StatusError: // the server itself may turn it away
			a.Verdict = evidence.VerdictUnknown
		default:
			a.Verdict = evidence.VerdictAllowed
		}
		a.Allowed = a.Verdict == evidence.VerdictAllowed || a.Verdict == evidence.VerdictPartly
	}
	return agents, byRules
}

// agents returns those of whom r can tell whether they get in.
func (r *Report) agents() []evidence.AgentAccess {
	for _, c := range r.Checks {
		if agents, _ := c.agents(); len(agents) > 0 {
			return slices.DeleteFunc(agents, func(a evidence.AgentAccess) bool { return a.Verdict == evidence.VerdictUnknown })
		}
	}
	return nil
}

// accessTables returns c's agents by purpose, or nothing. Agents that one line
// decides alike share a row.
func (c Check) accessTables() []table {
	agents, byRules := c.agents()
	if len(agents) == 0 {
		return nil
	}
	purposes := []evidence.Purpose{evidence.PurposeTraining, evidence.PurposeSearch, evidence.PurposeUser}
	slices.SortStableFunc(agents, func(a, b evidence.AgentAccess) int {
		return slices.Index(purposes, b.Purpose) - slices.Index(purposes, a.Purpose)
	})
	t := table{Title: "Who may read the site", Headings: []string{"Purpose", "Agents", "Verdict", "Line of robots.txt", "Note"}}
	if byRules {
		t.Title += ", by robots.txt"
	}
	rows, allowed := map[evidence.AgentAccess]int{}, 0
	for _, a := range agents {
		name := plain.Name(a.Name)
		if a.Name, a.Operator = "", ""; a.Allowed {
			allowed++
		}
		at, known := rows[a]
		if !known {
			at, rows[a] = len(t.Rows), len(t.Rows)
			t.Rows = append(t.Rows, tableRow{notable: a.Verdict != evidence.VerdictAllowed, Cells: []evidence.Mark{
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
	mark := evidence.Mark{Text: plain.Name(string(a.Verdict)), Status: evidence.StatusError}
	switch {
	case a.Verdict == evidence.VerdictUnknown:
	case a.Verdict == evidence.VerdictAllowed:
		mark.Status = evidence.StatusPass
	case a.Purpose == evidence.PurposeTraining: // the owner's choice, and no fault
		mark.Status = evidence.StatusNotApplicable
	case a.Verdict == evidence.VerdictPartly:
		mark.Status = evidence.StatusWarn
	default:
		mark.Status = evidence.StatusFail
	}
	return mark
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
