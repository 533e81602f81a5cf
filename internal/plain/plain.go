// Package plain makes a site's text fit to show: visible, and of bounded length.
package plain

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentready/agentready/internal/lazy"
)

// Unsafe reports whether r can move a terminal's cursor or reorder the text
// around it.
func Unsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Line returns s as one line of valid UTF-8, with a tab turned into a space
// and every other unsafe character written as an escape.
func Line(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, Unsafe) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '\t':
			b.WriteByte(' ')
		case r == '\n':
			b.WriteString(`\n`)
		case Unsafe(r):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// NameLength is the most characters of one name or value that a message or a
// piece of evidence quotes.
const NameLength = 200

// Name is Clip at NameLength.
func Name(s string) string { return Clip(s, NameLength) }

// stub is the length under which a cut word is dropped whole: so short a start
// of a secret could no longer be recognised and redacted.
const stub = 16

// Clip returns s, cut to at most n characters and an ellipsis.
func Clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for i := range s {
		if n--; n >= 0 {
			continue
		}
		head := s[:i]
		whole := strings.TrimRightFunc(head, func(r rune) bool {
			return r < utf8.RuneSelf && !strings.ContainsRune(" \t\n\"'=", r)
		})
		if whole != "" && len(head)-len(whole) < stub {
			head = whole
		}
		return head + "…"
	}
	return s
}

// Count returns "1 flow" or "2 flows", for a noun whose plural ends in s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Bytes returns a size as people write it, such as "4 MiB".
func Bytes(n int64) string {
	switch {
	case n >= 1<<20 && n%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", n>>20)
	case n >= 1<<10 && n%(1<<10) == 0:
		return fmt.Sprintf("%d KiB", n>>10)
	}
	return fmt.Sprintf("%d bytes", n)
}

// IsPath reports whether ref is a URL's path from the root that neither resolving
// nor escaping would change, so that it can simply follow an origin.
func IsPath(ref string) bool {
	if ref == "" || ref[0] != '/' || len(ref) > 8<<10 || strings.Contains(ref, "//") {
		return false
	}
	for i := range len(ref) {
		switch c := ref[i]; {
		case c == '.' && ref[i-1] == '/' && (i+1 == len(ref) || ref[i+1] == '/' || ref[i+1] == '.'):
			return false
		case 'a' <= c|0x20 && c|0x20 <= 'z', '0' <= c && c <= '9', c == '/', c == '.', c == '-', c == '_':
		default:
			return false
		}
	}
	return true
}

// Rejoin undoes what %q does to the joiners within emoji and Persian words. After
// ASCII a joiner can only hide something, and stays escaped.
func Rejoin(s string) string {
	if !strings.Contains(s, `\u200`) {
		return s
	}
	joiners := strings.NewReplacer(`\u200c`, "\u200c", `\u200d`, "\u200d")
	return escapedJoiners().ReplaceAllStringFunc(s, joiners.Replace)
}

var escapedJoiners = lazy.Regexp(`[^[:ascii:]](\\u200[cd])+`)
