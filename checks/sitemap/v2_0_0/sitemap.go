// Package sitemap is the sitemap check. It reads the sitemaps that robots.txt names
// or the home page links to, or else sitemap.xml from the site's base upwards: XML,
// indexes, text, RSS and Atom, each with or without gzip.
//
// Of many sitemaps it reads the first, the middle one and the last, or all if every link
// is opened, and no further file once it has unpacked 50 MiB. A small site needs none.
// One that is empty counts as missing.
// What a broken file does list is still judged. A defect that many entries share is
// one finding, at the first of them.
//
// A preview usually names the production host, which is a note if its pages are found
// on the scanned site, and a warning if none is. A sitemap on another host is first sought at the same path on the scanned site, so that a preview is
// judged by its own file. A public site that lists localhost, example.com, or http
// for its own https gets a warning.
//
// A robots.txt that is missing, withheld or mistyped is for robots-txt to report. Of a
// local file only the text is judged.
package sitemap

import (
	"bytes"
	"context"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/site"
)

// ID is the check's id.
const ID = "sitemap"

const (
	stepDiscover = "discover-sitemap"
	stepFormat   = "validate-format"
	stepURLs     = "validate-urls"
	stepDates    = "validate-dates"
	stepOpen     = "open-pages"
	stepListed   = "listed-sitemaps"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "2.1.0", Title: "Sitemap",
		Summary:  "The site has a sitemap that agents can find and parse, and the pages that it lists are there.",
		Spec:     "Sitemaps protocol 0.9, https://www.sitemaps.org/protocol.html",
		Category: "Navigation", Maturity: "Established",
		Paths: sitemap.Paths(),
		Files: []string{"*sitemap*.xml", "*sitemap*.xml.gz", "sitemap.txt"}, Recognize: recognize,
		Rules: rules,
	}, func() []check.Step {
		r := &run{}
		return []check.Step{
			{ID: stepDiscover, Title: "Find a sitemap", Weight: 0.15, Run: r.discover},
			{ID: stepFormat, Title: "Validate its format and size", Weight: 0.15, Run: r.validateFormat},
			{ID: stepURLs, Title: "Validate its URLs", Weight: 0.15, Run: r.validateURLs},
			{ID: stepDates, Title: "Validate its dates and hints", Weight: 0.05, Run: r.validateDates},
			{ID: stepOpen, Title: "Open a sample of its pages", Weight: 0.4, Run: openPages},
			// Last, so that one unreadable sitemap does not hide the faults of the others.
			{ID: stepListed, Title: "Check that the sitemaps it lists exist", Weight: 0.1, Run: r.checkListed},
		}
	})
}

// A run is the state that the steps share.
type run struct {
	site *sitemap.Site
	// sound holds the files whose entries are judged.
	sound []*sitemap.File
}

// recognize takes XML that opens a <urlset> or a <sitemapindex> near its start.
func recognize(text []byte) bool {
	head := bytes.TrimSpace(text[:min(len(text), 4096)])
	return bytes.HasPrefix(head, []byte("<")) && (bytes.Contains(head, []byte("<urlset")) || bytes.Contains(head, []byte("<sitemapindex")))
}

func openPages(ctx context.Context, target *check.Target, out *check.Outcome) error {
	if target.Local() {
		out.NotApplicable()
		return nil
	}
	return rulesOfLinks.Judge(ctx, target, "the sitemap", site.Of(target).Sitemap, out)
}

// Discovery is the evidence of the step discover-sitemap.
type Discovery struct {
	// DeclaredCount counts the sitemaps that robots.txt names, and ChildCount
	// those that the indexes list.
	DeclaredCount int `json:"declared_count"`
	ChildCount    int `json:"child_count"`
	// Candidates are the first 50 of those that were requested.
	Candidates []Candidate `json:"candidates"`
}

// Kind returns "sitemap/discovery".
func (Discovery) Kind() string { return ID + "/discovery" }

// A Candidate is one sitemap that was requested.
type Candidate struct {
	URL    string          `json:"url"`
	Via    sitemap.Via     `json:"via"`
	Result evidence.Lookup `json:"result"`
	// ReadFrom is where it was read, if not at URL: after a redirect, or from
	// the scanned site's own copy of a file on another host.
	ReadFrom string         `json:"read_from,omitempty"`
	Format   sitemap.Format `json:"format,omitempty"`
	Gzip     bool           `json:"gzip,omitempty"`
	// EntryCount and Bytes say how much was read, once unpacked.
	EntryCount int   `json:"entry_count,omitempty"`
	Bytes      int64 `json:"bytes,omitempty"`
}

// URLs is the evidence of the step validate-urls. It counts pages, in the sample.
type URLs struct {
	// OwnCount counts those on the scanned site, OtherCount those on another
	// origin, and InvalidCount the entries without a usable URL.
	OwnCount     int `json:"own_count"`
	OtherCount   int `json:"other_count"`
	InvalidCount int `json:"invalid_count"`
}

// Kind returns "sitemap/urls".
func (URLs) Kind() string { return ID + "/urls" }

// Dates is the evidence of the step validate-dates.
type Dates struct {
	// DatedCount counts the entries, in the sample, with a valid lastmod.
	DatedCount int `json:"dated_count"`
	// Oldest and Newest are two of those values, as written.
	Oldest string `json:"oldest,omitempty"`
	Newest string `json:"newest,omitempty"`
}

// Kind returns "sitemap/dates".
func (Dates) Kind() string { return ID + "/dates" }

// Opened is the evidence of the step open-pages: how many links were opened of
// how many, and the first 50 results.
type Opened site.Summary

// Kind returns "opened-links", which another check's evidence has too.
func (Opened) Kind() string { return site.Summary{}.Kind() }

// CheckID returns [ID].
func (Opened) CheckID() string { return ID }
