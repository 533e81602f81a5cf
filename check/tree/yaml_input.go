package tree

import (
	"bytes"
	"context"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// Stand-ins hide from the parser what it would misread. Each takes the place of
// one character, so positions hold. They are noncharacters, which Unicode keeps
// for such use inside a program.
const (
	// The parser takes these three for line breaks, as YAML 1.1 did.
	standInNextLine rune = 0xFDD0 + iota
	standInLineSeparator
	standInParagraphSeparator
	// It refuses the escape of a surrogate, with which JSON spells an emoji.
	standInBackslash
	// Commas are hidden only when they might be too many values.
	standInComma
)

// A yamlInput is a text as the parser is to read it. It ends with its context.
type yamlInput struct {
	ctx  context.Context
	text []byte
	// cost bounds the nodes that the parser can make of it.
	cost        int
	masksCommas bool

	offset   int
	version  int // where a "%YAML" directive starts, or -1
	commas   commaGuesser
	escaping bool // the last byte was a backslash that starts an escape
	altered  bool // a stand-in has been read
}

func newYAMLInput(ctx context.Context, text []byte, most int) *yamlInput {
	in := &yamlInput{ctx: ctx, text: text, cost: estimateCost(text), version: findVersion(text)}
	if in.masksCommas = in.cost > most; in.masksCommas {
		var guesser commaGuesser
		masked := 0
		for _, c := range text {
			if guesser.inProse(c) {
				masked++
			}
		}
		in.cost -= flowCost*masked - masked/16 // a stand-in takes more bytes than a comma
	}
	return in
}

// findVersion finds a "%YAML 1.x" directive. It is read as a comment, as the
// parser refuses every version but 1.1.
func findVersion(text []byte) int {
	offset := 0
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte("%YAML 1.")) {
			return offset
		}
		if start := bytes.TrimSpace(line); len(start) > 0 && start[0] != '#' && start[0] != '%' {
			break
		}
		offset += len(line)
	}
	return -1
}

func (in *yamlInput) Read(p []byte) (int, error) {
	switch {
	case in.ctx.Err() != nil:
		return 0, in.ctx.Err()
	case in.offset == len(in.text):
		return 0, io.EOF
	case len(p) < utf8.UTFMax:
		return 0, io.ErrShortBuffer
	}
	n := 0
	for ; in.offset < len(in.text) && n+utf8.UTFMax <= len(p); in.offset++ {
		c, escaped := in.text[in.offset], in.escaping
		in.escaping = c == '\\' && !escaped
		if in.offset == in.version {
			c = '#'
		}
		if in.masksCommas || in.escaping || c == 0xC2 || c == 0xE2 {
			if standIn, size := in.standIn(); size > 0 {
				n += utf8.EncodeRune(p[n:], standIn)
				in.offset, in.altered = in.offset+size-1, true
				continue
			}
		}
		p[n] = c
		n++
	}
	return n, nil
}

// standIn returns what replaces the next size bytes, if anything does.
func (in *yamlInput) standIn() (standIn rune, size int) {
	rest := in.text[in.offset:]
	switch r, size := utf8.DecodeRune(rest); {
	case in.masksCommas && in.commas.inProse(rest[0]):
		return standInComma, size
	case r == '\u0085':
		return standInNextLine, size
	case r == '\u2028':
		return standInLineSeparator, size
	case r == '\u2029':
		return standInParagraphSeparator, size
	case in.escaping && len(rest) >= escapeLength+1 && surrogate(string(rest[1:escapeLength+1])) != 0:
		return standInBackslash, size
	}
	return 0, 0
}

const escapeLength = len("uD83D")

// surrogate returns the surrogate whose escape, without the backslash, starts s, or 0.
func surrogate(s string) rune {
	if len(s) < escapeLength || s[0] != 'u' {
		return 0
	}
	if code, err := strconv.ParseUint(s[1:escapeLength], 16, 16); err == nil && utf16.IsSurrogate(rune(code)) {
		return rune(code)
	}
	return 0
}

// restore takes the stand-ins out of every scalar in n.
func restore(n *yaml.Node) {
	for _, child := range n.Content {
		restore(child)
	}
	if n.Value = strings.Map(restoreRune, n.Value); n.Style&yaml.DoubleQuotedStyle == 0 {
		n.Value = strings.ReplaceAll(n.Value, string(standInBackslash), `\`)
	} else if strings.ContainsRune(n.Value, standInBackslash) {
		n.Value = decodeSurrogates(n.Value)
	}
}

func restoreRune(r rune) rune {
	switch r {
	case standInNextLine:
		return '\u0085'
	case standInLineSeparator:
		return '\u2028'
	case standInParagraphSeparator:
		return '\u2029'
	case standInComma:
		return ','
	}
	return r
}

// decodeSurrogates reads a lone surrogate as U+FFFD, as ParseJSON does.
func decodeSurrogates(s string) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, string(standInBackslash))
		if b.WriteString(before); !found {
			return b.String()
		}
		first := surrogate(after)
		if s = after; first != 0 {
			s = after[escapeLength:]
		}
		next, escaped := strings.CutPrefix(s, string(standInBackslash))
		r := utf8.RuneError
		if escaped {
			r = utf16.DecodeRune(first, surrogate(next))
		}
		if b.WriteRune(r); r != utf8.RuneError {
			s = next[escapeLength:]
		}
	}
}
