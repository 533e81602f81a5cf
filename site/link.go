package site

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/xslices"
)

// A Link is a URL that the site points to, and what opening it showed. To have one
// opened, set URL and At.
type Link struct {
	// URL is absolute.
	URL string
	// At is where a list has it, or the first page. That of a page's live link is nil.
	At      check.Locator
	Verdict Verdict
	// Err says why it is dead, walled or unverified, or which limit left it unopened.
	Err  error
	Wall page.Wall
	// MediaType is the label of what it leads to, if that is alive.
	MediaType string
	// Refusal says why it, or a redirect from it, was not opened; it is "" for one that
	// the sample lacks. Rule is the line of that origin's robots.txt, if one decided.
	Refusal Refusal
	Rule    *robots.Rule
	// Page is the one that it leads to, if any. IsPage is set then, and for a link that
	// was not opened but has the address of one of the site's pages.
	Page   *Page
	IsPage bool
	// From counts the pages that have it, and OnHome is set if home is one.
	From   int
	OnHome bool
}

// A Verdict is what opening a link showed.
type Verdict string

// The verdicts.
const (
	Alive Verdict = "alive"
	// Dead is 404, 410, a redirect loop, or the answer that a made-up path gets too.
	Dead Verdict = "dead"
	// Walled is 401, 403, or a sign-in form, consent page or challenge under any status.
	Walled Verdict = "walled"
	// Unverified is any other failure, such as 429, 5xx or a timeout.
	Unverified Verdict = "unverified"
	NotOpened  Verdict = "not_opened"
)

// Fault says in a clause what is wrong with a link that is not alive.
func (l Link) Fault() string {
	if absent, ok := errors.AsType[*check.AbsentError](l.Err); ok && absent.URL != l.URL {
		return fmt.Sprintf("%s redirects, and %v", prose.Name(l.URL), absent)
	} else if !ok && l.Verdict == Dead {
		return prose.Name(l.URL) + " redirects without end"
	}
	return fmt.Sprint(l.Err)
}

// A Survey is what became of the links of one source.
type Survey struct {
	// Listed counts the distinct links on the site, or anywhere when probing.
	Listed int
	// Links holds them, in the order of the source. Of a long one it holds the sample,
	// and about a thousand more.
	Links []Link
	// PreviewOf is the origin that a list names, if its pages were found on the scanned
	// site instead. Elsewhere is set if they were sought there in vain.
	PreviewOf string
	Elsewhere bool
}

// With returns the links that have one of the verdicts.
func (s Survey) With(verdicts ...Verdict) []Link {
	return xslices.Filter(s.Links, func(link Link) bool { return slices.Contains(verdicts, link.Verdict) })
}

// Count returns the number of links that have one of the verdicts.
func (s Survey) Count(verdicts ...Verdict) (n int) {
	for i := range s.Links {
		if slices.Contains(verdicts, s.Links[i].Verdict) {
			n++
		}
	}
	return n
}

// Opened counts the links that were requested.
func (s Survey) Opened() int { return len(s.Links) - s.Count(NotOpened) }

// Doubt returns an error for [check.Outcome.Incomplete] if a limit left links unopened,
// or if passing faults met more than one and over a tenth of them.
func (s Survey) Doubt() error {
	var busy []error
	for i := range s.Links {
		switch link := &s.Links[i]; {
		case link.Verdict == NotOpened && link.Err != nil:
			return link.Err
		case link.Verdict == Unverified && fetch.Transient(link.Err):
			busy = append(busy, link.Err)
		}
	}
	if len(busy) > 1 && 10*len(busy) > s.Opened() {
		return busy[0]
	}
	return nil
}

// split divides an absolute URL, in its usual spelling, at the start of its path.
func split(url string) (origin, path string) {
	host := min(strings.Index(url, "//")+len("//"), len(url))
	if end := strings.IndexByte(url[host:], '/'); end >= 0 {
		return url[:host+end], url[host+end:]
	}
	return url, "/"
}

func extension(url string) string {
	_, name := split(url)
	name, _, _ = strings.Cut(name, "?")
	return strings.ToLower(path.Ext(name))
}

// isRoute reports whether a URL names a web page rather than a file. A dot before
// digits, as in /docs/v1.2, starts no extension.
func isRoute(url string) bool {
	ext := extension(url)
	return len(ext) < 2 || len(ext) > 6 || '0' <= ext[1] && ext[1] <= '9' ||
		slices.Contains([]string{".html", ".htm", ".xhtml", ".php", ".asp", ".aspx", ".jsp"}, ext)
}

// MayBePage reports whether url has the address of HTML or Markdown, and not of another file.
func MayBePage(url string) bool { return isRoute(url) || extension(url) == ".md" }

// SamePage reports whether two URLs spell one page, or a page and its twin: they
// differ at most in scheme, "www.", query, a final slash, "index" and an ending such as ".html".
func SamePage(a, b string) bool { return pageKey(a) == pageKey(b) }

func pageKey(url string) string {
	url, _, _ = strings.Cut(url, "?")
	for _, ending := range [...]string{".md", ".html", ".htm", ".php", "/index", "/"} {
		url = strings.TrimSuffix(url, ending)
	}
	return withoutScheme(url)
}

// withoutScheme drops "www." too.
func withoutScheme(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	return strings.TrimPrefix(rest, "www.")
}

// isPattern reports whether a reference stands for many, as /a/{id}, /a/:id and /a/* do.
func isPattern(ref string) bool {
	if !strings.ContainsAny(ref, "{:*<[") {
		return false
	}
	return strings.Contains(ref, "{") || slices.ContainsFunc([]string{"/:", "/*", "/<", "/["}, func(mark string) bool {
		return strings.Contains(strings.Replace(ref, "//", "", 1), mark) // a host may start with a bracket
	})
}

// seriesOf is equal for the days of a calendar, and for the steps of a link that grows.
func seriesOf(url string) string {
	segments := strings.Split(strings.Join(strings.FieldsFunc(url, unicode.IsDigit), "0"), "/")
	slices.Sort(segments)
	return strings.Join(slices.Compact(segments), "/")
}
