package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/xslices"
)

// What is drawn of one step's evidence.
const (
	maxTables       = 8
	maxTableRows    = 500
	maxTableColumns = 10
	maxCellLength   = 1000
)

// A table is a list in a step's evidence, in words.
type table struct {
	Title    string
	Headings []string
	Rows     []tableRow
	// More counts the rows that are left out.
	More int
	// gist stands for the table where there is room for only a line.
	gist string
}

type tableRow struct {
	Cells []evidence.Mark
	// notable rows are those that an abridged table keeps first.
	notable bool
}

// Count is the number of rows, shown or not.
func (t table) Count() int { return len(t.Rows) + t.More }

// tables returns those that c's steps ask to have drawn. A URL of origin is
// shown as its path.
func (c Check) tables(origin string) []table {
	var tables []table
	for _, step := range c.Steps {
		if len(step.Tables) > 0 {
			tables = append(tables, drawn(listsOf(step.Evidence), step.Tables, origin)...)
		}
	}
	return tables
}

// inferredTables draws evidence that does not say how it is shown: each of its
// lists of objects, under the names of their members.
func inferredTables(step evidence.Step) []table {
	if len(step.Tables) > 0 || step.Evidence.Kind() == (evidence.Access{}).Kind() {
		return nil
	}
	words := func(member string) string { return strings.ReplaceAll(member, "_", " ") }
	var layouts []evidence.Table
	lists := listsOf(step.Evidence)
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		layout := evidence.Table{Title: stepName(step) + ": " + words(name), Rows: name}
		for _, member := range memberNames(lists[name][0]) {
			layout.Columns = append(layout.Columns, evidence.Column{Heading: words(member), Member: member})
		}
		layouts = append(layouts, layout)
	}
	return drawn(lists, layouts, "")
}

// listsOf returns the members of e that are arrays with something in them.
func listsOf(e evidence.Evidence) map[string][]json.RawMessage {
	var members map[string]json.RawMessage
	_ = json.Unmarshal([]byte(e.String()), &members) // it is an object, or null
	lists := map[string][]json.RawMessage{}
	for name, value := range members {
		var items []json.RawMessage
		if bytes.HasPrefix(value, []byte("[{")) && json.Unmarshal(value, &items) == nil {
			lists[name] = items
		}
	}
	return lists
}

// memberNames returns the first names of an object, in their order.
func memberNames(object json.RawMessage) (names []string) {
	in := json.NewDecoder(bytes.NewReader(object))
	_, err := in.Token()
	for err == nil && in.More() && len(names) < maxTableColumns {
		token, _ := in.Token() // an error comes again from Decode
		name, _ := token.(string)
		names, err = append(names, name), in.Decode(new(json.RawMessage))
	}
	return names
}

func drawn(lists map[string][]json.RawMessage, layouts []evidence.Table, origin string) (tables []table) {
	for _, layout := range layouts[:min(len(layouts), maxTables)] {
		if t := filled(layout, lists[layout.Rows], origin); len(t.Headings) > 0 {
			tables = append(tables, t)
		}
	}
	return tables
}

func filled(layout evidence.Table, items []json.RawMessage, origin string) table {
	columns := xslices.Take(layout.Columns, maxTableColumns)
	t := table{Title: layout.Title, More: max(len(items)-maxTableRows, 0)}
	t.Headings = xslices.Map(columns, func(c evidence.Column) string { return c.Heading })
	for _, item := range items[:len(items)-t.More] {
		var members map[string]json.RawMessage
		_ = json.Unmarshal(item, &members) // what is no object gives an empty row
		var row tableRow
		for _, column := range columns {
			mark := markOf(column, members[column.Member])
			if strings.HasPrefix(mark.Text, origin+"/") {
				mark.Text = strings.ReplaceAll(mark.Text[len(origin):], " "+origin+"/", " /")
			}
			row.Cells, row.notable = append(row.Cells, mark), row.notable || mark.Text != "" && mark.Status.Worse(evidence.StatusPass)
		}
		t.Rows = append(t.Rows, row)
	}
	if t.dropEmptyColumns(); len(t.Headings) > 0 {
		var names []string
		for _, row := range t.Rows {
			name := row.Cells[0].Text
			if at := slices.IndexFunc(row.Cells, func(m evidence.Mark) bool { return m.Text != "" && m.Status != "" }); at > 0 && row.Cells[at].Status != evidence.StatusPass {
				name += " (" + row.Cells[at].Text + ")" // or it would read as one that passed
			}
			names = append(names, name)
		}
		t.gist = commas(slices.Compact(names)...)
	}
	return t
}

// markOf returns a value in words. An object, or an array in an array, has none.
func markOf(column evidence.Column, value json.RawMessage) evidence.Mark {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil {
		items = []json.RawMessage{value}
	}
	var all evidence.Mark
	var texts []string
	for _, item := range items[:min(len(items), maxCellLength)] {
		var text string
		if json.Unmarshal(item, &text) != nil && bytes.IndexAny(item, "[{") != 0 {
			text = string(item)
		}
		mark, marked := column.Marks[text]
		if !marked {
			mark.Text = cmp.Or(map[string]string{"true": "yes", "false": "no"}[string(item)], text)
		}
		if texts = append(texts, mark.Text); all.Status == "" || mark.Status.Worse(all.Status) {
			all.Status = mark.Status
		}
	}
	all.Text = plain.Clip(commas(texts...), maxCellLength)
	return all
}

func (t *table) dropEmptyColumns() {
	for at := len(t.Headings) - 1; at >= 0; at-- {
		if slices.ContainsFunc(t.Rows, func(row tableRow) bool { return row.Cells[at].Text != "" }) {
			continue
		}
		t.Headings = slices.Delete(t.Headings, at, at+1)
		for i := range t.Rows {
			t.Rows[i].Cells = slices.Delete(t.Rows[i].Cells, at, at+1)
		}
	}
}

func (t table) notable() int {
	n := 0
	for _, row := range t.Rows {
		if row.notable {
			n++
		}
	}
	return n
}

// abridged returns t with at most n rows, in their order: the notable ones, and
// others while there is room.
func (t table) abridged(n int) table {
	var kept []tableRow
	others := n - t.notable()
	for _, row := range t.Rows {
		if !row.notable {
			others--
		}
		if len(kept) < n && (row.notable || others >= 0) {
			kept = append(kept, tableRow{slices.Clone(row.Cells), row.notable})
		}
	}
	t.Headings, t.Rows, t.More = slices.Clone(t.Headings), kept, t.Count()-len(kept)
	t.dropEmptyColumns()
	return t
}

// shownTables returns the tables of c that text and Markdown draw.
func (o WriterOptions) shownTables(r *Report, c Check) []table {
	if !o.Verbose && (c.Status == evidence.StatusNotApplicable || c.Status == evidence.StatusError) {
		return nil
	}
	tables := append(c.accessTables(), c.tables(r.Target)...)
	for i := 0; o.Verbose && i < len(c.Steps); i++ {
		tables = append(tables, inferredTables(c.Steps[i])...)
	}
	return tables
}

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
