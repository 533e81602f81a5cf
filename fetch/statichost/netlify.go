package statichost

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/agentready/agentready/fetch/weburl"
)

func (s *Site) loadNetlify() {
	s.find = func(p string) answer { return s.findTolerant(p, http.StatusMovedPermanently) }
	s.folded = sync.OnceValue(s.foldNames)
	s.hides = func(name string) bool {
		return name == redirectsFile || name == headersFile || name == netlifyFile ||
			strings.Contains(strings.ReplaceAll("/"+name, "/.well-known/", "/"), "/.")
	}
	for at, line := range s.read(redirectsFile, s.build).lines() {
		if s.passes(len(s.rules), maxRules, at) {
			break
		}
		r, err := parseNetlifyLine(fields(line))
		s.addNetlifyRule(at, r, err)
	}
	s.readHeaders(s.netlifyBlock)
	s.code = append(s.code, codeAt("/.netlify/*", "a function"))
	own := s.readNetlifyFile(s.read(netlifyFile, s.project, s.build), toml.Unmarshal)
	s.readNetlifyFile(s.read(netlifyFrameworkFile, s.project), json.Unmarshal)
	build := own.table("build")
	for _, dir := range []string{
		path.Join(".", build.text("base"), cmp.Or(own.table("functions").text("directory"), build.text("functions"), "netlify/functions")),
		path.Join(".", build.text("base"), cmp.Or(build.text("edge_functions"), "netlify/edge-functions")),
		".netlify/v1/functions", ".netlify/v1/edge-functions", ".netlify/functions-internal",
	} {
		s.routeByConfig(dir)
	}
}

// foldNames lists the published files by their names in lower case.
func (s *Site) foldNames() map[string]string {
	names := map[string]string{}
	// What cannot be listed is found only as it is spelt.
	_ = fs.WalkDir(s.build.fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			names[strings.ToLower(name)] = name
		case name != "." && s.hides(name+"/"):
			return fs.SkipDir
		}
		return nil
	})
	return names
}

// A netlifyRule is a line of _redirects, or a table in netlify.toml.
type netlifyRule struct {
	from, to, status string
	force            bool
	query            map[string]string
	conditions       []string // their names
}

func parseNetlifyLine(words []string) (netlifyRule, error) {
	r := netlifyRule{from: words[0], query: map[string]string{}}
	rest := words[1:]
	for len(rest) > 0 && !isDestination(rest[0]) && strings.Contains(rest[0], "=") {
		key, value, _ := strings.Cut(rest[0], "=")
		r.query[key], rest = value, rest[1:]
	}
	if len(rest) > 0 && isDestination(rest[0]) {
		r.to, rest = rest[0], rest[1:]
	} else if len(rest) > 0 && (rest[0][0] < '0' || rest[0][0] > '9') {
		return r, errors.New(`the destination does not start with "/", "http:" or "https:"`)
	}
	if len(rest) > 0 {
		r.status, r.force = strings.CutSuffix(rest[0], "!")
		rest = rest[1:]
	}
	for _, pair := range rest {
		name, _, _ := strings.Cut(pair, "=")
		r.conditions = append(r.conditions, name)
	}
	return r, nil
}

func isDestination(text string) bool { return strings.HasPrefix(text, "/") || weburl.IsAbsolute(text) }

func (s *Site) addNetlifyRule(at place, n netlifyRule, err error) {
	r := rule{at: at, force: n.force}
	if err == nil {
		err = s.compileNetlify(n, &r)
	}
	if err != nil {
		s.report(KindBadRule, at, "%v", err)
		return
	}
	s.rules = append(s.rules, r)
}

func (s *Site) compileNetlify(n netlifyRule, r *rule) (err error) {
	if r.status, err = strconv.Atoi(cmp.Or(n.status, "301")); err != nil || r.status < 200 || r.status > 599 {
		return fmt.Errorf("%.20q is not a status such as 200! or 301", n.status)
	}
	origin, from := cutOrigin(n.from)
	if n.to == "" && r.status == http.StatusOK && strings.HasSuffix(from, "/*") {
		n.to = strings.TrimSuffix(from, "*") + ":splat"
	}
	switch {
	case from == "":
		return errors.New(`the rule has no "from"`)
	case n.to == "":
		return errors.New("the rule has no destination")
	case len(from) > maxPath:
		return errors.New("the path is too long")
	case strings.HasPrefix(from, "/.netlify"):
		return errors.New("paths under /.netlify are reserved")
	}
	r.source, r.to = s.rebase("/"+strings.TrimPrefix(from, "/"), n.to)
	r.conditions = append(s.atOrigin(origin), netlifyConditions(n)...)
	r.guards = slices.ContainsFunc(n.conditions, func(name string) bool { return strings.EqualFold(name, "role") })
	r.pattern, err = netlifyPattern(r.source)
	return err
}

// netlifyPattern ignores a slash at the end. A placeholder is a whole segment,
// and so is a * that is not last.
func netlifyPattern(from string) (pattern, error) {
	from, splat := strings.CutSuffix(from, "*")
	from, slashed := strings.CutSuffix(from, "/")
	if !splat && !strings.Contains(from, "/:") && !strings.Contains(from, "/*/") {
		return literal(unescape(from), unescape(from)+"/"), nil
	}
	const anySegments = "(?:/(.*))?"
	var names []string
	var text string
	for _, segment := range strings.Split(from, "/")[1:] {
		switch {
		case strings.HasPrefix(segment, ":"):
			names, text = append(names, segment[1:]), text+"/([^/]+)"
		case segment == "*":
			names, text = append(names, "splat"), text+anySegments
		default:
			text += "/" + regexp.QuoteMeta(unescape(segment))
		}
	}
	switch {
	case splat && slashed:
		names, text = append(names, "splat"), text+anySegments
	case splat:
		names, text = append(names, "splat"), text+"/?(.*)"
	default:
		text += "/?"
	}
	return capturing(text, names)
}

// netlifyConditions judges for a visitor who has no cookie, role or language,
// and who is in none of the named countries.
func netlifyConditions(n netlifyRule) (conditions []condition) {
	for key, want := range n.query {
		conditions = append(conditions, func(q request, values map[string]string) verdict {
			got, ok := q.url.Query()[key]
			if name, isName := strings.CutPrefix(want, ":"); ok && isName {
				values[name] = got[0]
				return yes
			}
			return verdictOf(ok && got[0] == want)
		})
	}
	for _, name := range n.conditions {
		if slices.Contains([]string{"country", "language", "role", "cookie"}, strings.ToLower(name)) {
			conditions = append(conditions, always(no))
		}
	}
	return conditions
}

// netlifyBlock matches more loosely than a redirect does: in any case, and with * anywhere.
func (s *Site) netlifyBlock(line string) (selector, error) {
	origin, from := cutOrigin(line)
	from, _ = s.rebase(from, "")
	var expr strings.Builder
	for segment := range strings.SplitSeq(from, "/") {
		switch {
		case segment == "":
		case segment == "*":
			expr.WriteString("/?.*")
		case segment[0] == ':':
			expr.WriteString("/[^/]+")
		default:
			expr.WriteString("/" + strings.ReplaceAll(regexp.QuoteMeta(unescape(segment)), `\*`, ".*"))
		}
	}
	p, err := capturing("(?i)"+expr.String()+"/?", nil)
	return selector{p, from, s.atOrigin(origin)}, err
}

const (
	netlifyFile = "netlify.toml"
	// netlifyFrameworkFile has the same rules in JSON. A framework writes it.
	netlifyFrameworkFile = ".netlify/v1/config.json"
)

// A table is arbitrary TOML or JSON, so that a value of the wrong type spoils only its own rule.
type table map[string]any

// table returns the first of the named tables that t has.
func (t table) table(names ...string) table {
	for _, name := range names {
		if inner, ok := t[name].(map[string]any); ok {
			return inner
		}
	}
	return nil
}

// text returns the first of the named values that t has, with commas between a list's items.
func (t table) text(names ...string) string {
	for _, name := range names {
		switch value := t[name].(type) {
		case nil:
		case []any:
			items := make([]string, len(value))
			for i, item := range value {
				items[i] = fmt.Sprint(item)
			}
			return strings.Join(items, ", ")
		default:
			return fmt.Sprint(value)
		}
	}
	return ""
}

// eachTable calls do for the items of the array of tables that is called name.
func (s *Site) eachTable(f ruleFile, root table, name string, do func(place, table)) {
	var places []place
	for at, line := range f.lines() {
		if head, _, _ := strings.Cut(line, "]"); strings.HasPrefix(head, "[") && strings.Trim(head, "[ \t\"'") == name {
			places = append(places, at)
		}
	}
	items, isList := root[name].([]any)
	if !isList && root[name] != nil {
		s.report(KindBadRule, append(places, f.place)[0], "%s is not a list of tables; write [[%[1]s]]", name)
	}
	for i, item := range items {
		at := f.place
		if len(places) == len(items) {
			at = places[i]
		}
		if s.passes(i, maxRules, at) {
			return
		}
		t, _ := item.(map[string]any)
		do(at, t)
	}
}

// readNetlifyFile adds the rules of f, and returns all that it holds.
func (s *Site) readNetlifyFile(f ruleFile, decode func([]byte, any) error) (root table) {
	if err := decode([]byte(f.text), &root); err != nil && f.text != "" {
		at := f.place
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			at.line, _ = placed.Position()
		}
		s.report(KindBadRule, at, "the file cannot be read, so none of its rules holds: %s", strings.TrimPrefix(explainJSON(err), "toml: "))
		root = nil
	}
	s.eachTable(f, root, "redirects", func(at place, t table) {
		r := netlifyRule{
			from: t.text("from", "origin"), to: t.text("to", "destination"), status: t.text("status"), force: t.text("force") == "true",
			query: map[string]string{}, conditions: slices.Collect(maps.Keys(t.table("conditions"))),
		}
		query := t.table("query", "params", "parameters")
		for key := range query {
			r.query[key] = query.text(key)
		}
		s.addNetlifyRule(at, r, nil)
	})
	s.eachTable(f, root, "headers", func(at place, t table) {
		if err := s.addNetlifyHeaders(t); err != nil {
			s.report(KindBadRule, at, "%v", err)
		}
	})
	s.eachTable(f, root, "edge_functions", func(_ place, t table) {
		s.code = append(s.code, guardAt(cmp.Or(t.text("path"), "/*"), "an edge function"))
	})
	return root
}

func (s *Site) addNetlifyHeaders(t table) (err error) {
	if t.text("for") == "" {
		return errors.New(`the headers have no "for"`)
	}
	var block headerBlock
	if block.selector, err = s.netlifyBlock(strings.TrimSpace(t.text("for"))); err != nil {
		return err
	}
	values := t.table("values")
	for _, name := range slices.Sorted(maps.Keys(values)) {
		err = cmp.Or(err, block.add(strings.TrimSpace(name), values.text(name)))
	}
	s.headers = append(s.headers, block)
	return err
}
