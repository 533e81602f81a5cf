package tree

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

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
