package report

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"github.com/agentready/agentready/internal/plain"
)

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
