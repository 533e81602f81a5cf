package sitemap

import (
	"bytes"
	"encoding/xml"
	"slices"

	"github.com/agentready/agentready/check/prose"
)

const (
	maxFlaws    = 10
	maxPrefixes = 64 // in scope at once; a file with more is taken to declare all
)

// A scope holds the prefixes that the open elements declare, outermost first.
type scope []declaration

type declaration struct {
	prefix string
	depth  int
}

func (s *scope) leave(depth int) {
	for len(*s) > 0 && (*s)[len(*s)-1].depth >= depth {
		*s = (*s)[:len(*s)-1]
	}
}

func (s scope) has(prefix string) bool {
	return prefix == "" || prefix == "xml" || prefix == "xmlns" || len(s) == maxPrefixes ||
		slices.ContainsFunc(s, func(d declaration) bool { return d.prefix == prefix })
}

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
		if a.Name.Space == "xmlns" && len(r.scope) < maxPrefixes {
			r.scope = append(r.scope, declaration{a.Name.Local, len(r.open)})
		}
	}
	use := func(name xml.Name) {
		if !r.scope.has(name.Space) {
			prefix := prose.Name(name.Space)
			r.note(DefectUndeclaredPrefix, prefix, at, "%s is used, but no xmlns:%s declares its prefix", spell(name), prefix)
		}
	}
	use(element.Name)
	for _, a := range element.Attr {
		use(a.Name)
	}
}

func (r *xmlReader) noteDeclaration(instruction xml.ProcInst, at Value) {
	if instruction.Target == "xml" && (at.Line > 1 || at.Column > 1) {
		r.note(DefectLateDeclaration, "", at, "the XML declaration is not at the very start of the file")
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
