package source

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ body, label, text, name string }{
		{"é", "", "é", ""},
		{"é", "text/plain; charset=iso-8859-1", "é", ""},
		{"\xe9", "text/plain; charset=ISO-8859-1", "é", "windows-1252"},
		{"\xe9", "", "\xe9", ""},
		{"\xe9", "text/plain; charset=nonsense", "\xe9", ""},
		{"\ufeff\ufeffé", "", "é", "UTF-8 with a byte-order mark"},
		{"\xff\xfe\xe9\x00", "text/plain; charset=utf-8", "é", "UTF-16"},
		{"\xfe\xff\x00\xe9", "", "é", "UTF-16"},
		{"<meta charset=koi8-r>\xd6", "text/html", "<meta charset=koi8-r>ж", "koi8-r"},
		{"<meta charset=koi8-r>\xe6", "text/html; charset=windows-1251", "<meta charset=koi8-r>ж", "windows-1251"},
		{"<meta charset=koi8-r>\xd6", "text/markdown", "<meta charset=koi8-r>\xd6", ""},
		{"<p>\xe9.", "text/html", "<p>é.", "windows-1252"},
	} {
		if text, name := Decode([]byte(c.body), c.label); string(text) != c.text || name != c.name {
			t.Errorf("Decode(%q, %q) = %q, %q", c.body, c.label, text, name)
		}
	}
}

func TestLinesAgreeWithCounting(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, ending := range []string{"\n", "\r\n", "\r", ""} {
		type position struct{ offset, line, column int }
		var text strings.Builder
		var want []position
		for line, column := 1, 1; text.Len() < 5*stride; column++ {
			want = append(want, position{text.Len(), line, column})
			if ending != "" && rng.IntN(90) == 0 {
				text.WriteString(ending)
				line, column = line+1, 0
			} else {
				text.WriteRune([]rune("aé😀")[rng.IntN(3)])
			}
		}
		lines := NewLines([]byte(text.String()))
		for _, p := range want {
			line, column := lines.Position(p.offset)
			if offset, ok := lines.Offset(p.line, p.column); !ok || (position{offset, line, column}) != p {
				t.Fatalf("with %q: %d is %d:%d, and %d:%d is %d", ending, p.offset, line, column, p.line, p.column, offset)
			}
		}
		if _, ok := lines.Offset(10_000, 1); ok {
			t.Error("found a line past the end")
		}
	}
}
