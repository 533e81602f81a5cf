package markdown

import (
	"cmp"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/agentready/agentready/formats/page"
)

// maxCompared is how many bytes of a page's text are sought in its Markdown.
const maxCompared = 64 << 10

// A parity counts the distinct words of a page, and those that its Markdown lacks.
type parity struct {
	words, lost int
	// main is whether the words are of a main element. Others may be a menu's.
	main bool
}

func compare(p *page.Page, markdown string) parity {
	text := cmp.Or(p.Main, p.Content)
	if !utf8.ValidString(text) || !utf8.ValidString(markdown) { // in an encoding that no header declares
		return parity{}
	}
	wanted := map[string]bool{}
	for word := range words(text[:min(len(text), maxCompared)]) {
		wanted[word] = true
	}
	total := len(wanted)
	for word := range words(html.UnescapeString(markdown)) {
		delete(wanted, word)
	}
	return parity{total, len(wanted), p.Main != ""}
}

// isGross asks for more loss where there is less to go by, since a faithful twin
// lacks the words of buttons, bylines and menus.
func (c parity) isGross() bool {
	switch {
	case c.words < 20:
		return false
	case !c.main:
		return c.percentLost() > 90
	case c.words < 100:
		return c.percentLost() > 80
	}
	return c.percentLost() > 50
}

func (c parity) percentLost() int { return 100 * c.lost / max(c.words, 1) }

// words yields the runs of letters in text, in lower case. In a script that is
// written without spaces, each pair of neighbours stands for a word.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for run := range strings.FieldsFuncSeq(strings.ToLower(text), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsMark(c) }) {
			if !strings.ContainsFunc(run, isUnspaced) {
				if !yield(run) {
					return
				}
				continue
			}
			for i, c := range run {
				next := i + utf8.RuneLen(c)
				if _, size := utf8.DecodeRuneInString(run[next:]); size > 0 && !yield(run[i:next+size]) {
					return
				}
			}
		}
	}
}

func isUnspaced(c rune) bool {
	return c > unicode.MaxLatin1 && unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}
