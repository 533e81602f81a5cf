package apisearch

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
)

// The relations of RFC 8631 and RFC 9727.
const (
	relDescription   = "service-desc"
	relDocumentation = "service-doc"
	relCatalog       = "api-catalog"
	relItem          = "item"
)

// The most links that are noted, and anchors that are followed.
const (
	maxLeads   = 1000
	maxAnchors = 2
)

// note files a link by its relations. It calls lead only for one that matters.
func (s *search) note(has func(relation string) bool, mediaType string, lead func() Lead) {
	switch {
	case len(s.seen) >= maxLeads:
	case has(relDescription), strings.Contains(mediaType, "openapi") && (has("alternate") || has("describedby")):
		s.linked = s.appendNew(s.linked, lead())
	case has(relCatalog):
		s.catalogs = s.appendNew(s.catalogs, lead())
	case has(relDocumentation) && len(s.Signs) < maxLeads:
		s.Signs = append(s.Signs, lead())
	}
}

func (s *search) readHome(ctx context.Context) {
	url := s.target.URL() + "/"
	if !s.allowed(url) {
		return
	}
	doc, err := s.target.Get(ctx, s.guarded(page.Resource(url)))
	if err != nil {
		if !errors.Is(err, check.ErrAbsent) {
			s.HomeErr = err
		}
		return
	}
	for _, value := range doc.Header.Values("Link") {
		for _, link := range parseLinkHeader(value) {
			if !link.isAboutSiteOf(doc.URL) {
				continue
			}
			s.note(link.has, link.params["type"], func() Lead {
				return s.resolve(Lead{link.target, ViaHeader, link.params["type"], doc.Locate()}, doc.URL)
			})
		}
	}
	if !page.Is(doc) {
		return
	}
	home, err := page.Read(ctx, doc)
	if err != nil {
		s.HomeErr = err
		return
	}
	s.readPage(home)
}

func (s *search) readPage(home *page.Page) {
	lead := func(link page.Link, via Via) Lead {
		url, err := home.Resolve(link.Href)
		if err != nil {
			url = link.Href
		}
		return Lead{url, via, link.Type, home.Doc.At(link.Offset)}
	}
	for _, links := range [...][]page.Link{home.Links, home.Anchors} {
		for _, link := range links {
			s.note(link.Has, link.Type, func() Lead { return lead(link, ViaHTML) })
		}
	}
	for _, link := range home.Anchors {
		if len(s.anchors) == maxAnchors || !HasUsualName(link.Href) || strings.Contains(link.Href, "?") {
			continue
		}
		// A link to someone else's description says nothing about this site.
		if anchor := lead(link, ViaAnchor); weburl.Site(anchor.URL) == weburl.Site(home.Doc.URL) {
			s.anchors = append(s.anchors, anchor)
		}
	}
}

// HasUsualName reports whether url names a file such as openapi.json or swagger.yaml.
func HasUsualName(url string) bool {
	url, _, _ = strings.Cut(url, "?")
	stem, extension, _ := strings.Cut(strings.ToLower(path.Base(url)), ".")
	return (stem == "openapi" || stem == "swagger") && slices.Contains([]string{"json", "yaml", "yml"}, extension)
}

// readCatalogs also reads the catalogs that those it reads lead to.
func (s *search) readCatalogs(ctx context.Context) {
	for i := 0; i < len(s.catalogs) && i < maxCatalogs; i++ {
		if !s.allowed(s.catalogs[i].URL) {
			continue
		}
		a := s.try(ctx, CatalogResource, s.catalogs[i])
		if a.Doc != nil && slices.ContainsFunc(s.Catalogs, func(earlier Attempt) bool { return earlier.Doc == a.Doc }) {
			continue
		}
		s.Catalogs = append(s.Catalogs, a)
		for _, api := range a.Root.Get("linkset").Items() {
			for _, relation := range [...]string{relDescription, relCatalog, relDocumentation, relItem} {
				s.readTargets(a.Doc, relation, api.Get(relation))
			}
		}
	}
}

// readTargets accepts one target in place of the array that RFC 9264 asks for.
func (s *search) readTargets(catalog *check.Document, relation string, targets tree.Node) {
	read := func(target tree.Node) {
		href, mediaType, as := target.Get("href"), target.Get("type").Text(), relation
		if href.Text() == "" {
			return
		}
		// An item is an API's endpoint, which is never called, unless it plainly is a file.
		if relation == relItem {
			if as = relDocumentation; HasUsualName(href.Text()) || strings.Contains(mediaType, "openapi") {
				as = relDescription
			}
		}
		s.note(func(r string) bool { return r == as }, mediaType, func() Lead {
			return s.resolve(Lead{href.Text(), ViaCatalog, mediaType, href.Locate()}, catalog.URL)
		})
	}
	read(targets)
	for _, target := range targets.Items() {
		read(target)
	}
}
