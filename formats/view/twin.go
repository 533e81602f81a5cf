package view

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/formats/markup"
)

// Markdown returns the content of a page, to be published as its twin: its main
// element if it has one, less menus and controls, with absolute links. Nothing is
// cut. The page must come from [page.Read].
func Markdown(ctx context.Context, p *page.Page) (string, error) {
	source, isMain := mainOf(p.Doc.Text())
	c := converter{style: style{bullet: "-", rule: "---", emphasis: "*", fences: true, rows: true}, page: p, most: 8*len(source) + 1<<20}
	c.drops = func(t html.Token) bool {
		return isFurniture(t) || !isMain && (t.DataAtom == atom.Aside || t.DataAtom == atom.Footer)
	}
	if err := c.convert(ctx, source); err != nil {
		return "", err
	} else if len(c.out) > c.most {
		return "", fmt.Errorf("the Markdown of %s would be many times the size of its HTML", p.Doc.URL)
	}
	return printable(bytes.TrimSpace(c.out)) + "\n", nil
}

// mainOf returns the first main element of a page, or else all of it.
func mainOf(source []byte) (_ []byte, found bool) {
	var kind atom.Atom
	start, depth := 0, 0
	for t, at := range tokens(source) {
		switch {
		case depth == 0 && t.Type == html.StartTagToken && (t.DataAtom == atom.Main || markup.Attribute(t.Attr, "role") == "main"):
			kind, start, depth = t.DataAtom, at.End, 1
		case depth > 0 && t.DataAtom == kind && t.Type == html.StartTagToken:
			depth++
		case depth > 0 && t.DataAtom == kind && t.Type == html.EndTagToken:
			if depth--; depth == 0 {
				return source[start:at.Start], true
			}
		}
	}
	return source[start:], depth > 0
}

// furniture has the classes and roles by which generators mark what is not content.
var furniture = []string{
	"navigation", "search", "dialog", "toc", "table-of-contents", "breadcrumb", "breadcrumbs",
	"headerlink", "linenos", "linenodiv", "lnt", "ln", "skip-link", "sr-only",
}

func isFurniture(t html.Token) bool {
	switch t.DataAtom {
	case atom.Title, atom.Script, atom.Style, atom.Template, atom.Iframe, atom.Svg, atom.Nav, atom.Button, atom.Select, atom.Dialog:
		return true
	case atom.Div, atom.Span, atom.Ul, atom.Ol, atom.A, atom.Aside, atom.Form: // others may have no end tag
		names := strings.Fields(markup.Attribute(t.Attr, "class") + " " + markup.Attribute(t.Attr, "role"))
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(furniture, name) })
	}
	return false
}

// isOrnament reports whether a link's text is only the mark beside a heading, or nothing.
func isOrnament(text string) bool { return strings.Trim(text, " \\#¶§🔗\u200b") == "" }

// absolute returns the address that a twin gives for ref, or "" if it gives none.
func absolute(p *page.Page, ref string) string {
	ref, fragment, _ := strings.Cut(strings.TrimSpace(ref), "#")
	address, err := p.Resolve(ref)
	switch {
	case strings.HasPrefix(ref, "mailto:"), strings.HasPrefix(ref, "tel:"):
		return ref
	case err != nil || ref == "":
		return ""
	case fragment != "":
		return address + "#" + strings.NewReplacer("%25", "%", "%2F", "/").Replace(url.PathEscape(fragment))
	}
	return address
}
