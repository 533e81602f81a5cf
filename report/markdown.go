package report

import (
	"bytes"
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
)

// A markdown writes GitHub's dialect, within the size of a job summary. Every
// string of a report goes through prose, code or a fence.
type markdown struct {
	b         *bytes.Buffer
	unlimited bool
	used      int
	// full is set once an entry has not fitted. Unlisted counts those that have no line at all.
	full     bool
	unlisted int
}

func (m *markdown) printf(format string, args ...any) { fmt.Fprintf(m.b, format, args...) }

func (m *markdown) entry(body func(), title ...span) {
	start := m.b.Len()
	defer func() { m.used += m.b.Len() - start }()
	if !m.full {
		m.line(chapter, title...)
		if body(); m.unlimited || m.used+m.b.Len()-start <= markdownDetails {
			return
		}
		// No block has a blank line in it, so the text can end at any.
		end := bytes.LastIndex(m.b.Bytes()[start:start+markdownDetails-m.used], []byte("\n\n"))
		m.b.Truncate(start + max(end, 0))
		m.printf("\n\n## The rest, in brief\n\n")
		m.printf("Details end here, so that this fits a job summary. `--verbose` and the other formats have them all.\n\n")
		m.full = true
	}
	if m.used >= markdownList {
		m.unlisted++
		return
	}
	m.printf("- %s\n", inline(title...))
}

func (m *markdown) end() {
	if m.full {
		m.printf("%s\n", unless0(m.unlisted, "- "+andMore(m.unlisted)+"\n"))
	}
}

func (m *markdown) line(kind block, spans ...span) {
	if text := inline(spans...); text != "" {
		m.printf("%s%s\n\n", kind.marker, text)
	}
}

func (m *markdown) excerpt(at evidence.Location, _ style) {
	if text, caret := quote(at, columns); strings.TrimSpace(text) != "" {
		ticks := fence(text, 3)
		m.printf("  %stext\n  %s\n%s  %s\n\n", ticks, text, unless0(len(caret), "  "+caret+"\n"), ticks)
	}
}

func (m *markdown) list(head []string, rows [][]span) { m.table(head, rows) }

func (m *markdown) table(head []string, rows [][]span) {
	m.row(spansOf(normal, head), len(head))
	m.printf("%s|\n", strings.Repeat("|---", len(head)))
	for _, row := range rows {
		m.row(row, min(len(row), len(head)))
	}
	m.printf("\n")
}

// row writes so many cells, of which the last takes the rest of the spans. Dialects
// disagree on how to escape a bar inside code, so it is replaced.
func (m *markdown) row(spans []span, cells int) {
	for i := range cells {
		rest := spans[i:]
		if i < cells-1 {
			rest = rest[:1]
		}
		m.printf("| %s ", strings.ReplaceAll(inline(rest...), "|", "¦"))
	}
	m.printf("|\n")
}

// inline returns the spans with a space between them.
func inline(spans ...span) string {
	var parts []string
	for _, s := range spans {
		escape := prose
		if s.style.code {
			escape = code
		}
		text := escape(s.text)
		if s.style.strong && text != "" {
			text = "**" + text + "**"
		}
		parts = append(parts, s.style.emoji, text)
	}
	return joined(" ", parts...)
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
