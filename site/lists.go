package site

import (
	"bytes"
	"cmp"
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
	"github.com/agentready/agentready/internal/xslices"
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

// Sample returns up to n distinct links of a list, chosen by a hash of their
// paths, so that the choice stays put as the list grows or is reordered. Pages come
// before files. It requests nothing. Total counts the distinct links.
func Sample(ctx context.Context, list iter.Seq[Link], n int) (sample []Link, total int) {
	chosen, total := rank(ctx, list, n)
	return xslices.Map(chosen, func(e entry) Link { return Link{URL: e.url, At: e.at} }), total
}

// An entry is one link of a list.
type entry struct {
	url   string
	at    check.Locator
	index int // in the list
	rank  uint64
	node  *node
}

func rank(ctx context.Context, list iter.Seq[Link], n int) (chosen []entry, total int) {
	var all []entry
	for link := range list {
		if len(all)%1024 == 0 && ctx.Err() != nil {
			break
		}
		url, _, _ := strings.Cut(link.URL, "#")
		all = append(all, entry{url: url, at: link.At, index: len(all), rank: rankOf(url)})
	}
	slices.SortFunc(all, func(a, b entry) int {
		if a.rank != b.rank {
			return cmp.Compare(a.rank, b.rank)
		}
		return cmp.Or(strings.Compare(a.url, b.url), a.index-b.index)
	})
	all = slices.CompactFunc(all, func(a, b entry) bool { return a.url == b.url })
	for i := 0; i < len(all) && len(chosen) < n; i++ {
		if u, err := weburl.Parse(all[i].url); err == nil {
			all[i].url = u.String()
			chosen = append(chosen, all[i])
		}
	}
	return chosen, len(all)
}

// rankOf leaves the host out, so that a preview has the sample of the real site.
func rankOf(url string) uint64 {
	_, path := split(url)
	sum := uint64(14695981039346656037) // FNV-1a, then mixed, as paths differ little
	for i := range len(path) {
		sum = (sum ^ uint64(path[i])) * 1099511628211
	}
	sum = (sum ^ sum>>32) * 0x9e3779b97f4a7c15
	if sum = (sum ^ sum>>29) >> 1; !MayBePage(url) {
		sum |= 1 << 63
	}
	return sum
}
