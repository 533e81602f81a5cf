package site

import (
	"bytes"
	"context"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/internal/lazy"
)

// A place and a value work out their lines only if a finding needs them.
type (
	place struct {
		doc    *check.Document
		offset int
	}
	value struct {
		file *sitemap.File
		at   sitemap.Value
	}
)

func (p place) Locate() evidence.Location { return p.doc.At(p.offset) }
func (v value) Locate() evidence.Location { return v.file.At(v.at) }

func listsOf(sitemaps *sitemap.Site) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		for f, entry := range sitemaps.Pages {
			if weburl.IsAbsolute(entry.Loc.Text) && !yield(Link{URL: entry.Loc.Text, At: value{f, entry.Loc}}) {
				return
			}
		}
	}
}

// LinksOf returns the links of llms.txt, or of any Markdown, that name one URL each.
func LinksOf(f *llmstxt.File) (links []Link) {
	for _, link := range f.Links {
		if url, err := f.Resolve(link.URL); err == nil && link.URL != "" && link.URL[0] != '#' && !isPattern(link.URL) {
			links = append(links, Link{URL: url, At: place{f.Doc, link.Offset}})
		}
	}
	return links
}

// bareURL matches an item that offers a page, as opposed to an endpoint after its method.
var bareURL = lazy.Regexp(`\b(POST|PUT|PATCH|DELETE|GET)\b|https?://[^\s"<>]*[^\s"<>.,;:!?')*]`)

// listedIn returns the links of a guide, with its bare URLs. The llms-txt check opens a full text itself.
func listedIn(f *llmstxt.File) []Link {
	links := LinksOf(f)
	for _, item := range f.Unlinked {
		url := bareURL().FindString(item.Text)
		if weburl.IsAbsolute(url) && !isPattern(url) && !strings.Contains(url, "/api") && !strings.Contains(item.Text, "](") {
			links = append(links, Link{URL: url, At: place{f.Doc, item.Offset}})
		}
	}
	return slices.DeleteFunc(links, func(link Link) bool { return llmstxt.IsFullText(link.URL) })
}

func isGuide(url string) bool {
	name := path.Base(url)
	return strings.HasPrefix(name, "llms") && strings.HasSuffix(name, ".txt")
}

// guides returns the links of llms.txt, and those of the further indexes that it leads to.
func (c *crawl) guides(ctx context.Context) (top, nested iter.Seq[Link]) {
	var all []Link
	asked := map[string]bool{}
	if f, err := llmstxt.Get(ctx, c.target); err == nil {
		all, asked[f.Doc.URL] = listedIn(f), true
	}
	own, most := len(all), min(c.target.Sample()/2+1, 100)
	for i := 0; i < len(all) && len(asked) <= most; i++ {
		url := c.local(all[i].URL)
		if !isGuide(url) || asked[url] || !c.owns(url) || !c.Admits(ctx, url) {
			continue
		}
		asked[url] = true
		doc, err := c.target.Get(ctx, check.Resource{URL: url, Partial: true, AllowRedirect: func(next string) bool { return c.Admits(ctx, next) }})
		if err != nil || !isIndex(doc) {
			continue // it is judged as a link
		}
		if f, err := llmstxt.Read(ctx, doc); err == nil {
			all = append(all, listedIn(f)...)
		}
	}
	return slices.Values(all[:own]), slices.Values(all[own:])
}

// isIndex tells a list of links from the text of pages, whose links are relative to those.
func isIndex(doc *check.Document) bool {
	items := bytes.Count(doc.Text(), []byte("\n- [")) + bytes.Count(doc.Text(), []byte("\n* ["))
	return !doc.Partial && len(doc.Text()) < 1000+500*items
}

// findPreview learns whether the lists name production, and this site has their pages.
// It reports whether the sitemap's pages were sought here in vain.
func (c *crawl) findPreview(ctx context.Context, sitemaps, guide iter.Seq[Link]) (elsewhere bool) {
	if origin, found, lost := c.tryHere(ctx, sitemaps); found > 0 {
		c.preview = origin
	} else {
		elsewhere = lost > 0
	}
	if c.preview == "" { // llms.txt may lead to another site that has some of the same paths
		if origin, found, lost := c.tryHere(ctx, guide); found > lost {
			c.preview = origin
		}
	}
	return elsewhere
}

// tryHere opens, on the scanned site, a sample of a list that has no link to it. Home,
// which every site has, is not counted. It does not try where every path seems alive.
func (c *crawl) tryHere(ctx context.Context, list iter.Seq[Link]) (origin string, found, lost int) {
	counts := map[string]int{}
	for link := range list {
		named := weburl.Origin(c.local(link.URL))
		if named == c.origin || named == c.target.URL() {
			return "", 0, 0
		}
		if counts[named]++; counts[named] > counts[origin] {
			origin = named
		}
	}
	if origin == "" || c.answersAll {
		return "", 0, 0
	}
	trial := newWalker(c.Gate)
	trial.preview, trial.keep = origin, keptPages
	entries, _ := trial.choose(ctx, list, min(c.target.Sample(), check.DefaultSample))
	trial.drain(ctx)
	for _, link := range trial.report(ctx, entries, 0).Links {
		switch {
		case !strings.HasPrefix(link.URL, c.origin+"/") || c.isHome(link.URL):
		case link.Verdict == Alive:
			found++
		case link.Verdict == Dead, link.Refusal == RefusedOutside:
			lost++
		}
	}
	return origin, found, lost
}
