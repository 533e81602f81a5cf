// Package sitelist reads lists of sites as people keep them: one host or URL a
// line, or a table saved from a spreadsheet.
//
// A table's cells are parted by commas, semicolons, tabs or bars. A header that
// has a word such as "url", "domain" or "site" fixes the separator and the
// column; without one, each line has to name just one site. Comments,
// blank lines, titles above the header, any line ending, and UTF-16 with a
// byte-order mark are all accepted.
package sitelist

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch/weburl"
)

// Options configures [Read].
type Options struct {
	// KeepPaths keeps the path of each URL. Otherwise a site is an origin.
	KeepPaths bool
	// Merged, if set, is told of the first two URLs that became one site when their
	// paths were dropped. It may miss those that lie over 10,000 sites apart.
	Merged func(first, second string)
}

// A LineError says that one line of a list names no site.
type LineError struct {
	// Line starts at 1.
	Line int
	Err  error
}

// Error names the line and the cause.
func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// Unwrap returns the cause.
func (e *LineError) Unwrap() error { return e.Err }

// Read yields the sites that r lists, such as "https://example.com", each as
// soon as its line has been read. Its memory does not grow with the list, so a
// repeat is yielded again, in the same spelling.
//
// A bad line yields a [*LineError], and the rest go on. Any other error is the
// last thing yielded.
func Read(r io.Reader, opts Options) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		lines, err := newLines(r)
		if err != nil {
			yield("", err)
			return
		}
		l := list{lines: lines, opts: opts, paths: map[string]string{}}
		for lines.has(1) {
			number := lines.number
			site, err := l.next()
			if err != nil {
				l.bad = append(l.bad, &LineError{number, err})
			}
			if site != "" && !opts.KeepPaths {
				site = l.dropPath(site)
			}
			mayBeTitle := !l.started && l.header == nil && len(l.bad) < maxTitleLines
			if !mayBeTitle && !l.flush(yield) || site != "" && !yield(site, nil) {
				return
			}
		}
		if l.flush(yield) && !errors.Is(lines.err, io.EOF) {
			yield("", lines.err)
		}
	}
}

// maxTitleLines is how many lines without a site may stand above a header.
const maxTitleLines = 10

type list struct {
	lines *lines
	opts  Options

	header  *header
	started bool              // a site has been read
	bad     []error           // held back while they may be the title of a table
	above   string            // the last of those lines
	paths   map[string]string // the last URL of each recent origin
}

func (l *list) dropPath(site string) (origin string) {
	const remembered = 10_000
	if origin = weburl.Origin(site); l.opts.Merged == nil {
		return origin
	}
	if earlier, ok := l.paths[origin]; ok && strings.TrimSuffix(earlier, "/") != strings.TrimSuffix(site, "/") {
		l.opts.Merged(earlier, site)
		l.opts.Merged = nil
	}
	if len(l.paths) == remembered {
		clear(l.paths)
	}
	l.paths[origin] = site
	return origin
}

func (l *list) flush(yield func(string, error) bool) bool {
	for _, err := range l.bad {
		if !yield("", err) {
			return false
		}
	}
	l.bad = l.bad[:0]
	return true
}

// next takes one row, and returns its site, or "" if it is meant to have none.
func (l *list) next() (site string, err error) {
	line := l.lines.ahead[0]
	l.lines.take(1)
	if strings.Contains(strings.Trim(line, "\x00"), "\x00") {
		return "", errNotUTF8
	}
	if !l.started {
		if h := parseHeader(line); h != nil && (l.header == nil || h.rank > l.header.rank) {
			l.header, l.bad = h, nil
			return "", nil
		}
	}
	if l.isRemark(trim(line)) {
		return "", nil
	}
	var cells []string
	if l.header != nil && l.header.separator != 0 {
		cells = l.lines.row(line, l.header.separator)
	}
	switch {
	case strings.Trim(trim(line+strings.Join(cells, "")), separators+`" -:`) == "": // such as the rule of a Markdown table
		return "", nil
	case len(cells) > 1:
		site, err = l.header.site(cells)
	default:
		site, err = onlySite(line)
	}
	if err == nil && !l.started && l.header == nil && len(l.bad) > 0 && heads(l.above, line) {
		l.bad = nil
	}
	l.started, l.above = l.started || err == nil, line
	return site, err
}

// isRemark reports whether a line is a comment or fence, a spreadsheet's note of its
// separator, or the header of a second, joined file.
func (l *list) isRemark(line string) bool {
	if strings.HasPrefix(strings.TrimPrefix(line, `"`), "sep=") || l.header != nil && line == l.header.text {
		return true
	}
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "#") && !isErrorValue(line) && !l.header.numbersRow(line)
}

// isErrorValue reports whether line starts with a spreadsheet's error.
func isErrorValue(line string) bool {
	values := []string{"#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!"}
	return slices.ContainsFunc(values, func(value string) bool { return strings.HasPrefix(line, value) })
}

var errNoSite = errors.New("no host name or URL is on this line")

// onlySite returns the one site that any separator parts from the rest of a line.
func onlySite(line string) (string, error) {
	if bare := uncomment(line); !strings.ContainsAny(bare, ",;") {
		line = bare
	}
	line = trim(line)
	var cells []string
	if rank, rest, ok := strings.Cut(line, " "); ok && strings.Trim(rank, "0123456789.-*") == "" && !strings.ContainsAny(rest, separators) {
		cells = []string{rest}
	}
	for _, separator := range []byte(separators) {
		if split, _ := splitRow(line, separator); len(split) > 1 {
			cells = append(cells, split...)
		}
	}
	if cells == nil {
		return parseSite(line)
	}
	var sites []string
	for _, cell := range cells {
		if site, err := parseSite(cell); err == nil {
			sites = append(sites, site)
		} else if errors.Is(err, errNotUTF8) {
			return "", err
		}
	}
	if slices.ContainsFunc(sites, isRegistrable) {
		sites = slices.DeleteFunc(sites, func(site string) bool { return !isRegistrable(site) })
	}
	if len(sites) == 0 {
		return "", errNoSite
	}
	host := func(site string) string {
		_, name, _ := strings.Cut(weburl.Origin(site), "://")
		return strings.TrimPrefix(name, "www.")
	}
	if i := slices.IndexFunc(sites, func(site string) bool { return host(site) != host(sites[0]) }); i >= 0 {
		return "", fmt.Errorf(`it names both %s and %s; put each site on a line of its own, or head their column "url"`,
			prose.Name(host(sites[0])), prose.Name(host(sites[i])))
	}
	// The wrong separator leaves the next cells in the path.
	return slices.MinFunc(sites, func(a, b string) int { return cmp.Compare(strayMarks(a), strayMarks(b)) }), nil
}

func strayMarks(site string) int {
	return strings.Count(site, ",") + strings.Count(site, ";") + strings.Count(site, "%7C")
}

// parseSite returns the site that a cell names, with its path.
func parseSite(cell string) (string, error) {
	cell = clean(cell)
	// A byte of another encoding stands in as a letter, to tell a host from a name.
	letters := strings.Map(func(r rune) rune {
		if r == unicode.ReplacementChar {
			return 'ä'
		}
		return r
	}, cell)
	origin, err := agentready.Origin(letters)
	if err != nil {
		return "", err
	}
	if !namesHost(cell, origin) {
		return "", errNoSite
	}
	// "a.example." is "a.example".
	origin = strings.TrimSuffix(strings.Replace(origin, ".:", ":", 1), ".")
	if letters != cell && strings.Contains(origin, "xn--") {
		return "", errNotUTF8
	}
	u, err := weburl.Parse(cell)
	if err != nil {
		if u, err = weburl.Parse("https://" + strings.TrimPrefix(cell, "//")); err != nil {
			return origin, nil //nolint:nilerr // a bare IPv6 address, which has no path
		}
	}
	if u.Path == "/" {
		return origin, nil
	}
	return origin + u.EscapedPath(), nil
}

var errNotUTF8 = errors.New(`it is not in UTF-8; save the list as UTF-8, which a spreadsheet calls "CSV UTF-8"`)

// isRegistrable tells a site from a name such as "Node.js", by its last label.
func isRegistrable(site string) bool {
	u, err := weburl.Parse(site)
	if err != nil {
		return false
	}
	last := u.Hostname()[strings.LastIndexByte(u.Hostname(), '.')+1:]
	_, delegated := publicsuffix.PublicSuffix("a." + last)
	return delegated || last == "example" || last == "test" || site != "https://"+u.Hostname()
}

// namesHost tells a host from a word or a number, which Origin would also take.
func namesHost(cell, origin string) bool {
	_, host, _ := strings.Cut(origin, "://")
	if strings.Contains(cell, "://") || host == "localhost" || host[0] == '[' {
		return true
	}
	name, _, hasPort := strings.Cut(host, ":")
	name = strings.TrimSuffix(name, ".")
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	dot := strings.LastIndexByte(name, '.')
	last := name[dot+1:]
	return len(last) > 1 && last[0] >= 'a' && (dot > 0 || hasPort)
}

// clean strips a cell of a trailing comment, and of the marks around its text.
func clean(cell string) string {
	return trim(strings.Trim(strings.TrimPrefix(trim(uncomment(trim(cell))), "="), `"'<>“”‘’`))
}

func uncomment(s string) string {
	s, _, _ = strings.Cut(s, " #")
	s, _, _ = strings.Cut(s, "\t#")
	return s
}

// trim drops spaces and invisible characters from both ends.
func trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Cf, r)
	})
}
