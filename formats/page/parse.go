package page

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxElements is the most elements of one kind that are kept.
const maxElements = 50_000

// Parse reads UTF-8 text. It fails only when ctx ends.
func Parse(ctx context.Context, text []byte) (*Page, error) {
	tokens := html.NewTokenizer(bytes.NewReader(text))
	r := reader{source: text, tag: tag{tokens: tokens}}
	for count := 0; ; count++ {
		if count%1024 == 0 && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		kind, raw := tokens.Next(), tokens.Raw()
		switch kind {
		case html.ErrorToken: // the end, since the text is in memory
			return r.finish(), nil
		case html.TextToken:
			r.readText(len(raw))
		case html.StartTagToken, html.SelfClosingTagToken:
			r.tag.reset(raw[len("<"):])
			r.open(kind == html.SelfClosingTagToken)
		case html.EndTagToken:
			r.tag.reset(raw[len("</"):])
			r.close()
		}
		r.offset += len(raw)
	}
}

type reader struct {
	page   Page
	source []byte
	tag    tag
	offset int

	code      code
	templates int // how many are open
	text      text
	forms     forms
	signs     signs
}

// code says what the open script or style element holds.
type code int

const (
	noCode code = iota
	program
	linkedData
	otherCode
)

func (r *reader) readText(length int) {
	switch span := (Span{r.offset, r.offset + length}); {
	case r.templates > 0:
	case r.code == noCode:
		r.text.add(r.tag.tokens.Text())
	case r.code == linkedData:
		r.page.JSONLD = keep(r.page.JSONLD, span)
	case r.code == program:
		r.signs.programs = keep(r.signs.programs, span)
	}
}

func (r *reader) open(selfClosing bool) {
	switch t := &r.tag; t.kind {
	case atom.Script, atom.Style:
		if r.code = codeIn(t); r.code == program && r.templates == 0 {
			r.signs.scripted = true
		}
		if selfClosing { // as in XHTML and SVG
			r.code = noCode
			t.tokens.NextIsNotRawText()
		}
	case atom.Noscript, atom.Noframes, atom.Noembed, atom.Iframe:
		t.tokens.NextIsNotRawText() // their content is for just such a client
	case atom.Title, atom.Textarea:
		if selfClosing {
			t.tokens.NextIsNotRawText()
		}
	case atom.Template:
		r.templates++
	}
	if r.templates > 0 {
		return
	}
	r.collect(&r.tag)
	if !selfClosing {
		r.text.open(&r.tag, r.offset)
	}
	r.text.separate(&r.tag)
	r.signs.open(&r.tag, &r.text, selfClosing)
}

func codeIn(t *tag) code {
	mediaType, _, _ := strings.Cut(strings.ToLower(t.get("type")), ";")
	switch {
	case t.kind == atom.Style:
		return otherCode
	case strings.TrimSpace(mediaType) == "application/ld+json":
		return linkedData
	case mediaType == "", strings.HasSuffix(mediaType, "module"), strings.HasSuffix(mediaType, "script"), mediaType == "text/babel":
		return program
	}
	return otherCode
}

func (r *reader) collect(t *tag) {
	switch p := &r.page; t.kind {
	case atom.A, atom.Area:
		p.Anchors = r.appendLink(p.Anchors)
	case atom.Link:
		p.Links = r.appendLink(p.Links)
	case atom.Base:
		p.base = cmp.Or(p.base, t.get("href"))
	case atom.Html:
		p.Lang = cmp.Or(p.Lang, t.get("lang"), t.get("xml:lang"))
	case atom.Meta:
		r.readMeta(t)
	case atom.Form:
		r.forms.open(t, r.offset)
	case atom.Input, atom.Select, atom.Textarea, atom.Button:
		r.forms.addControl(t, r.offset)
	}
}

func (r *reader) appendLink(links []Link) []Link {
	if href := r.tag.get("href"); href != "" {
		return keep(links, Link{Href: href, Rel: r.tag.get("rel"), Type: r.tag.get("type"), Offset: r.offset})
	}
	return links
}

func (r *reader) readMeta(t *tag) {
	meta := Meta{strings.ToLower(t.get("name")), t.get("content"), r.offset}
	if meta.Name != "" {
		r.page.Metas = keep(r.page.Metas, meta)
	}
	if meta.Name == "description" {
		r.page.Description = cmp.Or(r.page.Description, meta.Content)
	}
	if strings.EqualFold(t.get("http-equiv"), "refresh") && r.signs.refresh.Content == "" {
		r.signs.refresh, r.signs.fallback = meta, r.text.noscript.isOpen()
	}
}

func (r *reader) close() {
	t := &r.tag
	if t.kind == atom.Script || t.kind == atom.Style {
		r.code = noCode
	}
	if r.templates > 0 {
		if t.kind == atom.Template {
			r.templates--
		}
		return
	}
	if t.kind == atom.Form {
		r.forms.inside = false
	}
	r.text.close(t)
	r.text.separate(t)
	r.signs.close(t, &r.text)
}

func (r *reader) finish() *Page {
	page := r.page
	page.Forms = r.forms.finish()
	r.text.finish(&page)
	r.signs.finish(&page, &r.text, r.source)
	return &page
}

func keep[T any](list []T, element T) []T {
	if len(list) == maxElements {
		return list
	}
	return append(list, element)
}
