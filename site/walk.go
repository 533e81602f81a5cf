package site

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/internal/formats/negotiate"
	"github.com/agentready/agentready/internal/xslices"
)

const (
	// maxKnown is the most links that are remembered: of a whole site, and when most will not be opened.
	maxKnown, maxKnownInASample = 200_000, 1000
	// maxSeries is the most pages of one series that are opened on the web, beyond two links from home.
	maxSeries = 50
)

// A crawl is a walker that meets pages, and follows their links.
type crawl struct {
	*walker
	site *Site
	all  bool // it opens every link
	// answersAll is set if a made-up path gets a page.
	answersAll bool
	start      *node // home
	onHome     []Link
	linked     []*node // by pages, in the order met
	byKey      map[string]*Page
	bodies     map[uint64][]*Page
	seed       maphash.Seed
	series     map[string]int
}

func walk(ctx context.Context, target *check.Target) *Site {
	guideFile := llmstxt.Resource()
	guideFile.URL = target.Base() + path.Base(guideFile.URL)
	target.Prefetch(ctx, guideFile)
	c := &crawl{
		walker: newWalker(NewGate(target)), site: &Site{}, all: target.Sample() == check.SampleAll,
		byKey: map[string]*Page{}, bodies: map[uint64][]*Page{}, seed: maphash.MakeSeed(), series: map[string]int{},
	}
	c.answersAll = c.home != nil && c.madeUp(ctx, "") != nil
	s, sitemaps := c.site, listsOf(sitemap.Find(ctx, target, nil))
	guide, nested := c.guides(ctx)
	elsewhere := c.findPreview(ctx, sitemaps, guide)
	c.meet, c.keep = c.meetPage, keptPages
	c.enter(ctx)
	if c.choose(ctx, slices.Values(c.onHome), target.Sample()); c.all {
		c.drain(ctx) // so that all which links reach is known before the lists add to it
	}
	inSitemap, sitemapCount := c.choose(ctx, sitemaps, target.Sample())
	inGuide, guideCount := c.choose(ctx, guide, target.Sample())
	inNested, nestedCount := c.choose(ctx, nested, target.Sample())
	c.drain(ctx)

	s.Sitemap, s.LLMSTxt = c.report(ctx, inSitemap, sitemapCount), c.report(ctx, inGuide, guideCount+nestedCount)
	s.LLMSTxt.Links = append(s.LLMSTxt.Links, c.report(ctx, inNested, 0).Links...)
	s.Sitemap.PreviewOf, s.LLMSTxt.PreviewOf, s.Sitemap.Elsewhere = c.preview, c.preview, elsewhere
	c.finish(ctx)
	return s
}

// enter takes the home page, which the gate has got.
func (c *crawl) enter(ctx context.Context) {
	c.site.Forwards = xslices.Map(c.stubs, func(stub *page.Page) Forward { return forwardOf(stub, true) })
	c.start = c.node(c.homeURL)
	c.start.queued, c.start.linked, c.nodes[c.target.Home()] = true, true, c.start
	v := c.judge(ctx, c.homeURL, c.home, c.homeErr)
	v.kept = true
	c.take(ctx, c.start, v)
}

func forwardOf(stub *page.Page, home bool) Forward {
	f := Forward{At: stub.Doc.At(stub.Redirect.Offset), Script: !stub.Redirect.Has(page.Refresh), Linked: len(stub.Anchors) > 0, Home: home}
	if stub.Redirect.Href != "" {
		f.To, _ = stub.Resolve(stub.Redirect.Href) // or none
	}
	return f
}

func (c *crawl) meetPage(ctx context.Context, n *node, v visit) {
	if !c.isOwnPage(n.URL) || v.wall != "" && v.wall != page.WallConsent {
		return
	}
	if v.page != nil && v.page.Redirect != nil {
		if c.site.Forwards = append(c.site.Forwards, forwardOf(v.page, n == c.start)); n == c.start {
			c.follow(ctx, n, new(Page), v.page)
		}
		return
	}
	met := describe(ctx, v, n == c.start)
	if met == nil {
		return
	}
	sum := maphash.Bytes(c.seed, v.doc.Body)
	alike := c.bodies[sum]
	if n.Page = c.add(met, alike); !slices.Contains(alike, n.Page) && len(alike) < examined {
		c.bodies[sum] = append(alike, n.Page)
	}
	if v.page != nil && !slices.Contains(alike, n.Page) {
		if c.target.Show(ctx, v.doc); len(alike) == 0 && v.wall == "" {
			c.follow(ctx, n, n.Page, v.page)
		}
	}
}

// describe returns the facts of a page, or nil for a file.
func describe(ctx context.Context, v visit, isHome bool) *Page {
	doc, p := v.doc, v.page
	met := &Page{URL: doc.URL, State: Readable, HTML: p != nil, MediaType: prose.Name(doc.MediaType())}
	if v.kept {
		met.doc = doc
	}
	if p == nil {
		return describeText(met, doc, isHome)
	}
	met.Title, met.Lang, met.Characters = prose.Name(p.Title), prose.Name(p.Lang), utf8.RuneCountInString(p.Content)
	switch {
	case v.wall == page.WallConsent:
		met.State = Consent
	case p.IsShell():
		met.State = Shell
	case p.Content == "" && len(p.Anchors)+len(p.Forms) == 0 && p.Captions < 2: // one is a logo, or a picture of the text
		met.State = Empty
	}
	alternates, _ := page.Related(ctx, doc, "alternate") // p is parsed already, so it cannot fail
	if i := slices.IndexFunc(alternates, func(r page.Reference) bool { return negotiate.IsMarkdownType(r.Type) }); i >= 0 {
		met.Twin, met.TwinAt = alternates[i].URL, alternates[i].At
	}
	return met
}

func describeText(met *Page, doc *check.Document, isHome bool) *Page {
	switch label, flaw := doc.MediaType(), negotiate.Flaw(doc); {
	case page.IsOpaque(doc) && (label == "text/html" || bytes.HasPrefix(doc.Text(), []byte("<?php"))):
		met.State = Opaque
	case flaw == negotiate.Empty && (isHome || extension(doc.URL) == ".md"):
		met.State = Empty
	case negotiate.IsMarkdown(doc) && !isGuide(doc.URL), isHome && flaw == "" && !strings.HasSuffix(label, "xml") && label != "application/pdf":
		met.Characters = utf8.RuneCount(doc.Text())
	default:
		return nil
	}
	return met
}

// add returns the page that met is, which may be known by another spelling or as its twin.
// Alike are the pages with the same body.
func (c *crawl) add(met *Page, alike []*Page) *Page {
	key := pageKey(met.URL)
	switch known := c.byKey[key]; {
	case known == nil:
		c.byKey[key] = met
	case !met.HTML && known.HTML && met.State == Readable:
		known.Twin = cmp.Or(known.Twin, met.URL)
		return known
	case met.HTML && !known.HTML && known.State == Readable:
		met.Twin = cmp.Or(met.Twin, known.URL)
		*known = *met
		return known
	case slices.Contains(alike, known), met.State == Consent:
		return known
	}
	c.site.Pages = append(c.site.Pages, met)
	return met
}

// follow learns the links of a page to its own site, and opens them if all are opened.
func (c *crawl) follow(ctx context.Context, from *node, on *Page, p *page.Page) {
	most := maxKnownInASample
	if c.all || from == c.start {
		most = maxKnown
	}
	for _, anchor := range p.Anchors {
		url, ok := c.ownLink(p, anchor)
		if !ok || len(c.linked) >= most && c.nodes[url] == nil {
			continue
		}
		n := c.node(url)
		if n == from || n == c.start || n.lastOn == on {
			continue
		}
		n.From, n.lastOn, n.linked, n.OnHome = n.From+1, on, n.linked || from.linked, n.OnHome || from == c.start
		if n.From > 1 {
			continue
		}
		if n.At, c.linked = (place{p.Doc, anchor.Offset}), append(c.linked, n); on.doc == nil {
			n.At = n.At.Locate() // while the page is at hand
		}
		if n.OnHome {
			c.onHome = append(c.onHome, Link{URL: url})
		}
		if c.all && !n.queued {
			c.openOnward(ctx, n, from.depth+1)
		}
	}
}

func (c *crawl) ownLink(p *page.Page, anchor page.Link) (url string, ok bool) {
	if anchor.Acts || anchor.Href[0] == '#' || isPattern(anchor.Href) {
		return "", false
	}
	url, err := p.Resolve(anchor.Href)
	if err != nil {
		return "", false
	}
	url = c.local(url)
	origin, path := split(url)
	own := origin == c.origin || withoutScheme(origin) == withoutScheme(c.origin) && weburl.IsHTTPS(origin) == weburl.IsHTTPS(c.origin)
	return url, own && !strings.HasPrefix(path, "/cdn-cgi/")
}

// openOnward stops at a series that a server may make up without end. A folder has only its files.
func (c *crawl) openOnward(ctx context.Context, n *node, depth int) {
	if n.depth = depth; depth > 2 && c.target.Folder() == nil {
		series := seriesOf(n.URL)
		if c.series[series]++; c.series[series] > maxSeries {
			n.Refusal = RefusedEndless
			return
		}
	}
	c.open(ctx, n)
}

// finish gives the site what can be said only once all is opened.
func (c *crawl) finish(ctx context.Context) {
	s := c.site
	s.Home, s.nodes, s.preview = c.settle(ctx, c.start), c.nodes, c.preview
	s.Links = Survey{Listed: len(c.linked), Links: make([]Link, len(c.linked))}
	for i, n := range c.linked {
		if s.Links.Links[i] = c.settle(ctx, n); n.linked && s.Links.Links[i].Page != nil {
			s.Links.Links[i].Page.Linked = true
		}
	}
	if s.Home.Page != nil {
		s.Home.Page.Linked = true
	}
	for _, p := range named(s.Sitemap) {
		p.InSitemap = true
	}
	for _, p := range named(s.LLMSTxt) {
		p.InLLMSTxt = true
	}
	if s.Files = c.apiFiles(ctx); s.Files != nil {
		s.Pages, s.Home.Page = nil, nil
		return
	}
	s.Small, s.ManyFiles = c.isSmall(ctx), c.hasPages(1)
	// Pages that were read give a verdict without a home page that asks for a sign-in, or that a folder does not show.
	excused := len(s.Pages) > 0 && (fetch.Unseen(s.Home.Err) || fetch.CauseOf(s.Home.Err) == fetch.CauseSignIn)
	if s.Home.Page == nil && !excused && (s.Home.Verdict != Dead || c.homeErr != nil && !errors.Is(c.homeErr, check.ErrAbsent)) {
		s.Err = s.Home.Err
	}
	if why := s.Home.Refusal; len(s.Pages) == 0 && (why == RefusedByRobots || why == RefusedUnknownRule) {
		s.Err = errors.New("the home page only leads on, to a page that robots.txt closes to this scan")
	}
}

// named returns the pages that a list names, as opposed to those that its links merely end at.
func named(list Survey) (pages []*Page) {
	for _, link := range list.Links {
		if link.Page == nil {
			continue
		}
		_, asked := split("//" + pageKey(link.URL))
		if strings.HasSuffix(pageKey(link.Page.URL), strings.TrimSuffix(asked, "/")) {
			pages = append(pages, link.Page)
		}
	}
	return pages
}
