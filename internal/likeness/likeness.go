// Package likeness gives what stays the same in a finding when the rest of its
// document is edited, so that two reports can be compared.
package likeness

import (
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/agentready/agentready/internal/lazy"
)

var (
	// token matches a quotation, a path, a name or a number.
	token  = lazy.Regexp(`"(?:[^"\\]|\\.)*"?|/\S*|\pL[\pL\d_-]*|\d+`)
	index  = lazy.Regexp(`/\d+\b`)
	line   = lazy.Regexp(`(:\d+)+\W*$`)
	origin = lazy.Regexp(`https?://[^/\s"]+`)
)

const digits = "0123456789"

// Pointer blanks the array indexes of a JSON pointer.
func Pointer(pointer string) string {
	tokens := strings.Split(pointer, "/")
	for i, token := range tokens {
		if strings.Trim(token, digits) == "" {
			tokens[i] = ""
		}
	}
	return strings.Join(tokens, "/")
}

// Message drops the numbers by which a finding at pointer counts, or cites a line
// or an item. Those in quotes, names, paths and URLs stay.
func Message(message, pointer string) string {
	return token().ReplaceAllStringFunc(message, func(t string) string {
		switch {
		case t[0] != '/' && strings.Trim(t, digits) == "":
			return ""
		case t[0] != '/':
			return t
		case pointer != "" && !strings.HasPrefix(t, "//"): // it cites another pointer
			t = index().ReplaceAllString(t, "/")
		}
		return line().ReplaceAllString(t, "")
	})
}

// MarkSize is the length of a [Mark].
const MarkSize = 8

// Mark returns a short sign of a finding, which is the same at any origin.
func Mark(resource, pointer, message string) string {
	steady := origin().ReplaceAllString(resource+" "+Pointer(pointer)+" "+Message(message, pointer), "")
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(steady)))
}
