package links

import (
	"context"
	"iter"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/sitemap"
)

// listedPages is how many pages are judged beside the home page.
const listedPages = 4

// A Page is one of those on which a site's content is judged.
type Page struct {
	// Link has no At for the home page.
	Link
	// InSitemap is set if a sitemap, not llms.txt, is where it was found.
	InSitemap bool
	// Doc is nil if Err is set. It may be of any media type, and may be Partial.
	Doc *check.Document
	// Err is as for [check.Target.Get]. It is for the checks of the lists to report
	// a listed page that is dead.
	Err error
}

// Pages returns the home page, and then up to four pages that the site's sitemaps
// or else its llms.txt list, whatever the scan's sample. All checks get the same
// ones, and share the requests. A sign-in page that is a shell is left out, unless
// a sitemap offers it as content.
func Pages(ctx context.Context, target *check.Target) []Page {
	return slices.Clone(check.Share(ctx, target, "links.Pages", func(target *check.Target) []Page {
		return NewGate(ctx, target).pages(ctx)
	}))
}

func (g *Gate) pages(ctx context.Context) []Page {
	var chosen []Result
	take := func(list iter.Seq[Link]) {
		for _, r := range g.choose(ctx, list, listedPages, true).Results {
			if r.Verdict == "" && len(chosen) < listedPages && !slices.ContainsFunc(chosen, func(other Result) bool { return other.URL == r.URL }) {
				chosen = append(chosen, r)
			}
		}
	}
	take(OfSitemaps(sitemap.Find(ctx, g.target, nil)))
	inSitemap := len(chosen)
	if inSitemap < listedPages {
		if f, err := llmstxt.Get(ctx, g.target); err == nil {
			take(OfLLMSTxt(f))
		}
	}
	g.visitAll(ctx, chosen)

	home := Page{Link: Link{URL: g.target.Home()}}
	home.Doc, home.Err = g.target.Get(ctx, page.Resource(g.target.Home()))
	pages := []Page{home}
	for i, r := range chosen {
		repeated := r.doc != nil && slices.ContainsFunc(pages, func(p Page) bool { return p.Doc == r.doc })
		signInApp := r.doc != nil && isSignIn(r.doc.URL) && (i >= inSitemap || !isSignIn(r.URL)) && isShell(ctx, r.doc)
		if r.Verdict != NotOpened && !repeated && !signInApp {
			pages = append(pages, Page{Link: r.Link, InSitemap: i < inSitemap, Doc: r.doc, Err: r.Err})
		}
	}
	return pages
}
