package statichost

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const netlifyFile = "netlify.toml"

// A table is arbitrary TOML, so that a value of the wrong type spoils only its own rule.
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

// readNetlifyFile adds the rules of netlify.toml, and returns the folders of functions.
func (s *Site) readNetlifyFile() (functions []string) {
	f := s.read(netlifyFile, s.project, s.build)
	var root table
	if err := toml.Unmarshal([]byte(f.text), &root); err != nil {
		at := f.place
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			at.line, _ = placed.Position()
		}
		s.report(KindBadRule, at, "the file is not TOML, so none of its rules holds: %s", strings.TrimPrefix(err.Error(), "toml: "))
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
	build := root.table("build")
	return []string{
		path.Join(".", build.text("base"), cmp.Or(root.table("functions").text("directory"), build.text("functions"), "netlify/functions")),
		path.Join(".", build.text("base"), cmp.Or(build.text("edge_functions"), "netlify/edge-functions")),
	}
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
