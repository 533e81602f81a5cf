package route

import (
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch/weburl"
)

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

// segments yields the host, and then each part of the path.
func (a Address) segments() iter.Seq[string] {
	return strings.SplitSeq(strings.TrimSuffix(a.Host+a.Path, "/"), "/")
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
