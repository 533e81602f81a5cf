package llmstxt

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
)

// maxAdverts is the most links of the home page that are followed.
const maxAdverts = 3

func nameOf(url string) string {
	address, _, _ := strings.Cut(url, "?")
	return path.Base(address)
}

// IsFullText reports whether url names an llms-full.txt.
func IsFullText(url string) bool { return nameOf(url) == "llms-full.txt" }

// Adverts returns up to three of the home page's links, of any relation, to a file named
// llms.txt or llms-full.txt: those in its header, link elements and anchors.
func Adverts(ctx context.Context, target *check.Target) ([]page.Reference, error) {
	home, err := target.Get(ctx, page.Resource(target.Home()))
	if err != nil {
		return nil, err
	}
	var found []page.Reference
	add := func(href string, resolve func(string) (string, error), at func() evidence.Location) {
		if len(found) == maxAdverts || !strings.Contains(href, "llms") {
			return
		}
		url, err := resolve(href)
		own := weburl.SameOrigin(url, home.URL) || weburl.SameOrigin(url, target.URL())
		if err == nil && own && (nameOf(url) == fileName || IsFullText(url)) && !strings.Contains(url, "?") &&
			!slices.ContainsFunc(found, func(ad page.Reference) bool { return ad.URL == url }) {
			found = append(found, page.Reference{URL: url, At: at()})
		}
	}
	for _, link := range page.HeaderLinks(home.Header) {
		add(link.Href, home.Resolve, home.Locate)
	}
	add(home.Header.Get("X-Llms-Txt"), home.Resolve, home.Locate)
	if !page.Is(home) {
		return found, nil
	}
	p, err := page.Read(ctx, home)
	if err != nil {
		return nil, err
	}
	for _, link := range slices.Concat(p.Links, p.Anchors) {
		add(link.Href, p.Resolve, func() evidence.Location { return home.At(link.Offset) })
	}
	return found, nil
}
