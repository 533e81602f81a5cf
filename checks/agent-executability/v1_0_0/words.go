package executability

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// words splits text at punctuation and at the humps of camelCase, in lower case.
func words(text string) []string {
	var all []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		start, afterLower := 0, false
		for i, r := range word {
			if afterLower && unicode.IsUpper(r) {
				all, start = append(all, strings.ToLower(word[start:i])), i
			}
			afterLower = unicode.IsLower(r)
		}
		all = append(all, strings.ToLower(word[start:]))
	}
	return all
}

// affirmed returns the words of text that do not follow a negation.
func affirmed(text string) []string {
	var kept []string
	negated := false
	for _, word := range words(text) {
		if !negated {
			kept = append(kept, word)
		}
		negated = word == "no" || word == "non" || word == "not" || word == "never"
	}
	return kept
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// isGiven reports whether n says something: it exists, and is none of the ways
// in which sites write "nothing".
func isGiven(n tree.Node) bool {
	switch n.Kind() {
	case tree.Missing, tree.Null:
		return false
	case tree.Bool:
		return n.Bool()
	case tree.Array, tree.Object:
		return n.Size() > 1
	case tree.Number:
		return true
	default:
		text := strings.TrimSpace(n.Text())
		const enough = len("not applicable") + 1
		phrase := strings.Join(words(text[:min(len(text), enough)]), " ") + " "
		return text != "" && !strings.EqualFold(text, "none") && !strings.EqualFold(text, "n/a") &&
			!hasAnyPrefix(phrase, "not applicable ", "not required ")
	}
}

// maxText is the most characters of one field that are read.
const maxText = 4000

// textOf returns a scalar as it is, and the scalars directly inside a list or
// an object as one text.
func textOf(n tree.Node) string {
	if n.Kind() < tree.Array {
		return prose.Clip(strings.TrimSpace(n.Scalar()), maxText)
	}
	var parts []string
	for _, item := range n.Items() {
		parts = append(parts, item.Scalar())
	}
	for _, member := range n.Members() {
		parts = append(parts, member.Scalar())
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return prose.Clip(strings.Join(parts, ", "), maxText)
}
