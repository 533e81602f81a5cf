// Package negotiate asks for a page as Markdown without spoiling a cache. A cache
// may hand the answer to all who come after, so it never asks at a URL that a
// browser uses.
package negotiate

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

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
