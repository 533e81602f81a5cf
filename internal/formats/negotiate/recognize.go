package negotiate

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
)

// IsMarkdown reports whether doc is Markdown with content, by its label or its name.
func IsMarkdown(doc *check.Document) bool {
	return (IsMarkdownType(doc.MediaType()) || HasMarkdownName(doc.URL)) && Flaw(doc) == ""
}

// IsNegotiated reports whether doc, an answer to Ask, is meant as the Markdown
// form of a page and not as its HTML again.
func IsNegotiated(doc *check.Document) bool {
	return IsMarkdownType(doc.MediaType()) || Flaw(doc) == "" && (HasMarkdownName(doc.URL) || hasHeading(doc.Text()) && !doc.IsHTML())
}

// Empty is the [Flaw] of a body with nothing in it.
const Empty = "an empty body"

// Flaw says what doc is in place of Markdown, such as "a web page", or returns "".
// Any text is Markdown, and Markdown may start with HTML.
func Flaw(doc *check.Document) string {
	text := bytes.TrimSpace(doc.Text())
	start := bytes.ToLower(text[:min(len(text), 1<<10)])
	switch {
	case len(text) == 0:
		return Empty
	case doc.IsHTML() && (!hasHeading(text) && !hasParagraph(text) || bytes.Contains(start, []byte("<html")) || bytes.Contains(start, []byte("<!doctype"))),
		doc.MediaType() == "text/html" && !hasHeading(text):
		return "a web page"
	case bytes.IndexByte(start, 0) >= 0, !utf8.Valid(text) && !strings.HasPrefix(doc.MediaType(), "text/") && !hasHeading(text):
		return "a binary file"
	case strings.HasSuffix(doc.MediaType(), "json") && !hasHeading(text):
		return "JSON"
	}
	return ""
}

func hasHeading(text []byte) bool {
	for line := range bytes.Lines(text) {
		if rest := bytes.TrimLeft(line, "#"); len(rest) < len(line) && bytes.HasPrefix(rest, []byte(" ")) {
			return true
		}
	}
	return false
}

// hasParagraph reports whether text has one that no tag opens.
func hasParagraph(text []byte) bool {
	for block := range bytes.SplitSeq(bytes.ReplaceAll(text, []byte("\r"), nil), []byte("\n\n")) {
		if first, _ := utf8.DecodeRune(block); (unicode.IsLetter(first) || first == '*') && !bytes.Contains(block, []byte("</")) {
			return true
		}
	}
	return false
}

// IsMarkdownType reports whether a media type, which may have parameters, is Markdown's.
func IsMarkdownType(label string) bool {
	label, _, _ = strings.Cut(strings.ToLower(label), ";")
	return strings.TrimSpace(label) == "text/markdown" || strings.TrimSpace(label) == "text/x-markdown"
}
