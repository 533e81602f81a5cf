package sitelist

import "strings"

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

// row takes the lines of one row of a table, and returns its cells. If a quote
// does not close soon, and at the end of a cell, its line is a row by itself, so
// that the lines after it are not lost.
func (l *lines) row(separator byte) []string {
	alone, state := splitRow(l.ahead[0], separator)
	for span := 2; state == open && span <= maxRowLines && l.has(span); span++ {
		if !strings.Contains(l.ahead[span-1], `"`) {
			continue
		}
		var cells []string
		if cells, state = splitRow(strings.Join(l.ahead[:span], "\n"), separator); state == closed {
			l.take(span)
			return cells
		}
	}
	l.take(1)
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
