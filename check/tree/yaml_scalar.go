package tree

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// resolveScalar returns the kind of a scalar by the YAML 1.2 core schema, and
// its text as JSON spells it. Infinity and NaN, which JSON lacks, stay strings.
func resolveScalar(n *yaml.Node) (Kind, string) {
	typed := n.Style&yaml.TaggedStyle != 0 && (n.Tag == "!!int" || n.Tag == "!!float" || n.Tag == "!!bool" || n.Tag == "!!null")
	if n.Style != 0 && !typed {
		return String, n.Value
	}
	switch n.Value {
	case "", "~", "null", "Null", "NULL":
		return Null, "null"
	case "true", "True", "TRUE":
		return Bool, "true"
	case "false", "False", "FALSE":
		return Bool, "false"
	}
	if number, ok := jsonNumber(n.Value); ok {
		return Number, number
	}
	return String, n.Value
}

func jsonNumber(s string) (string, bool) {
	if s[0] > '9' {
		return "", false
	}
	if strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0o") {
		n, err := strconv.ParseUint(s, 0, 64)
		return strconv.FormatUint(n, 10), err == nil && !strings.Contains(s, "_")
	}
	sign, s := cutSign(s)
	exponent := ""
	if i := strings.IndexAny(s, "eE"); i >= 0 {
		s, exponent = s[:i], s[i:]
		if _, power := cutSign(exponent[1:]); power == "" || !allDigits(power) {
			return "", false
		}
	}
	whole, fraction, pointed := strings.Cut(s, ".")
	if whole == "" && fraction == "" || !allDigits(whole) || !allDigits(fraction) {
		return "", false
	}
	number := sign + cmp.Or(strings.TrimLeft(whole, "0"), "0")
	if pointed {
		number += "." + cmp.Or(fraction, "0")
	}
	return number + exponent, true
}

func cutSign(s string) (minus, rest string) {
	if rest, ok := strings.CutPrefix(s, "-"); ok {
		return "-", rest
	}
	return "", strings.TrimPrefix(s, "+")
}

func allDigits(s string) bool { return strings.Trim(s, "0123456789") == "" }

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
