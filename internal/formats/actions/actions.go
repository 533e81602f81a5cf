// Package actions reads the routes that a site declares in manifests after the
// UAIX Agent Executability Matrix, so that a scan can keep away from those that
// may change something.
//
//	if !actions.Find(ctx, target).Has(url) {
//		// The site does not declare url an action.
//	}
package actions

import (
	"slices"

	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/route"
)

// Paths returns the places where sites have been seen to publish a manifest. The
// matrix fixes none.
func Paths() []string {
	return []string{
		"/ai-manifest.json", "/agent-compatibility.json", "/.well-known/uaix-agent-access.json",
		"/.well-known/ai-agent.json", "/.well-known/ai-ready.json", "/.well-known/ai-ready-manifest.json",
		"/.well-known/ai-ready-route-inventory.json", "/.well-known/route-inventory.json",
	}
}

// Routes is what a site's manifests declare, taken together. Its methods are safe
// for concurrent use.
type Routes struct {
	// Site is the scanned host, and the one that its home page has moved to.
	Site route.Site
	// Manifests holds the root of each manifest, and Malformed those that are not JSON.
	Manifests []tree.Node
	Malformed []*tree.SyntaxError
	// Records holds the routes that have one of the matrix's fields, in the order
	// read. Pages holds those that have only an address.
	Records, Pages []*Record
	// Descriptions holds the links to OpenAPI descriptions, which are not followed.
	Descriptions []tree.Node
	// Skipped holds the links to further manifests that led to none.
	Skipped []SkippedLink
	// Unread holds the errors of the documents that could not be read. Err is the
	// first of them that may hide a route.
	Unread []error
	Err    error
	// Truncated is set if there were more than 20,000 routes and links, so that
	// any address may be an action.
	Truncated bool

	origin  string
	guarded []*route.Index[bool] // one for each manifest
}

// A SkippedLink is a link in a manifest that is dead, or was not safe to request.
type SkippedLink struct {
	At     tree.Node
	Reason string
}

// Has reports whether a request for a URL or path may change something: it is the
// route or readback address of a record that is not known to be a read, or its
// query has an idempotency key or a nonce.
func (r *Routes) Has(url string) bool {
	a := r.Site.Address(url)
	return r.Truncated || a.HasActionKey() || slices.ContainsFunc(r.guarded, func(x *route.Index[bool]) bool {
		found, sure := x.Find(a)
		return found || !sure
	})
}

// guard makes Has true of the records that call for it.
func (r *Routes) guard(records []*Record) {
	x := new(route.Index[bool])
	for _, record := range records {
		if !record.Reads || record.ChangesOnGet {
			x.Add(record.Address, true)
		}
		if link := route.First(Text(record.Get("restore_readback_url_field"))); link != "" && !record.Reads {
			x.Add(r.Site.Address(link), true)
		}
	}
	r.guarded = append(slices.Clip(r.guarded), x)
}
