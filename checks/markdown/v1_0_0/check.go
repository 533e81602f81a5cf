// Package markdown is version 1.0.0 of the markdown check. Where the home page or
// one of four listed pages is offered as Markdown, by a link, by negotiation or
// as a .md twin, it checks that an agent gets Markdown, with the page's content.
//
// It asks for Markdown only after the HTML and with a query of its own, so that
// no cache can hand the answer to the site's visitors.
package markdown

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/internal/twin"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/page"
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
		ID: ID, Version: "1.0.0", Title: "Markdown pages",
		Summary:  "Pages that are offered as Markdown are Markdown, have the same content, and are kept apart from the HTML in caches.",
		Spec:     "RFC 7763 (text/markdown) and RFC 9110, section 12 (content negotiation)",
		Category: "Content", Subcategory: "Markdown",
		Group: "Pages", GroupID: "pages", Maturity: "Emerging",
		Scope: check.ScopeSite, Weight: 1,
		Rules: rules(),
	}, steps)
}

func steps() []check.Step {
	r := &run{}
	return []check.Step{
		{ID: stepDiscover, Title: "Find the pages' Markdown", Weight: 0.4, Run: r.discover},
		{ID: stepContent, Title: "Compare it with the pages", Weight: 0.3, Run: r.validateContent},
		{ID: stepNegotiation, Title: "Check that caches keep the forms apart", Weight: 0.3, Run: r.validateNegotiation},
	}
}

// A run is the state that the steps share.
type run struct {
	finder twin.Finder
	// forms are those that work, and broken those that are promised in vain.
	forms  []form
	broken []broken
	// refused and unverified are whether those rules have been raised.
	refused, unverified bool
}

// A form is one way to a page's Markdown.
type form struct {
	route Route
	page  *page.Page // nil for RouteDirect
	doc   *check.Document
}

type broken struct {
	at      evidence.Location
	message string
}

func (r *run) by(route Route) (forms []form) {
	for _, f := range r.forms {
		if f.route == route {
			forms = append(forms, f)
		}
	}
	return forms
}
