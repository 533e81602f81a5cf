package tree

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/agentready/agentready/internal/lazy"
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
	if n.Value = restorer.Replace(n.Value); n.Style&yaml.DoubleQuotedStyle == 0 {
		n.Value = strings.ReplaceAll(n.Value, string(standInBackslash), `\`)
	} else if strings.ContainsRune(n.Value, standInBackslash) {
		n.Value = decodeSurrogates(n.Value)
	}
}

var restorer = strings.NewReplacer(
	string(standInNextLine), "\u0085", string(standInLineSeparator), "\u2028", string(standInParagraphSeparator), "\u2029", string(standInComma), ",",
)

// decodeSurrogates reads a lone surrogate as U+FFFD, as ParseJSON does.
var hiddenEscapes = lazy.Regexp("(" + string(standInBackslash) + "u[[:xdigit:]]{4})+")

// decodeSurrogates reads a lone surrogate as U+FFFD, as ParseJSON does.
func decodeSurrogates(s string) string {
	return hiddenEscapes().ReplaceAllStringFunc(s, func(run string) string {
		var units []uint16
		for _, escape := range strings.Split(run, string(standInBackslash))[1:] {
			units = append(units, uint16(surrogate(escape)))
		}
		return string(utf16.Decode(units))
	})
}

const (
	nodeBytes = 96       // the text that counts as one node
	freeBytes = 16 << 20 // the text that is not counted
	// flowCost is that of a bracket or comma. The parser may hold every token of a
	// flow collection until its end, in case it is a key.
	flowCost = 4
)

// estimateCost bounds from above the nodes that parsing text would make, by
// counting the marks that can start one. What else the parser holds is counted
// as the nodes that would take as much.
func estimateCost(text []byte) int {
	stretch := 2 * bytes.Count(text, []byte("\u0085")) // its stand-in is longer, and is copied
	count, tags, directives := 1+max(len(text)+stretch-freeBytes, 0)/nodeBytes, 0, 0
	for i, c := range text {
		if c > '?' && c != '[' && c != '{' || c == ' ' {
			continue
		}
		spaced := i+1 == len(text) || text[i+1] <= ' ' || text[i+1] >= 0x80
		afterWord := i > 0 && isWordByte(text[i-1])
		inWord := !spaced && afterWord && (isWordByte(text[i+1]) || text[i+1] == '/')
		switch {
		case c == ',', c == '{', c == '[':
			count += flowCost
		case (c == '?' || c == ':') && !inWord, c == '#' && (i == 0 || text[i-1] <= ' '):
			count += 2
		case c == '-' && spaced, c == '&' && !afterWord && !spaced:
			count++
		case c == '!' && !afterWord:
			tags++
		case c == '%' && (i == 0 || text[i-1] < ' ') && bytes.HasPrefix(text[i:], []byte("%TAG")):
			directives += bytes.IndexAny(text[i:], "\r\n") + 1
		}
	}
	// Each tag is sought among all the directives, and copies the prefix of one.
	return count + tags + int(min(int64(tags)*int64(directives)/nodeBytes, 1<<30))
}

func isWordByte(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// A commaGuesser tells the commas of prose from those between the items of a
// flow collection. It may be wrong: see joinsItems.
type commaGuesser struct {
	depth  int
	quoted bool
	last   byte // the last that is not a space
}

// inProse takes the next byte, and reports whether it is a comma of prose.
func (g *commaGuesser) inProse(c byte) bool {
	switch {
	case c == '\n' || c == '\r':
		if g.quoted = false; g.last != ',' && g.last != '[' && g.last != '{' {
			g.depth = 0
		}
		return false
	case c == ' ':
		return false
	case c == '"' && g.last != '\\':
		g.quoted = !g.quoted
	case g.quoted:
	case c == '[' || c == '{':
		g.depth++
	case c == ']' || c == '}':
		g.depth = max(g.depth-1, 0)
	}
	g.last = c
	return c == ',' && (g.quoted || g.depth == 0)
}

// joinsItems reports whether a masked comma should have parted two items.
func joinsItems(n *yaml.Node) bool {
	return slices.ContainsFunc(n.Content, func(child *yaml.Node) bool {
		masked := strings.ContainsRune(child.Value, standInComma)
		return masked && n.Style&yaml.FlowStyle != 0 && child.Style&^yaml.TaggedStyle == 0 || joinsItems(child)
	})
}
