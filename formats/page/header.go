package page

import (
	"net/http"
	"strings"
)

// HeaderLinks returns the links of every Link field in header. It follows the
// algorithm of RFC 8288, appendix B, but goes on after a link that is malformed.
func HeaderLinks(header http.Header) []Link {
	var links []Link
	for _, value := range header.Values("Link") {
		for {
			_, rest, opened := strings.Cut(value, "<")
			target, rest, closed := strings.Cut(rest, ">")
			if !opened || !closed {
				break
			}
			var params map[string]string
			params, value = cutParameters(rest)
			links = keep(links, Link{Href: strings.TrimSpace(target), Rel: params["rel"], Type: params["type"], Anchor: params["anchor"]})
		}
	}
	return links
}

// cutParameters gives names in lower case. Of a repeated one the first counts.
func cutParameters(s string) (params map[string]string, rest string) {
	params = map[string]string{}
	for {
		var more bool
		if s, more = strings.CutPrefix(strings.TrimLeft(s, " \t"), ";"); !more {
			return params, s
		}
		var name, value string
		name, value, s = cutParameter(s)
		if _, repeated := params[name]; !repeated {
			params[name] = value
		}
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
