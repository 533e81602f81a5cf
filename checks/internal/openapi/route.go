package openapi

import (
	"net/url"
	"slices"
	"strings"
)

// ByRoute returns the operation at a method and a path or URL, or nil. The path
// may include a server's prefix, and may name its parameters differently.
func (a *API) ByRoute(method, path string) *Entry {
	if a.byRoute == nil {
		a.byRoute = map[string]*Entry{}
		for _, e := range slices.Backward(a.Entries()) {
			a.byRoute[e.Method+" "+routeKey(e.Path)] = e
		}
		a.servers = []string{routeKey(text(a.Root.Get("basePath")))}
		for i := range min(a.Root.Get("servers").Len(), 16) {
			a.servers = append(a.servers, routeKey(text(a.Root.Get("servers").Index(i).Get("url"))))
		}
	}
	method, path = strings.ToUpper(method), routeKey(path)
	if e := a.byRoute[method+" "+path]; e != nil {
		return e
	}
	for _, prefix := range a.servers {
		if rest, ok := strings.CutPrefix(path, prefix); ok && a.byRoute[method+" "+rest] != nil {
			return a.byRoute[method+" "+rest]
		}
	}
	return nil
}

// routeKey drops a route's origin, query, last slash and parameter names.
func routeKey(route string) string {
	if _, rest, ok := strings.Cut(route, "://"); ok {
		_, route, _ = strings.Cut(rest, "/")
	}
	route, _, _ = strings.Cut(route, "?")
	var b strings.Builder
	for segment := range strings.FieldsFuncSeq(route, func(r rune) bool { return r == '/' }) {
		if segment[0] == ':' || segment[0] == '{' && strings.IndexByte(segment, '}') == len(segment)-1 {
			segment = "{}"
		} else if unescaped, err := url.PathUnescape(segment); err == nil {
			segment = unescaped
		}
		b.WriteString("/" + segment)
	}
	return b.String()
}
