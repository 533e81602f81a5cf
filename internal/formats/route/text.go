// Package route reads the paths and URL templates that a site writes in prose and
// in manifests, such as "POST /orders/{id}", and matches addresses against them.
package route

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentready/agentready/fetch/weburl"
)

// All yields each path or URL that is written in text, with its offset.
func All(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		isRoot := strings.TrimSpace(text) == "/"
		for at := 0; at < len(text); at++ {
			if !startsAddress(text, at) {
				continue
			}
			length := addressLength(text[at:])
			token := strings.TrimRight(text[at:at+length], ".,;:!?*")
			// A slash by itself is punctuation, unless it is all there is or a link's target.
			bare := strings.Trim(token, "/") == "" && !isRoot && !strings.HasSuffix(text[:at], "](")
			if !bare && !yield(at, token) {
				return
			}
			at += length - 1
		}
	}
}

func startsAddress(text string, at int) bool {
	if c := text[at]; c != '/' {
		return (c == 'h' || c == 'H') && weburl.IsAbsolute(text[at:])
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	switch {
	case at == 0 || unicode.IsSpace(before):
		return true
	case before == ':':
		return !strings.HasPrefix(text[at:], "//") // not the rest of another scheme's URL
	}
	return strings.ContainsRune("([\"'`*=,|“‘", before)
}

// addressLength returns where the address that text starts with ends. Brackets
// that it opens belong to it, as in /books/<id>.
func addressLength(text string) int {
	open := 0
	for i, r := range text {
		switch {
		case unicode.IsSpace(r) || strings.ContainsRune("\"'`|”’", r):
			return i
		case r == '(' || r == '[' || r == '<':
			open++
		case r == ')' || r == ']' || r == '>':
			if open--; open < 0 {
				return i
			}
		}
	}
	return len(text)
}

// First returns the first path or URL in text, or "".
func First(text string) string {
	for _, token := range All(text) {
		return token
	}
	return ""
}
