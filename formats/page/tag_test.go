package page

import (
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// FuzzTag holds the reading of raw tags to the tokenizer's own.
func FuzzTag(f *testing.F) {
	for _, seed := range []string{`<A HREF = "x>y" b='"'c=d/ href=z/>`, `<a/b/=c =d e= f g=>`, "<a b=\"&copy=1&amp;\r\n\">"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		oracle, tokens := html.NewTokenizer(strings.NewReader(text)), html.NewTokenizer(strings.NewReader(text))
		if kind := oracle.Next(); kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			return
		}
		tokens.Next()
		want, got := oracle.Token(), tag{tokens: tokens}
		if got.reset(tokens.Raw()[1:]); got.kind != want.DataAtom {
			t.Fatalf("got %v, want %v", got.kind, want.DataAtom)
		}
		for _, a := range want.Attr {
			plain := !strings.ContainsFunc(a.Key, func(c rune) bool { return c < 'a' || c > 'z' })
			if value, ok := got.lookup(a.Key); plain && (!ok || string(value) != strings.TrimSpace(a.Val)) {
				t.Fatalf("%s: got %q, want %q", a.Key, value, a.Val)
			}
		}
	})
}
