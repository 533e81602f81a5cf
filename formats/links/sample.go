package links

import (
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
)

// A Link is a URL in a list.
type Link struct {
	// URL is absolute.
	URL string
	// At is where the list has it.
	At check.Locator
}

// OfLLMSTxt yields the links of an llms.txt that name one web page each.
func OfLLMSTxt(f *llmstxt.File) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		for _, link := range f.Links {
			if link.URL == "" || link.URL[0] == '#' || isPattern(link.URL) {
				continue
			}
			if url, err := f.Resolve(link.URL); err == nil && !yield(Link{url, offset{f.Doc, link.Offset}}) {
				return
			}
		}
	}
}

// isPattern reports whether url stands for many, as /a/{id}, /a/:id and /a/* do.
func isPattern(url string) bool {
	return strings.Contains(url, "{") || slices.ContainsFunc([]string{"/:", "/*", "/<", "/["}, func(mark string) bool {
		return strings.Contains(strings.Replace(url, "//", "", 1), mark) // a host may start with a bracket
	})
}

// OfSitemaps yields the pages that the sitemaps list.
func OfSitemaps(site *sitemap.Site) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		for f, entry := range site.Pages {
			if weburl.IsAbsolute(entry.Loc.Text) && !yield(Link{entry.Loc.Text, value{f, entry.Loc}}) {
				return
			}
		}
	}
}

// An offset and a value work out their lines only if a finding needs them.
type (
	offset struct {
		doc *check.Document
		at  int
	}
	value struct {
		file *sitemap.File
		at   sitemap.Value
	}
)

func (o offset) Locate() evidence.Location { return o.doc.At(o.at) }
func (v value) Locate() evidence.Location  { return v.file.At(v.at) }

// Sample returns up to n distinct links of a list, chosen by a hash of their
// paths, so that the choice stays put as the list grows or is reordered. It
// requests nothing. Total counts the distinct links.
func Sample(ctx context.Context, list iter.Seq[Link], n int) (sample []Link, total int) {
	type ranked struct {
		rank uint64
		Link
	}
	var all []ranked
	for link := range list {
		if len(all)%1024 == 0 && ctx.Err() != nil {
			break
		}
		link.URL, _, _ = strings.Cut(link.URL, "#")
		all = append(all, ranked{rank(link.URL), link})
	}
	order := make([]int, len(all))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		if all[a].rank != all[b].rank {
			return cmp.Compare(all[a].rank, all[b].rank)
		}
		return cmp.Or(strings.Compare(all[a].URL, all[b].URL), a-b)
	})
	order = slices.CompactFunc(order, func(a, b int) bool { return all[a].URL == all[b].URL })
	for _, i := range order {
		if len(sample) == n {
			break
		}
		if u, err := weburl.Parse(all[i].URL); err == nil {
			sample = append(sample, Link{u.String(), all[i].At})
		}
	}
	return sample, len(order)
}

// rank leaves the host out, so that a preview has the sample of the real site.
func rank(url string) uint64 {
	_, path := split(url)
	sum := uint64(14695981039346656037) // FNV-1a, then mixed, as paths differ little
	for i := range len(path) {
		sum = (sum ^ uint64(path[i])) * 1099511628211
	}
	sum = (sum ^ sum>>32) * 0x9e3779b97f4a7c15
	return sum ^ sum>>29
}

func extension(url string) string {
	_, name := split(url)
	return strings.ToLower(path.Ext(name))
}

// isRoute reports whether a URL names a web page rather than a file. A dot before
// digits, as in /docs/v1.2, starts no extension.
func isRoute(url string) bool {
	ext := extension(url)
	return len(ext) < 2 || len(ext) > 6 || '0' <= ext[1] && ext[1] <= '9' ||
		slices.Contains([]string{".html", ".htm", ".xhtml", ".php", ".asp", ".aspx", ".jsp"}, ext)
}
