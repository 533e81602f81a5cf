// Package source turns the bytes of a file into UTF-8 text, and maps between
// offsets in that text and lines and columns.
package source

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// Decode returns body as UTF-8 without a byte-order mark. It names the encoding
// that it found, or "" for plain UTF-8. The Content-Type may be empty.
//
// A web page is read as a browser reads it. Any other body in an encoding that
// nothing declares is returned as it is, for its reader to report. So is valid
// UTF-8, whatever its label, which is often only a server's default.
func Decode(body []byte, contentType string) (text []byte, name string) {
	if !utf8.Valid(body) {
		from, found, declared := charset.DetermineEncoding(body, contentType)
		if found != "utf-8" && (declared || strings.Contains(strings.ToLower(contentType), "html")) {
			body, _ = from.NewDecoder().Bytes(body) // bad bytes become U+FFFD
			name = found
		}
	}
	text = bytes.TrimLeft(body, "\ufeff")
	switch {
	case strings.HasPrefix(name, "utf-16"):
		name = "UTF-16"
	case len(text) < len(body):
		name = "UTF-8 with a byte-order mark"
	}
	return text, name
}
