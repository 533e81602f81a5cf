package internal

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

// An advert is a link to one of the site's own files for models.
type advert struct {
	url string
	at  evidence.Location
}

func fileName(url string) string {
	address, _, _ := strings.Cut(url, "?")
	return path.Base(address)
}

func isFullText(url string) bool { return fileName(url) == "llms-full.txt" }

// findAdverts returns the home page's links, of any relation, to a file named
// llms.txt or llms-full.txt: those in its header, link elements and anchors.
func findAdverts(ctx context.Context, target *check.Target) ([]advert, error) {
	home, err := target.Get(ctx, page.Resource(target.Home()))
	if err != nil {
		return nil, err
	}
	var found []advert
	add := func(href string, resolve func(string) (string, error), at func() evidence.Location) {
		if len(found) == maxAdverts || !strings.Contains(href, "llms") {
			return
		}
		url, err := resolve(href)
		own := weburl.SameOrigin(url, home.URL) || weburl.SameOrigin(url, target.URL())
		if err == nil && own && (fileName(url) == "llms.txt" || isFullText(url)) && !strings.Contains(url, "?") &&
			!slices.ContainsFunc(found, func(ad advert) bool { return ad.url == url }) {
			found = append(found, advert{url, at()})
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
