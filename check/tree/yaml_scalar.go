package tree

import (
	"cmp"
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
