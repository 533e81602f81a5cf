package statichost

import (
	"cmp"
	"net/http"
	"path"
	"strings"
)

// addVercelSpelling adds the redirects that cleanUrls and trailingSlash stand for.
func (s *Site) addVercelSpelling(config vercelConfig) {
	respell := func(to func(p string) string) {
		s.rules = append(s.rules, rule{
			to: escape(s.base) + "/:path", status: http.StatusPermanentRedirect, force: true,
			selector: selector{pattern: pattern{match: func(p string) (map[string]string, verdict) {
				if spelt := to(p); spelt != p {
					return map[string]string{"path": strings.TrimLeft(spelt, "/")}, yes
				}
				return nil, no
			}}},
		})
	}
	slashed := config.addsSlash()
	if config.CleanURLs {
		respell(func(p string) string { return cleanURL(p, slashed) })
	}
	if config.TrailingSlash != nil {
		respell(func(p string) string { return withSlash(p, slashed) })
	}
}

func cleanURL(p string, slashed bool) string {
	bare := strings.TrimSuffix(p, "/")
	clean := strings.TrimSuffix(strings.TrimSuffix(bare, ".html"), "/index")
	switch {
	case clean == bare:
		return p
	case slashed:
		return clean + "/"
	}
	return clean
}

func withSlash(p string, wanted bool) string {
	bare := cmp.Or(strings.TrimSuffix(p, "/"), "/")
	switch extension := strings.TrimPrefix(path.Ext(bare), "."); {
	case !wanted:
		return bare
	case p == "/" || isWellKnown(p):
		return p
	case !strings.Contains(path.Base(bare), "."):
		return bare + "/"
	case extension != "" && word(extension) == extension && path.Base(bare) != "."+extension:
		return bare
	}
	return p
}

func isWellKnown(p string) bool { return strings.HasPrefix(p+"/", "/.well-known/") }
