// Package actions reads the routes that a site declares in manifests after the
// UAIX Agent Executability Matrix, so that a scan can keep away from those that
// may change something.
//
//	if !actions.Find(ctx, target).Has(url) {
//		// The site does not declare url an action.
//	}
package actions

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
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
	file    *check.Document      // that was given to Read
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

// Resolve returns the URL of an address that a manifest names, if it is a plain
// one on the site and no action. Otherwise the error says why it is not to be requested,
// in words that can follow the address, such as "has a query".
func (r *Routes) Resolve(written string) (string, error) {
	switch a := r.Site.Address(written); {
	case r.file != nil:
		return r.file.Resolve(weburl.Path(written))
	case a.Host != "":
		return "", errors.New("is on another site")
	case a.Query != "":
		return "", errors.New("has a query")
	case a.IsTemplate():
		return "", errors.New("has a placeholder")
	case r.Truncated:
		return "", errors.New("may be among the routes that were too many to read")
	case r.Has(written):
		return "", errors.New("is also a declared route or readback address")
	}
	u, err := weburl.Resolve(r.origin, written)
	if err != nil {
		return "", fmt.Errorf("is not a usable URL: %w", err)
	}
	return u.String(), nil
}

// InPlace returns the test for the redirects that only respell an address on
// origin: to https, to another host of the domain, or to a final slash. They are
// safe to follow before any route is known.
func InPlace(origin, from string) func(url string) bool {
	return inPlace(origin, route.Site{}.With(origin), from)
}

func inPlace(origin string, site route.Site, from string) func(string) bool {
	asked := site.Address(from).Path
	return func(url string) bool {
		a := site.Address(url)
		return a.Path == asked && !a.HasActionKey() && (a.Host == "" || weburl.Site(url) == weburl.Site(origin))
	}
}

// Redirects returns the test for the redirects of a document: in place, to an
// address that [Routes.Resolve] accepts, or to a file of the same name in the site's
// domain that is no action.
func (r *Routes) Redirects(from string) func(url string) bool {
	known := *r // a request may be in flight while Find reads on
	respells, name := inPlace(r.origin, r.Site, from), path.Base(r.Site.Address(from).Path)
	return func(url string) bool {
		_, objection := known.Resolve(url)
		a := known.Site.Address(url)
		return respells(url) || objection == nil ||
			path.Base(a.Path) == name && (a.Host == "" || weburl.Site(url) == weburl.Site(known.origin)) && !known.Has(url)
	}
}

// Get reads a file by way of [Routes.Redirects]. A redirect that may not be
// followed, to something that is not such a file, is a site sending unknown paths
// to a page: the file is absent.
func (r *Routes) Get(ctx context.Context, target *check.Target, file check.Resource) (*check.Document, error) {
	return r.get(ctx, target, file, r.Redirects(file.URL))
}

func (r *Routes) get(ctx context.Context, target *check.Target, file check.Resource, allow func(string) bool) (*check.Document, error) {
	refused := ""
	file.AllowRedirect = func(url string) bool {
		if !allow(url) {
			refused = url
		}
		return refused == ""
	}
	doc, err := target.Get(ctx, file)
	if err != nil && refused != "" && path.Ext(r.Site.Address(refused).Path) != path.Ext(r.Site.Address(file.URL).Path) {
		return nil, &check.AbsentError{URL: refused, Reason: evidence.LookupWebPage}
	}
	return doc, err
}
