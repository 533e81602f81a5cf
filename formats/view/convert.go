package view

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/formats/markup"
	"github.com/agentready/agentready/internal/lazy"
)

// A style holds the options that a client gives turndown, the converter that both use.
type style struct {
	bullet, rule, emphasis string
	underlines             bool // the first two levels of heading
	fences                 bool // code, and does not indent it
	rows                   bool // keeps a table's; otherwise each cell is a paragraph
}

// maxDepth bounds how often a text is rewritten. Deeper elements give only their text.
const maxDepth = 32

// A converter writes Markdown as the tokens come, and builds no tree. What an
// element does to its content, it does at its end.
type converter struct {
	style
	drops func(html.Token) bool
	// page is set for a twin, which is written to be read, and not as turndown would.
	page    *page.Page
	most    int // bytes of out, past which every cut has fallen
	out     []byte
	frames  []frame // the first is the page's
	space   bool    // is due before the next word
	marks   []mark
	dropped []string

	dropping atom.Atom // the element that is being passed over
	depth    int       // of those
}

// A frame is an open element that rewrites its content.
type frame struct {
	kind  atom.Atom
	start int // in out
	// label is a link's target, an item's marker, or the language of a block of code.
	label string
	count int // a heading's level, the number of a list's next item, or that of a row's cells
	// verbatim is set where white space is kept, and code where nothing is escaped.
	verbatim, code bool
}

// A mark says that the token from start to end brought the output to a size.
type mark struct{ size, start, end int }

// tokens yields those of a page, each with its place. It reads on into noscript elements.
func tokens(source []byte) iter.Seq2[html.Token, page.Span] {
	return func(yield func(html.Token, page.Span) bool) {
		z := markup.NewTokens(source)
		for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
			t := z.Token()
			if kind == html.SelfClosingTagToken || t.DataAtom == atom.Noscript {
				z.NextIsNotRawText()
			}
			if !yield(t, page.Span{Start: z.Start, End: z.End}) {
				return
			}
		}
	}
}

func (c *converter) convert(ctx context.Context, source []byte) error {
	c.frames = []frame{{}}
	for t, at := range tokens(source) {
		size := len(c.out)
		if size > c.most || ctx.Err() != nil {
			break
		}
		if c.take(t); len(c.out) > size {
			c.marks = append(c.marks, mark{len(c.out), at.Start, at.End})
		}
	}
	c.closeFrom(1)
	return context.Cause(ctx)
}

// origin returns about where in the source the output came to pass a size.
func (c *converter) origin(size int) (offset int) {
	for _, m := range c.marks {
		if offset = m.end; m.size > size {
			return max(m.start, m.end-(m.size-size))
		}
	}
	return offset
}

func (c *converter) top() *frame { return &c.frames[len(c.frames)-1] }

func (c *converter) take(t html.Token) {
	switch {
	case t.Type == html.StartTagToken && (t.DataAtom == c.dropping && c.depth > 0 || c.depth == 0 && c.drops(t)):
		if c.dropping, c.depth = t.DataAtom, c.depth+1; !slices.Contains(c.dropped, t.Data) {
			c.dropped = append(c.dropped, t.Data)
		}
	case c.depth > 0:
		if t.Type == html.EndTagToken && t.DataAtom == c.dropping {
			c.depth--
		}
	case t.Type == html.TextToken:
		c.text(t.Data)
	case t.Type == html.EndTagToken:
		c.close(t.DataAtom)
	case t.Type == html.StartTagToken, t.Type == html.SelfClosingTagToken:
		c.open(t)
	}
}

var (
	escapes = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer(`\`, `\\`, "*", `\*`, "`", "\\`", "[", `\[`, "]", `\]`, "_", `\_`)
	})
	addressEscapes = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer("(", `\(`, ")", `\)`, "<", `\<`, ">", `\>`) })
	// blockOpening matches a start that Markdown would take for a list, a heading or the like.
	blockOpening = lazy.Regexp(`^(?:(\d+)(\. )|(-|\+ |=|#{1,6} |~~~|>))`)
)

const blanks = " \t\r\n"

func (c *converter) text(s string) {
	f, words := c.top(), s
	keepsSpace := !c.space && strings.TrimLeft(s, blanks) != s // and so can open no block
	if !f.verbatim {
		words = strings.Join(strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(blanks, r) }), " ")
		c.space = c.space || strings.TrimLeft(s, blanks) != s
	}
	if words == "" {
		return
	}
	if !f.code {
		words = c.escape(words, c.startsLine() || c.page == nil && !keepsSpace)
	}
	c.inline(words)
	c.space = !f.verbatim && strings.TrimRight(s, blanks) != s
}

func (c *converter) escape(words string, mayOpenBlock bool) string {
	if words = escapes().Replace(words); mayOpenBlock && blockOpening().MatchString(words) {
		words = blockOpening().ReplaceAllString(words, `$1\$2$3`)
	}
	if c.page != nil {
		words = strings.ReplaceAll(words, "<", `\<`)
	}
	return words
}

func (c *converter) startsLine() bool {
	return len(c.out) == 0 || c.out[len(c.out)-1] == '\n'
}

func (c *converter) inline(s string) {
	if c.space && !c.startsLine() {
		c.out = append(c.out, ' ')
	}
	c.out, c.space = append(c.out, s...), false
}

// endLines makes the open element's content end in n line feeds.
func (c *converter) endLines(n int) {
	content := c.out[c.top().start:]
	for have := 0; have < n && len(c.out) > 0; have++ {
		if len(content) <= have || content[len(content)-1-have] != '\n' {
			c.out, content = append(c.out, '\n'), nil
		}
	}
	c.space = false
}

// family returns the element that stands for those which are written alike, or 0 for one that adds nothing.
func (c *converter) family(kind atom.Atom) atom.Atom {
	switch kind {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return atom.H1
	case atom.B, atom.Strong:
		return atom.B
	case atom.I, atom.Em:
		return atom.I
	case atom.Ul, atom.Ol:
		return atom.Ul
	case atom.Td, atom.Th, atom.Tr:
		if !c.rows {
			return atom.P
		} else if kind == atom.Tr {
			return kind
		}
		return atom.Td
	case atom.Summary:
		if c.page != nil {
			return atom.P
		}
	case atom.A, atom.Li, atom.Blockquote, atom.Pre, atom.Code, atom.Br, atom.Hr, atom.Img, atom.Table:
		return kind
	case atom.P, atom.Div, atom.Address, atom.Article, atom.Aside, atom.Audio, atom.Canvas, atom.Center, atom.Dd, atom.Dl, atom.Dt,
		atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.Header, atom.Hgroup, atom.Main, atom.Menu, atom.Nav,
		atom.Noframes, atom.Noscript, atom.Output, atom.Section:
		return atom.P
	}
	return 0
}

// target returns what follows the text of a link or an image, or "" if it leads nowhere.
func (c *converter) target(t html.Token, key string) string {
	address := markup.Attribute(t.Attr, key)
	if c.page != nil {
		address = absolute(c.page, address)
	}
	if address = addressEscapes().Replace(address); address == "" {
		return ""
	} else if strings.Contains(address, " ") {
		address = "<" + address + ">"
	}
	if title := markup.Attribute(t.Attr, "title"); title != "" && c.page == nil {
		address += ` "` + strings.ReplaceAll(title, `"`, `\"`) + `"`
	}
	return "](" + address + ")"
}

func (c *converter) open(t html.Token) {
	kind, parent := c.family(t.DataAtom), c.top()
	if parent.kind == atom.Pre && (parent.code || kind == atom.Code && parent.start == len(c.out)) { // only the text of code counts
		if parent.code, parent.label = true, cmp.Or(parent.label, language(t)); c.page != nil && kind == atom.Br {
			c.out = append(c.out, '\n')
		}
		return
	}
	if slices.Contains([]atom.Atom{atom.H1, atom.A, atom.Li, atom.Tr, atom.Td}, kind) { // these do not nest
		c.close(t.DataAtom)
		parent = c.top()
	}
	f := frame{kind: kind, verbatim: parent.verbatim || kind == atom.Pre, code: parent.code || kind == atom.Code}
	switch kind {
	case 0:
		return
	case atom.P:
		c.endLines(2)
		return
	case atom.Br:
		c.out, c.space = append(c.out, "  \n"...), false
		return
	case atom.Hr:
		c.block(c.rule, 2)
		return
	case atom.Img:
		if target := c.target(t, "src"); target != "" {
			c.inline("![" + c.escape(strings.ReplaceAll(markup.Attribute(t.Attr, "alt"), "\n", " "), c.page == nil) + target)
		}
		return
	case atom.A:
		f.label = c.target(t, "href")
	case atom.Pre:
		f.code, f.label = c.page != nil, language(t)
	case atom.H1:
		f.count = int(t.Data[1] - '0')
	case atom.Ul:
		if f.label = c.bullet + "   "; t.DataAtom == atom.Ol {
			f.label = ""
			f.count, _ = strconv.Atoi(cmp.Or(markup.Attribute(t.Attr, "start"), "1"))
		}
	case atom.Li:
		if f.label = c.bullet + "   "; parent.kind == atom.Ul && parent.label == "" {
			f.label, parent.count = strconv.Itoa(parent.count)+".  ", parent.count+1
		}
	}
	if f.start = len(c.out); len(c.frames) < maxDepth && t.Type == html.StartTagToken {
		c.frames = append(c.frames, f)
	} else {
		c.space = true
	}
}

// language returns that of a block of code, if its tag names one.
func language(t html.Token) string {
	_, name, _ := strings.Cut(markup.Attribute(t.Attr, "class"), "language-")
	name = cmp.Or(name, markup.Attribute(t.Attr, "data-language"))
	return name[:strings.IndexAny(name+" ", blanks+"`")]
}

func (c *converter) close(element atom.Atom) {
	kind := c.family(element)
	switch top := c.top(); {
	case kind == 0:
		return
	case top.kind == atom.Pre && top.code && kind != atom.Pre:
		if c.page != nil && kind == atom.P { // a highlighter gives each line an element
			c.endLines(1)
		}
		return
	case kind == atom.P:
		c.endLines(2)
		return
	}
	for i := len(c.frames) - 1; i > 0; i-- {
		switch open := c.frames[i].kind; {
		case open == kind:
			c.closeFrom(i)
			return
		case open == atom.Table, open == atom.Ul && kind == atom.Li:
			return
		}
	}
}

// closeFrom ends the open elements from a depth on, and each rewrites its content.
func (c *converter) closeFrom(depth int) {
	for len(c.frames) > depth {
		f := *c.top()
		content := string(c.out[f.start:min(len(c.out), f.start+c.most+1)])
		c.out, c.frames = c.out[:f.start], c.frames[:len(c.frames)-1]
		c.rewrite(f, content)
	}
}

func (c *converter) rewrite(f frame, content string) {
	trimmed := strings.Trim(content, blanks)
	switch f.kind {
	case atom.A:
		c.link(content, f.label)
	case atom.B:
		c.span("**", content, "**")
	case atom.I:
		c.span(c.emphasis, content, c.emphasis)
	case atom.Code:
		if ticks := fence(content, "`"); ticks == "`" {
			c.span(ticks, strings.ReplaceAll(content, "\n", " "), ticks)
		} else {
			c.span(ticks+" ", content, " "+ticks)
		}
	case atom.Td, atom.Tr:
		c.tabulate(f, trimmed)
	case atom.Table:
		c.block(trimmed, 2)
	case atom.Li:
		c.block(f.label+strings.ReplaceAll(trimmed, "\n", "\n"+strings.Repeat(" ", len(f.label))), 1)
	case atom.Ul:
		if c.top().kind == atom.Li {
			c.block(trimmed, 1)
		} else {
			c.block(trimmed, 2)
		}
	case atom.Blockquote:
		c.block("> "+strings.ReplaceAll(trimmed, "\n", "\n> "), 2)
	case atom.H1:
		c.block(c.heading(f.count, trimmed), 2)
	case atom.Pre:
		if content = strings.Trim(content, "\n"); f.code && c.fences {
			ticks := fence(content, "```")
			content = ticks + f.label + "\n" + content + "\n" + ticks
		} else if f.code {
			content = "    " + strings.ReplaceAll(content, "\n", "\n    ")
		}
		c.block(content, 2)
	}
}

// fence returns a run of backticks that code does not have.
func fence(code, least string) string {
	for strings.Contains(code, least) {
		least += least
	}
	return least
}

func (c *converter) link(content, target string) {
	before := "["
	if c.page != nil {
		space := content[:len(content)-len(strings.TrimPrefix(content, " "))]
		if content = space + strings.TrimLeft(strings.Join(strings.Fields(content), " "), "# "); isOrnament(content) {
			return
		}
	}
	if target == "" {
		before = ""
	}
	c.span(before, content, target)
}

// tabulate writes a cell, or ends a row. A cell with code or a table only lays out the page.
func (c *converter) tabulate(f frame, content string) {
	switch parent := c.top(); {
	case f.kind == atom.Td && (strings.Contains(content, "```") || strings.Contains(content, "|\n")):
		c.block(content, 2)
	case f.kind == atom.Td:
		parent.count++
		c.out = append(c.out, "| "+strings.ReplaceAll(strings.Join(strings.Fields(content), " "), "|", `\|`)+" "...)
	case f.count == 0 || strings.Contains(content, "\n"):
		c.block(strings.TrimLeft(content, "| \n"), 2)
	case parent.kind == atom.Table && parent.count == 0:
		parent.count++
		c.block(content+" |\n|"+strings.Repeat(" --- |", f.count), 1)
	default:
		c.block(content+" |", 1)
	}
}

func (s style) heading(level int, text string) string {
	switch {
	case text == "":
		return ""
	case s.underlines && level <= 2:
		return text + "\n" + strings.Repeat("=-"[level-1:level], utf8.RuneCountInString(text))
	}
	return strings.Repeat("#", level) + " " + text
}

// span puts delimiters around content, and a space before it outside them. Only a link may be empty.
func (c *converter) span(before, content, after string) {
	if words, spaced := strings.CutPrefix(content, " "); spaced {
		c.out, content = append(c.out, ' '), words
	}
	if before != "[" && strings.Trim(content, blanks) == "" {
		before, after = "", ""
	}
	c.out = append(c.out, before+content+after...)
}

// block sets text apart by n line feeds.
func (c *converter) block(text string, n int) {
	c.endLines(n)
	c.out = append(c.out, text...)
	c.endLines(n)
}
