// Package apisearch finds a site's OpenAPI descriptions the way an agent can:
// through the home page's Link headers and HTML links, through the API catalog
// of RFC 9727, or else at the usual paths.
package apisearch

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/apicatalog"
	"github.com/agentready/agentready/formats/page"
)

// The most linked descriptions and catalogs that are requested.
const (
	MaxDescriptions = 3
	maxCatalogs     = 3
)

// UsualNames returns what is tried when nothing links to a description, as for
// [check.Meta.Paths]. OpenAPI sets no path; it recommends the first two names.
func UsualNames() []string {
	return []string{"openapi.json", "openapi.yaml", "openapi.yml", "/.well-known/openapi.json", "swagger.json"}
}

// Options adjusts a search. The zero value is the default.
type Options struct {
	// Paths are tried before the usual ones.
	Paths []string
	// Allow, if set, is asked before each request and redirect. What it refuses
	// to request is left out of the result.
	Allow func(url string) bool
	// Ignore, if set, names the links that are neither followed nor taken as signs.
	Ignore func(Lead) bool
}

// guesses returns the paths to try, those of the nearest folder first.
func (o Options) guesses(target *check.Target) (leads []Lead) {
	var usual []string
	for _, name := range UsualNames() {
		usual = append(usual, target.Upwards(name)...)
	}
	depth := func(p string) int { return strings.Count(strings.TrimPrefix(p, "/.well-known"), "/") }
	slices.SortStableFunc(usual, func(a, b string) int { return depth(b) - depth(a) })
	for _, path := range slices.Concat(o.Paths, usual) {
		if u, err := weburl.Resolve(target.URL(), path); err == nil {
			path = u.String()
		}
		leads = append(leads, Lead{URL: path, Via: ViaPath})
	}
	return leads
}

// Resource is how every check asks for the description at url.
func Resource(url string) check.Resource {
	return check.Resource{URL: url, Large: true, Plausible: func(doc *check.Document) bool { return Resembles(doc.Text()) }}
}

// Resembles reports whether text, which need not parse, has the member that
// marks an OpenAPI document.
func Resembles(text []byte) bool {
	for _, name := range [...]string{"openapi", "swagger"} {
		for rest, found := text, true; found; {
			_, rest, found = bytes.Cut(rest, []byte(name))
			after := bytes.TrimLeft(rest, "\"' \t")
			if version := bytes.TrimLeft(after, ":\"' \t\r\n"); len(version) > 0 && after[0] == ':' && '0' <= version[0] && version[0] <= '9' {
				return true
			}
		}
	}
	return false
}

// Find searches the target. It asks for the home page and the catalog, and then for
// what those link to. Only if that gives no description does it try the usual
// paths. Of a local target it reads just that file.
func Find(ctx context.Context, target *check.Target, opts Options) *Result {
	s := &search{Result: &Result{}, Options: opts, target: target, seen: map[string]bool{}}
	if target.Local() {
		a := Attempt{Lead: Lead{URL: target.URL(), Via: ViaPath}}
		a.Doc, a.Err = target.Get(ctx, check.Resource{URL: a.URL, Large: true, HTML: true})
		return &Result{Descriptions: []Attempt{a.parsed(ctx)}}
	}
	catalog := Lead{URL: target.URL() + apicatalog.Path, Via: ViaPath}
	s.prefetch(ctx, page.Resource, Lead{URL: target.Home()})
	s.prefetch(ctx, apicatalog.Resource, catalog)
	s.readHome(ctx)
	s.prefetch(ctx, Resource, s.toFollow()...)
	s.catalogs = s.appendNew(s.catalogs, catalog)
	s.readCatalogs(ctx)
	s.Linked = len(s.linked)
	s.prefetch(ctx, Resource, s.toFollow()...)
	for _, lead := range s.toFollow() {
		s.follow(ctx, lead)
	}
	guesses := append(opts.guesses(target), s.anchors...)
	if len(s.Found()) == 0 {
		s.prefetch(ctx, Resource, guesses...)
	}
	for i := 0; i < len(guesses) && len(s.Found()) == 0; i++ {
		s.follow(ctx, guesses[i])
	}
	return s.Result
}

type search struct {
	*Result
	Options
	target *check.Target

	seen                      map[string]bool
	linked, anchors, catalogs []Lead
}

func (s *search) toFollow() []Lead { return s.linked[:min(len(s.linked), MaxDescriptions)] }

func (s *search) appendNew(leads []Lead, lead Lead) []Lead {
	if s.seen[lead.URL] {
		return leads
	}
	s.seen[lead.URL] = true
	return append(leads, lead)
}

func (s *search) allowed(url string) bool { return s.Allow == nil || s.Allow(url) }

func (s *search) guarded(r check.Resource) check.Resource {
	r.AllowRedirect = s.Allow
	return r
}

func (s *search) prefetch(ctx context.Context, resource func(string) check.Resource, leads ...Lead) {
	for _, lead := range leads {
		if weburl.IsAbsolute(lead.URL) && s.allowed(lead.URL) {
			s.target.Prefetch(ctx, s.guarded(resource(lead.URL)))
		}
	}
}

// follow tries a lead, if it is new.
func (s *search) follow(ctx context.Context, lead Lead) {
	if !s.allowed(lead.URL) || slices.ContainsFunc(s.Descriptions, func(a Attempt) bool { return a.URL == lead.URL }) {
		return
	}
	if a := s.try(ctx, Resource, lead); !a.repeats(s.Descriptions) {
		s.Descriptions = append(s.Descriptions, a)
	}
}

func (a Attempt) repeats(earlier []Attempt) bool {
	return a.Doc != nil && slices.ContainsFunc(earlier, func(b Attempt) bool { return b.Doc == a.Doc })
}

func (s *search) try(ctx context.Context, resource func(string) check.Resource, lead Lead) Attempt {
	a := Attempt{Lead: lead}
	u, err := weburl.Parse(lead.URL)
	if err != nil {
		a.Err = &AddressError{err}
		return a
	}
	a.Doc, a.Err = s.target.Get(ctx, s.guarded(resource(lead.URL)))
	if home := s.target.URL() + u.RequestURI(); a.Doc == nil && home != lead.URL && u.Path != "/" && s.allowed(home) {
		r := s.guarded(resource(home))
		if doc, err := s.target.Get(ctx, r); err == nil && r.Plausible(doc) {
			a.Doc, a.Mirrored = doc, true
		}
	}
	return a.parsed(ctx)
}

func (a Attempt) parsed(ctx context.Context) Attempt {
	if a.Doc == nil {
		return a
	}
	a.Root, a.Err = a.Doc.Tree(ctx)
	if _, malformed := errors.AsType[*tree.SyntaxError](a.Err); a.Err != nil && !malformed {
		a.Err = &fetch.Error{URL: a.Doc.URL, Cause: fetch.CauseOf(a.Err), Err: a.Err}
	}
	return a
}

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

// The most links that are noted, and anchors that are followed.
const (
	maxLeads   = 1000
	maxAnchors = 2
)

// relations are those by which a home page may lead to a description.
var relations = []string{apicatalog.RelDescription, "alternate", "describedby", apicatalog.RelCatalog, apicatalog.RelDocumentation}

// note files a link by its relation.
func (s *search) note(relation string, lead Lead) {
	switch {
	case len(s.seen) >= maxLeads, s.Ignore != nil && relation != apicatalog.RelCatalog && s.Ignore(lead):
	case relation == apicatalog.RelDescription, (relation == "alternate" || relation == "describedby") && strings.Contains(lead.Type, "openapi"):
		s.linked = s.appendNew(s.linked, lead)
	case relation == apicatalog.RelCatalog:
		s.catalogs = s.appendNew(s.catalogs, lead)
	case relation == apicatalog.RelDocumentation && len(s.Signs) < maxLeads:
		s.Signs = append(s.Signs, lead)
	}
}

func (s *search) readHome(ctx context.Context) {
	if !s.allowed(s.target.Home()) {
		return
	}
	r := s.guarded(page.Resource(s.target.Home()))
	doc, err := s.target.Get(ctx, r)
	if err == nil {
		err = s.readPage(ctx, doc)
	}
	if !errors.Is(err, check.ErrAbsent) {
		s.HomeErr = err
	}
	// An API's host often answers with a redirect or a 404, which may have links too.
	first, err := s.target.Fetch(ctx, fetch.Request{URL: r.URL, Partial: r.Partial, NoRedirect: true})
	if err == nil && first.Status/100 != 2 {
		_ = s.readPage(ctx, &check.Document{URL: r.URL, Header: http.Header{"Link": first.Header.Values("Link")}}) // only HTML can fail
	}
}

func (s *search) readPage(ctx context.Context, doc *check.Document) error {
	for _, relation := range relations {
		references, err := page.Related(ctx, doc, relation)
		if err != nil {
			return err
		}
		for _, ref := range references {
			lead := Lead{ref.URL, ViaHTML, ref.Type, ref.At}
			if ref.At.Line == 0 {
				lead.Via = ViaHeader
			}
			s.note(relation, lead)
		}
	}
	if !page.Is(doc) {
		return nil
	}
	home, err := page.Read(ctx, doc)
	if err == nil {
		s.readAnchors(home)
	}
	return err
}

func (s *search) readAnchors(home *page.Page) {
	lead := func(link page.Link, via Via) Lead {
		url, err := home.Resolve(link.Href)
		if err != nil {
			url = link.Href
		}
		return Lead{url, via, link.Type, home.Doc.At(link.Offset)}
	}
	for _, link := range home.Anchors {
		for _, relation := range relations {
			if link.Has(relation) {
				s.note(relation, lead(link, ViaHTML))
			}
		}
		if len(s.anchors) == maxAnchors || !apicatalog.PromisesOpenAPI(link.Href, "") || strings.Contains(link.Href, "?") {
			continue
		}
		// A link to someone else's description says nothing about this site.
		if anchor := lead(link, ViaAnchor); weburl.Site(anchor.URL) == weburl.Site(home.Doc.URL) {
			s.anchors = append(s.anchors, anchor)
		}
	}
}

// readCatalogs also reads the catalogs that those it reads lead to.
func (s *search) readCatalogs(ctx context.Context) {
	for i := 0; i < len(s.catalogs) && i < maxCatalogs; i++ {
		if !s.allowed(s.catalogs[i].URL) {
			continue
		}
		a := s.try(ctx, apicatalog.Resource, s.catalogs[i])
		if a.repeats(s.Catalogs) {
			continue
		}
		s.Catalogs = append(s.Catalogs, a)
		for link := range apicatalog.Links(a.Doc, a.Root) {
			if ctx.Err() != nil {
				return
			}
			// An item is an API's endpoint, which is never called, unless it plainly is a file.
			if link.Relation == apicatalog.RelItem {
				if link.Relation = apicatalog.RelDocumentation; apicatalog.PromisesOpenAPI(link.URL, link.Type) {
					link.Relation = apicatalog.RelDescription
				}
			}
			s.note(link.Relation, Lead{link.URL, ViaCatalog, link.Type, link.Href.Locate()})
		}
	}
}
