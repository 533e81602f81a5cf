// Package sitemap is version 2.0.0 of the sitemap check. It finds a site's
// sitemaps through robots.txt, the home page's links or the usual path, reads
// them in any form of the sitemaps.org protocol, and judges their URLs, dates
// and sizes.
//
// Of many sitemaps it reads the first, the middle one and the last. It opens a
// steady sample of the pages that they list, and reports a dead one at its line.
package sitemap

import (
	"bytes"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/sitemap/internal"
)

// ID is the check's id.
const ID = internal.ID

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check. It also validates a local sitemap, and opens nothing then.
func New(Options) check.Check {
	meta := internal.Meta("2.0.0", "Navigation")
	meta.Summary = "The site has a sitemap that agents can find and parse, and the pages that it lists are there."
	meta.Lists, meta.Files = 1, []string{"*sitemap*.xml", "*sitemap*.xml.gz", "sitemap.txt"}
	return recognizer{check.New(meta, func() []check.Step {
		r := &internal.Run{AsCrawler: true}
		return []check.Step{
			{ID: internal.StepDiscover, Title: "Find a sitemap", Weight: 0.15, Run: r.Discover},
			{ID: internal.StepFormat, Title: "Validate its format and size", Weight: 0.15, Run: r.ValidateFormat},
			{ID: internal.StepURLs, Title: "Validate its URLs", Weight: 0.15, Run: r.ValidateURLs},
			{ID: internal.StepDates, Title: "Validate its dates and hints", Weight: 0.05, Run: r.ValidateDates},
			{ID: internal.StepOpen, Title: "Open a sample of its pages", Weight: 0.4, Run: r.OpenPages},
			{ID: internal.StepListed, Title: "Check that the sitemaps it lists exist", Weight: 0.1, Run: r.CheckListed},
		}
	})}
}

type recognizer struct{ check.Check }

// Recognize takes XML that opens a <urlset> or a <sitemapindex> near its start.
func (recognizer) Recognize(text []byte) bool {
	head := bytes.TrimSpace(text[:min(len(text), 4096)])
	return bytes.HasPrefix(head, []byte("<")) && (bytes.Contains(head, []byte("<urlset")) || bytes.Contains(head, []byte("<sitemapindex")))
}
