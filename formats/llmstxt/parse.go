package llmstxt

import (
	"bytes"
	"context"
	"slices"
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
	all := pieces(text)
	for _, definitionsOnly := range [...]bool{true, false} {
		for _, p := range all {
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
	return []byte(strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(string(text)))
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
			r.addLink(n, r.words(n), n.Destination)
		case *ast.AutoLink:
			if n.AutoLinkType == ast.AutoLinkURL {
				r.addLink(n, string(n.Label(r.source)), n.URL(r.source))
			}
		case *ast.ListItem:
			if first := n.FirstChild(); first != nil && first.Kind() != ast.KindList && !holdsLink(first) && r.fits(len(r.file.Unlinked)) {
				r.file.Unlinked = append(r.file.Unlinked, Item{r.words(first, ast.KindCodeSpan), r.at(first)})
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
			f.Headings = append(f.Headings, Heading{block.Level, r.words(block), r.at(block)})
		}
	case *ast.Blockquote:
		if f.Summary == "" && !r.inSections {
			f.Summary = r.words(block)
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

// words returns the text in root, less that in nodes of the kinds to skip.
func (r *reader) words(root ast.Node, skip ...ast.NodeKind) string {
	var b strings.Builder
	walk(root, func(n ast.Node) bool {
		if text, ok := n.(*ast.Text); ok {
			if b.Write(text.Value(r.source)); text.SoftLineBreak() || text.HardLineBreak() {
				b.WriteByte(' ')
			}
		} else if n.Type() == ast.TypeBlock && b.Len() > 0 {
			b.WriteByte(' ')
		}
		return !slices.Contains(skip, n.Kind())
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

// goldmark takes quadratic time on unclosed brackets and deep nesting, takes no
// context, and builds a tree a hundred times the size of its text. So it is
// given the text in pieces that end between blocks where they can. Past these
// sizes a piece ends at the next block; past four times them, anywhere.
const (
	pieceBytes   = 4 << 10
	pieceOpeners = 48
)

// A piece is a stretch of the text that is parsed on its own.
type piece struct{ start, end int }

// pieces splits text, leaving out front matter and unindented code fences,
// which may hold anything and be of any length.
func pieces(text []byte) (all []piece) {
	for start := frontMatterEnd(text); start < len(text); {
		end := fenceEnd(text, start)
		if end == start {
			end = pieceEnd(text, start)
			all = append(all, piece{start, end})
		}
		start = end
	}
	return all
}

func pieceEnd(text []byte, start int) int {
	openers, lineStart := 0, start
	for i := start; i < len(text); i++ {
		load := max((i-start)/pieceBytes, openers/pieceOpeners)
		if i > start && text[i-1] == '\n' {
			if lineStart = i; fence(text[i:]) != nil || load >= 1 && startsBlock(text[i:]) {
				return i
			}
		}
		switch {
		case load >= 4 && lineStart > start:
			return lineStart
		case load >= 4 && text[i] == '[', load >= 5:
			return i
		case isOpener(text[i:]):
			openers++
		}
	}
	return len(text)
}

// isOpener reports whether text starts with something that may send the parser
// to look for its end.
func isOpener(text []byte) bool {
	switch text[0] {
	case '[', '`', '<', '>':
		return true
	case '-', '*', '+', '.', ')':
		return len(text) > 1 && (text[1] == ' ' || text[1] == '\t')
	}
	return false
}

func startsBlock(line []byte) bool {
	return line[0] == '#' || bytes.HasPrefix(line, []byte("- ")) || bytes.HasPrefix(line, []byte("* "))
}

// fence returns the run of marks with which text opens a code fence, or nil.
func fence(text []byte) []byte {
	if !bytes.HasPrefix(text, []byte("```")) && !bytes.HasPrefix(text, []byte("~~~")) {
		return nil
	}
	line, _, _ := bytes.Cut(text, []byte("\n"))
	info := bytes.TrimLeft(line, string(line[:1]))
	if line[0] == '`' && bytes.IndexByte(info, '`') >= 0 {
		return nil
	}
	return line[:len(line)-len(info)]
}

// fenceEnd returns the end of the fenced code that opens at start, or start.
func fenceEnd(text []byte, start int) int {
	if start > 0 && text[start-1] != '\n' {
		return start
	}
	marks, end := fence(text[start:]), start
	if marks == nil {
		return start
	}
	for line := range bytes.Lines(text[start:]) {
		first := end == start
		end += len(line)
		closer := bytes.TrimSpace(line)
		if !first && bytes.HasPrefix(closer, marks) && len(bytes.Trim(closer, string(marks[:1]))) == 0 && !bytes.HasPrefix(line, []byte("    ")) {
			break
		}
	}
	return end
}

// frontMatterEnd returns the end of a YAML block at the start of text, or 0.
func frontMatterEnd(text []byte) int {
	end := 0
	for line := range bytes.Lines(text) {
		first, rule := end == 0, string(bytes.TrimSpace(line)) == "---"
		switch end += len(line); {
		case first && !rule, bytes.HasPrefix(line, []byte("# ")):
			return 0
		case !first && rule:
			return end
		}
	}
	return 0
}
