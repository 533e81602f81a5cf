package apicatalog

import (
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/apicatalog"
)

// maxListed is the most links in evidence.
const maxListed = 50

// Discovery is the evidence of the step discover-catalog.
type Discovery struct {
	// Attempts holds what came of the usual path, and of each link to a catalog.
	Attempts []wellknown.Result `json:"attempts"`
}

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
