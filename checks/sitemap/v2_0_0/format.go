package sitemap

import (
	"bytes"
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/sitemap"
)

const namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"

func (r *run) validateFormat(_ context.Context, _ *check.Target, out *check.Outcome) error {
	broken, listsPages := false, false
	for _, source := range r.site.Sources {
		f := source.File
		if f == nil {
			continue
		}
		whole := judgeFormat(f, out)
		if broken = broken || !whole; whole || f.Defect != nil && len(f.Entries) > 0 { // what a broken file does list is still judged
			r.sound, listsPages = append(r.sound, f), listsPages || f.Format != sitemap.FormatIndex
		}
	}
	if broken && !listsPages {
		out.Conclude("the sitemap cannot be parsed")
		out.Stop()
	}
	return nil
}

// judgeFormat reports whether f was read to its end.
func judgeFormat(f *sitemap.File, out *check.Outcome) bool {
	whole := evidence.Location{Resource: f.URL}
	switch {
	case f.Bytes > sitemap.MaxBytes:
		out.Report(ruleTooLarge, whole, "the sitemap passes the protocol's limit of %s once unpacked", prose.Bytes(sitemap.MaxBytes))
		return false
	case f.Defect != nil:
		rule := ruleMalformed
		switch f.Defect.Kind {
		case sitemap.DefectBareAmpersand:
			rule = rule.WithFix("Write each & in a URL as &amp;.").WithEdits(escapeAmpersands(f)...)
		case sitemap.DefectBrokenGzip:
			rule = rule.WithFix("Pack the file again, and serve it unchanged.")
		}
		out.Report(rule, f.Defect.Location, "the sitemap cannot be parsed: %s", f.Defect.Reason)
		return false
	case f.Count > sitemap.MaxEntries:
		out.Report(ruleTooLarge, whole, "the sitemap has %d entries, and the protocol's limit is %d", f.Count, sitemap.MaxEntries)
	}
	judgeFlaws(f, out)
	if f.Encoding != "" {
		out.Report(ruleEncoding, whole, "the sitemap is in %s, and the protocol asks for UTF-8", f.Encoding)
	}
	// The same name with https, and the namespace of version 0.84, are in wide use.
	switch declared := f.Root.Text; {
	case f.Format != sitemap.FormatURLSet && f.Format != sitemap.FormatIndex, strings.Contains(declared, "/schemas/sitemap/0."):
	case declared == "":
		out.Report(ruleNamespace.WithEdits(addToRoot(f, "xmlns", namespace)...), f.At(f.Root), "the root element has no namespace")
	default:
		out.Report(ruleNamespace, f.At(f.Root), "the root element is in the namespace %q", declared)
	}
	return true
}

// judgeFlaws reports what strict parsers refuse. A nested root that leaves the
// file no entries is reported as that.
func judgeFlaws(f *sitemap.File, out *check.Outcome) {
	for _, flaw := range f.Flaws {
		rule := ruleIllFormed
		switch flaw.Kind {
		case sitemap.DefectNestedRoot:
			if f.Count > 0 {
				out.Report(ruleNestedRoot, flaw.Location, "%s", flaw.Reason)
			}
			continue
		case sitemap.DefectLateDeclaration:
			rule = rule.WithFix("Remove all that stands before <?xml.").WithEdits(trimStart(f)...)
		case sitemap.DefectStrayText:
			rule = rule.WithFix("Keep this text out of the file. It is often a warning of the program that writes it.")
		case sitemap.DefectUndeclaredPrefix:
			rule = rule.WithFix("Declare xmlns:%s on the root element.", flaw.Name)
			if uri := extensions[flaw.Name]; uri != "" {
				rule = rule.WithFix("Give the root element xmlns:%s=%q.", flaw.Name, uri).WithEdits(addToRoot(f, "xmlns:"+flaw.Name, uri)...)
			}
		}
		out.Report(rule, flaw.Location, "strict XML parsers refuse the sitemap: %s", flaw.Reason)
	}
}

// extensions gives the namespace that a prefix stands for in sitemaps.
var extensions = map[string]string{
	"image": "http://www.google.com/schemas/sitemap-image/1.1",
	"video": "http://www.google.com/schemas/sitemap-video/1.1",
	"news":  "http://www.google.com/schemas/sitemap-news/0.9",
	"xhtml": "http://www.w3.org/1999/xhtml",
	"xsi":   "http://www.w3.org/2001/XMLSchema-instance",
}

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
	tag := map[sitemap.Format]string{sitemap.FormatURLSet: "<urlset", sitemap.FormatIndex: "<sitemapindex"}[f.Format]
	before, after, found := bytes.Cut(editable(f), []byte(tag))
	attributes, _, _ := bytes.Cut(after, []byte(">"))
	if tag == "" || !found || f.Doc.At(len(before)) != f.At(f.Root) || bytes.Contains(attributes, []byte(name+"=")) {
		return nil
	}
	end := len(before) + len(tag)
	return []evidence.Edit{{At: f.Doc.Span(end, end), Text: " " + name + `="` + value + `"`}}
}
