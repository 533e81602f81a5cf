package executability

import (
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
)

// reach is how many words may stand between a keyword and what denies it.
const reach = 6

// denies reports whether text has one of a cue's keywords, and only ever to say
// that there is no such thing: "no idempotency or audit log", "tokens never
// expire", "auditing is not supported". A prohibition, such as "never log a
// secret" or "no secrets in URLs", is a rule and no denial.
func denies(text string, c cue, parts []string) bool {
	mentioned := false
	for clause := range strings.FieldsFuncSeq(strings.ReplaceAll(text, "n't", " not"), func(r rune) bool { return strings.ContainsRune(".;!?", r) }) {
		words := prose.Words(clause)
		for i, word := range words {
			if !containsAny(word, parts...) {
				continue
			}
			if !endsInNegation(words[max(i-reach, 0):i], c) && !startsWithDenial(words[i+1:min(i+1+reach, len(words))]) {
				return false
			}
			mentioned = true
		}
	}
	return mentioned
}

// disowns reports whether the value of a member that is named after a cue says
// that there is no such thing.
func disowns(value string, c cue, parts []string) bool {
	words := prose.Words(prose.Name(value))
	return len(words) == 1 && (words[0] == "no" || words[0] == "never" && c != cueSecrecy) ||
		startsWithDenial(words) || denies(value, c, parts)
}

func endsInNegation(words []string, c cue) bool {
	for _, word := range slices.Backward(words) {
		if c == cueSecrecy && word != "be" && word != "kept" && word != "a" {
			return word == "not" || word == "never" || word == "non"
		}
		if !isFiller(word) {
			return slices.Contains([]string{"no", "not", "never", "non", "neither"}, word)
		}
	}
	return false
}

func startsWithDenial(words []string) bool {
	for len(words) > 0 && isFiller(words[0]) {
		words = words[1:]
	}
	if len(words) > 1 && (words[0] == "not" || words[0] == "never") {
		return slices.Contains([]string{"supported", "available", "offered", "implemented", "provided", "kept", "enforced"}, words[1])
	}
	return len(words) > 0 && slices.Contains([]string{"none", "unsupported", "unavailable", "disabled"}, words[0])
}

// isFiller reports whether a denial carries past word.
func isFiller(word string) bool {
	return containsAny(word, "idempoten", "audit", "expir") || slices.Contains([]string{
		"a", "an", "any", "or", "nor", "is", "are", "be", "key", "keys", "log", "logs", "logging", "trail", "token",
		"have", "keep", "kept", "offer", "provide", "support", "use",
	}, word)
}
