package page

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/agentready/agentready/internal/lazy"
)

// maxPlea is the most characters of a noscript element that only asks for JavaScript.
const maxPlea = 400

// A region is an element whose end is found by counting tags of its kind.
type region struct {
	kind       atom.Atom
	depth      int
	start, end int  // in text.content
	banner     bool // it is a skip link or a cookie banner, and no menu
}

func (g *region) isOpen() bool { return g.depth > 0 }

func (g *region) begin(t *tag, start int) {
	*g = region{kind: t.kind, depth: 1, start: start, end: start}
}

func (g *region) descend(t *tag) {
	if g.isOpen() && t.kind == g.kind {
		g.depth++
	}
}

// endsAt reports whether the end tag t is that of g.
func (g *region) endsAt(t *tag) bool {
	if !g.isOpen() || t.kind != g.kind {
		return false
	}
	g.depth--
	return g.depth == 0
}

// text gathers a page's content. What is not content is cut out at its end tag,
// so that a menu that is never closed does not swallow the page.
type text struct {
	content []byte
	length  int // for Page.TextLength
	gap     int // 1 if white space follows the last character counted

	aside, header, main, noscript, pre region
	code                               []Span // in content

	title    string
	menus    bool // whether text other than the title was cut out
	plea     bool // whether the page asks for JavaScript
	headed   bool // whether a heading has come
	block    int  // where in content the last block began
	fallback int  // how much of content is in noscript elements
}

func (x *text) add(s []byte) {
	for len(s) > 0 {
		word, count, space := cutWord(s)
		if count > 0 {
			x.content = append(x.content, word...)
			x.length, x.gap = x.length+x.gap+count, 0
		}
		if space > 0 {
			x.gap = min(x.length, 1)
			x.space()
		}
		s = s[len(word)+space:]
	}
}

// cutWord returns the start of s that needs no change, which is words with
// single spaces between them. It also returns how many characters that is, and
// the size of the white space after it.
func cutWord(s []byte) (word []byte, count, space int) {
	i := 0
	for i < len(s) {
		if c := s[i]; isGraphic(c) || c == ' ' && i > 0 && i+1 < len(s) && isGraphic(s[i+1]) {
			i, count = i+1, count+1
			continue
		}
		c, size := utf8.DecodeRune(s[i:])
		if unicode.IsSpace(c) {
			return s[:i], count, len(s) - i - len(bytes.TrimLeft(s[i+size:], " \t\r\n\f"))
		}
		i, count = i+size, count+1
	}
	return s, count, 0
}

func isGraphic(c byte) bool { return ' ' < c && c < utf8.RuneSelf }

func (x *text) space() {
	if n := len(x.content); n > 0 && x.content[n-1] != ' ' {
		x.content = append(x.content, ' ')
	}
}

// separate keeps the words on both sides of t apart, unless t may stand in a word.
func (x *text) separate(t *tag) {
	switch t.kind {
	case atom.Span, atom.B, atom.I, atom.Em, atom.Strong, atom.U, atom.S, atom.Mark, atom.Small, atom.Sub, atom.Sup, atom.Wbr:
	default:
		x.space()
	}
}

func (x *text) open(t *tag) {
	x.aside.descend(t)
	x.header.descend(t)
	x.main.descend(t)
	x.noscript.descend(t)
	if x.pre.descend(t); t.kind == atom.Pre && !x.pre.isOpen() && !x.aside.isOpen() {
		x.pre.begin(t, len(x.content))
	}

	kind := landmark(t)
	switch x.headed = x.headed || kind == atom.H1 || kind == atom.H2; {
	case isBlock(t):
		x.block = len(x.content)
	case kind == atom.H1 && x.aside.kind == atom.Div && x.aside.banner:
		x.aside = region{} // it is the page itself, whatever its name
	}
	switch here := len(x.content); {
	case kind == atom.Main && x.main.kind == 0:
		x.aside, x.header = region{}, region{} // they were left open
		x.main.begin(t, here)
	case kind == atom.Noscript && !x.noscript.isOpen():
		x.noscript.begin(t, here)
	case x.aside.isOpen():
	case kind == atom.Header && !x.header.isOpen() && !x.main.isOpen():
		x.header.begin(t, here)
	case kind == atom.Nav, kind == atom.Svg, kind == atom.Title,
		kind == atom.A && x.header.isOpen(), // a header's other text may be all that a page says
		(kind == atom.Aside || kind == atom.Footer) && !x.main.isOpen():
		x.aside.begin(t, here)
	case here == 0 && kind == atom.A && strings.HasPrefix(t.get("href"), "#") && !x.headed,
		here < searchedText && kind == atom.Div && isCookieBanner(t):
		x.aside.begin(t, here)
		x.aside.banner = true
	}
}

func isBlock(t *tag) bool { return t.kind == atom.Div || t.kind == atom.P || t.kind == atom.Blockquote }

var cookieBanner = lazy.Regexp(`(?i)(cookies?|consent)[-_]?(banner|bar|notice|consent|pop-?up|modal|dialog)\b`)

func isCookieBanner(t *tag) bool {
	return (t.mayMention("ookie") || t.mayMention("onsent")) && cookieBanner().MatchString(t.get("id")+" "+t.get("class"))
}

// landmark returns the element that t is, or stands for by its ARIA role.
func landmark(t *tag) atom.Atom {
	if t.kind != atom.Div && t.kind != atom.Section && t.kind != atom.Ul || !t.mayMention("role") {
		return t.kind
	}
	switch role, _ := t.lookup("role"); string(role) {
	case "main":
		return atom.Main
	case "navigation":
		return atom.Nav
	case "banner":
		return atom.Header
	case "contentinfo":
		return atom.Footer
	case "complementary", "dialog", "alertdialog":
		return atom.Aside
	}
	return t.kind
}

func (x *text) close(t *tag) {
	if x.header.endsAt(t); x.pre.endsAt(t) {
		x.code = keep(x.code, Span{x.pre.start, len(x.content)})
	}
	if x.main.endsAt(t) {
		x.main.end = len(x.content)
	}
	if x.aside.endsAt(t) {
		switch cut := bytes.TrimSpace(x.from(x.aside.start)); {
		case t.kind != atom.Title:
			x.menus = x.menus || len(cut) > 0 && t.kind != atom.Svg && !x.aside.banner
		case x.title == "":
			x.title = string(cut)
		}
		x.cut(x.aside.start)
	}
	if x.noscript.endsAt(t) {
		if isPlea(x.from(x.noscript.start)) {
			x.plea = true
			x.cut(x.noscript.start)
		}
		x.fallback += len(x.from(x.noscript.start))
	}
	if block := x.from(x.block); !x.headed && isBlock(t) && len(block) <= maxPlea && bytes.Contains(block, []byte("llms.txt")) {
		x.cut(x.block) // it only points agents elsewhere
	}
}

// from and cut bear a start past the end, which elements that overlap can cause.
func (x *text) from(start int) []byte { return x.content[min(start, len(x.content)):] }

func (x *text) cut(start int) { x.content = x.content[:min(start, len(x.content))] }

// isPlea relies on the name of the language being the same in every tongue.
func isPlea(s []byte) bool {
	if len(s) > maxPlea*utf8.UTFMax || utf8.RuneCount(s) > maxPlea {
		return false
	}
	return bytes.Contains(s, []byte(" JS")) || bytes.Contains(bytes.ToLower(s), []byte("javascript"))
}

func (x *text) finish(p *Page) {
	content := string(x.content)
	if x.main.isOpen() {
		x.main.end = len(content)
	}
	end := min(x.main.end, len(content))
	p.Content, p.Main = strings.TrimSpace(content), strings.TrimSpace(content[min(x.main.start, end):end])
	for _, block := range x.code {
		if block.Start < block.End && block.End <= len(content) {
			p.Code = append(p.Code, content[block.Start:block.End])
		}
	}
	p.Title, p.TextLength = x.title, x.length
}
