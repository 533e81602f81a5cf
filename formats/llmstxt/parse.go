package llmstxt

import (
	"bytes"
	"context"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxBase bounds the work of resolving each link against the base URL.
const maxBase = 256

// markdown leaves emphasis out: it changes no outline or link, and is slow.
var markdown = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewLinkParser(), 2),
			util.Prioritized(parser.NewAutoLinkParser(), 3), util.Prioritized(parser.NewRawHTMLParser(), 4),
		),
	)
})

// Parse reads UTF-8 text, and keeps it. Every text is Markdown, so Parse fails
// only when ctx ends.
func Parse(ctx context.Context, text []byte) (*File, error) {
	text = withLineFeeds(text)
	r := &reader{
		file:        &File{Start: -1, text: text},
		definitions: map[string]parser.Reference{},
		room:        4*len(text) + 1<<20,
	}
	// A link may use a definition in a later piece, so those are read first.
	for _, definitionsOnly := range [...]bool{true, false} {
		for p := range pieces(text) {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			r.source, r.offset = text[p.start:p.end:p.end], p.start
			if !definitionsOnly {
				r.read(r.parse())
			} else if bytes.Contains(r.source, []byte("]:")) {
				r.parse()
			}
		}
	}
	return r.file, nil
}

// withLineFeeds replaces each lone carriage return, which goldmark does not take
// for the end of a line. Offsets stay the same.
func withLineFeeds(text []byte) []byte {
	if bytes.Count(text, []byte("\r")) == bytes.Count(text, []byte("\r\n")) {
		return text
	}
	text = bytes.Clone(text)
	for i, c := range text {
		if c == '\r' && (i+1 == len(text) || text[i+1] != '\n') {
			text[i] = '\n'
		}
	}
	return text
}

type reader struct {
	file        *File
	definitions map[string]parser.Reference
	room        int // for destinations, since many links can share one definition
	inSections  bool

	source []byte // the current piece
	offset int
}

// sharedDefinitions gives every piece the link definitions of the whole file.
type sharedDefinitions struct {
	parser.Context
	all map[string]parser.Reference
}

func (c sharedDefinitions) AddReference(ref parser.Reference) {
	if label := util.ToLinkReference(ref.Label()); c.all[label] == nil && len(c.all) < maxElements {
		c.all[label] = ref
	}
}

func (c sharedDefinitions) Reference(label string) (parser.Reference, bool) {
	ref, ok := c.all[label]
	return ref, ok
}

func (r *reader) parse() ast.Node {
	return markdown().Parse(gmtext.NewReader(r.source), parser.WithContext(sharedDefinitions{parser.NewContext(), r.definitions}))
}

func (r *reader) at(n ast.Node) int { return r.offset + min(max(n.Pos(), 0), len(r.source)) }

func (r *reader) read(root ast.Node) {
	for block := root.FirstChild(); block != nil; block = block.NextSibling() {
		r.readOutline(block)
	}
	walk(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Link:
			r.addLink(n, r.text(n), n.Destination)
		case *ast.AutoLink:
			if n.AutoLinkType == ast.AutoLinkURL {
				r.addLink(n, string(n.Label(r.source)), n.URL(r.source))
			}
		case *ast.ListItem:
			if first := n.FirstChild(); first != nil && first.Kind() != ast.KindList && !holdsLink(first) && r.fits(len(r.file.Unlinked)) {
				r.file.Unlinked = append(r.file.Unlinked, Item{r.prose(first), r.at(first)})
			}
		}
		return true
	})
}

func (r *reader) readOutline(block ast.Node) {
	f := r.file
	if kind := block.Kind(); f.Start < 0 && kind != ast.KindHTMLBlock && kind != ast.KindLinkReferenceDefinition {
		f.Start = r.at(block)
	}
	switch block := block.(type) {
	case *ast.Heading:
		if r.inSections = r.inSections || block.Level == 2; r.fits(len(f.Headings)) {
			f.Headings = append(f.Headings, Heading{block.Level, r.text(block), r.at(block)})
		}
	case *ast.Blockquote:
		if f.Summary == "" && !r.inSections {
			f.Summary = r.text(block)
		}
	case *ast.Paragraph:
		const label = "base url:"
		for i := 0; i < block.Lines().Len() && f.Base.URL == "" && !r.inSections; i++ {
			segment := block.Lines().At(i)
			if line := string(segment.Value(r.source)); len(line) > len(label) && strings.EqualFold(line[:len(label)], label) {
				url, _, _ := strings.Cut(strings.TrimSpace(line[len(label):]), " ")
				if len(url) <= maxBase {
					f.Base = Link{URL: strings.Trim(url, "<>`"), Offset: r.offset + segment.Start}
				}
			}
		}
	}
}

func (r *reader) fits(count int) bool {
	if count >= maxElements || r.room < 0 {
		r.file.Truncated = true
		return false
	}
	return true
}

func (r *reader) addLink(n ast.Node, name string, destination []byte) {
	if r.room -= len(destination); r.fits(len(r.file.Links)) {
		url := util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(destination)))
		r.file.Links = append(r.file.Links, Link{name, string(url), r.at(n)})
	}
}

// text returns the words in n.
func (r *reader) text(n ast.Node) string { return r.words(n, func(ast.Node) bool { return true }) }

// prose returns the words in n that are not code.
func (r *reader) prose(n ast.Node) string {
	return r.words(n, func(n ast.Node) bool { return n.Kind() != ast.KindCodeSpan })
}

func (r *reader) words(root ast.Node, enter func(ast.Node) bool) string {
	var b strings.Builder
	walk(root, func(n ast.Node) bool {
		if text, ok := n.(*ast.Text); ok {
			if b.Write(text.Value(r.source)); text.SoftLineBreak() || text.HardLineBreak() {
				b.WriteByte(' ')
			}
		} else if n.Type() == ast.TypeBlock && b.Len() > 0 {
			b.WriteByte(' ')
		}
		return enter(n)
	})
	return strings.TrimSpace(b.String())
}

func holdsLink(root ast.Node) (found bool) {
	walk(root, func(n ast.Node) bool {
		found = found || n.Kind() == ast.KindLink || n.Kind() == ast.KindAutoLink || n.Kind() == ast.KindImage
		return !found
	})
	return found
}

// walk visits n, and its children if visit says so. A piece bounds the depth.
func walk(n ast.Node, visit func(ast.Node) bool) {
	if visit(n) {
		for child := n.FirstChild(); child != nil; child = child.NextSibling() {
			walk(child, visit)
		}
	}
}
