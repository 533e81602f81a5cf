package apisearch

import (
	"errors"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
)

// A Via is the way that led to a URL.
type Via string

// The ways.
const (
	ViaHeader  Via = "link_header"
	ViaHTML    Via = "html_link"
	ViaCatalog Via = "api_catalog"
	ViaAnchor  Via = "anchor" // an ordinary link to a file with a usual name
	ViaPath    Via = "usual_path"
)

// Declared reports whether the site itself says that an API is there.
func (v Via) Declared() bool { return v != ViaAnchor && v != ViaPath }

// A Lead is a URL that may describe an API.
type Lead struct {
	// URL is as written if it could not be resolved.
	URL string
	Via Via
	// Type is the media type that the link promises, if any.
	Type string
	// From is the link, if there is one.
	From evidence.Location
}

// An Attempt is a lead that was followed.
type Attempt struct {
	Lead
	// Mirrored is set when URL is on another host that did not give the
	// document, and Doc is the scanned site's copy, as in a preview of that host.
	Mirrored bool
	// Doc is nil unless something is published there. Root exists if it parsed.
	Doc  *check.Document
	Root tree.Node
	// Err matches [check.ErrAbsent], is a [*tree.SyntaxError] or an
	// [*AddressError], or else says that the search could not look.
	Err error
}

// An AddressError says that a link's target is no http or https URL.
type AddressError struct{ error }

// IsOpenAPI reports whether the document claims to be OpenAPI or Swagger.
func (a Attempt) IsOpenAPI() bool {
	return a.Root.Get("openapi").Scalar() != "" || a.Root.Get("swagger").Scalar() != ""
}

// Unreadable reports whether the attempt says nothing of what is there.
func (a Attempt) Unreadable() bool {
	_, unreadable := errors.AsType[*fetch.Error](a.Err)
	return unreadable
}

// A Result is what a search found.
type Result struct {
	// Descriptions holds the attempts at descriptions, and Catalogs those at
	// catalogs, in the order they were made.
	Descriptions, Catalogs []Attempt
	// Linked counts the descriptions that the site links to; only the first
	// [MaxDescriptions] are followed.
	Linked int
	// Signs are the links that show an API without describing it to a machine:
	// service-doc, and the items of a catalog. They are never requested.
	Signs []Lead
	// HomeErr is set if the home page could not be read.
	HomeErr error
}

// Found returns the attempts that gave an OpenAPI document.
func (r *Result) Found() []Attempt {
	return slices.DeleteFunc(slices.Clone(r.Descriptions), func(a Attempt) bool { return !a.IsOpenAPI() })
}

// Missed returns the reasons why a description may exist that was not found.
func (r *Result) Missed() []error {
	var reasons []error
	if r.HomeErr != nil {
		reasons = append(reasons, r.HomeErr)
	}
	for _, a := range slices.Concat(r.Descriptions, r.Catalogs) {
		if a.Unreadable() {
			reasons = append(reasons, a.Err)
		}
	}
	return reasons
}
