// Package route reads the paths and URL templates that a site writes in prose and
// in manifests, such as "POST /orders/{id}", and matches addresses against them.
package route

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

// A Site is the hosts that count as one site, with or without "www.".
type Site struct{ hosts []string }

// With returns s and the host of one more absolute URL.
func (s Site) With(absolute string) Site {
	host, _ := splitHost(absolute)
	return Site{append(slices.Clip(s.hosts), host)}
}

// An Address is a path or URL in the form in which it is compared. It errs
// towards equality, since a match is what keeps a route from being requested.
type Address struct {
	// Host is empty on the site itself.
	Host string
	// Path is clean and in lower case, with "{}" for each placeholder.
	Path  string
	Query string
}

const wildcard = "{}"

// Address reads a path or URL, in which {id}, <id> and :id each stand for one
// segment. It takes anything, as templates are not valid URLs.
func (s Site) Address(text string) Address {
	var a Address
	text, _, _ = strings.Cut(text, "#")
	text, a.Query, _ = strings.Cut(strings.Replace(text, "{?", "?", 1), "?")
	if a.Host, text = splitHost(text); slices.Contains(s.hosts, a.Host) {
		a.Host = ""
	}
	if unescaped, err := url.PathUnescape(text); err == nil {
		text = unescaped
	}
	a.Path = path.Clean("/" + strings.ToLower(text))
	if strings.ContainsAny(a.Path, "{<:") {
		segments := strings.Split(a.Path, "/")
		for i, segment := range segments {
			if strings.ContainsAny(segment, "{<") || strings.HasPrefix(segment, ":") {
				segments[i] = wildcard
			}
		}
		a.Path = strings.Join(segments, "/")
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
	if _, usual, ok := strings.Cut(weburl.Origin(scheme+"//"+host), "//"); ok {
		host = usual
	}
	return strings.TrimPrefix(host, "www."), "/" + rest
}

// IsTemplate reports whether a has a placeholder.
func (a Address) IsTemplate() bool { return strings.Contains(a.Path, wildcard) }

// segments returns the host, and then each part of the path, up to maxSegments in all.
func (a Address) segments() []string {
	all := strings.SplitN(strings.TrimSuffix(a.Host+a.Path, "/"), "/", maxSegments+1)
	return all[:min(len(all), maxSegments)]
}

// HasActionKey reports whether the query has a parameter that only a call which
// changes state needs: an idempotency key or a nonce.
func (a Address) HasActionKey() bool {
	for parameter := range strings.SplitSeq(a.Query, "&") {
		name, _, _ := strings.Cut(parameter, "=")
		if name = prose.Fold(name); name == "idempotencykey" || name == "nonce" {
			return true
		}
	}
	return false
}

// An Index finds the routes that an address matches, whatever its query, in time
// that does not grow with their number. The zero Index is empty.
type Index[T any] struct {
	// A tree of path segments. Its nodes are numbered, from 0 at the root.
	edges map[edge]int
	ends  map[int]T
}

type edge struct {
	from    int
	segment string
}

const (
	// maxBranches bounds the templates that one look-up follows side by side.
	maxBranches = 64
	// maxSegments bounds the depth that is compared. What lies deeper is taken to match.
	maxSegments = 32
)

// Add files v under a. Of values with one address, the first stays.
func (x *Index[T]) Add(a Address, v T) {
	if x.edges == nil {
		x.edges, x.ends = map[edge]int{}, map[int]T{}
	}
	node := 0
	for _, segment := range a.segments() {
		step := edge{node, segment}
		if x.edges[step] == 0 {
			x.edges[step] = len(x.edges) + 1
		}
		node = x.edges[step]
	}
	if _, taken := x.ends[node]; !taken {
		x.ends[node] = v
	}
}

// Find returns the value of the most literal route that a matches, or else the
// zero value. It is not sure of that if there were too many templates to try.
func (x *Index[T]) Find(a Address) (found T, sure bool) {
	sure = true
	nodes, next := []int{0}, []int(nil)
	for _, segment := range a.segments() {
		for _, node := range nodes {
			if child := x.edges[edge{node, segment}]; child != 0 {
				next = append(next, child)
			}
			if child := x.edges[edge{node, wildcard}]; child != 0 && segment != wildcard {
				next = append(next, child)
			}
		}
		if len(next) > maxBranches {
			next, sure = next[:maxBranches], false
		}
		nodes, next = next, nodes[:0]
	}
	for _, node := range nodes {
		if v, ok := x.ends[node]; ok {
			return v, true
		}
	}
	return found, sure
}
