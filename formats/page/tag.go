package page

import (
	"bytes"
	"strings"

	"github.com/agentready/agentready/internal/formats/markup"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A tag is the tokenizer's current start or end tag.
type tag struct {
	tokens      *markup.Tokens
	kind        atom.Atom // 0 for a custom element
	name        []byte    // in lower case
	selfClosing bool
	raw         []byte // a start tag as it is written

	attributes []attribute
	more       bool // attributes are read only when one is wanted
}

type attribute struct{ key, value []byte }

func (t *tag) read(token html.TokenType) {
	t.name, t.more = t.tokens.TagName()
	t.kind, t.selfClosing, t.attributes = atom.Lookup(t.name), token == html.SelfClosingTagToken, t.attributes[:0]
}

// lookup returns the first attribute named key.
func (t *tag) lookup(key string) (value []byte, ok bool) {
	for t.more {
		var a attribute
		a.key, a.value, t.more = t.tokens.TagAttr()
		t.attributes = append(t.attributes, a)
	}
	for i := range t.attributes {
		if a := &t.attributes[i]; string(a.key) == key {
			return a.value, true
		}
	}
	return nil, false
}

// get returns the value of an attribute without the space around it.
func (t *tag) get(key string) string {
	value, _ := t.lookup(key)
	return string(bytes.TrimSpace(value))
}

func (t *tag) has(key string) bool {
	_, ok := t.lookup(key)
	return ok
}

// mentions is a quick test, by which most tags are spared the reading of their attributes.
func (t *tag) mentions(word string) bool { return bytes.Contains(t.raw, []byte(word)) }

// hides reports whether t takes itself, and all that is in it, out of sight.
func (t *tag) hides() bool {
	return t.mentions("hidden") && (t.has("hidden") || t.get("aria-hidden") == "true") ||
		t.mentions("none") && strings.Contains(strings.ReplaceAll(t.get("style"), " ", ""), "display:none")
}

// isVoid reports whether t has no end tag.
func (t *tag) isVoid() bool {
	switch t.kind {
	case atom.Area, atom.Br, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta, atom.Source:
		return true
	}
	return t.selfClosing
}
