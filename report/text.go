package report

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

// shownRepeats is how many findings of one rule text and Markdown spell out.
const shownRepeats = 3

type textRenderer struct {
	opts     WriterOptions
	summary  Summary
	mendable bool // fix would help
	abridged bool // Verbose would have shown more
}

func (x *textRenderer) add(b *bytes.Buffer, r *Report) error {
	t := terminal{b, x.opts}
	if x.summary.Reports > 0 {
		t.blank()
	}
	x.summary.Add(r)
	t.report(r)
	x.mendable = x.mendable || x.opts.Mendable != nil && x.opts.Mendable(r)
	x.abridged = x.abridged || !x.opts.Verbose && slices.ContainsFunc(r.Checks, func(c Check) bool {
		return len(x.opts.shownTables(r, c)) > 0 ||
			slices.ContainsFunc(groupsOf(c.Steps...), func(g group) bool { return !isFault(g.Severity) || len(g.Findings) > shownRepeats })
	})
	return nil
}

func (x *textRenderer) finish(b *bytes.Buffer) error {
	t := terminal{b, x.opts}
	if x.summary.Reports > 1 {
		t.blank()
		t.summary(&x.summary)
	}
	if x.abridged || x.mendable {
		t.blank()
	}
	if x.mendable {
		t.line(0, span{dim, `"agentready fix", given the same files or --dir folder, writes some of these fixes as a patch.`})
	}
	if x.abridged {
		t.line(0, span{dim, "Notes, further repeats and whole tables are shown with --verbose."})
	}
	return nil
}

func (t terminal) report(r *Report) {
	t.line(0, span{styleOf(r.Status), strings.ToUpper(statusWord(r.Status)) + "  "}, span{bold, outOf100(r) + "  "}, span{bold, r.Site()})
	t.line(0, span{normal, headline(r)})
	t.answers(shownAnswers(r))
	t.priorities(prioritiesOf(r))
	if len(r.Checks) > 1 && r.judged() || t.Verbose {
		t.checks(r)
	}
	t.obstacles(obstaclesOf(r))
	var gists []gist
	for _, c := range r.Checks {
		groups := t.shown(groupsOf(c.Steps...))
		tables, others := t.abridge(c, t.shownTables(r, c))
		if gists = append(gists, others...); len(groups)+len(tables) > 0 {
			t.blank()
			t.line(0, span{bold, shorten(c.ID, 40) + "  "}, span{dim, c.Title})
		}
		for _, g := range groups {
			t.blank()
			t.group(g)
		}
		for _, table := range tables {
			t.table(table)
		}
	}
	t.gists(gists)
	if made := provenance(r); made != "" && (len(r.Checks) > 1 || t.Verbose) {
		t.blank()
		t.line(0, span{dim, made})
	}
}

// shown returns the part of groups that is spelt out.
func (o WriterOptions) shown(groups []group) []group {
	if o.Verbose {
		return groups
	}
	var kept []group
	for _, g := range groups {
		if g = g.first(shownRepeats); !g.stands() {
			g.Findings = settled(g.Findings)
		}
		if isFault(g.Severity) {
			kept = append(kept, g)
		}
	}
	return kept
}

func (t terminal) answers(answers []Answer) {
	if len(answers) == 0 {
		return
	}
	t.blank()
	names := columnFor(answers, 20, func(a Answer) string { return a.Category.Name })
	questions := columnFor(answers, 32, func(a Answer) string { return a.Category.Question })
	for _, a := range answers {
		t.line(2, span{bold, cell(a.Category.Name, names)}, span{dim, fmt.Sprintf("%3s  ", a.Category.Score)},
			span{normal, unless0(questions-1, cell(a.Category.Question, questions))},
			span{styleOf(a.Status), a.Verdict + unless0(len(a.Reason), ": ")}, span{normal, a.Reason})
	}
}

func (t terminal) priorities(priorities []priority) {
	if len(priorities) == 0 {
		return
	}
	t.heading("Fix these first")
	size := columnFor(priorities, 12, priority.Worth)
	for _, p := range priorities {
		t.line(2, span{styleOf(p.Finding.Severity.Status()), cell(severityWord(p.Finding.Severity), 4)},
			span{green, fmt.Sprintf("%*s  ", size, p.Worth())}, span{normal, p.Name() + ": " + p.Problem()})
		if p.Advice() != "" {
			t.line(size+10, span{cyan, p.Advice()})
		}
	}
}

func (t terminal) checks(r *Report) {
	t.heading("Checks")
	checks, folded := r.applicable()
	if t.Verbose {
		checks, folded = r.Checks, nil
	}
	size := columnFor(checks, 30, func(c Check) string { return c.ID })
	for _, c := range checks {
		const barSize = 10
		filled := bar(c.Score.Points, 100, barSize)
		track := strings.Repeat("·", barSize-cells(filled))
		t.line(2, span{styleOf(c.Status), cell(statusWord(c.Status), 5)}, span{normal, cell(c.ID, size) + fmt.Sprintf("%3s ", c.Score)},
			span{styleOf(c.Status), filled}, span{dim, track + "  "}, span{normal, remark(c)})
		if t.Verbose {
			for _, step := range c.Steps {
				t.line(9, span{styleOf(step.Status), cell(statusWord(step.Status), 5)}, span{dim, stepName(step)})
			}
		}
	}
	if len(folded) > 0 {
		t.line(2, span{dim, cell(statusWord(evidence.StatusNotApplicable), 5)}, span{dim, commas(folded...)})
	}
}

func (t terminal) obstacles(obstacles []obstacle) {
	for _, o := range obstacles {
		t.blank()
		t.line(0, span{magenta, "Could not look  "}, span{dim, commas(o.Checks...)})
		for _, message := range t.reasons(o) {
			t.line(2, span{normal, message})
		}
		t.fix(2, o.Fix)
	}
}

// reasons returns the messages of an obstacle that are spelt out. They differ
// in little but their URLs.
func (o WriterOptions) reasons(of obstacle) []string {
	if o.Verbose || len(of.Messages) <= 2 {
		return of.Messages
	}
	return []string{of.Messages[0], andMore(len(of.Messages) - 1)}
}

// times returns " ×3", or "" for a rule that fired once.
func (g group) times() string { return unless0(g.Count()-1, " ×"+strconv.Itoa(g.Count())) }

func (t terminal) group(g group) {
	const indent = 8
	tone := styleOf(g.Severity.Status())
	if !g.stands() {
		tone = cyan
	}
	t.line(2, span{tone, g.Label() + "  "}, span{bold, g.Rule + g.times()})
	shared := g.SharedFix()
	for i, f := range g.Findings {
		if i == 0 || f.Message != g.Findings[i-1].Message {
			t.line(indent, span{normal, f.Message})
		}
		t.source(indent+2, f.Location, tone)
		if shared == "" {
			t.fix(indent+2, f.Fix)
		}
	}
	if g.Omitted > 0 {
		t.line(indent, span{dim, andMore(g.Omitted)})
	}
	if t.fix(indent, shared); g.Ignored != "" {
		t.line(indent, span{cyan, "Reason: "}, span{normal, g.Ignored})
	}
}

func (t terminal) source(indent int, at evidence.Location, tone style) {
	if where := place(at); where != "" {
		t.line(indent, span{dim, where})
	}
	if at.Excerpt == "" {
		return
	}
	number := unless0(at.Line, strconv.Itoa(at.Line))
	text, caret := quote(at, columns-indent-len(number)-cells(" │ "))
	t.line(indent, span{dim, number + " │ "}, span{normal, text})
	if caret != "" {
		t.line(indent+len(number), span{dim, " │ "}, span{tone, caret})
	}
}

func (t terminal) fix(indent int, fix string) {
	if fix != "" {
		t.line(indent, span{cyan, "Fix: "}, span{normal, fix})
	}
}

// textRows is how many notable rows of a table text draws.
const textRows = 8

// A gist is a table in one line.
type gist struct{ check, text string }

// abridge returns the tables of c that are drawn, cut to their notable rows, and
// the gist of those that have none.
func (t terminal) abridge(c Check, all []table) (tables []table, gists []gist) {
	for _, table := range all {
		switch notable := table.notable(); {
		case t.Verbose:
			tables = append(tables, table)
		case notable > 0:
			tables = append(tables, table.abridged(min(notable, textRows)))
		default:
			gists = append(gists, gist{c.ID, table.Title + ": " + table.gist})
		}
	}
	return tables, gists
}

func (t terminal) gists(gists []gist) {
	if len(gists) == 0 {
		return
	}
	t.heading("Also seen")
	size := columnFor(gists, 30, func(g gist) string { return g.check })
	for _, g := range gists {
		t.line(2, span{normal, cell(g.check, size)}, span{dim, shorten(g.text, columns-size-4)})
	}
}

func (t terminal) table(table table) {
	const indent = 4
	t.blank()
	t.line(2, span{bold, table.Title})
	rows := [][]evidence.Mark{nil}
	for _, heading := range table.Headings {
		rows[0] = append(rows[0], evidence.Mark{Text: heading, Status: evidence.StatusSkipped})
	}
	for _, row := range table.Rows {
		rows = append(rows, row.Cells)
	}
	sizes := columnSizes(rows, columns-indent)
	for _, row := range rows {
		t.tableRow(indent, row, sizes)
	}
	if table.More > 0 {
		t.line(indent, span{dim, moreRows(table.More)})
	}
}

// columnSizes gives each column the width of its text, and narrows the widest
// until all fit in room.
func columnSizes(rows [][]evidence.Mark, room int) []int {
	sizes := make([]int, len(rows[0]))
	for i := range sizes {
		sizes[i] = max(columnFor(rows, room, func(row []evidence.Mark) string { return row[i].Text }), 2)
		room -= 2 // the gap
	}
	total := 0
	for _, size := range sizes {
		total += size
	}
	for ; total > room; total-- {
		sizes[slices.Index(sizes, slices.Max(sizes))]--
	}
	return sizes
}

// tableRow writes a row on as many lines as its longest cell wraps to.
func (t terminal) tableRow(indent int, row []evidence.Mark, sizes []int) {
	wrapped, height := make([][]string, len(row)), 0
	for i, mark := range row {
		wrapped[i] = wrap(plain.Line(mark.Text), sizes[i])
		height = max(height, len(wrapped[i]))
	}
	for line := range height {
		spans := make([]span, len(row)+1) // the last is the one that line would wrap
		for i, mark := range row {
			spans[i].text = strings.Repeat(" ", sizes[i]+2)
			if line < len(wrapped[i]) {
				spans[i].text = cell(wrapped[i][line], sizes[i])
			}
			if mark.Status != "" {
				spans[i].style = styleOf(mark.Status)
			}
		}
		t.line(indent, spans...)
	}
}
