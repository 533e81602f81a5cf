package cli

import (
	"bufio"
	"bytes"
	"iter"
	"strings"
)

// rows yields each line with its number. Once the list is known to be CSV, the
// lines that a quoted cell spans are one row, if the quote closes soon enough
// not to be a stray.
func rows(lines *bufio.Scanner, isCSV func() bool) iter.Seq2[int, string] {
	const mostLines = 20
	return func(yield func(int, string) bool) {
		var ahead []string
		has := func(n int) bool {
			if len(ahead) < n && lines.Scan() {
				ahead = append(ahead, lines.Text())
			}
			return len(ahead) >= n
		}
		for number := 1; has(1); {
			span, quotes := 1, strings.Count(ahead[0], `"`)
			for isCSV() && quotes%2 == 1 && span < mostLines && has(span+1) {
				span, quotes = span+1, quotes+strings.Count(ahead[span], `"`)
			}
			if quotes%2 == 1 {
				span = 1
			}
			if !yield(number, strings.Join(ahead[:span], " ")) {
				return
			}
			number, ahead = number+span, ahead[span:]
		}
	}
}

// A lineSplitter ends lines at LF, CRLF or CR, and cuts short one that is too
// long to be a site, so that the lines after it are still read.
type lineSplitter struct {
	afterCR, skipping bool
}

func (s *lineSplitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	const longest = 32 << 10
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
	case len(rest) >= longest, atEOF && len(rest) > 0:
		s.skipping = true
		return len(data), rest, nil
	}
	return start, nil, nil
}
