// Package page reads what a client without JavaScript finds in a web page: its
// text, links and forms. It reads tokens and builds no tree, so that work and
// memory are linear however the page is nested.
package page

import (
	"bytes"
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
	// words. It leaves out the title, menus, sidebars, footers, drawings and a
	// request to turn JavaScript on. Main is the part of it in the main element.
	Content, Main string
	// ContentOffset is that of the first main, article or h1 element, and
	// Preamble is how much of TextLength comes before it. Without one, both are 0.
	ContentOffset, Preamble int
	// Anchors are the a and area elements that have an href, and Links the
	// link elements.
	Anchors, Links []Link
	// Metas are the meta elements that have a name, such as robots directives.
	Metas []Meta
	// JSONLD is the text of each script element of type application/ld+json.
	JSONLD []Span
	Forms  []Form
	// Redirect is set if the page has next to no content, and sends a browser
	// on by a script or a meta refresh. Its Href is "" if a script computes it.
	Redirect *Link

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
	text := doc.Text()
	return !strings.HasPrefix(http.DetectContentType(doc.Body), "text/") || bytes.HasPrefix(text, []byte("<?php"))
}

// Read parses doc, once in a scan. It fails only when ctx ends.
func Read(ctx context.Context, doc *check.Document) (*Page, error) {
	return check.Parse(doc, "page", func() (*Page, error) {
		p, err := Parse(ctx, doc.Text())
		if err == nil {
			p.Doc = doc
		}
		return p, err
	})
}

// IsShell reports whether p has next to no content until a script draws it. A
// page that is merely short is no shell, nor is one that only redirects.
func (p *Page) IsShell() bool { return p.shell }

// Resolve returns the http or https URL that a reference in p names, minding
// the page's base element.
func (p *Page) Resolve(ref string) (string, error) {
	if p.Doc == nil {
		return resolve(p.base, ref)
	}
	base, err := p.Doc.Resolve(p.base)
	if err != nil {
		base = p.Doc.URL
	}
	return resolve(base, ref)
}

func resolve(base, ref string) (string, error) {
	u, err := weburl.Resolve(base, ref)
	if err != nil {
		return "", err
	}
	return u.String(), nil
}
