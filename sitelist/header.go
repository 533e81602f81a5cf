package sitelist

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agentready/agentready/check/prose"
)

// siteWords are the headings of a column of sites, best first.
const siteWords = "origin website webseite homepage url domain dominio host hostname site web target"

// remoteness is 0 for a heading that only says whose site it is, 2 for one of
// addresses on other people's sites, and otherwise 1.
func remoteness(heading string) int {
	const own = siteWords + " company business organization organisation account main primary root name address"
	const foreign = "linkedin facebook twitter instagram youtube crunchbase social profile logo image photo"
	words := strings.FieldsFunc(heading, func(r rune) bool { return !unicode.IsLetter(r) })
	switch {
	case !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(strings.Fields(own), word) }):
		return 0
	case slices.ContainsFunc(strings.Fields(foreign), func(word string) bool { return strings.Contains(heading, word) }):
		return 2
	}
	return 1
}

// A header is the line that says how the rows of a table are read.
type header struct {
	text      string
	separator byte // 0 for a single column
	names     []string
	// exact columns are headed by one of siteWords, and partial ones have one in
	// their heading. Both are best first.
	exact, partial []int
	// rank is higher for a line that is more surely a header than a title.
	rank int
}

// parseHeader returns the header that line is, or nil.
func parseHeader(line string) *header {
	var best *header
	for _, separator := range []byte(separators) {
		cells, _ := splitRow(line, separator)
		if len(cells) == 1 {
			separator = 0
		}
		h := newHeader(trim(line), separator, cells)
		if h.hasSite() {
			return nil
		}
		if h.isHeader() && (best == nil || h.rank > best.rank || h.rank == best.rank && len(h.names) > len(best.names)) {
			best = h
		}
	}
	return best
}

func newHeader(text string, separator byte, cells []string) *header {
	h := &header{text: text, separator: separator}
	filled := 0
	for _, cell := range cells {
		name := strings.ToLower(clean(cell))
		if h.names = append(h.names, name); name != "" {
			filled++
		}
	}
	for word := range strings.FieldsSeq(siteWords) {
		for i, name := range h.names {
			if strings.TrimSuffix(name, "s") == word {
				h.exact = append(h.exact, i)
			} else if len(cells) > 1 && strings.Contains(name, word) || isTwoWords(name, word) {
				h.partial = append(h.partial, i)
			}
		}
	}
	far := func(column int) int { return remoteness(h.names[column]) }
	slices.SortStableFunc(h.partial, func(a, b int) int { return cmp.Compare(far(a), far(b)) })
	if all := slices.Concat(h.exact, h.partial); len(all) > 0 && far(all[0]) < 2 {
		h.partial = slices.DeleteFunc(h.partial, func(column int) bool { return far(column) == 2 })
	}
	if filled > 1 {
		h.rank += 2
	}
	if h.exact != nil {
		h.rank++
	}
	return h
}

// isTwoWords reports whether name is such as "company website". By itself on a
// line, any longer text is more likely a mistake than a heading.
func isTwoWords(name, last string) bool {
	words := strings.Fields(name)
	return len(words) == 2 && words[1] == last && last != "host" && last != "site" && last != "web"
}

// isHeader reports whether a column is headed as sites. A first column may be
// headed "#", but any other line that starts so is a comment.
func (h *header) isHeader() bool {
	if strings.HasPrefix(h.text, "#") && (h.names[0] != "#" || h.separator == 0) {
		return false
	}
	return h.exact != nil || h.partial != nil
}

// hasSite reports whether the line is a row after all. Headings such as
// "company.name" and "company.url" look like hosts, and one of them alone may
// be one, as "acme.site" is.
func (h *header) hasSite() bool {
	hosts, signs := 0, len(h.exact)
	for _, name := range h.names {
		if _, err := parseSite(name); err != nil {
			continue
		}
		hosts++
		switch last := name[strings.LastIndexByte(name, '.')+1:]; {
		case strings.Contains(name, "/"):
			return true
		case slices.Contains([]string{"url", "domain", "origin", "hostname", "homepage", "title"}, last): // no top-level domains
			signs += 2
		case slices.Contains([]string{"name", "id", "website", "site", "host"}, last):
			signs++
		default:
			return true
		}
	}
	return hosts > 0 && (signs < 2 || len(h.names) == 1 && !strings.ContainsAny(h.text, separators))
}

// numbersRow reports whether line is a row such as "#1 Plumbing,a.example".
// Others that start with "#" are taken to be commented out.
func (h *header) numbersRow(line string) bool {
	if h == nil || h.separator == 0 {
		return false
	}
	cells, _ := splitRow(line[1:], h.separator)
	words := strings.TrimLeft(cells[0], "0123456789")
	return len(cells) == len(h.names) && words != cells[0] && strings.HasPrefix(words, " ") && trim(words) != ""
}

// site returns the site of a row. A blank under "url" is not filled in from a
// column such as "blog url".
func (h *header) site(cells []string) (string, error) {
	cell := func(column int) string {
		if column < len(cells) {
			return trim(cells[column])
		}
		return ""
	}
	columns, blank := slices.Concat(h.exact, h.partial), false
	for i, column := range columns {
		if blank && i >= len(h.exact) {
			break
		}
		if site, err := parseSite(cell(column)); err == nil || errors.Is(err, errNotUTF8) {
			return site, err
		}
		blank = blank || cell(column) == ""
	}
	return "", fmt.Errorf("no host name or URL is in the column %q", prose.Name(h.names[columns[0]]))
}

// heads reports whether above, which names no site, is a header of row in words
// that are not known here: it has as many cells, all of them words.
func heads(above, row string) bool {
	return slices.ContainsFunc([]byte(separators), func(separator byte) bool {
		names, _ := splitRow(strings.Trim(trim(above), "|"), separator)
		cells, _ := splitRow(strings.Trim(trim(row), "|"), separator)
		isValue := func(name string) bool {
			return !strings.ContainsFunc(name, unicode.IsLetter) || strings.ContainsAny(name, ".@")
		}
		return len(names) > 1 && len(names) == len(cells) && !slices.ContainsFunc(names, isValue)
	})
}
