package page

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxAttributes is the most attributes of one tag that are kept.
const maxAttributes = 1000

// A tag is the current start or end tag.
type tag struct {
	kind        atom.Atom // 0 for a custom element
	name        []byte    // in lower case
	attributes  []attribute
	selfClosing bool
}

// An attribute is as written.
type attribute struct{ key, value []byte }

// read takes a tag from the text after "<" or "</", and returns its length.
func (t *tag) read(text []byte) (length int, whole bool) {
	t.name, t.attributes, t.selfClosing = t.name[:0], t.attributes[:0], false
	s := text
	for ; len(s) > 0 && !endsName(s[0]); s = s[1:] {
		t.name = append(t.name, lower(s[0]))
	}
	t.kind = atom.Lookup(t.name)
	for len(s) > 0 && s[0] != '>' {
		if t.selfClosing = s[0] == '/'; endsName(s[0]) {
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
		if len(t.attributes) < maxAttributes {
			t.attributes = append(t.attributes, a)
		}
	}
	return len(text) - len(s) + len(">"), len(s) > 0
}

func cutValue(s []byte) (value, rest []byte) {
	if len(s) > 0 && (s[0] == '"' || s[0] == '\'') {
		end := bytes.IndexByte(s[1:], s[0])
		if end < 0 {
			return nil, nil
		}
		return s[1 : 1+end], s[2+end:]
	}
	end := 0
	for end < len(s) && !isSpace(s[end]) && s[end] != '>' {
		end++
	}
	return s[:end], s[end:]
}

// lookup returns the first attribute named key, as written.
func (t *tag) lookup(key string) (value []byte, ok bool) {
	for i := range t.attributes {
		if a := &t.attributes[i]; equalFold(a.key, key) {
			return a.value, true
		}
	}
	return nil, false
}

// get returns the value of an attribute, decoded and without the space around it.
func (t *tag) get(key string) string {
	value, _ := t.lookup(key)
	if len(value) == 0 {
		return ""
	}
	return strings.TrimSpace(decodeValue(string(value)))
}

func (t *tag) has(key string) bool {
	_, ok := t.lookup(key)
	return ok
}

// decodeValue is stricter than the decoding of text, so that the queries
// "&copy=1" and "&copyright" stay as they are.
func decodeValue(value string) string {
	if !strings.Contains(value, "&") {
		return value
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(value, "&")
		if b.WriteString(before); !found {
			return b.String()
		}
		rest := strings.TrimLeftFunc(strings.TrimPrefix(after, "#"), isAlphanumeric)
		rest, closed := strings.CutPrefix(rest, ";")
		reference := value[len(before) : len(value)-len(rest)]
		decoded := html.UnescapeString(reference)
		// Where only the start of a name is known, the rest of the name is left over.
		leftOver := strings.ContainsFunc(decoded, isAlphanumeric)
		if !strings.HasPrefix(after, "#") && (leftOver || !closed && strings.HasPrefix(rest, "=")) {
			decoded = reference
		}
		b.WriteString(decoded)
		value = rest
	}
}

func isAlphanumeric(c rune) bool { return '0' <= c && c <= '9' || c <= 'z' && isLetter(byte(c)) }
