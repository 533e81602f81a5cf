// Package apicatalog reads the API catalog of RFC 9727, which is a linkset in the
// JSON of RFC 9264. It takes both layouts: one element for each API, with the
// relations of RFC 8631, and one element whose items are the APIs.
package apicatalog

import (
	"bytes"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
)

const (
	// Path is where a site publishes its catalog.
	Path = "/.well-known/api-catalog"
	// MediaType is the form in which every catalog must be offered.
	MediaType = "application/linkset+json"
)

// The relations by which a catalog lists APIs.
const (
	RelItem          = "item"         // an API's endpoint
	RelCatalog       = "api-catalog"  // another catalog
	RelDescription   = "service-desc" // for machines
	RelDocumentation = "service-doc"  // for people
	RelMetadata      = "service-meta"
)

// Resource is how every check asks for the catalog at url. It names the media
// type, since a server may give a web page to those who do not.
func Resource(url string) check.Resource {
	return check.Resource{
		URL: url, Accept: MediaType + ", application/json;q=0.9, */*;q=0.1",
		Plausible: func(doc *check.Document) bool { return bytes.Contains(doc.Text(), []byte("linkset")) },
	}
}

// A Link is one target of one relation.
type Link struct {
	// Relation is in lower case.
	Relation string
	// URL is the result of [check.Document.Resolve], or is as written if that failed.
	URL string
	// Type is the media type that the link promises, or "".
	Type string
	// Href is where the URL is written, and Element the entry of the linkset that
	// holds it, whose "anchor" names what the link is about.
	Href, Element tree.Node
}

// Links yields the links of doc, whose parsed form is root, in document order. It
// passes over what is no link, and accepts one target in place of an array.
func Links(doc *check.Document, root tree.Node) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		for _, element := range root.Get("linkset").Items() {
			for relation, targets := range element.Members() {
				link := Link{Relation: strings.ToLower(relation), Element: element}
				if link.read(doc, targets) && !yield(link) {
					return
				}
				for _, target := range targets.Items() {
					if link.read(doc, target) && !yield(link) {
						return
					}
				}
			}
		}
	}
}

func (l *Link) read(doc *check.Document, target tree.Node) bool {
	l.Href, l.Type = target.Get("href"), target.Get("type").Text()
	if l.URL = l.Href.Text(); strings.TrimSpace(l.URL) == "" {
		return false
	}
	if url, err := doc.Resolve(l.URL); err == nil {
		l.URL = url
	}
	return true
}

// PromisesOpenAPI reports whether a link with this URL and media type is plainly
// one to an OpenAPI description: the type says so, or the file is called
// something like openapi.json or swagger.yaml.
func PromisesOpenAPI(url, mediaType string) bool {
	url, _, _ = strings.Cut(url, "?")
	stem, extension, _ := strings.Cut(strings.ToLower(path.Base(url)), ".")
	return strings.Contains(strings.ToLower(mediaType), "openapi") ||
		(stem == "openapi" || stem == "swagger") && slices.Contains([]string{"json", "yaml", "yml"}, extension)
}
