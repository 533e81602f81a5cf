package executability

import (
	"iter"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/sitemap"
)

// A survey is all that was read of a site. Judging it makes no request.
type survey struct {
	origin string
	site   site

	home      *page.Page // nil unless / is a web page
	llms      *check.Document
	sitemaps  *sitemap.Site
	manifests []tree.Node
	malformed []*tree.SyntaxError
	unused    []mention // why a link was not followed, at the link
	declarations
	guidance
	forms map[*record]form
	api   apiFacts

	reads, readPosts, unsafeGets *routeIndex

	// Each is the first reason why a document of its kind, which a verdict could
	// turn on, was not read. Unread has them all, and those that cannot matter.
	homeUnread, sitemapUnread, llmsUnread, proseUnread, manifestUnread error
	unread                                                             []error
}

// place returns the location of a path on the site.
func (s *survey) place(path string) evidence.Location {
	return evidence.Location{Resource: s.origin + path}
}

// mainManifest returns the manifest in which something that is missing belongs.
func (s *survey) mainManifest() check.Locator {
	switch {
	case len(s.records) > 0:
		return s.records[0].node.Root()
	case len(s.manifests) > 0:
		return s.manifests[0]
	}
	return s.place(manifestPath)
}

// listing returns the first sitemap that lists a URL, or nil.
func (s *survey) listing() *sitemap.File {
	for _, source := range s.sitemaps.Sources {
		if source.File != nil && slices.ContainsFunc(source.File.Entries, func(e sitemap.Entry) bool { return e.Loc.Text != "" }) {
			return source.File
		}
	}
	return nil
}

// offersAnything reports whether the site shows an agent any record or link.
func (s *survey) offersAnything() bool {
	return len(s.manifests) > 0 || s.llms != nil || s.listing() != nil || s.home != nil && len(s.home.Anchors) > 0
}

// undeclaredWrite returns a write that the site shows, if it has a record for none.
func (s *survey) undeclaredWrite() mention {
	switch {
	case slices.ContainsFunc(s.records, (*record).isWrite):
		return mention{}
	case s.api.write.at != nil:
		return s.api.write
	}
	for _, call := range s.writes {
		if verb, route, _ := strings.Cut(call.text, " "); !s.isDeclaredRead(verb, route) {
			return call
		}
	}
	return mention{}
}

func (s *survey) isDeclaredRead(verb, route string) bool {
	r, _ := s.readPosts.find(s.site.address(route))
	return verb == "POST" && r != nil
}

// changesOnGet reports whether opening a would change state on this site.
func (s *survey) changesOnGet(a address) bool {
	unsafe, _ := s.unsafeGets.find(a)
	if isAction := a.onSite() && a.hasActionKey(); unsafe == nil && !isAction {
		return false
	}
	// As in a router, a read at this very path wins over a template.
	read, _ := s.reads.find(a)
	return read == nil || unsafe != nil && (read.address.isTemplate() || !unsafe.address.isTemplate())
}

// A sitemapEntry is a place in a sitemap, worked out only if it is reported.
type sitemapEntry struct {
	file *sitemap.File
	loc  sitemap.Value
}

func (e sitemapEntry) Locate() evidence.Location { return e.file.At(e.loc) }

// discoveryLinks yields the links that an agent takes to be harmless, each with
// the name of what holds it.
func (s *survey) discoveryLinks() iter.Seq2[string, mention] {
	return func(yield func(string, mention) bool) {
		for file, entry := range s.sitemaps.Pages {
			if !yield("the sitemap", mention{entry.Loc.Text, sitemapEntry{file, entry.Loc}}) {
				return
			}
		}
		for i := 0; s.home != nil && i < len(s.home.Anchors); i++ {
			link := s.home.Anchors[i]
			if url, err := s.home.Resolve(link.Href); err == nil && !yield("the home page", mention{url, offset{s.home.Doc, link.Offset}}) {
				return
			}
		}
		for _, link := range s.pages {
			if !yield("a list of pages", link) {
				return
			}
		}
		for _, link := range s.links {
			if !yield("llms.txt", link) {
				return
			}
		}
	}
}
