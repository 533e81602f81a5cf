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
	"github.com/agentready/agentready/internal/formats/actions"
	"github.com/agentready/agentready/internal/formats/route"
)

// manifestPath is where advice puts a manifest. The matrix fixes no place.
const manifestPath = "/.well-known/uaix-agent-access.json"

// A survey is all that was read of a site. Judging it makes no request.
type survey struct {
	origin, base string
	*actions.Routes

	home     *page.Page // nil unless / is a web page
	llms     *check.Document
	sitemaps *sitemap.Site
	declarations
	guidance
	forms map[*record]form
	api   apiFacts

	reads, readPosts, unsafeGets *route.Index[*record]

	// Each is the first reason why a document of its kind, which a verdict could
	// turn on, was not read. Err is that of the manifests. Unread has them all, and
	// those that cannot matter.
	homeUnread, sitemapUnread, llmsUnread, proseUnread error
}

// place returns the location of a path on the site.
func (s *survey) place(path string) evidence.Location {
	return evidence.Location{Resource: s.origin + path}
}

// mainManifest returns the manifest in which something that is missing belongs.
func (s *survey) mainManifest() check.Locator {
	switch {
	case len(s.records) > 0:
		return s.records[0].Node.Root()
	case len(s.Manifests) > 0:
		return s.Manifests[0]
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
	return len(s.Manifests) > 0 || s.llms != nil || s.listing() != nil || s.home != nil && len(s.home.Anchors) > 0
}

// followsMatrix reports whether a manifest is meant for the matrix. Other formats
// share most of the paths, and list endpoints with a method too.
func (s *survey) followsMatrix() bool {
	return len(s.claimed) > 0 ||
		slices.ContainsFunc(s.Manifests, func(root tree.Node) bool { return containsAny(pathOf(root.Resource()), "uaix", "agent-compatibility") }) ||
		slices.ContainsFunc(s.records, func(r *record) bool {
			return r.fields[fieldSideEffectStatus].Exists() || slices.ContainsFunc(r.fields[fieldResultURL:matrixFields], tree.Node.Exists)
		})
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
		if verb, path, _ := strings.Cut(call.text, " "); !s.isDeclaredRead(verb, path) {
			return call
		}
	}
	return mention{}
}

func (s *survey) isDeclaredRead(verb, path string) bool {
	r, _ := s.readPosts.Find(s.Site.Address(path))
	return verb == "POST" && r != nil
}

// changesOnGet reports whether opening a would change state on this site.
func (s *survey) changesOnGet(a route.Address) bool {
	unsafe, _ := s.unsafeGets.Find(a)
	if isAction := a.Host == "" && a.HasActionKey(); unsafe == nil && !isAction {
		return false
	}
	// As in a router, a read at this very path wins over a template.
	read, _ := s.reads.Find(a)
	return read == nil || unsafe != nil && (read.Address.IsTemplate() || !unsafe.Address.IsTemplate())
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
		for _, page := range s.Pages {
			if !yield("a list of pages", mention{page.Route, page.At}) {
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
