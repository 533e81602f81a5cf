// Package apicatalog is the api-catalog check. It asks for /.well-known/api-catalog (RFC
// 9727) and follows the home page's api-catalog links. It then reads up to five nested
// catalogs on the same site, and the first 20,000 links of each. Both layouts are right:
// an element for each API, or one whose items are the APIs.
//
// It reads the first three links that promise OpenAPI, whose faults are the openapi
// check's, and opens a sample of the other descriptions and manuals. An anchor, item or
// status is never requested, since an API's root often answers 401 or 404. Headers are not
// judged in a folder, and of a local file only the content is.
package apicatalog

import (
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/apicatalog"
	"github.com/agentready/agentready/formats/page"
)

// ID is the check's id.
const ID = "api-catalog"

const (
	stepDiscover = "discover-catalog"
	stepValidate = "validate-catalog"
	stepLinks    = "open-links"
	stepServing  = "check-headers"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check. It also validates a local catalog.
func New(Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "1.1.0", Title: "API catalog",
		Summary:  "A client can read the site's catalog of APIs, and its links lead to their descriptions and manuals.",
		Spec:     "RFC 9727; RFC 9264; RFC 8631",
		Category: "Actions", Maturity: "Emerging",
		Paths: []string{apicatalog.Path}, Files: []string{"api-catalog", "api-catalog.json"}, Lists: 1,
		Rules: rules, Recognize: wellknown.Recognizer(`"linkset"`, isLinkset),
	}, func() []check.Step {
		r := new(run)
		return []check.Step{
			{ID: stepDiscover, Title: "Find the API catalog", Weight: 0.1, Run: r.discover},
			{ID: stepValidate, Title: "Validate the catalog", Weight: 0.5, Run: r.validate},
			{ID: stepLinks, Title: "Open its descriptions and manuals", Weight: 0.3, Run: r.openLinks},
			{ID: stepServing, Title: "Check how it is served", Weight: 0.1, Run: r.checkHeaders},
		}
	})
}

func isLinkset(root tree.Node) bool { return root.Get("linkset").Kind() == tree.Array }

// A run is the state that the steps share.
type run struct {
	catalogs []*catalog
}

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

// maxListed is the most links in evidence.
const maxListed = 50

// Discovery is the evidence of the step discover-catalog.
type Discovery wellknown.Discovery

// Kind returns "api-catalog/discovery".
func (Discovery) Kind() string { return ID + "/discovery" }

// Contents is the evidence of the step validate-catalog.
type Contents struct {
	// LinkCount counts the links that list an API, in all the catalogs. Links
	// holds the first 50.
	LinkCount int    `json:"link_count"`
	Links     []Link `json:"links"`
}

// A Link is one target of item, api-catalog or a service relation.
type Link struct {
	// Anchor is what the link is about, as written.
	Anchor   string `json:"anchor,omitempty"`
	Relation string `json:"relation"`
	URL      string `json:"url"`
	// Type is the media type that it promises.
	Type string `json:"type,omitempty"`
}

// Kind returns "api-catalog/contents".
func (Contents) Kind() string { return ID + "/contents" }

// Tables implements [evidence.Tabular].
func (c Contents) Tables() []evidence.Table {
	return []evidence.Table{{Title: "What the catalog lists", Rows: "links", Columns: []evidence.Column{
		{Heading: "About", Member: "anchor"}, {Heading: "Relation", Member: "relation"}, {Heading: "URL", Member: "url"},
	}}}
}

func (c *Contents) add(link apicatalog.Link) {
	if c.LinkCount++; len(c.Links) < maxListed {
		c.Links = append(c.Links, Link{prose.Name(link.Element.Get("anchor").Text()), prose.Name(link.Relation), prose.Name(link.URL), prose.Name(link.Type)})
	}
}

// Opened is the evidence of the step open-links.
type Opened struct {
	// ListedCount counts the distinct descriptions and manuals on the site, and
	// OpenedCount those that were requested.
	ListedCount int `json:"listed_count"`
	OpenedCount int `json:"opened_count"`
	// DeadCount and UnverifiedCount are among those opened.
	DeadCount       int `json:"dead_count"`
	UnverifiedCount int `json:"unverified_count"`
}

// Kind returns "api-catalog/opened".
func (Opened) Kind() string { return ID + "/opened" }
