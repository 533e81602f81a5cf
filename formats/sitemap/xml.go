package sitemap

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch"
)

// A layout says where one XML format keeps its entries.
type layout struct {
	format     Format
	entry, loc string
	depth      int // of an entry; the root is at 1
}

// layouts has them by the name of the root element.
var layouts = map[string]layout{
	"urlset":       {FormatURLSet, "url", "loc", 2},
	"sitemapindex": {FormatIndex, "sitemap", "loc", 2},
	"rss":          {FormatRSS, "item", "link", 3},
	"feed":         {FormatAtom, "entry", "link", 2},
}

// An xmlReader takes raw tokens and pairs the tags itself, as the decoder would
// keep every open element and namespace without a limit.
type xmlReader struct {
	layout
	file   *File
	stream *stream

	open     []openElement
	declared []string // the prefixes that the open elements declare, outermost first
	prefix   string   // of the root; elements with another are extensions
	inEntry  bool
	entry    Entry
	field    *Value // the member of entry that is being read
	text     []byte
}

type openElement struct {
	name      xml.Name
	inherited int // how many prefixes were declared outside it
}

func readXML(f *File, s *stream) error {
	r := &xmlReader{file: f, stream: s}
	decoder := xml.NewDecoder(s)
	decoder.Strict = !s.lenient
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil } // the stream has decoded it
	for {
		at := s.mark()
		if s.last == '<' { // the decoder read ahead to find the end of a text
			at.Column--
		}
		if next, _ := s.text.Peek(len("<!--")); !f.Gzip && bytes.HasPrefix(bytes.TrimPrefix(next, []byte("<")), []byte("!--")) {
			s.sinceMark = -MaxBytes // a comment costs only its bytes, which are in memory already
		}
		token, err := decoder.RawToken()
		if err != nil {
			return r.end(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			err = r.start(token, at)
		case xml.EndElement:
			err = r.close(token.Name, at)
		case xml.CharData:
			if r.field != nil {
				r.text = append(r.text, token...)
			} else if len(r.open) == 0 {
				r.noteStrayText(token, at)
			}
		case xml.ProcInst:
			if token.Target == "xml" && (at.Line > 1 || at.Column > 1) {
				r.note(DefectLateDeclaration, "", at, "the XML declaration is not at the very start of the file")
			}
		}
		if err != nil {
			return err
		}
	}
}

func (r *xmlReader) start(element xml.StartElement, at Value) error {
	r.open = append(r.open, openElement{element.Name, len(r.declared)})
	r.notePrefixes(element, at)
	switch depth, name := len(r.open), element.Name.Local; {
	case depth > r.stream.source.limits.Depth:
		return &fetch.LimitError{Limit: "Depth", Max: prose.Count(depth-1, "level")}
	case depth == 1:
		return r.startRoot(element, at)
	case element.Name.Space != r.prefix:
	case name == "urlset", name == "sitemapindex":
		outer := spell(r.open[depth-2].name)
		r.note(DefectNestedRoot, name, at, "a <%s> is nested in the <%s>, and parsers pass over all that it holds", name, outer)
	case depth == r.depth && name == r.layout.entry:
		r.inEntry, r.entry = true, Entry{Loc: at}
	case depth == r.depth+1 && r.inEntry:
		r.startField(element, at)
	}
	return nil
}

func (r *xmlReader) startRoot(root xml.StartElement, at Value) error {
	if r.file.Format != "" {
		return r.defect(at, "a second root element, <%s>, follows the first", spell(root.Name))
	}
	if r.layout = layouts[root.Name.Local]; r.format == "" {
		return r.defect(at, "its root element is <%s>, not <urlset> or <sitemapindex>", spell(root.Name))
	}
	namespace := xml.Name{Local: "xmlns"}
	if r.prefix = root.Name.Space; r.prefix != "" {
		namespace = xml.Name{Space: "xmlns", Local: r.prefix}
	}
	at.Text = attribute(root, namespace)
	r.file.Format, r.file.Root = r.format, at
	return nil
}

func (r *xmlReader) startField(element xml.StartElement, at Value) {
	switch name := element.Name.Local; {
	case name == r.loc && r.entry.Loc.Text != "":
	case name == r.loc && r.format == FormatAtom:
		if rel := attribute(element, xml.Name{Local: "rel"}); rel == "" || rel == "alternate" {
			r.entry.Loc = Value{attribute(element, xml.Name{Local: "href"}), at.Line, at.Column}
		}
	case name == r.loc:
		r.field = &r.entry.Loc
	case name == "lastmod":
		r.field = &r.entry.LastMod
	case name == "changefreq":
		r.field = &r.entry.ChangeFreq
	case name == "priority":
		r.field = &r.entry.Priority
	}
	if r.field != nil {
		*r.field, r.text = r.stream.mark(), r.text[:0]
	}
}

func (r *xmlReader) close(name xml.Name, at Value) error {
	depth := len(r.open)
	switch {
	case depth == 0:
		return r.defect(at, "</%s> closes nothing", spell(name))
	case r.open[depth-1].name != name:
		return r.defect(at, "<%s> is closed by </%s>", spell(r.open[depth-1].name), spell(name))
	case depth == r.depth+1 && r.field != nil:
		r.field.Text, r.field = string(bytes.TrimSpace(r.text)), nil
	case depth == r.depth && r.inEntry:
		r.file.add(r.entry)
		r.inEntry = false
	}
	r.open, r.declared = r.open[:depth-1], r.declared[:r.open[depth-1].inherited]
	return nil
}

// end explains the error that ended the tokens.
func (r *xmlReader) end(err error) error {
	at := r.stream.here(r.file.Gzip)
	syntax, malformed := errors.AsType[*xml.SyntaxError](err)
	cutShort := errors.Is(err, io.EOF) || malformed && strings.HasPrefix(syntax.Msg, "unexpected EOF")
	switch {
	case cutShort && len(r.open) > 0:
		return &Defect{Reason: fmt.Sprintf("the file ends before <%s> is closed", spell(r.open[len(r.open)-1].name)), Location: at}
	case cutShort && r.file.Format == "":
		return &Defect{Reason: "the file ends before its root element", Location: at}
	case errors.Is(err, io.EOF):
		return nil
	case malformed && strings.HasPrefix(syntax.Msg, "invalid character entity "):
		entity := strings.Fields(syntax.Msg)[3]
		return &Defect{Reason: fmt.Sprintf("the & in %q is not escaped", prose.Clip(entity, 40)), Kind: DefectBareAmpersand, Location: at}
	case malformed:
		return &Defect{Reason: "it is not well-formed XML: " + prose.Name(syntax.Msg), Location: at}
	case strings.HasPrefix(err.Error(), "xml: "): // a version that the decoder lacks has no error type
		return &Defect{Reason: prose.Name(strings.TrimPrefix(err.Error(), "xml: ")), Location: at}
	}
	return err
}

func (r *xmlReader) defect(at Value, format string, args ...any) *Defect {
	return &Defect{Reason: fmt.Sprintf(format, args...), Location: r.file.At(at)}
}

func attribute(element xml.StartElement, name xml.Name) string {
	for _, a := range element.Attr {
		if a.Name == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

func spell(name xml.Name) string {
	return prose.Name(strings.TrimPrefix(name.Space+":"+name.Local, ":"))
}

const (
	maxFlaws    = 10
	maxPrefixes = 64 // in scope at once; a file with more is taken to declare all
)

// note keeps a flaw, unless one like it is kept already.
func (r *xmlReader) note(kind DefectKind, name string, at Value, format string, args ...any) {
	f := r.file
	if len(f.Flaws) < maxFlaws && !slices.ContainsFunc(f.Flaws, func(d Defect) bool { return d.Kind == kind && d.Name == name }) {
		flaw := r.defect(at, format, args...)
		flaw.Kind, flaw.Name = kind, name
		f.Flaws = append(f.Flaws, *flaw)
	}
}

func (r *xmlReader) notePrefixes(element xml.StartElement, at Value) {
	for _, a := range element.Attr {
		if a.Name.Space == "xmlns" && len(r.declared) < maxPrefixes {
			r.declared = append(r.declared, a.Name.Local)
		}
	}
	use := func(name xml.Name) {
		builtIn := name.Space == "" || name.Space == "xml" || name.Space == "xmlns"
		if !builtIn && len(r.declared) < maxPrefixes && !slices.Contains(r.declared, name.Space) {
			prefix := prose.Name(name.Space)
			r.note(DefectUndeclaredPrefix, prefix, at, "%s is used, but no xmlns:%s declares its prefix", spell(name), prefix)
		}
	}
	use(element.Name)
	for _, a := range element.Attr {
		use(a.Name)
	}
}

func (r *xmlReader) noteStrayText(text []byte, at Value) {
	stray := bytes.TrimLeft(text, " \t\n")
	if len(stray) == 0 {
		return
	}
	for _, c := range text[:len(text)-len(stray)] { // the decoder has made each line end a line feed
		if at.Column++; c == '\n' {
			at.Line, at.Column = at.Line+1, 1
		}
	}
	first, _, _ := bytes.Cut(stray, []byte("\n"))
	r.note(DefectStrayText, "", at, "the text %q stands outside the root element", prose.Name(string(first)))
}
