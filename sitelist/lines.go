package sitelist

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// lines reads the lines of a list in UTF-8, no further ahead than it is asked to.
type lines struct {
	in      *bufio.Reader
	err     error // of in
	afterCR bool
	ahead   []string
	number  int // of ahead[0]
}

func newLines(r io.Reader) (*lines, error) {
	in := bufio.NewReader(r)
	start, err := in.Peek(4)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return nil, errors.New("it is compressed with gzip; decompress it first")
	case string(start) == "PK\x03\x04", string(start) == "\xd0\xcf\x11\xe0":
		return nil, errors.New("it is a workbook or a zip archive; save the list as CSV")
	}
	return &lines{in: bufio.NewReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop))), number: 1}, nil
}

// has reports whether n lines are ahead.
func (l *lines) has(n int) bool {
	for len(l.ahead) < n && l.err == nil {
		if line, ok := l.read(); ok {
			l.ahead = append(l.ahead, strings.TrimLeft(line, "\ufeff"))
		}
	}
	return len(l.ahead) >= n
}

func (l *lines) take(n int) { l.ahead, l.number = l.ahead[n:], l.number+n }

const longestLine = 64 << 10

// read returns the text up to an LF, CRLF or CR, if there is a line. It cuts short
// one that is too long to be a row, so that the lines after it are still read.
func (l *lines) read() (string, bool) {
	var line []byte
	for {
		c, err := l.in.ReadByte()
		endsCRLF := l.afterCR && c == '\n'
		l.err, l.afterCR = err, c == '\r'
		switch {
		case endsCRLF:
		case err != nil, c == '\r', c == '\n':
			return string(line), err == nil || len(line) > 0
		case len(line) < longestLine:
			line = append(line, c)
		}
	}
}

const (
	separators = "\t,;|"
	// maxRowLines is the most lines that the quoted cells of one row may span.
	maxRowLines = 200
)

// quoting is how the quotes of a row pair up.
type quoting int

const (
	closed quoting = iota
	open           // the text ends inside a quoted cell
	stray          // a quoted cell ends before its separator
)

// row returns the cells of the row that first begins, and takes its other lines. If a
// quote does not close soon, and at the end of a cell, first is a row by itself, so
// that the lines after it are not lost.
func (l *lines) row(first string, separator byte) []string {
	alone, state := splitRow(first, separator)
	for more := 1; state == open && more < maxRowLines && l.has(more); more++ {
		if !strings.Contains(l.ahead[more-1], `"`) {
			continue
		}
		var cells []string
		if cells, state = splitRow(first+"\n"+strings.Join(l.ahead[:more], "\n"), separator); state == closed {
			l.take(more)
			return cells
		}
	}
	return alone
}

// splitRow returns the cells of a row of RFC 4180. Unlike encoding/csv it gives
// a faulty row its plain reading, and says what the fault is: a quote counts
// only at the start of a cell, and only if it closes at the end of one.
func splitRow(row string, separator byte) (cells []string, state quoting) {
	for more := true; more; {
		cell, rest, found := strings.Cut(row, string(separator))
		if quoted, ok := strings.CutPrefix(strings.TrimLeft(row, " "), `"`); ok && state != open {
			end := closingQuote(quoted)
			if end < 0 {
				state = max(state, open)
			} else if after := strings.TrimLeft(quoted[end+1:], " "); after == "" || after[0] == separator {
				cell = strings.ReplaceAll(quoted[:end], `""`, `"`)
				_, rest, found = strings.Cut(after, string(separator))
			} else {
				state = stray
			}
		}
		cells, row, more = append(cells, cell), rest, found
	}
	return cells, state
}

// closingQuote returns the index of the first quote that is not doubled, or -1.
func closingQuote(s string) int {
	for i := 0; i < len(s); i++ {
		if s[i] != '"' {
			continue
		}
		if i++; i == len(s) || s[i] != '"' {
			return i - 1
		}
	}
	return -1
}
