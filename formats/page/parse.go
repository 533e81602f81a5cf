package page

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/agentready/agentready/internal/formats/markup"
)

// maxElements is the most elements of one kind that are kept.
const maxElements = 50_000

// maxLinkText is about the most bytes that are kept of a link's text.
const maxLinkText = 200

// Parse reads a page in UTF-8. It fails only when ctx ends.
func Parse(ctx context.Context, text []byte) (*Page, error) {
	r := reader{source: text, tag: tag{tokens: markup.NewTokens(text)}}
	r.text.content = make([]byte, 0, len(text)/4)
	r.page.Anchors = slices.Grow(r.page.Anchors, min(bytes.Count(text, []byte("<a ")), maxElements))
	for count := 0; ; count++ {
		if count%1024 == 0 && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		switch token := r.tag.tokens.Next(); token {
		case html.ErrorToken:
			return r.finish(), nil
		case html.TextToken:
			r.readText()
		case html.StartTagToken, html.SelfClosingTagToken:
			r.tag.read(token, text)
			r.open(&r.tag)
		case html.EndTagToken:
			r.tag.read(token, text)
			r.close(&r.tag)
		case html.CommentToken, html.DoctypeToken:
		}
	}
}

type reader struct {
	source []byte
	tag    tag
	page   Page

	code      code
	templates int // how many are open
	text      text
	forms     forms
	signs     signs
	panel     panel
	words     []byte // of the open a element
	inLink    bool
}

// code says what the open script or style element holds.
type code int

const (
	noCode code = iota
	program
	linkedData
	otherCode
)

func (r *reader) readText() {
	switch span := (Span{r.tag.tokens.Start, r.tag.tokens.End}); {
	case r.templates > 0:
	case r.code == noCode:
		words := r.source[r.tag.tokens.Start:r.tag.tokens.End]
		if bytes.IndexByte(words, '&') >= 0 { // the tokenizer's form is a copy
			words = r.tag.tokens.Text()
		}
		if r.text.add(words); r.inLink && len(r.words) < maxLinkText {
			r.words = append(r.words, words[:min(len(words), maxLinkText)]...)
		}
	case r.code == linkedData:
		r.page.JSONLD = keep(r.page.JSONLD, span)
	case r.code == program:
		r.signs.programs = keep(r.signs.programs, span)
	}
}

// open reads on into noscript, noframes and iframe elements, whose content is
// for just such a client as this.
func (r *reader) open(t *tag) {
	switch t.kind {
	case atom.Script, atom.Style:
		code := codeIn(t)
		r.signs.scripted = r.signs.scripted || code == program && r.templates == 0
		if !t.selfClosing {
			r.code = code
		}
	case atom.Noscript, atom.Noframes, atom.Noembed, atom.Iframe:
		t.tokens.NextIsNotRawText()
	case atom.Template:
		r.templates++
	}
	if t.selfClosing { // as a script or a title may be in XHTML and SVG
		t.tokens.NextIsNotRawText()
	}
	if r.templates > 0 {
		return
	}
	r.collect(t)
	r.forms.open(t, r.tag.tokens.Start, &r.text)
	if !t.selfClosing {
		r.panel.open(t, r.tag.tokens.Start, &r.text)
		r.text.open(t)
	}
	r.text.separate(t)
	r.signs.open(t, &r.text)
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
		before := len(p.Anchors)
		p.Anchors = r.appendLink(p.Anchors, "href")
		r.inLink, r.words = len(p.Anchors) > before, r.words[:0]
	case atom.Frame:
		p.Anchors = r.appendLink(p.Anchors, "src")
	case atom.Iframe:
		p.Frames = r.appendLink(p.Frames, "src")
	case atom.Link:
		p.Links = r.appendLink(p.Links, "href")
	case atom.Img:
		if !r.text.aside.isOpen() && t.get("alt") != "" {
			p.Captions++
		}
	case atom.Base:
		p.base = cmp.Or(p.base, t.get("href"))
	case atom.Html:
		p.Lang = cmp.Or(p.Lang, t.get("lang"), t.get("xml:lang"))
	case atom.Meta:
		r.readMeta(t)
	}
	if hidesAddress(t) {
		r.page.HiddenAddresses = keep(r.page.HiddenAddresses, r.tag.tokens.Start)
	}
}

// hidesAddress knows how Cloudflare writes an e-mail address.
func hidesAddress(t *tag) bool {
	isInline := t.kind == atom.A || t.kind == atom.Span
	return isInline && t.mayMention("mail") && (t.has("data-cfemail") || t.holds("href", "/email-protection#"))
}

func (r *reader) appendLink(links []Link, address string) []Link {
	t := &r.tag
	link := Link{Href: t.get(address), Rel: t.get("rel"), Type: t.get("type"), Offset: r.tag.tokens.Start}
	if link.Href == "" {
		return links
	}
	link.Acts = link.Has("nofollow") || slices.ContainsFunc(t.attributes, namesMethod)
	return keep(links, link)
}

// namesMethod knows the attributes by which Rails, Turbo, htmx and others make a link write.
func namesMethod(a attribute) bool {
	if bytes.HasSuffix(a.key, []byte("method")) {
		return !bytes.EqualFold(a.value, []byte("get"))
	}
	_, verb, found := bytes.Cut(a.key, []byte("hx-"))
	return found && slices.Contains([]string{"post", "put", "patch", "delete"}, string(verb)) || bytes.HasSuffix(a.key, []byte("confirm"))
}

func (r *reader) readMeta(t *tag) {
	meta := Meta{strings.ToLower(t.get("name")), t.get("content"), r.tag.tokens.Start}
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

func (r *reader) close(t *tag) {
	if t.kind == atom.Script || t.kind == atom.Style {
		r.code = noCode
	}
	if r.templates > 0 {
		if t.kind == atom.Template {
			r.templates--
		}
		return
	}
	if t.kind == atom.A && r.inLink {
		r.page.Anchors[len(r.page.Anchors)-1].Text, r.inLink = string(bytes.TrimSpace(r.words)), false
	}
	if r.panel.endsEmpty(t, &r.text) {
		r.page.EmptyPanels = keep(r.page.EmptyPanels, r.panel.offset)
	}
	r.forms.close(t, &r.text)
	r.text.close(t)
	r.text.separate(t)
	r.signs.close(t, &r.text)
}

func (r *reader) finish() *Page {
	page := r.page
	page.Forms = r.forms.finish()
	r.text.finish(&page)
	r.signs.finish(&page, &r.text, r.source)
	page.Wall = r.forms.wall(&page)
	return &page
}

func keep[T any](list []T, element T) []T {
	if len(list) == maxElements {
		return list
	}
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list)) // append alone grows a long list in many small steps
	}
	return append(list, element)
}

// A tag is the tokenizer's current start or end tag.
type tag struct {
	tokens      *markup.Tokens
	kind        atom.Atom // 0 for a custom element
	name        []byte    // in lower case
	selfClosing bool
	raw         []byte // what follows the name, as it is written

	attributes []attribute
	more       bool // attributes are read only when one is wanted
}

type attribute struct{ key, value []byte }

func (t *tag) read(token html.TokenType, source []byte) {
	raw := source[t.tokens.Start+1 : t.tokens.End]
	if token == html.EndTagToken {
		raw = raw[1:]
	}
	end := 0
	for end < len(raw) && raw[end] != ' ' && raw[end] != '>' {
		end++
	}
	t.name, t.raw, t.kind = raw[:end], raw[end:], atom.Lookup(raw[:end])
	if t.kind == 0 { // only such a name is worth the tokenizer's copy
		t.name, _ = t.tokens.TagName()
		t.kind, t.raw = atom.Lookup(t.name), raw
	}
	t.selfClosing, t.attributes, t.more = token == html.SelfClosingTagToken, t.attributes[:0], len(t.raw) > 1
}

// lookup returns the first attribute named key.
func (t *tag) lookup(key string) (value []byte, ok bool) {
	for t.more {
		var a attribute
		a.key, a.value, t.more = t.tokens.TagAttr()
		t.attributes = append(t.attributes, a)
	}
	for i := range t.attributes {
		if a := &t.attributes[i]; string(a.key) == key {
			return a.value, true
		}
	}
	return nil, false
}

// get returns the value of an attribute without the space around it.
func (t *tag) get(key string) string {
	value, _ := t.lookup(key)
	return string(bytes.TrimSpace(value))
}

func (t *tag) has(key string) bool {
	_, ok := t.lookup(key)
	return ok
}

// holds reports whether the value of an attribute contains part.
func (t *tag) holds(key, part string) bool {
	value, _ := t.lookup(key)
	return bytes.Contains(value, []byte(part))
}

// mayMention is a quick test, by which most tags are spared the reading of their attributes.
func (t *tag) mayMention(word string) bool {
	return len(t.attributes) > 0 || bytes.Contains(t.raw, []byte(word))
}

// hides reports whether t takes itself, and all that is in it, out of sight.
func (t *tag) hides() bool {
	return t.mayMention("hidden") && (t.has("hidden") || t.get("aria-hidden") == "true") ||
		t.mayMention("none") && strings.Contains(strings.ReplaceAll(t.get("style"), " ", ""), "display:none")
}

// isVoid reports whether t has no end tag.
func (t *tag) isVoid() bool {
	switch t.kind {
	case atom.Area, atom.Br, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta, atom.Source:
		return true
	}
	return t.selfClosing
}
