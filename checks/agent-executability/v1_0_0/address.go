package executability

import (
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch/weburl"
)

// addresses yields each path or URL that is written in text, with its offset.
func addresses(text string) iter.Seq2[int, string] {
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

// firstAddress returns the first path or URL in text, or "".
func firstAddress(text string) string {
	for _, token := range addresses(text) {
		return token
	}
	return ""
}

// writeCall returns the first call such as "POST /orders" in text, with its offset.
func writeCall(text string) (offset int, call string) {
	for at, token := range addresses(text) {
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

// A site is the hosts that count as the scanned one, without "www.".
type site []string

func newSite(origin string) site { return site{}.with(origin) }

// with returns s and the host of one more URL.
func (s site) with(absolute string) site {
	host, _ := splitHost(absolute)
	return append(slices.Clip(s), host)
}

// An address is a path or URL in the form in which it is compared. It errs
// towards equality, since a match is what keeps a route from being requested.
type address struct {
	host  string // empty on the site itself
	path  string // clean and in lower case, with a wildcard for each placeholder
	query string
}

const wildcard = "{}"

// address reads a path or URL. It takes anything, as templates are not valid URLs.
func (s site) address(text string) address {
	var a address
	text, _, _ = strings.Cut(text, "#")
	text, a.query, _ = strings.Cut(strings.Replace(text, "{?", "?", 1), "?")
	if a.host, text = splitHost(text); slices.Contains(s, a.host) {
		a.host = ""
	}
	if unescaped, err := url.PathUnescape(text); err == nil {
		text = unescaped
	}
	a.path = path.Clean("/" + strings.ToLower(text))
	if strings.ContainsAny(a.path, "{<:") {
		segments := strings.Split(a.path, "/")
		for i, segment := range segments {
			if strings.ContainsAny(segment, "{<") || strings.HasPrefix(segment, ":") {
				segments[i] = wildcard
			}
		}
		a.path = strings.Join(segments, "/")
	}
	return a
}

// splitHost returns the host of a URL, without "www." or a default port, and
// what follows it. A path has no host.
func splitHost(text string) (host, rest string) {
	scheme := "https:"
	if weburl.IsAbsolute(text) {
		colon := strings.IndexByte(text, ':') + 1
		scheme, text = text[:colon], text[colon:]
	}
	authority, isURL := strings.CutPrefix(text, "//")
	if !isURL {
		return "", text
	}
	host, rest, _ = strings.Cut(authority, "/")
	if u, err := weburl.Parse(scheme + "//" + host); err == nil {
		host = u.Host
	}
	return strings.TrimPrefix(host, "www."), "/" + rest
}

func (a address) onSite() bool { return a.host == "" }

func (a address) isTemplate() bool { return strings.Contains(a.path, wildcard) }

// key is the same for two addresses that differ only in their query.
func (a address) key() string { return a.host + a.path }

// segments yields the host, and then each part of the path.
func (a address) segments() iter.Seq[string] {
	return strings.SplitSeq(strings.TrimSuffix(a.key(), "/"), "/")
}

// hasActionKey reports whether the query has a parameter that only a call which
// changes state needs.
func (a address) hasActionKey() bool {
	for parameter := range strings.SplitSeq(a.query, "&") {
		name, _, _ := strings.Cut(parameter, "=")
		if name = prose.Fold(name); name == "idempotencykey" || name == "nonce" {
			return true
		}
	}
	return false
}
