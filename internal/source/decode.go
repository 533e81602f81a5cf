// Package source turns the bytes of a file into UTF-8 text, and maps between
// offsets in that text and lines and columns.
package source

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Decode returns body as UTF-8 without a byte-order mark. It names the
// encoding that it found, or "" for plain UTF-8. A body in an encoding that
// nothing declares is returned as it is, for its reader to report.
//
// Valid UTF-8 wins over the declared label, which is often a server's default.
func Decode(body []byte, label string) (text []byte, name string) {
	starts := func(prefix string) bool { return bytes.HasPrefix(body, []byte(prefix)) }
	var from encoding.Encoding
	switch {
	case starts("\xef\xbb\xbf"):
		return bytes.TrimLeft(body, "\ufeff"), "UTF-8 with a byte-order mark"
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		from, name = utf32.UTF32(utf32.BigEndian, utf32.UseBOM), "UTF-32"
	case starts("\xff\xfe"), starts("\xfe\xff"), asciiInUTF16(body, 1):
		from, name = unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "UTF-16"
	case asciiInUTF16(body, 0):
		from, name = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "UTF-16"
	case label == "" || utf8.Valid(body):
		return body, ""
	default:
		if from, name = charset.Lookup(label); from == nil || name == "utf-8" {
			return body, ""
		}
	}
	text, err := from.NewDecoder().Bytes(body)
	if err != nil {
		return body, ""
	}
	return text, name
}

// asciiInUTF16 reports whether body starts with two ASCII characters, each in
// the given byte of a 16-bit unit.
func asciiInUTF16(body []byte, at int) bool {
	ascii := func(c byte) bool { return c != 0 && c < utf8.RuneSelf }
	return len(body) >= 4 && ascii(body[at]) && ascii(body[2+at]) && body[1-at] == 0 && body[3-at] == 0
}
