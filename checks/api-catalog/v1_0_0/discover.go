package apicatalog

import (
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/apicatalog"
	"github.com/agentready/agentready/formats/page"
)

const (
	maxNested = 5      // catalogs that are requested because another lists them
	maxLinks  = 20_000 // that are read of one catalog
)

// A catalog is one document, with the links by which it lists APIs.
type catalog struct {
	wellknown.Attempt
	parent *catalog
	links  []apicatalog.Link
}

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	search := wellknown.Search{
		Paths: []string{apicatalog.Path}, Links: page.Linked(apicatalog.RelCatalog),
		Accept: apicatalog.Resource(apicatalog.Path).Accept, Is: isLinkset,
	}
	attempts := search.Find(ctx, target)
	seen := &Discovery{wellknown.Results(attempts)}
	out.Record(seen)
	found, err := searchRules.Judge(out, attempts)
	r.add(found, nil)

	room := maxNested
	for i := 0; i < len(r.catalogs) && !target.Local(); i++ {
		c := r.catalogs[i]
		for _, link := range c.links {
			if room == 0 || link.Relation != apicatalog.RelCatalog || !c.mayFollow(link.URL, target) ||
				slices.ContainsFunc(attempts, func(a wellknown.Attempt) bool { return isAt(a, link.URL) }) {
				continue
			}
			nested := search.Follow(ctx, target, wellknown.Link{URL: link.URL, From: link.Href.Locate()})
			found, _, _ := searchRules.Report(out, nested)
			r.add(found, c)
			room, attempts, seen.Attempts = room-1, append(attempts, nested...), append(seen.Attempts, wellknown.Results(nested)...)
		}
	}
	return err
}

func (r *run) add(found []wellknown.Attempt, parent *catalog) {
	for _, a := range found {
		if slices.ContainsFunc(r.catalogs, func(c *catalog) bool { return c.Doc == a.Doc }) {
			continue
		}
		c := &catalog{Attempt: a, parent: parent}
		for link := range apicatalog.Links(a.Doc, a.Root) {
			if len(c.links) == maxLinks {
				break
			}
			if lists(link.Relation) {
				c.links = append(c.links, link)
			}
		}
		r.catalogs = append(r.catalogs, c)
	}
}

// lists reports whether a relation is one by which a catalog lists an API.
func lists(relation string) bool {
	return relation == apicatalog.RelItem || relation == apicatalog.RelCatalog || strings.HasPrefix(relation, "service-")
}

func isAt(a wellknown.Attempt, url string) bool {
	return a.URL == url || a.Doc != nil && a.Doc.URL == url
}

// mayFollow reports whether url is on the site, or may be opened all the same.
func (c *catalog) mayFollow(url string, target *check.Target) bool {
	site := weburl.Site(url)
	return site != "" && (site == weburl.Site(target.URL()) || site == weburl.Site(c.Doc.URL) || target.Probing())
}

// leadsBack reports whether url is that of c, or of a catalog that led to c.
func (c *catalog) leadsBack(url string) bool {
	return c != nil && (isAt(c.Attempt, url) || c.parent.leadsBack(url))
}
