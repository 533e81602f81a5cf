package site

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// split divides an absolute URL, in its usual spelling, at the start of its path.
func split(url string) (origin, path string) {
	host := min(strings.Index(url, "//")+len("//"), len(url))
	if end := strings.IndexByte(url[host:], '/'); end >= 0 {
		return url[:host+end], url[host+end:]
	}
	return url, "/"
}

func extension(url string) string {
	_, name := split(url)
	name, _, _ = strings.Cut(name, "?")
	return strings.ToLower(path.Ext(name))
}

// isRoute reports whether a URL names a web page rather than a file. A dot before
// digits, as in /docs/v1.2, starts no extension.
func isRoute(url string) bool {
	ext := extension(url)
	return len(ext) < 2 || len(ext) > 6 || '0' <= ext[1] && ext[1] <= '9' ||
		slices.Contains([]string{".html", ".htm", ".xhtml", ".php", ".asp", ".aspx", ".jsp"}, ext)
}

// MayBePage reports whether url has the address of HTML or Markdown, and not of another file.
func MayBePage(url string) bool { return isRoute(url) || extension(url) == ".md" }

// SamePage reports whether two URLs spell one page, or a page and its twin: they
// differ at most in scheme, "www.", query, a final slash, "index" and an ending such as ".html".
func SamePage(a, b string) bool { return pageKey(a) == pageKey(b) }

func pageKey(url string) string {
	url, _, _ = strings.Cut(url, "?")
	for _, ending := range [...]string{".md", ".html", ".htm", ".php", "/index", "/"} {
		url = strings.TrimSuffix(url, ending)
	}
	return withoutScheme(url)
}

// withoutScheme drops "www." too.
func withoutScheme(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	return strings.TrimPrefix(rest, "www.")
}

// isPattern reports whether a reference stands for many, as /a/{id}, /a/:id and /a/* do.
func isPattern(ref string) bool {
	if !strings.ContainsAny(ref, "{:*<[") {
		return false
	}
	return strings.Contains(ref, "{") || slices.ContainsFunc([]string{"/:", "/*", "/<", "/["}, func(mark string) bool {
		return strings.Contains(strings.Replace(ref, "//", "", 1), mark) // a host may start with a bracket
	})
}

// seriesOf is equal for the days of a calendar, and for the steps of a link that grows.
func seriesOf(url string) string {
	segments := strings.Split(strings.Join(strings.FieldsFunc(url, unicode.IsDigit), "0"), "/")
	slices.Sort(segments)
	return strings.Join(slices.Compact(segments), "/")
}
