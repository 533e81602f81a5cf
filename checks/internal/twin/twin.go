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

	"github.com/agentready/agentready/formats/page"

	"golang.org/x/net/http/httpguts"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/formats/negotiate"
	"github.com/agentready/agentready/site"
)

// The Accept headers of real clients.
const (
	Preferring = "text/markdown, text/plain;q=0.9, */*;q=0.8" // Cursor's
	Either     = "text/markdown, text/html, */*"              // Claude Code's
)

// A Finder makes the requests.
type Finder struct {
	target *check.Target
	asker  negotiate.Asker
	*caution
}

// A caution is what all the finders of a scan know of its caches.
type caution struct {
	turn   chan struct{} // one request for Markdown is made at a time
	asked  map[string]bool
	unsafe bool
}

// NewFinder returns a finder that opens only what the site's gate admits.
func NewFinder(target *check.Target) Finder {
	return Finder{target, negotiate.Asker{Target: target, Admits: site.NewGate(target).Admits},
		check.Once(target, "twin.caution", func(context.Context, *check.Target) *caution {
			return &caution{turn: make(chan struct{}, 1), asked: map[string]bool{}}
		})}
}

// Negotiates reports whether the site is served by something that could.
func (f Finder) Negotiates() bool {
	home := site.NewGate(f.target).Home()
	return f.target.Folder() == nil && (home == nil || !home.Static)
}

// Sent returns the Markdown that a client which asks for it gets in place of p, or nil.
func (f Finder) Sent(ctx context.Context, p *site.Page) *check.Document {
	if f.Negotiates() {
		if doc, err := f.Ask(ctx, p.URL, Preferring); err == nil && negotiate.IsNegotiated(doc) && negotiate.Flaw(doc) == "" {
			return doc
		}
	}
	return nil
}

// Has reports whether p has a Markdown form with content.
func (f Finder) Has(ctx context.Context, p *site.Page) bool {
	if p.Twin != "" && p.Twin != p.URL {
		if doc, err := f.Open(ctx, p); err == nil && negotiate.Flaw(doc) == "" {
			return true
		}
	}
	if f.Sent(ctx, p) != nil {
		return true
	}
	doc, _ := f.Beside(ctx, p, 1) // an error leaves none
	return doc != nil
}

// Open gets p's Twin. Only p's own address may have a query.
func (f Finder) Open(ctx context.Context, p *site.Page) (*check.Document, error) {
	if !weburl.IsAbsolute(p.Twin) {
		return nil, &fetch.Error{URL: p.Twin, Cause: fetch.CauseBadRequest, Err: errors.New("it is no http or https URL")}
	}
	if to := address(p.Twin); to != p.Twin && to != address(p.URL) {
		return nil, fmt.Errorf("%s was not opened: %w", p.Twin, negotiate.ErrNotAsked)
	}
	return f.asker.Get(ctx, check.Resource{URL: p.Twin, Transient: f.target.Folder() != nil})
}

var errUnsafe = errors.New("the site sends Markdown without Vary: Accept, so a cache might keep it for visitors")

// Ask gets the page at url again with an Accept header. It asks for home first, and for
// no further page after one whose Markdown [MayBeMixedUp].
func (f Finder) Ask(ctx context.Context, url, accept string) (*check.Document, error) {
	if home := site.NewGate(f.target).Home(); home != nil && home.URL != url {
		f.AskHome(ctx)
	}
	f.turn <- struct{}{}
	defer func() { <-f.turn }()
	if f.unsafe && !f.asked[url] {
		return nil, fmt.Errorf("%s was not asked for as Markdown: %w", url, errUnsafe)
	}
	doc, err := f.asker.Ask(ctx, url, accept)
	f.asked[url], f.unsafe = true, f.unsafe || err == nil && negotiate.IsMarkdownType(doc.MediaType()) && MayBeMixedUp(doc, url)
	return doc, err
}

// AskHome makes the first request for Markdown, which need not wait for the walk.
func (f Finder) AskHome(ctx context.Context) {
	if home := site.NewGate(f.target).Home(); home != nil && page.Is(home) && f.Negotiates() {
		_, _ = f.Ask(ctx, home.URL, Preferring) // whoever needs the answer asks again
	}
}

// MayBeMixedUp reports whether a shared cache may store doc, the Markdown of the page
// at url, for every client. Markdown that a redirect leads to has a URL of its own.
func MayBeMixedUp(doc *check.Document, url string) bool {
	lists := func(field string, members ...string) bool {
		return slices.ContainsFunc(members, func(m string) bool { return httpguts.HeaderValuesContainsToken(doc.Header.Values(field), m) })
	}
	return address(doc.URL) == address(url) && !lists("Vary", "accept", "*") && !lists("Cache-Control", "private", "no-store")
}

// Prefetch starts what comes before an Ask, and looks Beside the pages that link to no Markdown.
func (f Finder) Prefetch(ctx context.Context, pages []*site.Page) {
	for i := 0; i < len(pages) && f.target.Folder() == nil; i++ {
		if f.Negotiates() {
			f.target.Prefetch(ctx, negotiate.AsBrowser(pages[i].URL))
		}
		if likeliest, allow := besides(address(pages[i].URL))[0], f.asker.Allowing(ctx, ""); pages[i].Twin == "" && allow(likeliest) {
			f.target.Prefetch(ctx, check.Resource{URL: likeliest, Partial: true, AllowRedirect: allow})
		}
	}
}

// StatusAgain repeats a call to Ask, and returns the status of the answer, or 0.
func (f Finder) StatusAgain(ctx context.Context, url, accept string) int {
	resp, err := f.target.Fetch(ctx, fetch.Request{
		URL: negotiate.Probe(url), Accept: accept, AllowRedirect: f.asker.Allowing(ctx, accept), Partial: true, Repeat: 1,
	})
	if err != nil {
		return 0
	}
	return resp.Status
}

func address(url string) string {
	address, _, _ := strings.Cut(url, "?")
	return address
}

// Beside tries the likeliest addresses for a twin of p, up to a number of them,
// and returns the first that has Markdown. Nothing promised one, so whatever else
// is there counts as none. The error is for an address that might have had one.
func (f Finder) Beside(ctx context.Context, p *site.Page, tries int) (_ *check.Document, missed error) {
	r, addresses := check.Resource{Transient: f.target.Folder() != nil}, besides(address(p.URL))
	if !r.Transient { // a server's Markdown is held against a made-up path
		r.Plausible = func(doc *check.Document) bool { return !negotiate.IsMarkdown(doc) }
	}
	for _, r.URL = range addresses[:min(tries, len(addresses))] {
		doc, err := f.asker.Get(ctx, r)
		if err == nil && negotiate.IsMarkdown(doc) {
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
