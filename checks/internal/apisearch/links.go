package apisearch

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/apicatalog"
	"github.com/agentready/agentready/formats/page"
)

// The most links that are noted, and anchors that are followed.
const (
	maxLeads   = 1000
	maxAnchors = 2
)

// relations are those by which a home page may lead to a description.
func relations() []string {
	return []string{apicatalog.RelDescription, "alternate", "describedby", apicatalog.RelCatalog, apicatalog.RelDocumentation}
}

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
	for _, relation := range relations() {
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
		for _, relation := range relations() {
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
		if a.Doc != nil && slices.ContainsFunc(s.Catalogs, func(earlier Attempt) bool { return earlier.Doc == a.Doc }) {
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
