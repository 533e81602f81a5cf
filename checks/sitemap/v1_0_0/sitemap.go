// Package sitemap is version 1.0.0 of the sitemap check. It finds a site's
// sitemaps through robots.txt or at /sitemap.xml, reads them in any form of the
// sitemaps.org protocol, and judges their URLs, dates and sizes.
//
// Of many sitemaps it reads a sample: the first, the middle one and the last. It
// never requests a page that they list.
package sitemap

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/sitemap/internal"
)

// ID is the check's id.
const ID = internal.ID

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(internal.Meta("1.0.0", "Discoverability"), func() []check.Step {
		r := &internal.Run{}
		return []check.Step{
			{ID: internal.StepDiscover, Title: "Find a sitemap", Weight: 0.2, Run: r.Discover},
			{ID: internal.StepFormat, Title: "Validate its format and size", Weight: 0.25, Run: r.ValidateFormat},
			{ID: internal.StepURLs, Title: "Validate its URLs", Weight: 0.3, Run: r.ValidateURLs},
			{ID: internal.StepDates, Title: "Validate its dates and hints", Weight: 0.1, Run: r.ValidateDates},
			// Last, so that one unreadable sitemap does not hide the faults of the others.
			{ID: internal.StepListed, Title: "Check that the sitemaps it lists exist", Weight: 0.15, Run: r.CheckListed},
		}
	})
}
