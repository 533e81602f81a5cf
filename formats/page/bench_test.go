package page

import (
	"bytes"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func BenchmarkParse(b *testing.B) {
	for _, tt := range []struct{ name, unit string }{
		{"links", `<li><a class="item" href="/books/1">A book</a></li>`},
		{"prose", `<div class="row"><p>Everything is mixed, shaped and <em>baked</em> on the premises before dawn, from flour milled nearby.</p></div>` + "\n  "},
		{"Chinese", `<p>每天清晨在店里现烤的面包和蛋糕,面粉来自附近的磨坊。</p>`},
		{"deep", "<div><b>"},
		{"attributes", "<a b"},
	} {
		text := []byte(strings.Repeat(tt.unit, 2<<20/len(tt.unit)) + ">")
		b.Run(tt.name+"/page", func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := Parse(b.Context(), text); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(tt.name+"/tokenizer", func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				for tokens := html.NewTokenizer(bytes.NewReader(text)); tokens.Next() != html.ErrorToken; {
					continue
				}
			}
		})
	}
}
