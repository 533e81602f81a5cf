package sitemap

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/sitemap"
)

// maxEdits bounds the size of a report.
const maxEdits = sitemap.MaxEntries

// editable returns the text of f, or nil if places in it are not places in the file.
func editable(f *sitemap.File) []byte {
	if f.Gzip || !utf8.Valid(f.Doc.Text()) {
		return nil
	}
	return f.Doc.Text()
}

// escapeAmpersands returns an edit for every & that starts no reference. What
// looks like one that XML lacks, such as &nbsp;, is left for the owner.
func escapeAmpersands(f *sitemap.File) []evidence.Edit {
	text := editable(f)
	var edits []evidence.Edit
	for i := 0; i < len(text) && len(edits) < maxEdits; i++ {
		switch text[i] {
		case '<':
			i += literalLength(text[i:])
		case '&':
			if !startsReference(text[i+1:]) {
				edits = append(edits, evidence.Edit{At: f.Doc.Span(i, i+1), Text: "&amp;"})
			}
		}
	}
	return edits
}

// literalLength returns how far a stretch reaches in which & is only a
// character, if text starts with one.
func literalLength(text []byte) int {
	for _, marks := range [...][2]string{{"<![CDATA[", "]]>"}, {"<!--", "-->"}, {"<?", "?>"}} {
		if bytes.HasPrefix(text, []byte(marks[0])) {
			inside, _, _ := bytes.Cut(text, []byte(marks[1]))
			return len(inside)
		}
	}
	return 0
}

func startsReference(text []byte) bool {
	rest := bytes.TrimLeftFunc(text, func(r rune) bool { return r == '#' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	return len(rest) < len(text) && bytes.HasPrefix(rest, []byte(";"))
}

// trimStart removes white space before the XML declaration.
func trimStart(f *sitemap.File) []evidence.Edit {
	text := editable(f)
	rest := bytes.TrimLeft(text, " \t\r\n")
	if len(rest) == len(text) || !bytes.HasPrefix(rest, []byte("<?xml ")) {
		return nil
	}
	return []evidence.Edit{{At: f.Doc.Span(0, len(text)-len(rest))}}
}

// addToRoot gives the root element an attribute that it lacks.
func addToRoot(f *sitemap.File, name, value string) []evidence.Edit {
	text := editable(f)
	for _, tag := range [...]string{"<urlset", "<sitemapindex"} {
		start := bytes.Index(text, []byte(tag))
		if start < 0 {
			continue
		}
		element, _, _ := bytes.Cut(text[start:], []byte(">"))
		if at := f.Doc.At(start); at == f.At(f.Root) && !bytes.Contains(element, []byte(name+"=")) {
			return []evidence.Edit{{At: f.Doc.Span(start+len(tag), start+len(tag)), Text: " " + name + `="` + value + `"`}}
		}
	}
	return nil
}
