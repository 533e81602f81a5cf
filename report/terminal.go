package report

import (
	"github.com/mattn/go-runewidth"

	"bytes"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

// columns is the width that text stays within.
const columns = 100

// A style is the parameters of an ANSI SGR sequence.
type style string

const (
	normal  style = ""
	bold    style = "1"
	dim     style = "2"
	red     style = "1;31"
	green   style = "1;32"
	yellow  style = "1;33"
	magenta style = "1;35"
	cyan    style = "36"
)

// A span is text in one style.
type span struct {
	style style
	text  string
}

// A terminal lays out text. Everything passes through its line method, which
// escapes it, so no string in a report can move the cursor.
type terminal struct {
	b *bytes.Buffer
	WriterOptions
}

// line writes the spans after indent spaces. The last span is wrapped, under
// its own start; the others must be short.
func (t terminal) line(indent int, spans ...span) {
	t.b.WriteString(strings.Repeat(" ", indent))
	last := spans[len(spans)-1]
	for _, s := range spans[:len(spans)-1] {
		s.text = plain.Line(s.text)
		indent += cells(s.text)
		t.paint(s)
	}
	for i, text := range wrap(plain.Line(last.text), max(columns-indent, 10)) {
		if i > 0 {
			t.b.WriteString("\n" + strings.Repeat(" ", indent))
		}
		t.paint(span{last.style, text})
	}
	t.b.Truncate(len(bytes.TrimRight(t.b.Bytes(), " ")))
	t.b.WriteByte('\n')
}

func (t terminal) blank() { t.b.WriteByte('\n') }

func (t terminal) heading(title string) {
	t.blank()
	t.line(0, span{bold, title})
}

func (t terminal) paint(s span) {
	word := strings.TrimRight(s.text, " ")
	if !t.Color || s.style == normal || word == "" {
		t.b.WriteString(s.text)
		return
	}
	t.b.WriteString("\x1b[" + string(s.style) + "m" + word + "\x1b[0m" + s.text[len(word):])
}

// wrap breaks s at spaces, and inside a word only if no line could hold it.
func wrap(s string, limit int) []string {
	var lines []string
	for {
		head := fitting(s, limit)
		if len(head) == len(s) {
			return append(lines, s)
		}
		if space := strings.LastIndexByte(s[:len(head)+1], ' '); space > 0 {
			head = s[:space]
		}
		lines, s = append(lines, strings.TrimRight(head, " ")), strings.TrimLeft(s[len(head):], " ")
		if s == "" {
			return lines
		}
	}
}

// widths does not follow the locale, so that a report reads the same everywhere.
var widths = runewidth.Condition{StrictEmojiNeutral: true}

func cells(s string) int { return widths.StringWidth(s) }

// fitting returns the longest start of s that takes at most limit cells.
func fitting(s string, limit int) string {
	const mostBytes = 64 // of a cell; Truncate measures all that it is given
	return widths.Truncate(s[:min(len(s), (max(limit, 0)+1)*mostBytes)], limit, "")
}

// shorten returns s, escaped, in at most limit cells.
func shorten(s string, limit int) string {
	if s = plain.Line(s); cells(s) > limit {
		return fitting(s, limit-1) + "…"
	}
	return s
}

// cell returns s in exactly size cells, and the gap to the next column.
func cell(s string, size int) string {
	s = shorten(s, size)
	return s + strings.Repeat(" ", size-cells(s)+2)
}

// columnFor returns the width of the widest of the items' names, up to limit.
func columnFor[T any](items []T, limit int, name func(T) string) int {
	size := 1
	for _, item := range items {
		size = max(size, cells(shorten(name(item), limit)))
	}
	return size
}

// splitExcerpt returns the escaped text on each side of the place. If the
// excerpt has no place, all of it is after.
func splitExcerpt(at evidence.Location) (before, after string, placed bool) {
	text := []rune(at.Excerpt)
	if at.ExcerptColumn < 1 || at.ExcerptColumn > len(text)+1 {
		return "", plain.Line(at.Excerpt), false
	}
	return plain.Line(string(text[:at.ExcerptColumn-1])), plain.Line(string(text[at.ExcerptColumn-1:])), true
}

// quote returns at most limit cells of the excerpt, around its place, and a
// line with a caret under that place, or "".
func quote(at evidence.Location, limit int) (text, caret string) {
	before, after, placed := splitExcerpt(at)
	if room := max(limit-max(cells(after), 1), limit/3); cells(before) > room {
		before = "…" + before[len(fitting(before, cells(before)-room+2)):]
	}
	if placed {
		caret = strings.Repeat(" ", cells(before)) + "^"
	}
	return before + shorten(after, limit-cells(before)), caret
}

// bar returns part of whole as a bar of up to size cells.
func bar(part, whole, size int) string {
	if part <= 0 || whole <= 0 {
		return ""
	}
	return strings.Repeat("█", max(int(float64(min(part, whole))/float64(whole)*float64(size)), 1))
}
