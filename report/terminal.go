package report

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

const (
	columns     = 100 // the width that text stays within
	maxCell     = 30  // the width of a column of a list
	tableIndent = 4
)

// A terminal lays out text. Everything passes through its line method, which
// escapes it, so no string in a report can move the cursor.
type terminal struct {
	b              *bytes.Buffer
	color, started bool
}

// line wraps the last span, under its own start.
func (t *terminal) line(kind block, spans ...span) {
	if kind.gap && t.started {
		t.b.WriteByte('\n')
	}
	t.started = true
	indent, last := kind.indent, spans[len(spans)-1]
	t.b.WriteString(strings.Repeat(" ", indent))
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

func (t *terminal) paint(s span) {
	word := strings.TrimRight(s.text, " ")
	if t.color && s.style.ansi != "" && word != "" {
		s.text = "\x1b[" + s.style.ansi + "m" + word + "\x1b[0m" + s.text[len(word):]
	}
	t.b.WriteString(s.text)
}

func (t *terminal) entry(body func(), title ...span) {
	t.line(chapter, title...)
	body()
}

func (*terminal) end() {}

func (t *terminal) excerpt(at evidence.Location, tone style) {
	number := unless0(at.Line, strconv.Itoa(at.Line))
	text, caret := quote(at, columns-detail.indent-len(number)-cells(" │ "))
	t.line(detail, span{dim, number + " │ "}, span{normal, text})
	if caret != "" {
		t.line(block{indent: detail.indent + len(number)}, span{dim, " │ "}, span{tone, caret})
	}
}

// list shows no head, and no column that is empty.
func (t *terminal) list(head []string, rows [][]span) {
	aligned := func(row []span) []span { return row[:min(len(row), len(head))-1] }
	sizes := make([]int, len(head))
	for _, row := range rows {
		for i, s := range aligned(row) {
			sizes[i] = max(sizes[i], cells(shorten(s.text, maxCell)))
		}
	}
	for _, row := range rows {
		for i, s := range aligned(row) {
			row[i].text = unless0(sizes[i], cell(s.text, sizes[i]))
		}
		t.line(inset, row...)
	}
}

// table gives each column the width of its text, and narrows the widest until all fit.
func (t *terminal) table(head []string, rows [][]span) {
	rows = append([][]span{spansOf(dim, head)}, rows...)
	sizes, total := make([]int, len(head)), tableIndent
	for i := range sizes {
		sizes[i] = max(columnFor(rows, columns, func(row []span) string { return row[i].text }), 2)
		total += sizes[i] + 2 // with the gap
	}
	for ; total > columns; total-- {
		sizes[slices.Index(sizes, slices.Max(sizes))]--
	}
	for _, row := range rows {
		t.tableRow(row, sizes)
	}
}

// tableRow writes a row on as many lines as its longest cell wraps to.
func (t *terminal) tableRow(row []span, sizes []int) {
	var lines [][]span
	for i, s := range row {
		for at, text := range wrap(plain.Line(s.text), sizes[i]) {
			if at == len(lines) {
				lines = append(lines, make([]span, len(row)+1)) // the last is the one that line would wrap
			}
			lines[at][i] = span{s.style, text}
		}
	}
	for _, spans := range lines {
		for i, size := range sizes {
			spans[i].text = cell(spans[i].text, size)
		}
		t.line(block{indent: tableIndent}, spans...)
	}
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
