package fix

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"unique"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/statichost"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/internal/limit"
	"github.com/agentready/agentready/internal/secret"
	"github.com/agentready/agentready/internal/source"
)

// An entry is a page that may be listed. Its texts are as the page has them.
type entry struct {
	url, title, description string

	name    string   // of its file
	paths   []string // at which it is served, from the origin's root
	links   []string // the keys of the pages that it links to
	private bool
}

// A listing is the pages that the owner means to be found, by URL.
type listing struct {
	pages []entry
	// sitemap names one of the owner's that is in the folder.
	sitemap string
	// unseen is set if robots.txt could not be read, so that any page may be refused.
	unseen bool
}

func (s *site) list(ctx context.Context) (*listing, error) {
	rules := s.readRobots(ctx)
	if rules == nil {
		return &listing{unseen: true}, nil
	}
	guarded, err := statichost.Guarded(s.draft, s.project, s.base())
	if err != nil {
		return nil, err
	}
	l, mapped, found := new(listing), map[string]bool{}, 0
	err = fs.WalkDir(s.draft, ".", func(name string, file fs.DirEntry, err error) error {
		if err = cmp.Or(err, ctx.Err()); err != nil || name == "." {
			return err
		}
		switch hidden := strings.HasPrefix(file.Name(), ".") || file.Name() == "node_modules"; {
		case hidden && file.IsDir():
			return fs.SkipDir
		case hidden || file.IsDir():
		case isHTML(name):
			if e, ok := s.entryOf(ctx, name); ok {
				if found++; !e.private && !guarded("/"+name) && !guarded(unescape(e.url[min(len(s.base())-1, len(e.url)):])) {
					l.pages = append(l.pages, e)
				}
			}
		case path.Ext(name) == ".xml" || strings.Contains(name, "sitemap"):
			for _, listed := range s.sitemapEntries(ctx, name) {
				l.sitemap, mapped[pageKey(listed.Loc.Text)] = name, true
			}
		}
		return nil
	})
	l.pages = vouchedFor(withoutRefused(l.pages, rules), pageKey(s.base()), mapped)
	if left := found - len(l.pages); left > 0 {
		s.notes = append(s.notes, fmt.Sprintf("new lists leave out %d of %d pages, which may not be meant for all to find", left, found))
	}
	slices.SortFunc(l.pages, func(a, b entry) int { return strings.Compare(a.url, b.url) })
	return l, err
}

func isHTML(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext == ".html" || ext == ".htm"
}

// sitemapEntries returns what a file lists, if it is a sitemap that the owner made.
func (s *site) sitemapEntries(ctx context.Context, name string) []sitemap.Entry {
	_, resp := s.get(ctx, fetch.Request{URL: s.base() + escape(name), MaxBytes: limit.LargeDocumentBytes})
	if c := s.draft.changes[name]; resp == nil || c != nil && c.Created {
		return nil
	}
	f, err := sitemap.Parse(ctx, resp.Body)
	if err != nil || f.Format == sitemap.FormatRSS || f.Format == sitemap.FormatAtom {
		return nil
	}
	return f.Entries
}

func escape(name string) string { return (&url.URL{Path: "/" + name}).EscapedPath()[1:] }

// pageKey is the same for each spelling of a page's address, on any origin.
func pageKey(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	return path.Clean("/" + strings.TrimSuffix(strings.TrimSuffix(u.Path, ".html"), "/index"))
}

func textOf(resp *fetch.Response) []byte {
	text, _ := source.Decode(resp.Body, resp.Header.Get("Content-Type"))
	return text
}

// entryOf asks the host for a file by its own name, which every server knows, and
// takes the address where that ends or the one that the page prefers.
func (s *site) entryOf(ctx context.Context, name string) (entry, bool) {
	get := func(address string) (string, *fetch.Response) {
		return s.get(ctx, fetch.Request{URL: address, MaxBytes: limit.LargeDocumentBytes})
	}
	below := name
	if path.Base(name) == "index.html" {
		below = strings.TrimSuffix(name, "index.html")
	}
	address := s.base() + escape(below)
	spellings := []string{address}
	if below != "" {
		spellings = append(spellings, s.base()+escape(name))
	}
	served, resp := get(address)
	if served != name {
		return entry{}, false
	}
	text := textOf(resp)
	p, err := page.Parse(ctx, text)
	if err != nil || p.Redirect != nil || isError(name, p) || isFragment(p, text) {
		return entry{}, false
	}
	address, private := cmp.Or(resp.URL, address), isNoIndex(resp.Header, text)
	spellings = append(spellings, address)
	if canonical := canonicalOf(address, p); canonical != nil {
		// A build is often scanned under another origin than the one that it names.
		preferred := s.report.Target + canonical.EscapedPath()
		switch other, answer := get(preferred); {
		case other == name:
			address, private = cmp.Or(answer.URL, preferred), private || isNoIndex(answer.Header, nil)
		case other != "" || !weburl.SameOrigin(canonical.String(), address):
			return entry{}, false // it is a copy
		}
	}
	e := entry{url: address, title: p.Title, description: p.Description, name: name}
	e.private = private || secret.Contains(address) || draftName().MatchString(name)
	for _, spelling := range append(spellings, address) {
		e.paths = append(e.paths, strings.TrimPrefix(spelling, s.report.Target))
	}
	for _, a := range p.Anchors {
		if to, err := weburl.Resolve(address, a.Href); err == nil && !a.Has("nofollow") && weburl.SameOrigin(to.String(), address) {
			e.links = append(e.links, unique.Make(pageKey(to.String())).Value()) // menus repeat on every page
		}
	}
	return e, len(address) <= sitemap.MaxURL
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
