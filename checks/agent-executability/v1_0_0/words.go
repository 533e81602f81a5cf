package executability

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentready/agentready/internal/formats/route"
)

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// writeCall returns the first call such as "POST /orders" in text, with its offset.
func writeCall(text string) (offset int, call string) {
	for at, token := range route.All(text) {
		if start, verb := writeVerbBefore(text, at); verb != "" {
			return start, verb + " " + token
		}
	}
	return 0, ""
}

// writeVerbBefore returns the method that stands before the address at an
// offset, if it is one that writes, and where it starts.
func writeVerbBefore(text string, at int) (start int, verb string) {
	before := strings.TrimRight(text[:at], " \t:`*|\"'")
	for _, verb := range [...]string{"POST", "PUT", "PATCH", "DELETE"} {
		rest, found := strings.CutSuffix(before, verb)
		if last, _ := utf8.DecodeLastRuneInString(rest); found && !unicode.IsLetter(last) {
			return len(rest), verb
		}
	}
	return 0, ""
}
