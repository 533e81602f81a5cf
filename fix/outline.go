package fix

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/lazy"
)

// An outline is what a page says of itself.
type outline struct {
	// titles are what it may be called, and notes what may be said of it, the best first.
	titles, notes []string
	// navigation has the links of its menus, as they are written.
	navigation []string
}

func outlineOf(p *page.Page) outline {
	o := outline{titles: []string{p.Title}, notes: []string{p.Description, ""}}
	root, err := html.Parse(bytes.NewReader(p.Doc.Text()))
	if err != nil { // it nests too deeply
		return o
	}
	inOpening := true
	for n := range root.Descendants() {
		switch n.DataAtom {
		case atom.A:
			if href := attribute(n, "href"); isIn(n, atom.Nav) && (href == "#" || !strings.HasPrefix(href, "#")) {
				o.navigation = append(o.navigation, href)
			}
		case atom.H1:
			if o.titles = append(o.titles, wordsOf(n)); len(o.titles) == 2 {
				o.notes[1], inOpening = "", true // what stands above the heading is a banner
			}
		case atom.H2, atom.H3:
			if inOpening = false; wordsOf(n) == p.Description { // a generator has taken the first line
				o.notes[0] = ""
			}
		case atom.P:
			if inOpening && o.notes[1] == "" && !isIn(n, atom.Nav, atom.Aside, atom.Footer, atom.Form, atom.Li, atom.Dd, atom.Td) {
				o.notes[1] = sentence().FindString(wordsOf(n))
			}
		}
	}
	return o
}

// isIn takes an element with the role of navigation for a nav.
func isIn(n *html.Node, kinds ...atom.Atom) bool {
	for outer := range n.Ancestors() {
		if slices.Contains(kinds, outer.DataAtom) || attribute(outer, "role") == "navigation" {
			return true
		}
	}
	return false
}

func attribute(n *html.Node, key string) string {
	if at := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); at >= 0 {
		return n.Attr[at].Val
	}
	return ""
}

// sentence matches the first of a paragraph, if that is long enough to say something.
var sentence = lazy.Regexp(`^(.{30,250}?[^.\s]{3}[.!?]( |$)|[^。！？]{10,120}[。！？])`)

// wordsOf leaves out the mark by which a heading links to itself.
func wordsOf(n *html.Node) string {
	var words strings.Builder
	for child := range n.Descendants() {
		switch parent := child.Parent.DataAtom; {
		case child.DataAtom == atom.Br:
			words.WriteByte(' ')
		case child.Type != html.TextNode, parent == atom.Script, parent == atom.Style, parent == atom.Title:
		case parent != atom.A || strings.Trim(child.Data, " #¶§🔗\u200b\uf0c1") != "":
			words.WriteString(child.Data)
		}
	}
	return strings.Join(strings.Fields(words.String()), " ")
}

// outlineOfMarkdown has a note only for a README, as other pages quote warnings and tips.
func outlineOfMarkdown(ctx context.Context, name string, text []byte) outline {
	f, err := llmstxt.Parse(ctx, text)
	if err != nil || len(f.Headings) == 0 {
		return outline{titles: []string{""}}
	} else if name != "README.md" {
		f.Summary = ""
	}
	return outline{titles: []string{f.Headings[0].Text}, notes: []string{f.Summary}}
}
