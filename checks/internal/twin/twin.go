// Package twin finds the Markdown form of a web page: by a link, by negotiation,
// or at an address beside the page's own.
package twin

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/links"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/formats/negotiate"
)

// The Accept headers of real clients.
const (
	Preferring = "text/markdown, text/plain;q=0.9, */*;q=0.8" // Cursor's
	Either     = "text/markdown, text/html, */*"              // Claude Code's
	Browser    = negotiate.Browser
)

// A Finder makes the requests.
type Finder struct {
	target *check.Target
	asker  negotiate.Asker
}

// NewFinder returns a finder that opens only what gate admits.
func NewFinder(target *check.Target, gate *links.Gate) Finder {
	return Finder{target, negotiate.Asker{Target: target, Admits: gate.Admits}}
}

// Any returns a Markdown form of p that has content, or nil.
func (f Finder) Any(ctx context.Context, p *page.Page) *check.Document {
	if link, ok := Link(ctx, p); ok && link.URL != p.Doc.URL {
		if doc, err := f.Open(ctx, p, link.URL); err == nil && Flaw(doc) == "" {
			return doc
		}
	}
	if !p.Doc.Static {
		if doc, err := f.Ask(ctx, p, Preferring); err == nil && IsNegotiated(doc, p) && Flaw(doc) == "" {
			return doc
		}
	}
	doc, _ := f.Beside(ctx, p, 1) // an error leaves none
	return doc
}

// Link returns the first link from p to its Markdown form.
func Link(ctx context.Context, p *page.Page) (page.Reference, bool) {
	alternates, _ := page.Related(ctx, p.Doc, "alternate") // p is parsed already, so it cannot fail
	for _, link := range alternates {
		if IsMarkdownType(link.Type) {
			return link, true
		}
	}
	return page.Reference{}, false
}

// Open gets what p links to. Only p's own address may have a query.
func (f Finder) Open(ctx context.Context, p *page.Page, url string) (*check.Document, error) {
	if !weburl.IsAbsolute(url) {
		return nil, &fetch.Error{URL: url, Cause: fetch.CauseBadRequest, Err: errors.New("it is no http or https URL")}
	}
	if address := Address(url); address != url && address != Address(p.Doc.URL) {
		return nil, fmt.Errorf("%s was not opened: %w", url, negotiate.ErrNotAsked)
	}
	return f.asker.Get(ctx, check.Resource{URL: url})
}

// Ask gets p again with an Accept header. It asks for no page after one whose
// Markdown [MayBeMixedUp].
func (f Finder) Ask(ctx context.Context, p *page.Page, accept string) (*check.Document, error) {
	for _, earlier := range links.Pages(ctx, f.target) {
		if earlier.Doc == p.Doc {
			break
		}
		if earlier.Doc == nil || !page.Is(earlier.Doc) {
			continue
		}
		if doc, err := f.asker.Ask(ctx, earlier.Doc.URL, Preferring); err == nil && IsMarkdownType(doc.MediaType()) && MayBeMixedUp(doc, earlier.Doc.URL) {
			return nil, fmt.Errorf("%s was not asked for as Markdown: %w", p.Doc.URL, ErrUnsafe)
		}
	}
	return f.asker.Ask(ctx, p.Doc.URL, accept)
}

// ErrUnsafe is why a page is not asked for as Markdown.
var ErrUnsafe = errors.New("the site sends Markdown without Vary: Accept, so a cache might keep it for visitors")

// MayBeMixedUp reports whether a shared cache may store doc, the Markdown of the page
// at url, for every client. Markdown that a redirect leads to has a URL of its own.
func MayBeMixedUp(doc *check.Document, url string) bool {
	lists := func(field string, members ...string) bool {
		return slices.ContainsFunc(members, func(m string) bool { return httpguts.HeaderValuesContainsToken(doc.Header.Values(field), m) })
	}
	return Address(doc.URL) == Address(url) && !lists("Vary", "accept", "*") && !lists("Cache-Control", "private", "no-store")
}

// Prefetch starts what comes before an Ask, and looks Beside the pages that link to no Markdown.
func (f Finder) Prefetch(ctx context.Context, pages []*page.Page) {
	for _, p := range pages {
		if !p.Doc.Static {
			f.target.Prefetch(ctx, negotiate.AsBrowser(p.Doc.URL))
		}
		likeliest, allow := besides(Address(p.Doc.URL))[0], f.asker.Allowing(ctx, "")
		if _, linked := Link(ctx, p); !linked && allow(likeliest) {
			f.target.Prefetch(ctx, check.Resource{URL: likeliest, Partial: true, AllowRedirect: allow})
		}
	}
}

// StatusAgain repeats a call to Ask, and returns the status of the answer, or 0.
func (f Finder) StatusAgain(ctx context.Context, p *page.Page, accept string) int {
	resp, err := f.target.Fetch(ctx, fetch.Request{URL: negotiate.Probe(p.Doc.URL), Accept: accept, AllowRedirect: f.asker.Allowing(ctx, accept), Partial: true, Repeat: 1})
	if err != nil {
		return 0
	}
	return resp.Status
}

// Address returns url without its query.
func Address(url string) string {
	address, _, _ := strings.Cut(url, "?")
	return address
}

// Path returns url without its origin, as messages name a page.
func Path(url string) string { return strings.TrimPrefix(url, weburl.Origin(url)) }

// Beside tries the likeliest addresses for a twin of p, up to a number of them,
// and returns the first that has Markdown. Nothing promised one, so whatever else
// is there counts as none. The error is for an address that might have had one.
func (f Finder) Beside(ctx context.Context, p *page.Page, tries int) (_ *check.Document, missed error) {
	addresses := besides(Address(p.Doc.URL))
	for _, url := range addresses[:min(tries, len(addresses))] {
		doc, err := f.asker.Get(ctx, check.Resource{
			URL:       url,
			Plausible: func(doc *check.Document) bool { return !Is(doc) }, // so Markdown is held against a made-up path
		})
		if err == nil && Is(doc) {
			return doc, nil
		} else if fetch.Transient(err) {
			missed = err
		}
	}
	return nil, missed
}

func besides(url string) []string {
	folder, isFolder := strings.CutSuffix(url, "/")
	switch extension := path.Ext(url); {
	case isFolder && strings.Count(url, "/") == len("///"):
		return []string{url + "index.md", url + "index.html.md"}
	case isFolder:
		return []string{url + "index.md", folder + ".md"}
	case extension == ".html", extension == ".htm":
		return []string{strings.TrimSuffix(url, extension) + ".md", url + ".md"}
	}
	return []string{url + ".md", url + "/index.md"}
}
