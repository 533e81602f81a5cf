package prose

import (
	"strings"
	"unicode"
)

// Words splits text at punctuation and at the humps of camelCase, in lower case.
func Words(text string) []string {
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

// Affirmed returns the [Words] of text that do not follow a negation.
func Affirmed(text string) []string {
	var kept []string
	negated := false
	for _, word := range Words(text) {
		if !negated {
			kept = append(kept, word)
		}
		negated = word == "no" || word == "non" || word == "not" || word == "never"
	}
	return kept
}
