// Package markdown is the markdown check. Where a page is offered as Markdown, by a link,
// by negotiation or as a .md twin, it checks that an agent gets Markdown, with the page's
// words and code, and with links that work.
//
// In a folder it takes every page. On the web it takes home and a sample of the others,
// those that link to a twin first. Negotiation and twins are tried on two pages, and on
// the rest only once they have worked; a guess that finds nothing is never a finding.
// Markdown is asked for only after the HTML and with a query of its own, so that no cache
// can hand the answer to the site's visitors.
//
// A twin differs if it lacks over half of the distinct words of the page's main element;
// over 80% if those are fewer than 100, and over 90% on a page with no such element. Home
// may have llms.txt for its Markdown.
package markdown

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/internal/twin"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/site"
)

// ID is the check's id.
const ID = "markdown"

const (
	stepDiscover    = "discover-markdown"
	stepContent     = "validate-content"
	stepNegotiation = "validate-negotiation"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "1.1.0", Title: "Markdown pages",
		Summary:  "Pages that are offered as Markdown are Markdown, have the same content, and are kept apart from the HTML in caches.",
		Spec:     "RFC 7763 (text/markdown) and RFC 9110, section 12 (content negotiation)",
		Category: "Content", Maturity: "Emerging",
		Lists: 1, Rules: rules,
	}, steps)
}

func steps() []check.Step {
	r := &run{routes: map[Route]bool{}, links: map[string]site.Link{}}
	return []check.Step{
		{ID: stepDiscover, Title: "Find the pages' Markdown", Weight: 0.4, Run: r.discover},
		{ID: stepContent, Title: "Compare it with the pages", Weight: 0.3, Run: r.validateContent},
		{ID: stepNegotiation, Title: "Check that caches keep the forms apart", Weight: 0.3, Run: r.validateNegotiation},
	}
}

// A run is the state that the steps share. It keeps no document, as a folder may have any number.
type run struct {
	finder twin.Finder
	// forms are those that work, and broken those that are promised in vain.
	forms  []form
	routes map[Route]bool
	broken []fault
	// flaws are those of the forms, and links all that they have.
	flaws []fault
	links map[string]site.Link
	// refused and unverified are whether those rules have been raised.
	refused, unverified bool
}

// A form is one way to a page's Markdown.
type form struct {
	Form
	mixedUp bool // see [twin.MayBeMixedUp]
}

type fault struct {
	rule    check.Rule
	at      evidence.Location
	message string
}

// A Route is a way in which a site offers a page as Markdown.
type Route string

// The routes.
const (
	RouteLink        Route = "link"        // an alternate link, in the page or its header
	RouteNegotiation Route = "negotiation" // the Accept header
	RouteTwin        Route = "twin"        // a .md file beside the page, with no link to it
	RouteDirect      Route = "direct"      // the home page, or a listed one, is Markdown itself
)

// A Form is Markdown that was found.
type Form struct {
	// Page is the URL of what it stands for, and URL is where it came from.
	Page      string `json:"page"`
	Route     Route  `json:"route"`
	URL       string `json:"url"`
	MediaType string `json:"media_type,omitempty"`
	// Characters is its length.
	Characters int `json:"characters"`
}

// Offer is the evidence of the step discover-markdown.
type Offer struct {
	// FormCount counts the forms, and Forms holds the first 50.
	FormCount int    `json:"form_count,omitempty"`
	Forms     []Form `json:"forms,omitempty"`
}

// Kind returns "markdown/offer".
func (Offer) Kind() string { return ID + "/offer" }

// Tables shows the forms.
func (o Offer) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Pages with Markdown", Rows: "forms", Columns: []evidence.Column{
		{Heading: "Page", Member: "page"},
		{Heading: "Offered by", Member: "route", Marks: map[string]evidence.Mark{
			string(RouteLink):        {Text: "an alternate link"},
			string(RouteNegotiation): {Text: "the Accept header"},
			string(RouteTwin):        {Text: "a .md twin"},
			string(RouteDirect):      {Text: "its own URL"},
		}},
		{Heading: "Type", Member: "media_type"},
		{Heading: "Characters", Member: "characters"},
	}}}
}

// maxForms is the most forms in evidence.
const maxForms = 50
