package sitemap

import (
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/site"
)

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
