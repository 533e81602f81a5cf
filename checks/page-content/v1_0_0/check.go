// Package pagecontent is version 1.0.0 of the page-content check. It reads the
// home page and up to four listed pages as an agent does that runs no JavaScript.
//
// It fails only a site on which such an agent can read nothing. A short page is
// not a shell, and neither JSON-LD nor WebMCP is asked for.
package pagecontent

import (
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/internal/twin"
	"github.com/agentready/agentready/formats/links"
	"github.com/agentready/agentready/formats/page"
)

// ID is the check's id.
const ID = "page-content"

const (
	stepText    = "read-pages"
	stepLength  = "validate-length"
	stepMissing = "request-missing-page"
	stepData    = "validate-embedded-data"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "1.0.0", Title: "Page content",
		Summary:  "An agent that runs no JavaScript finds the text of the site's pages, and can tell when a page is missing.",
		Spec:     "The HTML Standard and RFC 9110, as the fetch tools of agents apply them",
		Category: "Content", Subcategory: "Readable pages",
		Group: "Pages", GroupID: "pages", Maturity: "Established",
		Scope: check.ScopeSite, Weight: 1,
		Rules: rules(),
	}, steps)
}

func steps() []check.Step {
	r := &run{}
	return []check.Step{
		{ID: stepText, Title: "Read the pages without JavaScript", Weight: 0.7, Run: r.readPages},
		{ID: stepLength, Title: "Check that their content is within reach", Weight: 0.1, Run: r.validateLength},
		{ID: stepMissing, Title: "Request a page that does not exist", Weight: 0.1, Run: r.requestMissing},
		{ID: stepData, Title: "Validate JSON-LD and WebMCP forms", Weight: 0.1, Run: r.validateData},
	}
}

// A run is the state that the steps share.
type run struct {
	gate  *links.Gate
	twins twin.Finder
	// samples has the home page first.
	samples []sample
}

// webPages returns the samples that are HTML.
func (r *run) webPages() (pages []*page.Page) {
	for _, s := range r.samples {
		if s.page != nil {
			pages = append(pages, s.page)
		}
	}
	return pages
}

// with returns the samples that gave one of the results.
func (r *run) with(results ...Result) (found []sample) {
	for _, s := range r.samples {
		if slices.Contains(results, s.result) {
			found = append(found, s)
		}
	}
	return found
}
