package fix

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/statichost"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/internal/driver"
	"github.com/agentready/agentready/internal/formats/generator"
	"github.com/agentready/agentready/internal/lazy"
	"github.com/agentready/agentready/internal/limit"
	"github.com/agentready/agentready/internal/secret"
	"github.com/agentready/agentready/internal/source"
	"github.com/agentready/agentready/site"
)

// An entry is a page that may be listed. Its texts are as the page has them.
type entry struct {
	url, name string   // name is that of its file
	paths     []string // at which it is served, from the origin's root
	lang      string
	outline
	// twin is the URL of its Markdown form, if it has or gets one. Content is set if fix writes that.
	twin, content string
}

// A listing is the pages that the owner means to be found, in the order of the site's menu.
type listing struct {
	pages []entry
	// sitemap names one of the owner's that is in the folder.
	sitemap string
	// doubt says why nothing may be listed.
	doubt string
	// walked is set if it is known which pages may be listed, even if none may.
	walked bool
}

// list walks the site, once.
func (b *build) list(ctx context.Context) (*listing, error) {
	if b.listing != nil {
		return b.listing, nil
	}
	l, rules := new(listing), b.readRobots(ctx)
	if b.listing = l; rules == nil {
		l.doubt = "robots.txt is out of sight and may refuse any page; add --map " + b.report.Target + "/robots.txt=FILE"
		return l, nil
	}
	guarded, err := statichost.Guarded(b.draft, b.project, b.base())
	if err != nil {
		return nil, err
	}
	v := &visitor{build: b, guarded: guarded}
	step := check.Step{ID: "list", Weight: 1, Run: func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
		l.pages, err = v.pages(ctx, target)
		return err
	}}
	lister := check.New(check.Meta{ID: "fix", Version: "1.0.0"}, func() []check.Step { return []check.Step{step} })
	job := driver.Job{Target: b.report.Target, Path: b.report.Base, Fetcher: v, Sample: check.SampleAll}
	// A list must be whole, and a noindex may come late in a page.
	limits := check.Limits{DocumentBytes: limit.LargeDocumentBytes, ScanBytes: 1 << 50, ScanTimeout: time.Hour}
	if _, failed := check.Run(ctx, job, limits, lister); cmp.Or(failed, err) != nil {
		return nil, cmp.Or(failed, err)
	}
	l.pages = slices.DeleteFunc(withoutRefused(l.pages, rules), func(e entry) bool {
		return slices.ContainsFunc(e.paths, func(path string) bool { return b.excludes(b.report.Target + path) })
	})
	if l.walked = true; len(l.pages) == 0 {
		l.doubt = "the folder has no page that may be listed"
	}
	return l, b.takeStock(ctx, l)
}

// takeStock says how many pages are left out, and finds a sitemap that nothing may name.
func (b *build) takeStock(ctx context.Context, l *listing) error {
	listed, left := map[string]bool{}, 0
	for _, e := range l.pages {
		listed[e.name] = true
	}
	err := fs.WalkDir(b.draft.base, ".", func(name string, file fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case file.IsDir() && name != "." && (file.Name()[0] == '.' || file.Name() == "node_modules"):
			return fs.SkipDir
		case isHTML(name) && !listed[name] && !isErrorName(name):
			left++
		case strings.Contains(file.Name(), "sitemap") && b.isSitemap(ctx, name):
			l.sitemap = name
		}
		return ctx.Err()
	})
	if left > 0 && len(l.pages) > 0 {
		b.notes = append(b.notes, fmt.Sprintf("what is written leaves out %d of %d pages: no link leads to them, "+
			"they are shells, redirects or copies, or they may not be meant for all to find", left, left+len(l.pages)))
	}
	return err
}

// pages returns those that links from home reach or the sitemap names, if they have text.
func (v *visitor) pages(ctx context.Context, target *check.Target) ([]entry, error) {
	s := site.Of(target)
	if err := cmp.Or(s.Links.Doubt(), s.Sitemap.Doubt()); check.Exhausted(err) {
		return nil, err
	}
	var found []entry
	shells, menu := 0, menu{}
	for _, met := range reached(s) {
		var p *page.Page
		if met.State == site.Shell {
			shells++
		}
		if met.State != site.Readable {
			continue
		} else if met.HTML {
			var err error
			if p, err = met.Read(ctx, target); err != nil {
				return nil, err
			}
		}
		e, ok := v.entryOf(ctx, met, p)
		if ok && p != nil {
			menu.learn(p, e.navigation)
		}
		if e.navigation = nil; ok {
			found = append(found, e)
		}
	}
	if shells > len(found) || len(found) == 0 { // a list of what little else there is would only hide that
		found = v.renderedMarkdown(ctx, site.NewGate(target).Home())
	}
	return menu.arrange(found), ctx.Err()
}

func isHTML(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext == ".html" || ext == ".htm"
}

func (b *build) isSitemap(ctx context.Context, name string) bool {
	_, resp := b.get(ctx, fetch.Request{URL: b.base() + escape(name), MaxBytes: limit.LargeDocumentBytes})
	if resp == nil {
		return false
	}
	f, err := sitemap.Parse(ctx, resp.Body)
	return err == nil && len(f.Entries) > 0
}

func escape(name string) string { return (&url.URL{Path: "/" + name}).EscapedPath()[1:] }

func unescape(path string) string {
	text, _ := url.PathUnescape(path) // what cannot be unescaped names no file
	return text
}

// pageKey is the same for each spelling of a page's address, on any origin.
func pageKey(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	return path.Clean("/" + ending().ReplaceAllString(u.Path, ""))
}

var ending = lazy.Regexp(`(/index|/README)?(\.html?|\.md)?$`)

func textOf(resp *fetch.Response) []byte {
	text, _ := source.Decode(resp.Body, resp.Header.Get("Content-Type"))
	return text
}

// entryOf reports whether a page may be listed. P is nil for Markdown.
func (v *visitor) entryOf(ctx context.Context, met *site.Page, p *page.Page) (entry, bool) {
	get := func(address string) (string, *fetch.Response) {
		return v.get(ctx, fetch.Request{URL: address, MaxBytes: limit.LargeDocumentBytes})
	}
	address, _, _ := strings.Cut(met.URL, "?")
	name, resp := get(address)
	if name == "" || v.isKeptFrom(name) || secret.Contains(address) || isNoIndex(resp.Header, textOf(resp)) {
		return entry{}, false
	}
	e := entry{url: address, name: name, lang: met.Lang}
	spellings := []string{address, v.base() + escape(name)}
	var preferred *url.URL
	if p == nil {
		e.outline = outlineOfMarkdown(ctx, name, textOf(resp))
	} else if e.outline = outlineOf(p); isErrorName(name) || notFound().MatchString(p.Title) || isFragment(p, p.Doc.Text()) {
		return entry{}, false
	} else if preferred = canonicalOf(address, p); preferred == nil && path.Base(name) == "index.html" {
		preferred, _ = url.Parse(strings.TrimSuffix(address, "index.html")) // the walk has parsed it
	}
	if preferred != nil {
		// A build is often scanned under another origin than the one that it names.
		here := v.report.Target + preferred.EscapedPath()
		switch other, answer := get(here); {
		case other == name && !isNoIndex(answer.Header, nil):
			e.url = cmp.Or(answer.URL, here)
		case other != "" || !weburl.SameOrigin(preferred.String(), address):
			return entry{}, false // it is a copy
		}
	}
	for _, spelling := range append(spellings, e.url) {
		e.paths = append(e.paths, strings.TrimPrefix(spelling, v.report.Target))
	}
	if p != nil {
		e.twin, e.content = v.twinOf(ctx, e, met, p)
	}
	return e, len(e.url) <= sitemap.MaxURL && !v.isKeptFrom(v.nameOf(e.url))
}

// renderedMarkdown returns the files that a docsify shell is known to draw: its
// README.md, and what that or its sidebar links to.
func (v *visitor) renderedMarkdown(ctx context.Context, home *check.Document) (found []entry) {
	if home == nil || v.report.Generator != generator.Docsify || isNoIndex(home.Header, home.Text()) || movesItsFiles().Match(home.Text()) {
		return nil
	}
	indexes, names := []string{"README.md"}, []string{"README.md"}
	if bytes.Contains(home.Text(), []byte("loadSidebar")) {
		indexes = []string{"_sidebar.md", "README.md"}
	}
	for _, index := range indexes {
		text, _ := source.Decode(v.read(index), "")
		f, err := llmstxt.Parse(ctx, text)
		for i := 0; err == nil && i < len(f.Links) && !v.isKeptFrom(index); i++ {
			if to, err := url.Parse(strings.TrimPrefix(f.Links[i].URL, "#/")); err == nil && to.Host == "" && to.Path != "" {
				name := strings.TrimSuffix(to.Path, ".md")
				if strings.HasSuffix(name, "/") {
					name += "README"
				}
				names = append(names, path.Clean("/" + name)[1:]+".md")
			}
		}
	}
	for _, name := range names {
		if e, ok := v.entryOf(ctx, &site.Page{URL: v.base() + escape(name)}, nil); ok && e.name == name {
			found = append(found, e)
		}
	}
	return found
}

// movesItsFiles matches the settings by which docsify draws other files than those.
var movesItsFiles = lazy.Regexp(`\b(basePath|homepage)\s*:`)

func canonicalOf(address string, p *page.Page) *url.URL {
	for _, link := range p.Links {
		if link.Has("canonical") {
			u, _ := weburl.Resolve(address, link.Href) // a bad one says nothing
			return u
		}
	}
	return nil
}

// isErrorName reports whether a host or a framework shows a file of that name in place of another.
func isErrorName(name string) bool {
	stem := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), strings.ToLower(path.Ext(name))), "/index")
	isStatus := len(stem) == 3 && (stem[0] == '4' || stem[0] == '5') && strings.Trim(stem[1:], "0123456789x") == ""
	return isStatus || path.Base(stem) == "404" || slices.Contains([]string{"200", "_error", "not-found", "_not-found"}, stem)
}

// notFound matches the title of an error page, and not that of an article about one.
var notFound = lazy.Regexp(`(?i)^(404\W*)?(404|(page )?not found|this page could not be found)[.!]?($| [|–—·•-] )`)

// isFragment reports whether a file is only part of a page, a template with front
// matter, or a search engine's proof of ownership.
func isFragment(p *page.Page, text []byte) bool {
	start := strings.ToLower(string(text[:min(len(text), 1024)]))
	return strings.HasPrefix(start, "---") || p.Title == "" && !strings.Contains(start, "<html") && !strings.Contains(start, "<!doctype")
}
