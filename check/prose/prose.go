// Package prose helps a check word its findings and evidence: a site's names cut
// to length, counts, lists, and the name that a misspelt one was meant to be.
package prose

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/xslices"
)

// Name is [Clip] at the length of a name or value that a message repeats: 200 characters.
func Name(s string) string { return plain.Name(s) }

// Clip returns s, cut to at most n characters and an ellipsis. It never leaves
// so short a start of a secret that the scan could not redact it.
func Clip(s string, n int) string { return plain.Clip(s, n) }

// Count returns "1 flow" or "2 flows", for a noun whose plural ends in s.
func Count(n int, noun string) string { return plain.Count(n, noun) }

// Bytes returns a size as people write it, such as "4 MiB".
func Bytes(n int64) string { return plain.Bytes(n) }

// List returns the first few names quoted, and how many more there are.
func List(names []string) string {
	const shown = 6
	quoted := xslices.Map(xslices.Take(names, shown), func(name string) string { return fmt.Sprintf("%q", Clip(name, 60)) })
	list := strings.Join(quoted, ", ")
	if len(names) > shown {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	return list
}

// More returns " (and 2 more like it)", or "" for none, to end a finding that stands for several.
func More(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more like it)", n)
}

// Join returns such as "a, b or c", for the conjunction "or".
func Join(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// Names returns the first n names, each cut as by [Name], for a list in evidence.
func Names(names []string, n int) []string { return xslices.Map(xslices.Take(names, n), Name) }

// A Sentence is a check's own text. A finding shortens a long string argument, but not this.
type Sentence string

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
