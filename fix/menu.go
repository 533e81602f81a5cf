package fix

import (
	"slices"

	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/site"
)

// reached returns the pages that links from home reach or the sitemap names, as they were met.
func reached(s *site.Site) (pages []*site.Page) {
	seen := map[*site.Page]bool{nil: true}
	for _, link := range slices.Concat([]site.Link{s.Home}, s.Links.Links, s.Sitemap.Links) {
		if p := link.Page; !seen[p] && (p.Linked || p.InSitemap) {
			pages, seen[p] = append(pages, p), true
		}
	}
	return pages
}

// A menu has the children of each page that was linked, all by [pageKey].
type menu map[string][]string

// learn takes the links in a page's navigation. The first page has the top of the
// menu. A folded menu shows the children of another after that page's link to itself.
func (m menu) learn(p *page.Page, links []string) {
	self, isTop, unfolded := pageKey(p.Doc.URL), len(m) == 0, false
	children := m[self]
	for _, href := range links {
		if to, err := p.Resolve(href); err == nil && site.SamePage(weburl.Origin(to), weburl.Origin(p.Doc.URL)) {
			key := pageKey(to)
			_, met := m[key]
			if unfolded = key == self || unfolded && !met; !met {
				m[key] = nil
			}
			if !met && (isTop || unfolded) {
				children = append(children, key)
			}
		}
	}
	m[self] = children
}

// arrange moves each page's children up behind it, and keeps one entry of a file.
func (m menu) arrange(pages []entry) (arranged []entry) {
	byKey, placed := map[string][]entry{}, map[string]bool{}
	for _, e := range pages {
		byKey[pageKey(e.url)] = append(byKey[pageKey(e.url)], e)
	}
	var place func(key string)
	place = func(key string) {
		for _, e := range byKey[key] {
			if !placed[e.name] {
				arranged, placed[e.name] = append(arranged, e), true
				for _, child := range m[key] {
					place(child)
				}
			}
		}
	}
	for _, e := range pages {
		place(pageKey(e.url))
	}
	return arranged
}
