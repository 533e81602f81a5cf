// Package source turns the bytes of a file into UTF-8 text, and maps between
// offsets in that text and lines and columns.
package source

import (
	"bytes"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// Decode returns body as UTF-8 without a byte-order mark. It names the encoding
// that it found, or "" for plain UTF-8. The Content-Type may be empty.
//
// A web page is read as a browser reads it. Any other body in an encoding that
// nothing declares is returned as it is, for its reader to report. So is valid
// UTF-8, whatever its label, which is often only a server's default.
func Decode(body []byte, contentType string) (text []byte, name string) {
	if !utf8.Valid(body) {
		from, found, declared := charset.DetermineEncoding(body, contentType)
		if found != "utf-8" && (declared || strings.Contains(strings.ToLower(contentType), "html")) {
			body, _ = from.NewDecoder().Bytes(body) // bad bytes become U+FFFD
			name = found
		}
	}
	text = bytes.TrimLeft(body, "\ufeff")
	switch {
	case strings.HasPrefix(name, "utf-16"):
		name = "UTF-16"
	case len(text) < len(body):
		name = "UTF-8 with a byte-order mark"
	}
	return text, name
}

// stride is the distance between marks, and so the most that one look-up reads.
const stride = 1024

// Lines maps between offsets and positions. Lines end at LF, CRLF or CR;
// columns count characters; both start at 1. Its index is built on first use
// and is as small and quick for one long line as for many short ones. It is
// safe for concurrent use.
type Lines struct {
	text  []byte
	once  sync.Once
	marks []mark
}

type mark struct{ offset, line, column int }

// NewLines returns the map of text.
func NewLines(text []byte) *Lines { return &Lines{text: text} }

func (l *Lines) index() []mark {
	l.once.Do(func() {
		m := mark{0, 1, 1}
		for l.marks = append(l.marks, m); m.offset+stride < len(l.text); l.marks = append(l.marks, m) {
			m = l.advance(m, m.offset+stride)
		}
	})
	return l.marks
}

func (l *Lines) advance(m mark, to int) mark {
	span := l.text[m.offset:to]
	if last := bytes.LastIndexByte(span, '\n'); last >= 0 && bytes.IndexByte(span, '\r') < 0 {
		m = mark{m.offset + last + 1, m.line + bytes.Count(span, []byte{'\n'}), 1}
	}
	for m.offset < to {
		m = l.step(m)
	}
	return m
}

func (l *Lines) step(m mark) mark {
	c := l.text[m.offset]
	m.offset++
	switch {
	case c == '\n', c == '\r' && (m.offset == len(l.text) || l.text[m.offset] != '\n'):
		m.line, m.column = m.line+1, 1
	case utf8.RuneStart(c):
		m.column++
	}
	return m
}

// Position returns the line and column of the character that starts at offset.
func (l *Lines) Position(offset int) (line, column int) {
	offset = min(max(offset, 0), len(l.text))
	marks := l.index()
	m := l.advance(marks[min(offset/stride, len(marks)-1)], offset)
	return m.line, m.column
}

// Offset returns where the character at line and column starts. A column past
// the end of the line means the end of the line. It is false when the text has
// no such line.
func (l *Lines) Offset(line, column int) (int, bool) {
	marks := l.index()
	after := sort.Search(len(marks), func(i int) bool {
		return marks[i].line > line || marks[i].line == line && marks[i].column >= column
	})
	m := marks[max(after-1, 0)]
	for m.offset < len(l.text) {
		c := l.text[m.offset]
		if m.line == line && (c == '\n' || c == '\r' || m.column >= column && utf8.RuneStart(c)) {
			break
		}
		if m.line > line {
			return 0, false
		}
		m = l.step(m)
	}
	return m.offset, m.line == line
}

// Around returns the text of one line on each side of offset, up to about
// reach bytes of each.
func (l *Lines) Around(offset, reach int) (before, after []byte) {
	start, end := max(offset-reach, 0), min(offset+reach, len(l.text))
	before, after = l.text[start:offset], l.text[offset:end]
	before = before[bytes.LastIndexAny(before, "\r\n")+1:]
	if i := bytes.IndexAny(after, "\r\n"); i >= 0 {
		after = after[:i]
	}
	return before, after
}
