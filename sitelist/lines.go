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
	scanner *bufio.Scanner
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
	scanner := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, 2*longestLine)
	scanner.Split(new(lineSplitter).split)
	return &lines{scanner: scanner, number: 1}, nil
}

// has reports whether n lines are ahead.
func (l *lines) has(n int) bool {
	for len(l.ahead) < n && l.scanner.Scan() {
		l.ahead = append(l.ahead, strings.TrimLeft(l.scanner.Text(), "\ufeff"))
	}
	return len(l.ahead) >= n
}

func (l *lines) take(n int) { l.ahead, l.number = l.ahead[n:], l.number+n }

const longestLine = 64 << 10

// A lineSplitter ends lines at LF, CRLF or CR, and cuts short one that is too
// long to be a row, so that the lines after it are still read.
type lineSplitter struct {
	afterCR, skipping bool
}

func (s *lineSplitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	start := 0
	if s.skipping {
		if start = bytes.IndexAny(data, "\r\n") + 1; start == 0 {
			return len(data), nil, nil
		}
		s.skipping, s.afterCR = false, data[start-1] == '\r'
	}
	if s.afterCR && len(data) > start {
		if s.afterCR = false; data[start] == '\n' {
			start++
		}
	}
	rest := data[start:]
	switch end := bytes.IndexAny(rest, "\r\n"); {
	case end >= 0:
		s.afterCR = rest[end] == '\r'
		return start + end + 1, rest[:end], nil
	case len(rest) >= longestLine, atEOF && len(rest) > 0:
		s.skipping = true
		return len(data), rest, nil
	}
	return start, nil, nil
}
