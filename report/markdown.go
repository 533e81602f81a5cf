package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

type markdownRenderer struct {
	opts    WriterOptions
	summary Summary
}

func (x *markdownRenderer) add(b *bytes.Buffer, r *Report) error {
	x.summary.Add(r)
	markdown{b, x.opts}.report(r)
	return nil
}

func (x *markdownRenderer) finish(b *bytes.Buffer) error {
	if x.summary.Reports > 1 {
		markdown{b, x.opts}.summary(x.summary.view())
	}
	return nil
}

// A markdown writes GitHub's dialect. Every string of a report goes through
// prose, code or a fence.
type markdown struct {
	b *bytes.Buffer
	WriterOptions
}

func (m markdown) printf(format string, args ...any) { fmt.Fprintf(m.b, format, args...) }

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
		opens := i == 0 && (strings.Trim(word, "-+=") == "" || strings.Trim(word, digits+".)") == "" && strings.Trim(word, digits) != "")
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

func emoji(s evidence.Status) string {
	switch s {
	case evidence.StatusPass:
		return "✅"
	case evidence.StatusWarn:
		return "⚠️"
	case evidence.StatusFail:
		return "❌"
	case evidence.StatusError:
		return "❓"
	}
	return "➖"
}

func (m markdown) report(r *Report) {
	m.printf("## %s %s: %s, %s\n\n%s\n\n", emoji(r.Status), code(r.Target), prose(statusPhrase(r.Status)), outOf100(r.Score), headline(r))
	if gains := bestGains(r); len(gains) > 0 {
		m.printf("### Fix these first\n\n")
		for i, g := range gains {
			m.printf("%d. **%s** %s: %s<br>%s\n", i+1, g.Worth(), code(g.Check), prose(g.Problem()), prose(g.Advice()))
		}
		m.printf("\n")
	}
	if len(r.Checks) > 1 && r.Score.Valid {
		m.printf("| Check | Category | Status | Score | Found |\n|---|---|---|--:|---|\n")
		for _, c := range r.Checks {
			m.row(code(c.ID), prose(c.Category), emoji(c.Status)+" "+statusWord(c.Status), c.Score.String(), prose(remark(c)))
		}
		m.printf("\n")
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
		groups := m.shown(groupsOf(c.Steps...))
		if len(groups) > 0 {
			m.printf("### %s\n\n", code(c.ID))
		}
		for _, g := range groups {
			m.group(g)
		}
		if l := ladderOf(c); l != nil && c.Status != evidence.StatusError {
			m.ladder(l)
		}
	}
	if made := provenance(r); made != "" {
		m.printf("<sub>%s</sub>\n\n", prose(made))
	}
}

func (m markdown) group(g group) {
	m.printf("**%s** %s%s\n\n", severityWord(g.Severity), code(g.Rule), g.times())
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
	m.fix("", shared)
}

func (m markdown) fix(indent, fix string) {
	if fix != "" {
		m.printf("%s**Fix:** %s\n\n", indent, prose(fix))
	}
}

func (m markdown) ladder(l *ladder) {
	m.printf("### Which agents can finish the job: the site %s\n\n", prose(l.Reached()))
	m.printf("| Level | Agent | State | Missing |\n|---|---|---|---|\n")
	obstacle := l.Obstacle()
	for i, r := range slices.Backward(l.Rungs) {
		var missing []string
		for j := 0; (i == obstacle || m.Verbose) && j < len(r.Missing); j++ {
			missing = append(missing, prose(r.Missing[j]))
		}
		m.row(prose(r.Level), prose(r.Title), emoji(r.Status())+" "+prose(r.Verdict()), strings.Join(missing, "<br>"))
	}
	m.printf("\n")
	if l.Next != "" {
		m.printf("**Next:** %s\n\n", prose(l.Next))
	}
}

func (m markdown) summary(v summaryView) {
	m.printf("## %s\n\n%s\n\n", v.Title, prose(v.Headline+" "+v.Obstacles))
	if len(v.Bands) > 0 {
		m.printf("| Score | Reports | |\n|---|--:|---|\n")
		for _, b := range slices.Backward(v.Bands) {
			m.row(b.Range, fmt.Sprint(b.Reports), bar(b.Reports, v.Tallest, 20))
		}
		m.printf("\n")
	}
	if len(v.Adoption) > 0 {
		m.printf("| Check | Adoption | Published | Passed | Absent | Unknown |\n|---|--:|--:|--:|--:|--:|\n")
		for _, a := range v.Adoption {
			m.row(code(a.Check), a.Share(), fmt.Sprint(a.Published), fmt.Sprint(a.Passed), fmt.Sprint(a.Absent), fmt.Sprint(a.Unknown))
		}
		m.printf("\n")
	}
	if len(v.Rules) > 0 {
		m.printf("| Commonest findings | Severity | Reports |\n|---|---|--:|\n")
		for _, rule := range v.Rules {
			m.row(code(rule.Check+"/"+rule.Rule), severityWord(rule.Severity), fmt.Sprintf("%d (%d%%)", rule.Reports, rule.Percent))
		}
		m.printf("\n")
	}
}
