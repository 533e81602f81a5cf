// Package page reads what a client without JavaScript finds in a web page: its
// text, links and forms. It reads tokens and builds no tree, so that work and
// memory are linear however the page is nested.
package page

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch/weburl"
)

// maxElements is the most anchors, links, forms or inputs, each, that are kept.
const maxElements = 50_000

// A Page is a parsed web page. It must not be modified. Offsets are positions
// in the text, for [check.Document.At].
type Page struct {
	// Doc is nil for the result of [Parse].
	Doc *check.Document
	// TextLength counts the characters outside script, style and template
	// elements, with each run of white space between them as one.
	TextLength int
	// Anchors are the a and area elements that have an href, and Links the
	// link elements.
	Anchors, Links []Link
	Forms          []Form

	base string
}

// A Link is an element with an href.
type Link struct {
	// Href is as written; see [Page.Resolve].
	Href, Rel, Type string
	Offset          int
}

// Has reports whether relation is among those of l.
func (l Link) Has(relation string) bool {
	return slices.ContainsFunc(strings.Fields(l.Rel), func(r string) bool { return strings.EqualFold(r, relation) })
}

// A Form is a form element.
type Form struct {
	// Action is as written. Method is in upper case, and GET by default.
	Action, Method string
	// Inputs are the names of its input, select, textarea and button elements,
	// with those that join it through their form attribute.
	Inputs []string
	Offset int
}

// Resource is how every check asks for the page at url, such as "/".
func Resource(url string) check.Resource { return check.Resource{URL: url, HTML: true} }

// Is reports whether doc is a web page, by its content or its label.
func Is(doc *check.Document) bool { return doc.IsHTML() || doc.MediaType() == "text/html" }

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

// Resolve returns the http or https URL that a reference in p names, minding
// the page's base element.
func (p *Page) Resolve(ref string) (string, error) {
	base, err := p.Doc.Resolve(p.base)
	if err != nil {
		base = p.Doc.URL
	}
	u, err := weburl.Resolve(base, ref)
	if err != nil {
		return "", err
	}
	return u.String(), nil
}

// Parse reads UTF-8 text. It fails only when ctx ends.
func Parse(ctx context.Context, text []byte) (*Page, error) {
	r := reader{tokens: html.NewTokenizer(bytes.NewReader(text)), formByID: map[string]int{}}
	for count := 0; ; count++ {
		if count%1024 == 0 && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		kind := r.tokens.Next()
		length := len(r.tokens.Raw())
		switch kind {
		case html.ErrorToken: // the end, since the text is in memory
			return r.finish(), nil
		case html.TextToken:
			r.text()
		case html.StartTagToken, html.SelfClosingTagToken:
			r.open(kind == html.SelfClosingTagToken)
		case html.EndTagToken:
			r.close()
		}
		r.offset += length
	}
}

type reader struct {
	page   Page
	tokens *html.Tokenizer
	offset int

	gap       int  // 1 if white space follows the last character counted
	inCode    bool // in a script or style element
	inForm    bool
	templates int // how many are open
	formByID  map[string]int
	inputs    []input
}

// An input belongs to the form with the id in owner, or else to the one around it.
type input struct {
	name, owner string
	around      int
}

func (r *reader) text() {
	if r.inCode || r.templates > 0 {
		return
	}
	for _, c := range string(r.tokens.Text()) {
		if unicode.IsSpace(c) {
			r.gap = min(r.page.TextLength, 1)
		} else {
			r.page.TextLength, r.gap = r.page.TextLength+r.gap+1, 0
		}
	}
}

func (r *reader) open(selfClosing bool) {
	name, _ := r.tokens.TagName()
	tag := atom.Lookup(name)
	switch tag {
	case atom.Script, atom.Style:
		if r.inCode = !selfClosing; selfClosing { // as in XHTML and SVG
			r.tokens.NextIsNotRawText()
		}
	case atom.Noscript, atom.Noframes, atom.Noembed, atom.Iframe:
		r.tokens.NextIsNotRawText() // their content is for just such a client
	case atom.Title, atom.Textarea:
		if selfClosing {
			r.tokens.NextIsNotRawText()
		}
	case atom.Template:
		r.templates++
	}
	if r.templates == 0 {
		r.collect(tag)
	}
}

func (r *reader) collect(tag atom.Atom) {
	switch tag {
	case atom.A, atom.Area:
		r.page.Anchors = r.appendLink(r.page.Anchors)
	case atom.Link:
		r.page.Links = r.appendLink(r.page.Links)
	case atom.Base:
		r.page.base = cmp.Or(r.page.base, r.attributes().href)
	case atom.Form:
		if r.inForm || len(r.page.Forms) == maxElements { // browsers ignore a form inside a form
			return
		}
		a := r.attributes()
		if _, taken := r.formByID[a.id]; !taken {
			r.formByID[a.id] = len(r.page.Forms)
		}
		r.page.Forms = append(r.page.Forms, Form{Action: a.action, Method: strings.ToUpper(cmp.Or(a.method, "GET")), Offset: r.offset})
		r.inForm = true
	case atom.Input, atom.Select, atom.Textarea, atom.Button:
		if a := r.attributes(); a.name != "" && (r.inForm || a.form != "") && len(r.inputs) < maxElements {
			r.inputs = append(r.inputs, input{a.name, a.form, len(r.page.Forms) - 1})
		}
	}
}

func (r *reader) appendLink(links []Link) []Link {
	if a := r.attributes(); a.href != "" && len(links) < maxElements {
		return append(links, Link{a.href, a.rel, a.mediaType, r.offset})
	}
	return links
}

func (r *reader) close() {
	switch name, _ := r.tokens.TagName(); atom.Lookup(name) {
	case atom.Script, atom.Style:
		r.inCode = false
	case atom.Template:
		r.templates = max(r.templates-1, 0)
	case atom.Form:
		r.inForm = r.inForm && r.templates > 0
	}
}

func (r *reader) finish() *Page {
	page := r.page
	for _, in := range r.inputs {
		i, ok := in.around, true
		if in.owner != "" {
			i, ok = r.formByID[in.owner]
		}
		if ok {
			page.Forms[i].Inputs = append(page.Forms[i].Inputs, in.name)
		}
	}
	return &page
}

type attributes struct{ href, rel, mediaType, id, name, form, action, method string }

func (r *reader) attributes() attributes {
	var a attributes
	fields := map[atom.Atom]*string{
		atom.Href: &a.href, atom.Rel: &a.rel, atom.Type: &a.mediaType, atom.Id: &a.id,
		atom.Name: &a.name, atom.Form: &a.form, atom.Action: &a.action, atom.Method: &a.method,
	}
	for more := true; more; {
		var key, value []byte
		key, value, more = r.tokens.TagAttr()
		if field := fields[atom.Lookup(key)]; field != nil && *field == "" {
			*field = string(bytes.TrimSpace(value))
		}
	}
	return a
}
