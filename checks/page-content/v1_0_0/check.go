// Package pagecontent is the page-content check. It reads every page that the walk opens
// as an agent does that runs no JavaScript, and as each client that package view
// describes cuts it.
//
// It fails a site on which over half of the pages are shells, empty or cut away whole, or
// whose home page is; a consent page counts too. A page with a Markdown form only warns,
// and so does home if llms.txt leads to Markdown. An API host has no page to judge, and
// any other site without one fails.
//
// A page that a client is sent as Markdown is not judged by its HTML. What only opencode's
// first answer loses is a note, as it can read on. A short page is not a shell, and
// neither JSON-LD nor WebMCP is asked for. A page with 100 characters of its own passes,
// whatever it loads later.
package pagecontent

import (
	"github.com/agentready/agentready/check"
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
		ID: ID, Version: "1.1.0", Title: "Page content",
		Summary:  "An agent that runs no JavaScript finds the text of the site's pages, and can tell when a page is missing.",
		Spec:     "The HTML Standard and RFC 9110, as the fetch tools of agents apply them",
		Category: "Content", Maturity: "Established",
		Rules: rules,
	}, steps)
}

func steps() []check.Step {
	r := &run{flawed: map[string]bool{}, losses: map[string]loss{}, said: map[string]bool{}, copies: map[string]page.Reference{}}
	return []check.Step{
		{ID: stepText, Title: "Read the pages without JavaScript", Weight: 0.7, Page: r.readPage, Run: r.readPages},
		{ID: stepLength, Title: "Check that their content is within reach", Weight: 0.1, Page: r.measure, Run: r.validateLength},
		{ID: stepMissing, Title: "Request a page that does not exist", Weight: 0.1, Run: requestMissing},
		{ID: stepData, Title: "Validate JSON-LD, WebMCP forms and canonical links", Weight: 0.1, Page: r.readData, Run: r.validateData},
	}
}

// A run is what the steps have noted of the pages, by URL.
type run struct {
	flawed map[string]bool // those that lose a part without JavaScript
	losses map[string]loss
	unread error                     // why a page was not read as far as its content
	copies map[string]page.Reference // their canonical links to other pages

	data    Embedded
	said    map[string]bool // the messages about data
	badData int             // pages
	pages   int             // that have been measured
}
