package report

import (
	"github.com/clipperhouse/uax29/v2/graphemes"

	"html/template"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/bidi"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/plain"
)

const nonJoiner = '\u200c'

// A markedExcerpt is a source line with the text at its place picked out.
type markedExcerpt struct{ Before, Mark, After string }

// splitAtMark marks the stretch that at names, or else the word that it starts.
func splitAtMark(at evidence.Location) markedExcerpt {
	before, after, placed := splitExcerpt(at)
	if !placed {
		return markedExcerpt{After: after}
	}
	end := strings.IndexAny(after, ` ,"{}[]<>`)
	switch rest := []rune(after); {
	case after == "":
		return markedExcerpt{Before: before, Mark: " "}
	case hasEnd(at) && at.EndLine == at.Line:
		end = len(string(rest[:min(at.EndColumn-at.Column, len(rest))]))
	case after[0] == '"' && strings.Contains(after[1:], `"`):
		end = strings.Index(after[1:], `"`) + len(`""`)
	case end < 0:
		end = len(after)
	}
	line, start := before+after, len(before)
	end = start + max(end, 1)
	for character := graphemes.FromString(line); character.Next() && character.Start() < end; { // none may be cut in two
		if character.End() > start {
			start, end = min(start, character.Start()), max(end, character.End())
		}
	}
	return markedExcerpt{line[:start], line[start:end], line[end:]}
}

// pageText returns s as HTML in which any script reads as it was written: joiners
// join, and a passage that runs from right to left moves nothing around it.
func pageText(s string) template.HTML {
	// Inside an isolate, a mark of direction can do no harm.
	marks := strings.NewReplacer(`\u200e`, "&lrm;", `\u200f`, "&rlm;", `\u061c`, "&#x61c;")
	var b strings.Builder
	for s = plain.Rejoin(plain.Line(s)); s != ""; {
		start, end := rightToLeftPassage(s)
		b.WriteString(template.HTMLEscapeString(s[:start]))
		if start < end {
			b.WriteString(`<bdi dir="rtl">` + marks.Replace(template.HTMLEscapeString(s[start:end])) + "</bdi>")
		}
		s = s[end:]
	}
	return template.HTML(b.String())
}

// direction returns that of the first letter of s.
func direction(s string) string {
	if at := strings.IndexFunc(s, unicode.IsLetter); at >= 0 && at == strings.IndexFunc(s, isRightToLeft) {
		return "rtl"
	}
	return "ltr"
}

// pagePlace is place, with the letters of other scripts in place of their escapes.
func pagePlace(at evidence.Location) string {
	hides := func(r rune) bool { return r == utf8.RuneError || !unicode.IsGraphic(r) }
	if text, err := url.PathUnescape(at.Resource); err == nil && !strings.ContainsFunc(text, hides) && weburl.IsAbsolute(at.Resource) {
		at.Resource = text
	}
	return place(at)
}

// rightToLeftPassage returns the first such passage of s, or the end of s twice.
// It is all of a quotation that opens with such a letter, or else a run of
// words that starts and ends with such letters.
func rightToLeftPassage(s string) (start, end int) {
	if start = strings.IndexFunc(s, isRightToLeft); start < 0 {
		return len(s), len(s)
	}
	if strings.HasSuffix(s[:start], `"`) {
		if length := strings.IndexByte(s[start:], '"'); length > 0 {
			return start, start + length
		}
	}
	for i, r := range s[start:] {
		switch {
		case isRightToLeft(r), end == start+i && (unicode.Is(unicode.M, r) || r == nonJoiner):
			end = start + i + utf8.RuneLen(r)
		case strings.ContainsRune(`"<>[]{}/=`, r):
			return start, end
		}
	}
	return start, end
}

func isRightToLeft(r rune) bool {
	if r < utf8.RuneSelf {
		return false
	}
	p, _ := bidi.LookupRune(r)
	return p.Class() == bidi.R || p.Class() == bidi.AL
}
