// Package page reads what a client without JavaScript finds in a web page: its
// text, links and forms. It reads tokens and builds no tree, so that work and
// memory are linear however the page is nested.
package page

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/lazy"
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

const (
	// maxRedirector is the most bytes of a script that only redirects.
	maxRedirector = 2 << 10
	// maxDelay is the most seconds after which a refresh is a redirect.
	maxDelay = 10
)

// Refresh is the relation of a [Page.Redirect] that a meta element makes, and no script.
const Refresh = "refresh"

// refreshTarget reads a value such as "0; url='/next'". Without a URL it only
// reloads, and after a long delay it ends a visit.
func refreshTarget(refresh Meta) *Link {
	target := strings.TrimLeft(refresh.Content, "0123456789")
	if delay, _ := strconv.Atoi(strings.TrimSuffix(refresh.Content, target)); delay > maxDelay { // none is 0
		return nil
	}
	target = strings.TrimLeft(target, "0123456789.;, \t\n")
	if name, value, ok := strings.Cut(target, "="); ok && strings.EqualFold(strings.TrimSpace(name), "url") {
		target = value
	}
	if target = strings.Trim(target, ` '"`); target == "" {
		return nil
	}
	return &Link{Href: target, Rel: Refresh, Offset: refresh.Offset}
}

// navigation matches a change of location, and its target if that is a plain string.
var navigation = lazy.Regexp(`\blocation(?:(?:\.href|\.pathname)?\s*=|\.(?:replace|assign)\s*\()\s*(?:["']([^"'\\\n]+)["']\s*(?:[;)}\n]|$)|[^=\s])`)

func scriptTarget(source []byte, programs []Span) *Link {
	for _, program := range programs {
		code := source[program.Start:program.End]
		if len(code) > maxRedirector || bytes.Contains(code, []byte("click")) || bytes.Contains(code, []byte("submit")) {
			continue
		}
		if match := navigation().FindSubmatchIndex(code); match != nil {
			return &Link{Href: string(navigation().Expand(nil, []byte("$1"), code, match)), Offset: program.Start + match[0]}
		}
	}
	return nil
}
