package report

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

// GitHub takes 1 MiB as a step's summary. Reports are spelt out up to the first
// size and listed up to the second, which leaves room for the summary.
const (
	markdownDetails = 700 << 10
	markdownList    = 850 << 10
	// markdownRows is how many rows of a table are drawn.
	markdownRows = 10
)

// An allowance keeps Markdown within the size of a job summary.
type allowance struct {
	used int
	// full is set once something has not fitted. Unlisted counts what has no line at all.
	full     bool
	unlisted int
}

// spend writes one item with whole if there is room, and otherwise as a line of a list.
func (a *allowance) spend(m markdown, whole, line func()) {
	start := m.b.Len()
	defer func() { a.used += m.b.Len() - start }()
	if !a.full {
		if whole(); m.Verbose || a.used+m.b.Len()-start <= markdownDetails {
			return
		}
		// No block has a blank line in it, so the text can end at any.
		end := bytes.LastIndex(m.b.Bytes()[start:start+markdownDetails-a.used], []byte("\n\n"))
		m.b.Truncate(start + max(end, 0))
		m.printf("\n\n## The rest, in brief\n\nDetails end here, so that this fits a job summary. `--verbose` and the other formats have them all.\n\n")
		a.full = true
	}
	if a.used >= markdownList {
		a.unlisted++
		return
	}
	line()
}

// finish ends the list, if there is one.
func (a *allowance) finish(m markdown) {
	if a.full {
		m.printf("%s\n", unless0(a.unlisted, "- "+andMore(a.unlisted)+"\n"))
	}
}

type markdownRenderer struct {
	opts    WriterOptions
	summary Summary
	room    allowance
}

func (x *markdownRenderer) add(b *bytes.Buffer, r *Report) error {
	x.summary.Add(r)
	m := markdown{b, x.opts}
	x.room.spend(m, func() { m.report(r) }, func() { m.printf("- %s\n", verdictLine(r)) })
	return nil
}

func (x *markdownRenderer) finish(b *bytes.Buffer) error {
	m := markdown{b, x.opts}
	if x.room.finish(m); x.summary.Reports > 1 {
		m.summary(x.summary.view())
	}
	return nil
}

func verdictLine(r *Report) string {
	return emoji(r.Status) + " " + code(plain.Clip(r.Site(), maxSiteLength)) + ": " + prose(plain.Name(statusPhrase(r.Status))) + ", " + outOf100(r)
}

func (m markdown) report(r *Report) {
	m.printf("## %s\n\n%s\n\n", verdictLine(r), prose(headline(r)))
	m.answers(shownAnswers(r))
	m.priorities(prioritiesOf(r))
	if len(r.Checks) > 1 && r.judged() {
		m.checks(r)
	}
	for _, o := range obstaclesOf(r) {
		m.printf("### Could not look: %s\n\n", prose(commas(o.Checks...)))
		for _, message := range m.reasons(o) {
			m.printf("- %s\n", prose(message))
		}
		m.printf("\n")
		m.fix("", o.Fix)
	}
	for _, c := range r.Checks {
		groups, tables := m.shown(groupsOf(c.Steps...)), m.shownTables(r, c)
		if len(groups)+len(tables) > 0 {
			m.printf("### %s\n\n", code(c.ID))
		}
		for _, g := range groups {
			m.group(g)
		}
		for _, t := range tables {
			m.table(t)
		}
	}
	if made := provenance(r); made != "" {
		m.printf("<sub>%s</sub>\n\n", prose(made))
	}
}

func (m markdown) answers(answers []Answer) {
	tabulate(m, "| Category | Score | Answer |\n|---|--:|---|", answers, func(a Answer) {
		m.row(prose(a.Category.Name+unless0(len(a.Category.Question), ": "+a.Category.Question)), a.Category.Score.String(),
			emoji(a.Status)+" **"+prose(a.Verdict)+"**"+unless0(len(a.Reason), ": "+prose(a.Reason)))
	})
}

func (m markdown) priorities(priorities []priority) {
	if len(priorities) == 0 {
		return
	}
	m.printf("### Fix these first\n\n")
	for i, p := range priorities {
		label := commas(severityWord(p.Finding.Severity), p.Worth())
		m.printf("%d. %s **%s** %s: %s<br>%s\n", i+1, emoji(p.Finding.Severity.Status()), label, code(p.Name()), prose(p.Problem()), prose(p.Advice()))
	}
	m.printf("\n")
}

func (m markdown) checks(r *Report) {
	checks, folded := r.applicable()
	tabulate(m, "| Check | Category | Status | Score | Found |\n|---|---|---|--:|---|", checks, func(c Check) {
		m.row(code(c.ID), prose(c.Category), emoji(c.Status)+" "+statusWord(c.Status), c.Score.String(), prose(remark(c)))
	})
	if len(folded) > 0 {
		m.printf("%s Not applicable: %s.\n\n", emoji(evidence.StatusNotApplicable), prose(idsOf(folded)))
	}
}

func (m markdown) group(g group) {
	m.printf("**%s** %s%s\n\n", g.Label(), code(g.Rule), g.times())
	shared := g.SharedFix()
	for _, f := range g.Findings {
		m.printf("- %s", prose(f.Message))
		if where := code(place(f.Location)); where != "" {
			m.printf("<br>%s", where)
		}
		m.printf("\n\n")
		if text, caret := quote(f.Location, columns); strings.TrimSpace(text) != "" {
			ticks := fence(text, 3)
			m.printf("  %stext\n  %s\n%s  %s\n\n", ticks, text, unless0(len(caret), "  "+caret+"\n"), ticks)
		}
		if shared == "" {
			m.fix("  ", f.Fix)
		}
	}
	if g.Omitted > 0 {
		m.printf("- %s\n\n", andMore(g.Omitted))
	}
	if m.fix("", shared); g.Ignored != "" {
		m.printf("**Reason:** %s\n\n", prose(g.Ignored))
	}
}

func (m markdown) fix(indent, fix string) {
	if fix != "" {
		m.printf("%s**Fix:** %s\n\n", indent, prose(fix))
	}
}

func (m markdown) table(t table) {
	if !m.Verbose {
		t = t.abridged(markdownRows)
	}
	if len(t.Headings) == 0 {
		return
	}
	m.printf("**%s**\n\n", cmp.Or(prose(t.Title), "Evidence"))
	var texts []string
	for _, heading := range t.Headings {
		texts = append(texts, prose(heading))
	}
	m.row(texts...)
	m.printf("%s|\n", strings.Repeat("|---", len(texts)))
	for _, row := range t.Rows {
		for i, mark := range row.Cells {
			texts[i] = unless0(len(mark.Status), emoji(mark.Status)+" ") + prose(mark.Text)
		}
		m.row(texts...)
	}
	m.printf("\n%s", unless0(t.More, moreRows(t.More)+"\n\n"))
}
