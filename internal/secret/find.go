// Package secret finds credentials in text and keeps them out of output.
package secret

import (
	"encoding/base64"
	"net/url"
	"strings"
)

// A Match is a secret at text[Start:End].
type Match struct {
	Start, End int
	Kind       string // such as "bearer token"
}

// longest bounds how far one value is read, which keeps Find linear.
const longest = 4096

// Find returns the secrets in text, in order. Placeholders, paths, cursors and
// UUIDs are not secrets.
func Find(text string) []Match {
	var found []Match
	for i, refused := 0, 0; i < len(text); {
		if !isWord(text[i]) {
			i++
			continue
		}
		end := i + 1
		for end < len(text) && isWord(text[end]) {
			end++
		}
		if end-i < 20 && !mayLead(text, i, end) {
			i = end
			continue
		}
		m, ok := byShape(text, i, end)
		if !ok && i >= refused {
			// A long value that was judged harmless is not judged again for
			// every name inside it.
			if m, ok = byContext(text, i, end); !ok && m.End-m.Start > 256 {
				refused = m.End
			}
		}
		if ok {
			found, end = append(found, m), max(end, m.End)
		}
		i = end
	}
	return found
}

// mayLead reports whether the short word text[start:end] could start a secret or
// introduce one. It spares most words the full tests.
func mayLead(text string, start, end int) bool {
	if end == len(text) {
		return false
	}
	switch first := text[start]; text[end] {
	case ':', '=', '"', '\'', '\\':
		return true
	case '.':
		return first == 'e' || first == 'S'
	case ' ', '\n':
		last := text[end-1] | 0x20 // of "key", "secret" and "password"
		return last == 'y' || last == 't' || last == 'd' || first|0x20 == 'b' || first == 'T' || first == '-' || end+1 < len(text) && (text[end+1] == ':' || text[end+1] == '=')
	}
	return false
}

// Contains reports whether text holds a secret.
func Contains(text string) bool { return len(Find(text)) > 0 }

// byShape recognises a secret that starts with the word text[start:end].
func byShape(text string, start, end int) (Match, bool) {
	word := text[start:end]
	switch {
	case len(word) < 2:
		return Match{}, false
	case word == "-----BEGIN":
		return privateKey(text, end)
	case strings.HasPrefix(word, "eyJ"):
		token := strings.TrimRight(text[start:start+run(text[start:], longest, isDotted)], ".")
		parts := strings.SplitN(token, ".", 4)
		whole := len(parts) >= 3 && len(parts[0]) >= 10 && len(parts[1]) >= 8 && len(parts[2]) >= 10
		return Match{start, start + len(token), "JSON Web Token"}, whole && !filler(parts[2])
	case word == "SG" && strings.HasPrefix(text[end:], "."):
		key := text[start : start+run(text[start:], 100, isDotted)]
		return Match{start, start + len(key), "SendGrid key"}, len(key) >= 60 && random(key)
	case len(word) < 20:
		return Match{}, false
	}
	for _, p := range providers {
		if rest, ok := strings.CutPrefix(word, p.prefix); ok && len(rest) >= p.length && p.fits(rest) && !filler(rest) {
			return Match{start, end, p.kind}, true
		}
	}
	return Match{}, false
}

func privateKey(text string, from int) (Match, bool) {
	const label = "PRIVATE KEY"
	header := text[from:min(from+48, len(text))]
	i := strings.Index(header, label)
	if i < 0 {
		return Match{}, false
	}
	start := from + i + len(label)
	start += run(text[start:], 16, func(c byte) bool { return strings.IndexByte(" BLOCK", c) >= 0 })
	start += run(text[start:], 5, func(c byte) bool { return c == '-' })
	body := text[start:min(start+2*longest, len(text))]
	if end := strings.Index(body, "-----"); end >= 0 {
		body = body[:end]
	}
	body = body[:run(body, len(body), func(c byte) bool { return c != '"' })]
	for line := range strings.FieldsSeq(strings.ReplaceAll(body, `\n`, " ")) {
		if len(line) >= 20 && !filler(line) && !strings.ContainsAny(line, "<{$_") {
			return Match{start, start + len(body), "private key"}, true
		}
	}
	return Match{}, false
}

// byContext recognises a secret by the word before it, text[start:end].
func byContext(text string, start, end int) (Match, bool) {
	word, rest := text[start:end], text[end:]
	switch {
	case rest == "":
		return Match{}, false
	case strings.HasPrefix(rest, "://"):
		return userinfo(text, end+len("://"))
	case isSpace(rest[0]) && (strings.EqualFold(word, "bearer") || word == "Token"):
		at := end + run(rest, 4, isSpace)
		value := strings.TrimRight(text[at:at+run(text[at:], longest, isToken)], ".")
		return Match{at, at + len(value), "bearer token"}, len(value) >= 16 && credible(value)
	case rest[0] == ' ' && word == "Basic":
		value := rest[1 : 1+run(rest[1:], longest, isToken)]
		pair, err := base64.StdEncoding.DecodeString(value)
		_, password, _ := strings.Cut(string(pair), ":")
		printable := run(string(pair), len(pair), func(c byte) bool { return c >= ' ' && c <= '~' }) == len(pair)
		return Match{end + 1, end + 1 + len(value), "Basic credentials"}, err == nil && printable && password != "" && !placeholder(password)
	}
	return assignment(text, start, end)
}

func userinfo(text string, start int) (Match, bool) {
	authority := text[start : start+run(text[start:], 512, func(c byte) bool {
		return c > ' ' && c != '/' && c != '?' && c != '#' && c != '"' && c != '\\'
	})]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return Match{}, false
	}
	user, password, _ := strings.Cut(authority[:at], ":")
	if password == "" {
		return Match{start, start + len(user), "token in a URL"}, random(user)
	}
	// Here even a common word is a password: it would be sent as one.
	return Match{start + len(user) + 1, start + at, "password in a URL"}, !template(password) && !filler(password)
}

// nameAt classifies the name that ends with the word text[start:end], which may
// be the tail of "API key" or of api%5Fkey.
func nameAt(text string, start, end int) fieldClass {
	before := text[max(start-48, 0):start]
	if strings.HasSuffix(before, "%") {
		name, _ := url.QueryUnescape(before[strings.LastIndexAny(before, "?&")+1:] + text[start:end]) // "" is ordinary
		return classify(name)
	}
	if len(before) >= 4 && strings.EqualFold(before[len(before)-4:], "api ") {
		return classify("api" + text[start:end])
	}
	return classify(text[start:end])
}

// assignment recognises name=value, name: value, "name": "value" and name is value.
func assignment(text string, start, end int) (Match, bool) {
	at := end
	skip := func(set string, most int) string {
		n := run(text[at:], most, func(c byte) bool { return strings.IndexByte(set, c) >= 0 })
		at += n
		return text[at-n : at]
	}
	skip(`\"'`, 2)
	spaced := skip(" ", 1) != ""
	assigned := skip(":=", 1) != ""
	if !assigned && !spaced {
		return Match{}, false
	}
	name, stated := nameAt(text, start, end), !assigned && strings.HasPrefix(text[at:], "is ")
	if name == ordinary || !assigned && strings.EqualFold(text[start:end], "token") { // in prose, that may be a cursor
		return Match{}, false
	}
	if stated {
		at += len("is ")
	}
	skip(" ", 4)
	stops := `"'\,;&#)` + "`"
	if skip(`\"'`, 2) != "" {
		stops = `"'\`
	}
	value := text[at : at+run(text[at:], longest, func(c byte) bool { return c > ' ' && strings.IndexByte(stops, c) < 0 })]
	value = strings.TrimRight(value, ".")
	inQuery := start > 0 && (text[start-1] == '?' || text[start-1] == '&') && text[end] == '='
	kind, ok := name.judge(value, inQuery)
	// Without a sign between them, only a jumbled value is tied to the name.
	return Match{at, at + len(value), kind}, ok && (assigned || random(value) || stated && changes(value) >= 3)
}

// InField reports whether value is a secret because of the name of the field
// that holds it, and of what kind.
func InField(name, value string) (kind string, ok bool) {
	if len(value) > longest || strings.ContainsAny(value, " \t\n") {
		return "", false
	}
	class := classify(name)
	if class == password && len(value) >= 8 && value[0] < 0x80 { // a field's whole value is no prose, though it may be words
		return "password", couldBePassword(value) && !namesItself(value)
	}
	return class.judge(value, false)
}

// run returns how many leading bytes of s, up to most, satisfy in.
func run(s string, most int, in func(byte) bool) int {
	n := 0
	for n < len(s) && n < most && in(s[n]) {
		n++
	}
	return n
}

func isSpace(c byte) bool  { return c == ' ' || c == '\n' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isWord(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool { return isWord(c) || c == '.' }
func isToken(c byte) bool  { return isDotted(c) || c == '~' || c == '+' || c == '/' || c == '=' }
