package sitemap

import (
	"github.com/agentready/agentready/checks/internal/listed"
	"github.com/agentready/agentready/checks/sitemap/internal"
)

type (
	// Opened is the evidence of the step open-pages: how many links were opened of
	// how many, and the first 50 results.
	Opened = listed.Opened
	// An OpenedLink is what became of one link.
	OpenedLink = listed.Link
	// Discovery is the evidence of the step discover-sitemap: how many sitemaps
	// are named, and the sample that was requested.
	Discovery = internal.Discovery
	// A Candidate is one sitemap that was requested.
	Candidate = internal.Candidate
	// URLs is the evidence of the step validate-urls. It counts pages, in the sample.
	URLs = internal.URLs
	// Dates is the evidence of the step validate-dates.
	Dates = internal.Dates
	// Via says what led to a candidate.
	Via = internal.Via
	// A Format is one of the forms that a sitemap may take.
	Format = internal.Format
)

// The ways.
const (
	ViaRobotsTxt = internal.ViaRobotsTxt
	ViaUsualPath = internal.ViaUsualPath
	ViaIndex     = internal.ViaIndex
	ViaLink      = internal.ViaLink // on the home page
)

// The formats.
const (
	FormatURLSet = internal.FormatURLSet
	FormatIndex  = internal.FormatIndex
	FormatText   = internal.FormatText
	FormatRSS    = internal.FormatRSS
	FormatAtom   = internal.FormatAtom
)
