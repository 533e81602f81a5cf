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
	"github.com/agentready/agentready/internal/xslices"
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
		t, err := parseNetlifyLine(fields(line))
		if err == nil {
			err = s.addNetlifyRule(at, t)
		}
		s.refuse(at, err)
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

// parseNetlifyLine returns a line of _redirects as netlify.toml would have it.
func parseNetlifyLine(words []string) (table, error) {
	query, conditions := map[string]any{}, map[string]any{}
	t, rest := table{"from": words[0], "query": query, "conditions": conditions}, words[1:]
	for len(rest) > 0 && !isDestination(rest[0]) && strings.Contains(rest[0], "=") {
		key, value, _ := strings.Cut(rest[0], "=")
		query[key], rest = value, rest[1:]
	}
	if len(rest) > 0 && isDestination(rest[0]) {
		t["to"], rest = rest[0], rest[1:]
	} else if len(rest) > 0 && (rest[0][0] < '0' || rest[0][0] > '9') {
		return nil, errors.New(`the destination does not start with "/", "http:" or "https:"`)
	}
	if len(rest) > 0 {
		t["status"], t["force"] = strings.CutSuffix(rest[0], "!")
		rest = rest[1:]
	}
	for _, pair := range rest {
		name, value, _ := strings.Cut(pair, "=")
		conditions[name] = value
	}
	return t, nil
}

func isDestination(text string) bool { return strings.HasPrefix(text, "/") || weburl.IsAbsolute(text) }

func (s *Site) addNetlifyRule(at place, t table) error {
	status, err := strconv.Atoi(cmp.Or(t.text("status"), "301"))
	origin, from := cutOrigin(t.text("from", "origin"))
	to := t.text("to", "destination")
	if to == "" && status == http.StatusOK && strings.HasSuffix(from, "/*") {
		to = strings.TrimSuffix(from, "*") + ":splat"
	}
	switch {
	case err != nil || status < 200 || status > 599:
		return fmt.Errorf("%.20q is not a status such as 200! or 301", t.text("status"))
	case from == "":
		return errors.New(`the rule has no "from"`)
	case to == "":
		return errors.New("the rule has no destination")
	case len(from) > maxPath:
		return errors.New("the path is too long")
	case strings.HasPrefix(from, "/.netlify"):
		return errors.New("paths under /.netlify are reserved")
	}
	r := rule{at: at, status: status, force: t.text("force") == "true"}
	r.source, r.to = s.rebase("/"+strings.TrimPrefix(from, "/"), to)
	r.conditions = s.atOrigin(origin)
	query := t.table("query", "params", "parameters")
	for key := range query {
		r.conditions = append(r.conditions, hasParameter(key, query.text(key)))
	}
	// The visitor has no cookie, role or language, and is in none of the named countries.
	for name := range t.table("conditions") {
		if slices.Contains([]string{"country", "language", "role", "cookie"}, strings.ToLower(name)) {
			r.conditions, r.guards = append(r.conditions, always(no)), r.guards || strings.EqualFold(name, "role")
		}
	}
	if r.pattern, err = netlifyPattern(r.source); err == nil {
		s.rules = append(s.rules, r)
	}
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

// hasParameter asks that the query has key with the value want, or with any if that is a :name.
func hasParameter(key, want string) condition {
	return func(q request, values map[string]string) verdict {
		got, ok := q.url.Query()[key]
		if name, isName := strings.CutPrefix(want, ":"); ok && isName {
			values[name] = got[0]
			return yes
		}
		return verdictOf(ok && got[0] == want)
	}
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
			return strings.Join(xslices.Map(value, func(item any) string { return fmt.Sprint(item) }), ", ")
		default:
			return fmt.Sprint(value)
		}
	}
	return ""
}

// eachTable calls add for the items of the array of tables that is called name.
func (s *Site) eachTable(f ruleFile, root table, name string, add func(place, table) error) {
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
		s.refuse(at, add(at, t))
	}
}

// readNetlifyFile adds the rules of f, and returns all that it holds.
func (s *Site) readNetlifyFile(f ruleFile, decode func([]byte, any) error) (root table) {
	if err := decode([]byte(f.text), &root); err != nil && f.text != "" {
		s.refuseFile(f, err)
		root = nil
	}
	s.eachTable(f, root, "redirects", s.addNetlifyRule)
	s.eachTable(f, root, "headers", s.addNetlifyHeaders)
	s.eachTable(f, root, "edge_functions", func(_ place, t table) error {
		s.code = append(s.code, guardAt(cmp.Or(t.text("path"), "/*"), "an edge function"))
		return nil
	})
	return root
}

func (s *Site) addNetlifyHeaders(_ place, t table) (err error) {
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
