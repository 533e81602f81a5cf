// Package markup reads the tokens of a web page, each with its place.
package markup

import (
	"bytes"

	"golang.org/x/net/html"

	"github.com/agentready/agentready/internal/xslices"
)

// Attribute returns the value of the first of attrs that is named key, or "".
func Attribute(attrs []html.Attribute, key string) string {
	return xslices.First(attrs, func(a html.Attribute) bool { return a.Key == key }).Val
}

// Tokens is an [html.Tokenizer] that knows where its token lies.
type Tokens struct {
	*html.Tokenizer
	Start, End int

	source []byte
	huge   bool // the last start tag was
}

// NewTokens returns those of a page in UTF-8.
func NewTokens(source []byte) *Tokens {
	return &Tokens{Tokenizer: html.NewTokenizer(bytes.NewReader(source)), source: source}
}

// Next moves to the next token, in time that does not depend on earlier ones.
func (t *Tokens) Next() html.TokenType {
	kind := t.Tokenizer.Next()
	isStart := kind == html.StartTagToken || kind == html.SelfClosingTagToken
	if isStart && t.huge { // that tokenizer would clear a table of the huge tag's size at every later one
		t.Tokenizer = html.NewTokenizer(bytes.NewReader(t.source[t.End:]))
		t.Tokenizer.Next()
	}
	if t.Start, t.End = t.End, t.End+len(t.Raw()); isStart {
		t.huge = t.End-t.Start > 8<<10
	}
	return kind
}
