// Package apisearch finds a site's OpenAPI descriptions the way an agent can:
// through the home page's Link headers and HTML links, through the API catalog
// of RFC 9727, or else at the usual paths.
package apisearch

import (
	"bytes"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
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

// UsualPaths returns [UsualNames] at the root.
func UsualPaths() []string {
	paths := UsualNames()
	for i, name := range paths {
		paths[i] = path.Join("/", name)
	}
	return paths
}

// Options adjusts a search. The zero value is the default.
type Options struct {
	// Paths are tried before the usual ones.
	Paths []string
	// Upwards seeks the usual names from the target's base upwards, not only at the root.
	Upwards bool
	// Eager requests the usual paths at the start, needed or not.
	Eager bool
	// Allow, if set, is asked before each request and redirect. What it refuses
	// to request is left out of the result.
	Allow func(url string) bool
	// Ignore, if set, names the links that are neither followed nor taken as signs.
	Ignore func(Lead) bool
}

// guesses returns the paths to try, those of the nearest folder first.
func (o Options) guesses(target *check.Target) []string {
	usual := UsualPaths()
	if o.Upwards {
		usual = nil
		for _, name := range UsualNames() {
			usual = append(usual, target.Upwards(name)...)
		}
		depth := func(p string) int { return strings.Count(strings.TrimPrefix(p, "/.well-known"), "/") }
		slices.SortStableFunc(usual, func(a, b string) int { return depth(b) - depth(a) })
	}
	return slices.Concat(o.Paths, usual)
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
	var guesses []Lead
	for _, path := range opts.guesses(target) {
		if u, err := weburl.Resolve(target.URL(), path); err == nil {
			path = u.String()
		}
		guesses = append(guesses, Lead{URL: path, Via: ViaPath})
	}
	catalog := Lead{URL: target.URL() + apicatalog.Path, Via: ViaPath}
	s.prefetch(ctx, page.Resource, Lead{URL: target.Home()})
	s.prefetch(ctx, apicatalog.Resource, catalog)
	if opts.Eager {
		s.prefetch(ctx, Resource, guesses...)
	}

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
