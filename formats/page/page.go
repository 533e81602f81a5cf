// Package page reads what a client without JavaScript finds in a web page: its
// text, links and forms. It reads tokens and builds no tree, so that work and
// memory are linear however the page is nested.
package page

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch/weburl"
)

// A Page is a parsed web page. It must not be modified. Offsets are positions
// in the text, for [check.Document.At]. Each list ends at 50,000 elements.
type Page struct {
	// Doc is nil for the result of [Parse].
	Doc *check.Document
	// Title, Description and Lang are what the title element, the description
	// meta element and the html element say, or "".
	Title, Description, Lang string
	// TextLength counts the characters outside script, style and template
	// elements, with each run of white space between them as one.
	TextLength int
	// Content is the text that is the page's own, with single spaces between
	// words. It leaves out the title, menus, sidebars, footers, drawings, a skip link,
	// a cookie banner, a pointer to llms.txt and a request to turn JavaScript on.
	// Main is the part of it in the main element.
	Content, Main string
	// Captions counts the images outside menus that have an alt text.
	Captions int
	// Code holds the parts of Content that are in pre elements.
	Code []string
	// Anchors are the a and area elements that have an href, with the frames of a
	// frameset. Links are the link elements, and Frames the iframe elements.
	Anchors, Links, Frames []Link
	// Metas are the meta elements that have a name, such as robots directives.
	Metas []Meta
	// JSONLD is the text of each script element of type application/ld+json.
	JSONLD []Span
	Forms  []Form
	// Redirect is set if the page has next to no content, and sends a browser
	// on by a script or a meta refresh. Its Href is "" if a script computes it.
	Redirect *Link
	// Wall is set if the page only stands in the way of another.
	Wall Wall
	// InNoscript is set if nearly all of Content is in noscript elements.
	InNoscript bool
	// EmptyPanels are the offsets of the tabs and accordion panels that hold nothing.
	EmptyPanels []int
	// HiddenAddresses are the offsets of e-mail addresses that only a script can decode.
	HiddenAddresses []int

	base  string
	shell bool
}

// A Meta is a meta element.
type Meta struct {
	// Name is in lower case.
	Name, Content string
	Offset        int
}

// A Span is the text from the offset Start up to End.
type Span struct{ Start, End int }

// Resource is how every check asks for the page at url, such as "/".
func Resource(url string) check.Resource { return check.Resource{URL: url, HTML: true, Partial: true} }

// Is reports whether doc is a web page, by its content or its label.
func Is(doc *check.Document) bool {
	return (doc.IsHTML() || doc.MediaType() == "text/html") && !IsOpaque(doc)
}

// IsOpaque reports whether a client gets no text from doc: its bytes are packed
// or binary, or it is a program's source that the server did not run.
func IsOpaque(doc *check.Document) bool {
	return !strings.HasPrefix(http.DetectContentType(doc.Body), "text/") || bytes.HasPrefix(doc.Text(), []byte("<?php"))
}

// Read parses doc, once in a scan. It fails only when ctx ends.
func Read(ctx context.Context, doc *check.Document) (*Page, error) {
	return check.Parse(doc, "page", func() (*Page, error) {
		p, err := Parse(ctx, doc.Text())
		if err != nil {
			return nil, err
		}
		if len(p.Content) <= maxWall && (p.shell || len(p.Forms) > 0) && NamesSignIn(doc.URL) {
			p.Wall = WallSignIn
		}
		base, _ := doc.Resolve(p.base) // a browser passes over one that is malformed
		p.Doc, p.base = doc, cmp.Or(base, doc.URL)
		return p, nil
	})
}

// IsShell reports whether p has next to no content until a script draws it. A
// page that is merely short is no shell, nor is one that only redirects.
func (p *Page) IsShell() bool { return p.shell }

// Resolve returns the http or https URL that a reference in p names, minding
// the page's base element.
func (p *Page) Resolve(ref string) (string, error) { return weburl.Join(p.base, ref) }
