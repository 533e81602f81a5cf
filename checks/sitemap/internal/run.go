// Package internal holds the rules, steps and evidence that the versions of the
// sitemap check share.
package internal

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/formats/sitemap"
)

// ID is the check's id.
const ID = "sitemap"

// The ids of the steps.
const (
	StepDiscover = "discover-sitemap"
	StepFormat   = "validate-format"
	StepURLs     = "validate-urls"
	StepDates    = "validate-dates"
	StepOpen     = "open-pages"
	StepListed   = "listed-sitemaps"
)

// Meta describes the check as far as its versions agree.
func Meta(version, category string) check.Meta {
	return check.Meta{
		ID: ID, Version: version, Title: "Sitemap",
		Summary:  "The site has a sitemap that agents can find and parse, and that lists its own pages by usable URLs.",
		Spec:     "Sitemaps protocol 0.9, https://www.sitemaps.org/protocol.html",
		Category: category, Subcategory: "Page index",
		Group: "Site files", GroupID: "site-files", Maturity: "Established",
		Scope: check.ScopeSite, Weight: 1, Paths: sitemap.Paths(),
		Rules: rules(), Criteria: criteria(),
	}
}

// A Run is the state that the steps share.
type Run struct {
	// AsCrawler adds the sitemaps that the home page links to, and leaves a
	// robots.txt that is missing, withheld or mistyped to the robots-txt check.
	AsCrawler bool

	site *sitemap.Site
	// sound holds the files that were read to their end.
	sound []*sitemap.File
}
