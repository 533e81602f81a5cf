package statichost

import (
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/internal/lazy"
)

// A codePath is where code may answer, if no file does.
type codePath struct {
	prefix string
	whole  bool // only the prefix itself, with or without a slash
	except []codePath
	doubt  error
	guards bool // it runs before a file is served, and may refuse it
}

// codeAt takes a route to stand for every path that starts as it does, up to its
// first wildcard in any of the hosts' notations.
func codeAt(route, what string) codePath {
	if i := strings.IndexAny(route, "*:([{"); i >= 0 {
		return codePath{prefix: route[:i], doubt: mayAnswer(what)}
	}
	return codePath{prefix: strings.TrimSuffix(route, "/"), whole: true, doubt: mayAnswer(what)}
}

func guardAt(route, what string) codePath {
	c := codeAt(route, what)
	c.guards = true
	return c
}

func (c codePath) covers(p string) bool {
	covered := strings.TrimSuffix(p, "/") == c.prefix || !c.whole && strings.HasPrefix(p+"/", c.prefix)
	return covered && !slices.ContainsFunc(c.except, func(e codePath) bool { return e.covers(p) })
}

// ask answers with the doubt of the first of paths that covers p.
func ask(paths []codePath, p string) answer {
	for _, c := range paths {
		if c.covers(p) {
			return answer{doubt: c.doubt}
		}
	}
	return answer{}
}

const (
	maxScripts     = 500
	maxScriptDepth = 8
)

// scripts lists the JavaScript and TypeScript files under dir in the project. If there
// are too many, any path might be a function's.
func (s *Site) scripts(dir string) (names []string) {
	pending := []string{dir}
	for visited := 0; len(pending) > 0; visited++ {
		if dir, pending = pending[0], pending[1:]; max(visited, len(names)) > maxScripts {
			s.passOver(s.project.place(dir), false, "the functions from here on are not read, as there are more than %d", maxScripts)
			break
		}
		for _, entry := range s.project.list(dir) {
			name := path.Join(dir, entry.Name())
			if entry.IsDir() && entry.Name() != "node_modules" && strings.Count(name, "/") < maxScriptDepth {
				pending = append(pending, name)
			} else if slices.Contains([]string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"}, path.Ext(name)) {
				names = append(names, name)
			}
		}
	}
	return names
}

// routeByName adds the routes of Cloudflare's functions, which their files' names give.
func (s *Site) routeByName(dir string) {
	for _, name := range s.scripts(dir) {
		route, at := strings.TrimSuffix(name[len(dir):], path.Ext(name)), codeAt
		if parent, base := path.Split(route); base == "index" {
			route = parent
		} else if base == "_middleware" {
			route, at = parent+"*", guardAt
		}
		s.code = append(s.code, at(route, "the function "+name))
	}
}

var (
	declaredPaths = lazy.Regexp(`\b(?:path|pattern|matcher)["']?\s*:\s*(\[[^\]]*|[^,}\n]*)`)
	quotedPath    = lazy.Regexp("[\"'`]\\^?(/[^\"'`$]*)")
)

// declaredRoutes returns the routes in the config that a script exports.
func declaredRoutes(script string) (routes []string) {
	for _, declared := range declaredPaths().FindAllStringSubmatch(script, maxScripts) {
		for _, quoted := range quotedPath().FindAllStringSubmatch(declared[1], maxScripts) {
			routes = append(routes, strings.Replace(quoted[1], ".*", "*", 1))
		}
	}
	return routes
}

// routeByConfig adds the routes of Netlify's functions, which their source declares.
func (s *Site) routeByConfig(dir string) {
	for _, name := range s.scripts(dir) {
		text, err := s.project.text(name)
		if err != nil {
			s.passOver(s.project.place(name), false, "the function's routes could not be read")
		}
		if !strings.Contains(text, "config") {
			continue
		}
		for _, route := range declaredRoutes(text) {
			s.code = append(s.code, guardAt(route, "the function "+name))
		}
	}
}
