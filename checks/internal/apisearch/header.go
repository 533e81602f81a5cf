package apisearch

import (
	"slices"
	"strings"

	"github.com/agentready/agentready/fetch/weburl"
)

// A headerLink is one link of a Link header (RFC 8288).
type headerLink struct {
	target string
	// params has lower-case names. Of a repeated one the first counts.
	params map[string]string
}

func (l headerLink) has(relation string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(l.params["rel"])), relation)
}

// isAboutSiteOf reports whether l, sent with the answer to url, speaks of a
// resource on the same site. An anchor parameter can name any other.
func (l headerLink) isAboutSiteOf(url string) bool {
	anchor, given := l.params["anchor"]
	if !given {
		return true
	}
	subject, err := weburl.Resolve(url, anchor)
	return err == nil && weburl.Site(subject.String()) == weburl.Site(url)
}

// parseLinkHeader follows the algorithm of RFC 8288, appendix B, but goes on to
// the next link after one that is malformed.
func parseLinkHeader(value string) []headerLink {
	var links []headerLink
	for {
		_, rest, opened := strings.Cut(value, "<")
		target, rest, closed := strings.Cut(rest, ">")
		if !opened || !closed {
			return links
		}
		link := headerLink{target: strings.TrimSpace(target), params: map[string]string{}}
		for {
			var more bool
			if rest, more = strings.CutPrefix(strings.TrimLeft(rest, " \t"), ";"); !more {
				break
			}
			var name, text string
			name, text, rest = cutParameter(rest)
			if _, repeated := link.params[name]; !repeated {
				link.params[name] = text
			}
		}
		links, value = append(links, link), rest
	}
}

func cutParameter(s string) (name, value, rest string) {
	name, rest = cutBefore(s, "=;,")
	name = strings.ToLower(strings.TrimSpace(name))
	rest, ok := strings.CutPrefix(rest, "=")
	if !ok {
		return name, "", rest
	}
	rest, quoted := strings.CutPrefix(strings.TrimLeft(rest, " \t"), `"`)
	if !quoted {
		value, rest = cutBefore(rest, ";,")
		return name, strings.TrimSpace(value), rest
	}
	var b strings.Builder
	for i := 0; i < len(rest); i++ {
		if rest[i] == '"' {
			return name, b.String(), rest[i+1:]
		}
		if rest[i] == '\\' && i+1 < len(rest) {
			i++
		}
		b.WriteByte(rest[i])
	}
	return name, b.String(), ""
}

func cutBefore(s, stops string) (before, rest string) {
	if i := strings.IndexAny(s, stops); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}
