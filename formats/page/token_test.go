package page

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// After a stray "<" in a script's comment, the tokenizer forgets the comment. The
// standard does not (section 13.2.5.23).
var strayInComment = regexp.MustCompile(`(?s)<!--.*<[^a-zA-Z/]`)

// agree holds the scanner to the tokenizer of golang.org/x/net/html.
func agree(t *testing.T, text string) {
	if strings.ContainsAny(text, "\x00\r") || strings.HasSuffix(text, "</") { // the tokenizer replaces those, and splits text at this
		return
	}
	kinds := map[html.TokenType]token{
		html.TextToken: textToken, html.StartTagToken: startTag, html.SelfClosingTagToken: startTag,
		html.EndTagToken: endTag, html.CommentToken: comment, html.DoctypeToken: comment,
	}
	oracle, s := html.NewTokenizer(strings.NewReader(text)), scanner{source: []byte(text)}
	for {
		want, got := kinds[oracle.Next()], s.next()
		if got != want || got != endOfPage && text[s.start:s.end] != string(oracle.Raw()) {
			t.Fatalf("%q: got token %d %q, want %d %q", text, got, text[s.start:s.end], want, oracle.Raw())
		}
		if got == endOfPage {
			return
		} else if got != startTag {
			continue
		}
		element := oracle.Token()
		if s.tag.kind != element.DataAtom || s.tag.selfClosing != (element.Type == html.SelfClosingTagToken) && len(element.Attr) == 0 {
			t.Fatalf("%q: got %+v, want %v", text, s.tag, element)
		}
		for _, a := range element.Attr {
			if value := s.tag.get(a.Key); !s.tag.has(a.Key) || value != strings.TrimSpace(a.Val) {
				t.Fatalf("%q: %s is %q, want %q", text, a.Key, value, a.Val)
			}
		}
		if s.tag.kind == atom.Script && strayInComment.MatchString(text[s.end:]) {
			return
		}
		switch s.tag.kind {
		case atom.Script, atom.Style, atom.Title, atom.Textarea, atom.Xmp, atom.Plaintext:
			s.rawUntil = s.tag.kind
		default:
			oracle.NextIsNotRawText()
		}
	}
}

func TestScannerAgreesWithTheTokenizer(t *testing.T) {
	pieces := strings.Split(`<|</|>|/>|/| |=|"|'|a|B|-|--|!|?|<!--|-->|<a | b=|<script>|</SCRIPT>|</script|<title>|</title>|&|&amp|&copy|&not|in|;|#|38|é|<!doctype`, "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var b strings.Builder
		for range random.IntN(14) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		agree(t, b.String())
	}
}

func FuzzScanner(f *testing.F) {
	f.Add(`<A HREF = "x>y" b='"'c=d/ href=z/><a/b/=c =d e= f g="&copy=1&amp;&#38">`)
	f.Add(`<!--><script><!--<script></script>--></script ><!-- --!><title><b></title>`)
	f.Fuzz(agree)
}
