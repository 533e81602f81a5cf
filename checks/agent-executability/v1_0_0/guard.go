package executability

import (
	"path"
	"slices"

	"github.com/agentready/agentready/fetch/weburl"
)

// A guard decides what may be requested, given the records read so far. It is
// never modified, so requests in flight can share it.
type guard struct {
	origin   string
	site     site
	declared []*routeIndex // one for each manifest
	// blind is set when some records were not kept, so that anything may be a route.
	blind bool
}

// with returns a guard that also refuses the route and readback address of each
// record that is not known to be a read.
func (g guard) with(records []*record) guard {
	x := indexOf(records, func(r *record) bool { return !r.isRead() || r.changesOnGet() })
	for _, r := range records {
		if link := r.link(fieldReadbackURL); link != "" && !r.isRead() {
			x.add(g.site.address(link), r)
		}
	}
	g.declared = append(slices.Clip(g.declared), x)
	return g
}

// mayChangeState reports whether a is a declared route or readback address, or
// looks like an action.
func (g guard) mayChangeState(a address) bool {
	return g.blind || a.hasActionKey() || slices.ContainsFunc(g.declared, func(x *routeIndex) bool {
		found, sure := x.find(a)
		return found != nil || !sure
	})
}

// objection says why an address that the site names may not be requested, or is
// empty if it may.
func (g guard) objection(written string) string {
	switch a := g.site.address(written); {
	case !a.onSite():
		return "is on another site"
	case a.query != "":
		return "has a query"
	case a.isTemplate():
		return "has a placeholder"
	case g.blind:
		return "may be among the routes that were too many to read"
	case g.mayChangeState(a):
		return "is also a declared route or readback address"
	}
	return ""
}

// allowsNearby admits what is not declared, on any host of the site's domain.
func (g guard) allowsNearby(url string) bool {
	a := g.site.address(url)
	return (a.onSite() || weburl.Site(url) == weburl.Site(g.origin)) && !g.mayChangeState(a)
}

// allows admits a plain address on the site that is not declared.
func (g guard) allows(url string) bool { return g.objection(url) == "" }

// inPlace admits the redirects that only respell an address: to https, to
// another host of the domain, or to a final slash. They are safe to follow
// before any record is known.
func (g guard) inPlace(from string) func(string) bool {
	asked := g.site.address(from).path
	return func(url string) bool {
		return g.site.address(url).path == asked && guard{origin: g.origin, site: g.site}.allowsNearby(url)
	}
}

// redirectsOf admits the redirects of a document: in place, to a plain address
// on the site, or to a file of the same name in its domain.
func (g guard) redirectsOf(from string) func(string) bool {
	inPlace, name := g.inPlace(from), path.Base(g.site.address(from).path)
	return func(url string) bool {
		return inPlace(url) || g.allows(url) || path.Base(g.site.address(url).path) == name && g.allowsNearby(url)
	}
}
