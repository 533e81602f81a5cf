package page

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// A scanner cuts a page into the tokens of the HTML Standard, section 13.2.5.
// Unlike the tokenizer of golang.org/x/net/html, which FuzzScanner holds it to,
// it works on the text in place: it copies nothing and skips text in long strides.
type scanner struct {
	source     []byte
	start, end int // of the current token
	tag        tag
	// rawUntil is the element whose content comes next and holds no tags.
	rawUntil atom.Atom
	// verbatim is set for text in which & is only itself.
	verbatim bool
}

type token int

const (
	endOfPage token = iota
	textToken
	startTag
	endTag
	comment // or a doctype
)

func (s *scanner) next() token {
	s.start, s.verbatim = s.end, false
	rest := s.source[s.start:]
	if element := s.rawUntil; element != 0 {
		s.rawUntil = 0
		if n := rawLength(rest, element); n > 0 {
			s.end, s.verbatim = s.start+n, element != atom.Title && element != atom.Textarea
			return textToken
		}
	}
	if len(rest) == 0 {
		return endOfPage
	}
	if n := textLength(rest); n > 0 {
		s.end += n
		return textToken
	}
	kind, opening := startTag, len("<")
	if rest[1] == '/' {
		kind, opening = endTag, len("</")
	}
	if !isLetter(rest[opening]) {
		s.end += commentLength(rest)
		return comment
	}
	n, whole := s.tag.read(rest[opening:])
	if !whole {
		return endOfPage
	}
	s.end += opening + n
	return kind
}

// textLength returns how much of s comes before the next tag or comment.
func textLength(s []byte) int {
	for i := 0; ; i++ {
		if i < len(s) && s[i] != '<' {
			n := bytes.IndexByte(s[i:], '<')
			if n < 0 {
				return len(s)
			}
			i += n
		}
		if i+1 >= len(s) {
			return len(s)
		}
		if c := s[i+1]; isLetter(c) || c == '!' || c == '?' || c == '/' && i+2 < len(s) {
			return i
		}
	}
}

func commentLength(s []byte) int {
	proper := bytes.HasPrefix(s, []byte("<!--"))
	for end := 0; ; {
		n := bytes.IndexByte(s[end:], '>')
		if n < 0 {
			return len(s)
		}
		end += n + 1
		if !proper || bytes.HasSuffix(s[:end], []byte("-->")) || bytes.HasSuffix(s[len("<!--"):end], []byte("--!>")) {
			return end
		}
	}
}

// rawLength returns how much of s comes before the end tag of element. In a
// script, a script element within a comment has an end tag of its own.
func rawLength(s []byte, element atom.Atom) int {
	if element == atom.Plaintext {
		return len(s)
	}
	name := element.String()
	commented, nested := false, false
	for i := 0; i < len(s); i++ {
		if !commented {
			n := bytes.IndexByte(s[i:], '<')
			if n < 0 {
				break
			}
			i += n
		}
		switch rest := s[i:]; {
		case rest[0] == '>' && bytes.HasSuffix(s[:i], []byte("--")):
			commented, nested = false, false
		case rest[0] != '<':
		case bytes.HasPrefix(rest, []byte("</")) && startsWithName(rest[len("</"):], name):
			if !nested {
				return i
			}
			nested = false
		case commented:
			nested = nested || startsWithName(rest[len("<"):], name)
		default:
			commented = element == atom.Script && bytes.HasPrefix(rest, []byte("<!--"))
		}
	}
	return len(s)
}

func startsWithName(s []byte, name string) bool {
	return len(s) > len(name) && endsName(s[len(name)]) && equalFold(s[:len(name)], name)
}

// equalFold compares in ASCII alone. The name is in lower case.
func equalFold(s []byte, name string) bool {
	if len(s) != len(name) {
		return false
	}
	for i, c := range s {
		if lower(c) != name[i] {
			return false
		}
	}
	return true
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isSpace(c byte) bool {
	return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f')
}

func endsName(c byte) bool { return c <= '>' && (c == '>' || c == '/' || isSpace(c)) }

func skipSpace(s []byte) []byte {
	for len(s) > 0 && isSpace(s[0]) {
		s = s[1:]
	}
	return s
}
