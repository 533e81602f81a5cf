package tree

import (
	"bytes"
	"math"

	"go.yaml.in/yaml/v4"
)

// toClosingQuote stands for the length of a quoted scalar, which is measured
// only when it is asked for.
const toClosingQuote = math.MaxUint32

// writtenLength returns the bytes that a scalar takes if it is on one line, or
// zero if text put in its place might not simply replace its value.
func writtenLength(n *yaml.Node) uint32 {
	switch {
	case n.Kind != yaml.ScalarNode || n.Anchor != "":
		return 0
	case n.Style == 0:
		return uint32(len(n.Value))
	case n.Style == yaml.SingleQuotedStyle || n.Style == yaml.DoubleQuotedStyle:
		return toClosingQuote
	default:
		return 0
	}
}

// yamlEnd returns the offset after a scalar, if the source bears it out.
func (d *document) yamlEnd(e *entry) (int, bool) {
	value := d.yaml[e.start]
	start, ok := d.lines.Offset(int(value.line), int(value.column))
	rest := d.source[start:]
	switch {
	case !ok || e.end == 0 || len(rest) == 0 || rest[0] == '!':
		return 0, false
	case e.end == toClosingQuote:
		length, ok := quotedLength(rest)
		return start + length, ok
	case e.kind == String:
		return start + int(e.end), bytes.HasPrefix(rest, []byte(value.text))
	default:
		return start + int(e.end), true
	}
}

// quotedLength measures the quoted scalar that starts text, if it ends on its line.
func quotedLength(text []byte) (int, bool) {
	quote, escaped := text[0], false
	for i := 1; i < len(text) && text[i] != '\n' && text[i] != '\r'; i++ {
		switch c := text[i]; {
		case escaped:
			escaped = false
		case quote == '"' && c == '\\', quote == '\'' && bytes.HasPrefix(text[i:], []byte("''")):
			escaped = true
		case c == quote:
			return i + 1, quote == '"' || quote == '\''
		}
	}
	return 0, false
}
