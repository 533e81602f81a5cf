package actions

import (
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/formats/route"
)

// Resolve returns the URL of an address that a manifest names, if it is a plain
// one on the site and no action. Otherwise the error says why it is not to be requested,
// in words that can follow the address, such as "has a query".
func (r *Routes) Resolve(written string) (string, error) {
	switch a := r.Site.Address(written); {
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
