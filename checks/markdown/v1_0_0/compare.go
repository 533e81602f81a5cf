package markdown

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/lazy"
)

// differs returns the gravest way in which doc is not the Markdown of p. Its message ends with the page's path.
func differs(p *page.Page, doc *check.Document) (_ fault, found bool) {
	markdown, path := string(doc.Text()), weburl.Path(p.Doc.URL)
	c := compare(p, markdown)
	if name, offset := unrendered(doc); name != "" && c.lost > 0 {
		return fault{ruleSource, doc.At(offset), fmt.Sprintf("the MDX component <%s> stands in place of a part of %s", name, path)}, true
	}
	if c.isGross() {
		return fault{ruleDiffers, doc.Locate(), fmt.Sprintf("the Markdown lacks %d of the %d different words of %s", c.lost, c.words, path)}, true
	}
	lost, blocks := lostCode(p, markdown)
	return fault{ruleNoCode, doc.Locate(), fmt.Sprintf("the Markdown lacks %d of the %d blocks of code of %s", lost, blocks, path)}, 2*lost > blocks
}

var emptyComponent = lazy.Regexp(`^<([A-Z][a-z]\w*)(\s.*)?/>$`)

// unrendered returns the first component, outside code, that the text imports and gives no content.
func unrendered(doc *check.Document) (name string, offset int) {
	imports, fenced := "", false
	for offset, line := range doc.Lines() {
		switch start := strings.TrimSpace(line); {
		case strings.HasPrefix(start, "```"), strings.HasPrefix(start, "~~~"):
			fenced = !fenced
		case fenced:
		case strings.HasPrefix(line, "import ") && len(imports) < maxCompared:
			imports += line
		case imports != "":
			if match := emptyComponent().FindStringSubmatch(strings.TrimRight(line, " ")); match != nil && strings.Contains(imports, match[1]) {
				return match[1], offset
			}
		}
	}
	return "", 0
}

// lostCode compares letters alone, as line numbers, spaces and escapes differ. A block
// is there if its start, its middle or its end is.
func lostCode(p *page.Page, markdown string) (lost, blocks int) {
	const stretch, most = 16, 50
	if len(p.Code) == 0 {
		return 0, 0
	}
	kept := letters(html.UnescapeString(markdown))
	for _, block := range p.Code[:min(len(p.Code), most)] {
		if code := letters(block); len(code) >= stretch {
			blocks++
			starts := []int{0, (len(code) - stretch) / 2, len(code) - stretch}
			if !slices.ContainsFunc(starts, func(at int) bool { return strings.Contains(kept, code[at:at+stretch]) }) {
				lost++
			}
		}
	}
	return lost, blocks
}

func letters(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) {
			return c
		}
		return -1
	}, text)
}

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
	eachWord(text[:min(len(text), maxCompared)], func(word string) { wanted[word] = true })
	total := len(wanted)
	eachWord(html.UnescapeString(markdown), func(word string) { delete(wanted, word) })
	return parity{total, len(wanted), p.Main != ""}
}

// isGross asks for more loss where there is less to go by, since a faithful twin
// lacks the words of buttons, bylines and menus.
func (c parity) isGross() bool {
	tolerated := 50 // per cent
	if !c.main {
		tolerated = 90
	} else if c.words < 100 {
		tolerated = 80
	}
	return c.words >= 20 && 100*c.lost/c.words > tolerated
}

// eachWord calls use with the runs of letters in text, in lower case. In a script that is
// written without spaces, each pair of neighbours stands for a word.
func eachWord(text string, use func(string)) {
	for run := range strings.FieldsFuncSeq(strings.ToLower(text), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsMark(c) }) {
		if !strings.ContainsFunc(run, isUnspaced) {
			use(run)
			continue
		}
		previous := 0
		for i, c := range run {
			if i > 0 {
				use(run[previous : i+utf8.RuneLen(c)])
			}
			previous = i
		}
	}
}

func isUnspaced(c rune) bool {
	return c > unicode.MaxLatin1 && unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}
