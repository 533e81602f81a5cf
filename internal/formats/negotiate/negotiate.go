// Package negotiate asks for a page as Markdown without spoiling a cache. A cache
// may hand the answer to all who come after, so it never asks at a URL that a
// browser uses.
package negotiate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
)

// Browser is the Accept header of one.
const Browser = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"

// throwaway keeps a negotiated answer out of the page's own place in a cache.
// It is fixed, so that the same site gives the same report.
const throwaway = "agentready=markdown"

// ErrNotAsked is why a URL, or a redirect's, is not requested.
var ErrNotAsked = errors.New("it is on another site, closed by robots.txt, or may act")

// An Asker makes the requests.
type Asker struct {
	Target *check.Target
	// Admits says whether a URL may be opened at all.
	Admits func(ctx context.Context, url string) bool
}

// Ask gets the page at url, which was got once before, with an Accept header. In case
// a cache ignores the query, it first asks again for the HTML, which some store only then.
func (a Asker) Ask(ctx context.Context, url, accept string) (*check.Document, error) {
	if _, err := a.Target.Get(ctx, AsBrowser(url)); fetch.Transient(err) && fetch.CauseOf(err) != fetch.CauseUnrecorded {
		return nil, err
	}
	return a.Get(ctx, check.Resource{URL: Probe(url), Accept: accept})
}

// Get gets r, if it and its redirects are allowed.
func (a Asker) Get(ctx context.Context, r check.Resource) (doc *check.Document, err error) {
	allow := a.Allowing(ctx, r.Accept)
	allowed := allow(r.URL)
	r.HTML, r.Partial, r.AllowRedirect = true, true, func(url string) bool {
		allowed = allow(url)
		return allowed
	}
	if allowed {
		doc, err = a.Target.Get(ctx, r)
	}
	if doc != nil || allowed {
		return doc, err
	}
	return nil, fmt.Errorf("%s was not opened: %w", r.URL, ErrNotAsked)
}

// Allowing says where a request with an Accept header, or with none, may go.
func (a Asker) Allowing(ctx context.Context, accept string) func(url string) bool {
	return func(url string) bool {
		return (accept == "" || strings.Contains(url, throwaway) || HasMarkdownName(url)) && a.Admits(ctx, url)
	}
}

// AsBrowser is the request that comes before the one for Markdown.
func AsBrowser(url string) check.Resource {
	return check.Resource{URL: url, Accept: Browser, HTML: true, Partial: true, AllowRedirect: func(string) bool { return false }}
}

// Probe returns where the page at url is asked for as Markdown.
func Probe(url string) string {
	if strings.Contains(url, "?") {
		return url + "&" + throwaway
	}
	return url + "?" + throwaway
}

// HasMarkdownName reports whether the path of url ends as a Markdown file's does.
func HasMarkdownName(url string) bool {
	address, _, _ := strings.Cut(strings.ToLower(url), "?")
	extension := path.Ext(strings.TrimSuffix(address, ".txt"))
	return strings.Count(address, "/") != len("//") && slices.Contains([]string{".md", ".mdx", ".markdown"}, extension)
}

// IsMarkdown reports whether doc is Markdown with content, by its label or its name.
func IsMarkdown(doc *check.Document) bool {
	return (IsMarkdownType(doc.MediaType()) || HasMarkdownName(doc.URL)) && Flaw(doc) == ""
}

// IsNegotiated reports whether doc, an answer to Ask, is meant as the Markdown
// form of a page and not as its HTML again.
func IsNegotiated(doc *check.Document) bool {
	return IsMarkdownType(doc.MediaType()) || Flaw(doc) == "" && (HasMarkdownName(doc.URL) || hasHeading(doc.Text()) && !doc.IsHTML())
}

// Empty is the [Flaw] of a body with nothing in it.
const Empty = "an empty body"

// Flaw says what doc is in place of Markdown, such as "a web page", or returns "".
// Any text is Markdown, and Markdown may start with HTML.
func Flaw(doc *check.Document) string {
	text := bytes.TrimSpace(doc.Text())
	start := bytes.ToLower(text[:min(len(text), 1<<10)])
	switch {
	case len(text) == 0:
		return Empty
	case doc.IsHTML() && (!hasHeading(text) && !hasParagraph(text) || bytes.Contains(start, []byte("<html")) || bytes.Contains(start, []byte("<!doctype"))),
		doc.MediaType() == "text/html" && !hasHeading(text):
		return "a web page"
	case bytes.IndexByte(start, 0) >= 0, !utf8.Valid(text) && !strings.HasPrefix(doc.MediaType(), "text/") && !hasHeading(text):
		return "a binary file"
	case strings.HasSuffix(doc.MediaType(), "json") && !hasHeading(text):
		return "JSON"
	}
	return ""
}

func hasHeading(text []byte) bool {
	for line := range bytes.Lines(text) {
		if rest := bytes.TrimLeft(line, "#"); len(rest) < len(line) && bytes.HasPrefix(rest, []byte(" ")) {
			return true
		}
	}
	return false
}

// hasParagraph reports whether text has one that no tag opens.
func hasParagraph(text []byte) bool {
	for block := range bytes.SplitSeq(bytes.ReplaceAll(text, []byte("\r"), nil), []byte("\n\n")) {
		if first, _ := utf8.DecodeRune(block); (unicode.IsLetter(first) || first == '*') && !bytes.Contains(block, []byte("</")) {
			return true
		}
	}
	return false
}

// IsMarkdownType reports whether a media type, which may have parameters, is Markdown's.
func IsMarkdownType(label string) bool {
	label, _, _ = strings.Cut(strings.ToLower(label), ";")
	return strings.TrimSpace(label) == "text/markdown" || strings.TrimSpace(label) == "text/x-markdown"
}
