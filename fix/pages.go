package fix

import (
	"cmp"
	"context"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/secret"
	"github.com/agentready/agentready/internal/source"
)

const (
	// pageBytes is how much of a page is read for its head.
	pageBytes = 1 << 20
	// maxURL is the longest that a sitemap may list.
	maxURL = 2047
)

// An entry is a page that may be listed. Its texts are as the page has them.
type entry struct{ url, title, description string }

// pages returns the pages that the owner means to be found, by URL.
func (s *site) pages(ctx context.Context) ([]entry, error) {
	policy := s.crawlPolicy(ctx)
	pages := []entry{}
	err := fs.WalkDir(s.draft, ".", func(name string, file fs.DirEntry, err error) error {
		if err = cmp.Or(err, ctx.Err()); err != nil || name == "." {
			return err
		}
		hidden := strings.HasPrefix(file.Name(), ".") || file.Name() == "node_modules"
		if hidden && file.IsDir() {
			return fs.SkipDir
		}
		if ext := strings.ToLower(path.Ext(name)); hidden || file.IsDir() || ext != ".html" && ext != ".htm" {
			return nil
		}
		e, ok := s.entryOf(ctx, name)
		if allowed, _ := policy.Decide(strings.TrimPrefix(e.url, s.report.Target)); ok && allowed {
			pages = append(pages, e)
		}
		return nil
	})
	slices.SortFunc(pages, func(a, b entry) int { return strings.Compare(a.url, b.url) })
	return pages, err
}

// crawlPolicy returns what robots.txt says to every crawler. One that cannot be
// read, as above the folder in an offline scan, refuses nothing.
func (s *site) crawlPolicy(ctx context.Context) robots.Policy {
	resp, err := s.fetcher.Fetch(ctx, fetch.Request{URL: s.report.Target + "/robots.txt", Partial: true})
	if err != nil {
		s.notes = append(s.notes, "robots.txt could not be read, so a page that it refuses may be listed")
	}
	if err != nil || resp.Status != http.StatusOK {
		return robots.Policy{}
	}
	return robots.Parse(textOf(resp)).For("*")
}

func textOf(resp *fetch.Response) []byte {
	text, _ := source.Decode(resp.Body, resp.Header.Get("Content-Type"))
	return text
}

// entryOf asks the host for a file by its own name, which every server knows, and
// takes the address where that ends or the one that the page prefers.
func (s *site) entryOf(ctx context.Context, name string) (entry, bool) {
	get := func(address string) (string, *fetch.Response) {
		return s.get(ctx, fetch.Request{URL: address, MaxBytes: pageBytes, Partial: true})
	}
	below := name
	if path.Base(name) == "index.html" {
		below = strings.TrimSuffix(name, "index.html")
	}
	address := s.base() + (&url.URL{Path: "/" + below}).EscapedPath()[1:]
	served, resp := get(address)
	if served != name {
		return entry{}, false
	}
	text := textOf(resp)
	p, err := page.Parse(ctx, text)
	if err != nil || p.Redirect != nil || isError(name, p) || isFragment(p, text) {
		return entry{}, false
	}
	address = cmp.Or(resp.URL, address)
	if canonical := canonicalOf(address, p); canonical != nil {
		// A build is often scanned under another origin than the one that it names.
		preferred := s.report.Target + canonical.EscapedPath()
		switch other, answer := get(preferred); {
		case other == name:
			address, resp = cmp.Or(answer.URL, preferred), answer
		case other != "" || !weburl.SameOrigin(canonical.String(), address):
			return entry{}, false // it is a copy
		}
	}
	return entry{address, p.Title, p.Description}, len(address) <= maxURL && !secret.Contains(address) && !isNoIndex(resp.Header, p)
}

func canonicalOf(address string, p *page.Page) *url.URL {
	for _, link := range p.Links {
		if link.Has("canonical") {
			u, _ := weburl.Resolve(address, link.Href) // a bad one says nothing
			return u
		}
	}
	return nil
}

// isNoIndex heeds a directive for any one crawler too, since listing less is safe.
func isNoIndex(header http.Header, p *page.Page) bool {
	lists := slices.Clone(header.Values("X-Robots-Tag"))
	for _, meta := range p.Metas {
		if meta.Name == "robots" || strings.HasSuffix(meta.Name, "bot") {
			lists = append(lists, meta.Content)
		}
	}
	words := strings.FieldsFunc(strings.ToLower(strings.Join(lists, ",")), func(r rune) bool { return strings.ContainsRune(",;: \t\r\n", r) })
	for i, word := range words {
		if word == "noindex" || word == "none" && (i == 0 || words[i-1] != "max-image-preview") {
			return true
		}
	}
	return false
}

// isError reports whether a host or a framework shows the page in place of another.
func isError(name string, p *page.Page) bool {
	stem := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), strings.ToLower(path.Ext(name))), "/index")
	isStatus := len(stem) == 3 && (stem[0] == '4' || stem[0] == '5') && strings.Trim(stem[1:], "0123456789x") == ""
	if isStatus || path.Base(name) == "404.html" || slices.Contains([]string{"200", "error", "_error", "not-found", "_not-found", "offline"}, stem) {
		return true
	}
	words := strings.FieldsFunc(strings.ToLower(firstPart(p.Title)), func(r rune) bool { return strings.ContainsRune(" :.!", r) })
	return slices.Contains([]string{"404", "not found", "page not found", "404 page not found", "404 this page could not be found"}, strings.Join(words, " "))
}

// isFragment reports whether a file is only part of a page, a template with front
// matter, or a search engine's proof of ownership.
func isFragment(p *page.Page, text []byte) bool {
	start := strings.ToLower(string(text[:min(len(text), 1024)]))
	return strings.HasPrefix(start, "---") || p.Title == "" && !strings.Contains(start, "<html") && !strings.Contains(start, "<!doctype")
}
