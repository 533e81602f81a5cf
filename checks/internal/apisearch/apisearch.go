// Package apisearch finds a site's OpenAPI descriptions the way an agent can:
// through the home page's Link headers and HTML links, through the API catalog
// of RFC 9727, or else at the usual paths.
package apisearch

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
)

// The most linked descriptions and catalogs that are requested.
const (
	MaxDescriptions = 3
	maxCatalogs     = 3
)

// CatalogPath is where RFC 9727 puts the catalog.
const CatalogPath = "/.well-known/api-catalog"

// UsualPaths returns the paths that are tried when nothing links to a
// description. OpenAPI sets none; it recommends the first two names.
func UsualPaths() []string {
	return []string{"/openapi.json", "/openapi.yaml", "/openapi.yml", "/.well-known/openapi.json", "/swagger.json"}
}

// Options adjusts a search. The zero value is the default.
type Options struct {
	// Paths replaces [UsualPaths] if it is not nil.
	Paths []string
	// Allow, if set, is asked before each request and redirect. What it refuses
	// to request is left out of the result.
	Allow func(url string) bool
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

// Err returns the first reason why a description may exist that was not found.
func (r *Result) Err() error {
	if r.HomeErr != nil {
		return r.HomeErr
	}
	for _, a := range slices.Concat(r.Descriptions, r.Catalogs) {
		if a.Unreadable() {
			return a.Err
		}
	}
	return nil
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

// CatalogResource is how every check asks for the catalog at url.
func CatalogResource(url string) check.Resource {
	return check.Resource{URL: url, Plausible: func(doc *check.Document) bool { return bytes.Contains(doc.Text(), []byte("linkset")) }}
}

// Find searches the target. It asks for the home page, the catalog and the usual
// paths at once, and then only for what those link to.
func Find(ctx context.Context, target *check.Target, opts Options) *Result {
	s := &search{Result: &Result{}, target: target, allow: opts.Allow, seen: map[string]bool{}}
	if opts.Paths == nil {
		opts.Paths = UsualPaths()
	}
	var guesses []Lead
	for _, path := range opts.Paths {
		guesses = append(guesses, s.resolve(Lead{URL: path, Via: ViaPath}, target.URL()))
	}
	catalog := Lead{URL: target.URL() + CatalogPath, Via: ViaPath}
	s.prefetch(ctx, page.Resource, Lead{URL: target.URL() + "/"})
	s.prefetch(ctx, CatalogResource, catalog)
	s.prefetch(ctx, Resource, guesses...)

	s.readHome(ctx)
	s.prefetch(ctx, Resource, s.toFollow()...)
	s.catalogs = s.appendNew(s.catalogs, catalog)
	s.readCatalogs(ctx)
	s.Linked = len(s.linked)
	s.follow(ctx, s.toFollow(), false)
	if len(s.Found()) == 0 {
		s.follow(ctx, slices.Concat(guesses, s.anchors), true)
	}
	return s.Result
}

type search struct {
	*Result
	target *check.Target
	allow  func(string) bool

	seen                      map[string]bool
	linked, anchors, catalogs []Lead
}

func (s *search) toFollow() []Lead { return s.linked[:min(len(s.linked), MaxDescriptions)] }

func (s *search) resolve(lead Lead, base string) Lead {
	if u, err := weburl.Resolve(base, lead.URL); err == nil {
		lead.URL = u.String()
	}
	return lead
}

func (s *search) appendNew(leads []Lead, lead Lead) []Lead {
	if s.seen[lead.URL] {
		return leads
	}
	s.seen[lead.URL] = true
	return append(leads, lead)
}

func (s *search) allowed(url string) bool { return s.allow == nil || s.allow(url) }

func (s *search) guarded(r check.Resource) check.Resource {
	r.AllowRedirect = s.allow
	return r
}

func (s *search) prefetch(ctx context.Context, resource func(string) check.Resource, leads ...Lead) {
	for _, lead := range leads {
		if weburl.IsAbsolute(lead.URL) && s.allowed(lead.URL) {
			s.target.Prefetch(ctx, s.guarded(resource(lead.URL)))
		}
	}
}

// follow tries each lead that is new, or just until one gives a description.
func (s *search) follow(ctx context.Context, leads []Lead, firstOnly bool) {
	s.prefetch(ctx, Resource, leads...)
	for _, lead := range leads {
		if !s.allowed(lead.URL) || slices.ContainsFunc(s.Descriptions, func(a Attempt) bool { return a.URL == lead.URL }) {
			continue
		}
		a := s.try(ctx, Resource, lead)
		if a.Doc != nil && slices.ContainsFunc(s.Descriptions, func(earlier Attempt) bool { return earlier.Doc == a.Doc }) {
			continue
		}
		if s.Descriptions = append(s.Descriptions, a); firstOnly && a.IsOpenAPI() {
			return
		}
	}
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
	if a.Doc == nil {
		return a
	}
	a.Root, a.Err = a.Doc.Tree(ctx)
	if _, malformed := errors.AsType[*tree.SyntaxError](a.Err); a.Err != nil && !malformed {
		a.Err = &fetch.Error{URL: a.Doc.URL, Cause: fetch.CauseOf(a.Err), Err: a.Err}
	}
	return a
}
