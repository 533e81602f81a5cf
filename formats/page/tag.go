package page

import (
	"bytes"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A tag is the current start or end tag. It reads the token's raw text, since
// the tokenizer's own accessors copy every name and value.
type tag struct {
	tokens     *html.Tokenizer
	kind       atom.Atom // 0 for a custom element
	name, rest []byte
	attributes []attribute
	split      bool // whether attributes has been filled
}

type attribute struct{ key, value []byte }

// reset takes raw as the tag's text after "<" or "</".
func (t *tag) reset(raw []byte) {
	end := 0
	for ; end < len(raw) && !endsName(raw[end]); end++ {
		if c := raw[end]; 'A' <= c && c <= 'Z' {
			raw[end] = c + 'a' - 'A' // in the tokenizer's buffer, as it would itself
		}
	}
	t.name, t.rest, t.split = raw[:end], raw[end:], false
	t.kind = atom.Lookup(t.name)
}

// lookup returns the first attribute named key, without the space around it.
// The value lasts until the next token.
func (t *tag) lookup(key string) (value []byte, ok bool) {
	if !t.split {
		t.splitAttributes()
	}
	for _, a := range t.attributes {
		if len(a.key) == len(key) && bytes.EqualFold(a.key, []byte(key)) {
			return bytes.TrimSpace(a.value), true
		}
	}
	return nil, false
}

func (t *tag) get(key string) string {
	value, _ := t.lookup(key)
	return string(value)
}

func (t *tag) has(key string) bool {
	_, ok := t.lookup(key)
	return ok
}

func (t *tag) splitAttributes() {
	t.attributes, t.split = t.attributes[:0], true
	if bytes.IndexByte(t.rest, '&') >= 0 || bytes.IndexByte(t.rest, '\r') >= 0 || bytes.IndexByte(t.rest, 0) >= 0 {
		for more := true; more; { // these need decoding
			var a attribute
			a.key, a.value, more = t.tokens.TagAttr()
			t.attributes = append(t.attributes, a)
		}
		return
	}
	for s := t.rest; len(s) > 0; {
		if endsName(s[0]) {
			s = s[1:]
			continue
		}
		end := 1
		for end < len(s) && !endsName(s[end]) && s[end] != '=' {
			end++
		}
		a := attribute{key: s[:end]}
		if s = skipSpace(s[end:]); len(s) > 0 && s[0] == '=' {
			a.value, s = cutValue(skipSpace(s[1:]))
		}
		t.attributes = append(t.attributes, a)
	}
}

func cutValue(s []byte) (value, rest []byte) {
	if len(s) > 0 && (s[0] == '"' || s[0] == '\'') {
		value, rest, _ = bytes.Cut(s[1:], s[:1])
		return value, rest
	}
	end := 0
	for end < len(s) && !isSpace(s[end]) && s[end] != '>' {
		end++
	}
	return s[:end], s[end:]
}

func skipSpace(s []byte) []byte {
	for len(s) > 0 && isSpace(s[0]) {
		s = s[1:]
	}
	return s
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f' }

func endsName(c byte) bool { return isSpace(c) || c == '/' || c == '>' }
