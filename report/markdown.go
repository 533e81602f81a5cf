package report

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode"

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
		m.printf("%s Not applicable: %s.\n\n", emoji(evidence.StatusNotApplicable), prose(commas(folded...)))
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

// A markdown writes GitHub's dialect. Every string of a report goes through
// prose, code or a fence.
type markdown struct {
	b *bytes.Buffer
	WriterOptions
}

func (m markdown) printf(format string, args ...any) { fmt.Fprintf(m.b, format, args...) }

// tabulate writes the items under a head, or nothing if there are none.
func tabulate[T any](m markdown, head string, items []T, row func(T)) {
	if len(items) > 0 {
		m.printf("%s\n", head)
		for _, item := range items {
			row(item)
		}
		m.printf("\n")
	}
}

// row writes a row of a table. Dialects disagree on how to escape a bar inside
// code, so it is replaced.
func (m markdown) row(cells ...string) {
	for _, text := range cells {
		m.printf("| %s ", strings.ReplaceAll(text, "|", "¦"))
	}
	m.printf("|\n")
}

// code returns s as a code span.
func code(s string) string {
	if s = strings.TrimSpace(plain.Line(s)); s == "" {
		return ""
	}
	ticks := fence(s, 1)
	if len(ticks) > 1 {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// fence returns at least n backticks, and more than any run of them in s.
func fence(s string, n int) string {
	for run := range strings.FieldsFuncSeq(s, func(r rune) bool { return r != '`' }) {
		n = max(n, len(run)+1)
	}
	return strings.Repeat("`", n)
}

// prose returns s with each word that could be markup in a code span.
// Backslashes would not do: GitHub makes links of URLs, @names and #numbers
// after it has removed them.
func prose(s string) string {
	words := strings.Fields(plain.Line(s))
	for i, word := range words {
		core := strings.TrimRight(word, ".,;:")
		// At the start of a line, these open a list or underline a heading.
		opens := i == 0 && (strings.Trim(word, "-+=") == "" || strings.Trim(word, "0123456789.)") == "" && strings.Trim(word, "0123456789") != "")
		switch lower := strings.ToLower(core); {
		case opens:
			words[i] = code(word)
		case strings.ContainsFunc(core, isMarkup), strings.Contains(lower, "www."), strings.Contains(lower, "gh-"):
			words[i] = code(core) + word[len(core):]
		}
	}
	return strings.Join(words, " ")
}

func isMarkup(r rune) bool {
	return r <= unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`"'(),.;?!/%+-=`, r)
}
