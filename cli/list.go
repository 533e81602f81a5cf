package cli

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/agentready/agentready"
)

// A siteList reads origins as people keep them: one a line or in a CSV column,
// with comments, in UTF-8 or UTF-16.
type siteList struct {
	name string
	r    io.Reader // nil for no list

	bad int   // lines that named no site
	err error // why reading ended early

	columns []int // where the header says the site is, best first
	started bool  // a site or a header has been read
}

func (l *siteList) label() string {
	if l.name == "-" {
		return "standard input"
	}
	return l.name
}

// origins yields the origin of each line, and tells warn of each bad one.
func (l *siteList) origins(warn func(format string, args ...any)) iter.Seq[string] {
	return func(yield func(string) bool) {
		if l.r == nil {
			return
		}
		lines := bufio.NewScanner(transform.NewReader(l.r, unicode.BOMOverride(encoding.Nop.NewDecoder())))
		lines.Split(new(lineSplitter).split)
		for number, line := range rows(lines, func() bool { return l.columns != nil }) {
			switch origin, err := l.read(line); {
			case err != nil:
				l.bad++
				warn("%s, line %d: %v", l.label(), number, err)
			case origin != "" && !yield(origin):
				return
			}
		}
		if err := lines.Err(); err != nil {
			l.err = fmt.Errorf("reading %s: %w", l.label(), err)
		}
	}
}

// read returns the origin on a line, or "" for a line that is meant to have none.
func (l *siteList) read(line string) (string, error) {
	line = strings.TrimSpace(strings.Trim(line, "\ufeff\x1a"))
	for _, comment := range []string{" #", "\t#"} {
		if before, _, found := strings.Cut(line, comment); found && !strings.ContainsAny(before, ",;") {
			line = strings.TrimSpace(before)
		}
	}
	if strings.Trim(line, ",;\t|\" ") == "" || isComment(line) || strings.HasPrefix(line, "sep=") {
		return "", nil
	}
	cells := splitCells(line)
	candidates := cells
	if l.columns != nil && len(cells) > 1 {
		candidates = nil
		for _, column := range l.columns {
			if column < len(cells) {
				candidates = append(candidates, cells[column])
			}
		}
	}
	for _, cell := range candidates {
		if origin, err := agentready.Origin(cell); err == nil && namesHost(cell, origin) {
			l.started = true
			return origin, nil
		}
	}
	if columns := siteColumns(cells); !l.started && columns != nil {
		l.columns, l.started = columns, true
		return "", nil
	}
	if _, err := agentready.Origin(line); err != nil && len(cells) == 1 {
		return "", err
	}
	return "", errors.New("no host name or URL is on this line")
}

// isComment tells "# note" from a row that starts with a spreadsheet's error.
func isComment(line string) bool {
	return line[0] == '#' && !slices.ContainsFunc([]string{"#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!"}, func(cell string) bool {
		return strings.HasPrefix(line, cell)
	})
}

func splitCells(line string) []string {
	cells := []string{line}
	if rank, site, ok := strings.Cut(line, " "); ok && strings.Trim(rank, "0123456789.-*") == "" {
		cells = []string{rank, site}
	}
	for _, separator := range "\t,;|" {
		r := csv.NewReader(strings.NewReader(line))
		r.Comma, r.LazyQuotes = separator, true
		if split, err := r.Read(); err == nil && (len(split) > len(cells) || len(cells) == 1) {
			cells = split
		}
	}
	for i := range cells {
		cells[i] = strings.Trim(strings.TrimSpace(cells[i]), `"'<>`)
	}
	return cells
}

// namesHost tells a host from a word or a number, which Origin would also take.
func namesHost(cell, origin string) bool {
	_, host, _ := strings.Cut(origin, "://")
	if _, err := netip.ParseAddr(host); err == nil || strings.Contains(cell, "://") || host == "localhost" || host[0] == '[' {
		return true
	}
	name, _, hasPort := strings.Cut(strings.TrimSuffix(host, "."), ":")
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	dot := strings.LastIndexByte(name, '.')
	last := name[dot+1:]
	return len(last) > 1 && last[0] >= 'a' && (dot > 0 || hasPort)
}

// siteColumns returns the columns of a header that may hold the site, best first.
func siteColumns(cells []string) []int {
	var exact, partial []int
	for _, word := range []string{"origin", "url", "domain", "host", "hostname", "website", "homepage", "site", "target"} {
		for i, cell := range cells {
			if cell = strings.TrimSuffix(strings.ToLower(cell), "s"); cell == word {
				exact = append(exact, i)
			} else if len(cells) > 1 && strings.Contains(cell, word) {
				partial = append(partial, i)
			}
		}
	}
	return append(exact, partial...)
}
