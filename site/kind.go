package site

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/mcp"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/lazy"
)

// smallSite is the most pages that an agent finds as quickly by links as by a list.
const smallSite = 10

func (c *crawl) isSmall(ctx context.Context) bool {
	s := c.site
	if s.Home.Page == nil || s.Home.Page.State != Readable {
		return false
	}
	reached := map[string]bool{pageKey(s.Home.Page.URL): true}
	for i, list := range [...]Survey{s.Links, s.Sitemap, s.LLMSTxt} {
		for _, link := range list.Links {
			if !link.IsPage || link.Page == nil && !c.Admits(ctx, link.URL) {
				continue
			}
			key := pageKey(link.URL)
			if link.Page != nil {
				key = pageKey(link.Page.URL)
			}
			if isListed := i > 0; !reached[key] && (isListed || len(reached) == smallSite) {
				return false
			}
			reached[key] = true
		}
	}
	return !c.hasPages(len(reached) + smallSite) // to which a menu made by scripts may lead
}

// hasPages reports whether the site is a folder with more than n web pages.
func (c *crawl) hasPages(n int) bool {
	if c.target.Folder() == nil {
		return false
	}
	_ = fs.WalkDir(c.target.Folder().Files, ".", func(name string, _ fs.DirEntry, _ error) error { // what cannot be read is not counted
		if strings.HasSuffix(name, ".html") && !strings.HasPrefix(name, "404") {
			if n--; n < 0 {
				return fs.SkipAll
			}
		}
		return nil
	})
	return n < 0
}

var (
	apiFile   = lazy.Regexp(`openapi|swagger|api-docs|/agent(s|-card)\.json`)
	apiViewer = lazy.Regexp(`swagger-ui|redoc|api-reference|rapidoc`)
)

// apiFiles returns what a host with no page publishes about its API. A viewer of that
// description, at its home, is no page.
func (c *crawl) apiFiles(ctx context.Context) (urls []string) {
	s := c.site
	viewer := len(s.Pages) == 1 && s.Home.Page != nil && s.Home.Page.State == Shell && apiViewer().Match(c.home.Text())
	refusal, _ := errors.AsType[*fetch.Error](c.homeErr)
	if len(s.Pages) > 0 && !viewer || s.Home.Verdict == Walled && refusal == nil ||
		refusal != nil && refusal.Status != http.StatusUnauthorized && !fetch.Rejected(refusal) {
		return nil
	}
	candidates := slices.DeleteFunc(c.target.Paths(), func(path string) bool { return !apiFile().MatchString(path) })
	if home, err := c.target.Fetch(ctx, fetch.Request{URL: c.homeURL, Partial: true}); err == nil {
		for _, link := range page.HeaderLinks(home.Header) {
			if url, err := weburl.Join(home.URL, link.Href); err == nil && link.Has("service-desc") && c.owns(url) {
				candidates = append(candidates, url)
			}
		}
	}
	for _, url := range append(candidates, c.target.Base()+"openapi.json") {
		doc, err := c.target.Get(ctx, check.Resource{URL: url, Large: true, Plausible: func(*check.Document) bool { return false }})
		if err == nil && !slices.Contains(urls, doc.URL) {
			urls = append(urls, doc.URL)
		}
	}
	for _, e := range mcp.Find(ctx, c.target).Endpoints {
		urls = append(urls, e.URL)
	}
	return urls
}
