package statichost

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/lazy"
)

const (
	vercelFile     = "vercel.json"
	maxVercelRules = 2048 // in each list
)

// unreadVercelFiles hold rules too, as code or in forms that are not followed.
var unreadVercelFiles = []string{
	"vercel.ts", "vercel.mts", "vercel.js", "vercel.mjs", "vercel.cjs", "vercel.toml", ".vercel/output/config.json",
}

type vercelConfig struct {
	CleanURLs     bool              `json:"cleanUrls"`
	TrailingSlash *bool             `json:"trailingSlash"`
	Framework     string            `json:"framework"`
	Redirects     []json.RawMessage `json:"redirects"`
	Rewrites      []json.RawMessage `json:"rewrites"`
	Headers       []json.RawMessage `json:"headers"`
	BulkRedirects string            `json:"bulkRedirectsPath"`
	// Routes and Builds are the older form of configuration.
	Routes []json.RawMessage `json:"routes"`
	Builds []json.RawMessage `json:"builds"`
}

func (c vercelConfig) addsSlash() bool { return c.TrailingSlash != nil && *c.TrailingSlash }

type vercelRule struct {
	Source      string                        `json:"source"`
	Destination json.RawMessage               `json:"destination"` // a string, or an object that names a service
	Permanent   *bool                         `json:"permanent"`
	StatusCode  float64                       `json:"statusCode"`
	Has         []vercelCondition             `json:"has"`
	Missing     []vercelCondition             `json:"missing"`
	Headers     []struct{ Key, Value string } `json:"headers"`
}

func (s *Site) loadVercel() {
	s.reportUnused("Vercel")
	f := s.read(vercelFile, s.project, s.build)
	var config vercelConfig
	if err := json.Unmarshal([]byte(cmp.Or(f.text, "{}")), &config); err != nil {
		s.refuseFile(f, err)
		config = vercelConfig{}
	}
	s.hides = func(name string) bool { return name == vercelFile || strings.HasPrefix(name, ".git/") }
	for _, name := range unreadVercelFiles {
		if other := s.read(name, s.project); other.text != "" {
			s.passOver(other.place, refusingRoute().MatchString(other.text), "the rules in %s are not followed", name)
		}
	}
	if config.BulkRedirects != "" {
		s.passOver(s.project.place(config.BulkRedirects), false, "bulk redirects are not followed")
	}
	// These frameworks add clean URLs of their own, and a file that is not followed may ask for them.
	clean := config.CleanURLs || s.project.has(unreadVercelFiles...) ||
		slices.Contains([]string{"nextjs", "nuxtjs", "sveltekit-1"}, config.Framework) ||
		s.project.has("next.config.js", "next.config.mjs", "next.config.ts", "nuxt.config.ts", "svelte.config.js")
	if !clean {
		s.find = func(p string) answer {
			return s.first(strings.TrimSuffix(p, "/"), p+"/index.html")
		}
	}
	s.addVercelSpelling(config)
	s.eachVercelRule(f, "redirects", config.Redirects, func(r rule, v vercelRule) error {
		if config.addsSlash() { // the route that spares /.well-known ends the redirects
			r.conditions = append(r.conditions, func(q request, _ map[string]string) verdict { return verdictOf(!isWellKnown(q.path)) })
		}
		return s.addVercelRedirect(r, v)
	})
	s.eachVercelRule(f, "rewrites", config.Rewrites, func(r rule, v vercelRule) error {
		if to, _, _ := strings.Cut(r.to, "?"); config.CleanURLs && strings.HasSuffix(to, ".html") && !weburl.IsAbsolute(to) {
			return fmt.Errorf("with cleanUrls, a rewrite to a path that ends in .html answers 404; write %s", cmp.Or(cleanURL(to, false), "/"))
		}
		r.yields, r.status = true, cmp.Or(int(v.StatusCode), http.StatusOK)
		return s.addVercelRule(r)
	})
	s.eachVercelRule(f, "headers", config.Headers, s.addVercelHeaders)
	if len(config.Routes)+len(config.Builds) > 0 {
		s.passOver(f.place, refusingRoute().MatchString(f.text), `"routes" and "builds" are not followed`)
	}
	if s.project.has("api") {
		s.code = append(s.code, codeAt("/api/*", "a function in api/"))
	}
	middleware := []string{"middleware.js", "middleware.ts", "src/middleware.js", "src/middleware.ts"}
	if s.project.has(middleware...) || s.project.has(".vercel/output/functions") {
		s.code = append(s.code, codeAt("/*", "middleware or a function"))
	}
	for _, name := range middleware {
		text, _ := s.project.text(name) // what cannot be read declares no matcher
		_, exported, _ := strings.Cut(text, "const config")
		routes := declaredRoutes(exported)
		if routes == nil && s.project.has(name) {
			routes = []string{"/*"}
		}
		for _, route := range routes {
			s.code = append(s.code, guardAt(route, "middleware"))
		}
	}
}

var refusingRoute = lazy.Regexp(`(?i)status"?\s*[:=]\s*40[13]|authenticate|authorization`)

// eachVercelRule compiles the items of one list, and hands them to add.
func (s *Site) eachVercelRule(f ruleFile, list string, items []json.RawMessage, add func(rule, vercelRule) error) {
	at, rest := place{file: f.file, line: 1}, f.text
	advance := func(text string) {
		if i := strings.Index(rest, text); i >= 0 {
			at.line, rest = at.line+strings.Count(rest[:i], "\n"), rest[i+1:]
		}
	}
	advance(`"` + list + `"`)
	for i, item := range items {
		if advance(string(item)); s.passes(i, maxVercelRules, at) {
			return
		}
		r, v, err := s.compileVercel(at, item)
		if err == nil {
			err = add(r, v)
		}
		s.refuse(at, err)
	}
}

func (s *Site) compileVercel(at place, item json.RawMessage) (r rule, v vercelRule, err error) {
	if err := json.Unmarshal(item, &v); err != nil {
		return r, v, errors.New(explainJSON(err))
	}
	if v.Source == "" {
		return r, v, errors.New(`the rule has no "source"`)
	}
	if json.Unmarshal(v.Destination, &r.to) != nil && len(v.Destination) > 0 {
		r.to = "https://service.invalid/" // code answers, as behind a proxy
	}
	from, to := s.rebase(v.Source, r.to)
	src, err := parseSource(from)
	if err != nil {
		return r, v, fmt.Errorf("the source is not a pattern that Vercel reads: %w", err)
	}
	if r.pattern, err = s.vercelPattern(src); err != nil {
		s.report(KindUnfollowed, at, "the source has a regular expression that is not followed: %v", err)
	}
	r.at, r.source, r.to = at, from, src.destination(to)
	for i, c := range slices.Concat(v.Has, v.Missing) {
		r.conditions = append(r.conditions, c.compile(i >= len(v.Has)))
	}
	return r, v, nil
}

func (s *Site) addVercelRedirect(r rule, v vercelRule) error {
	r.force, r.status = true, cmp.Or(int(v.StatusCode), http.StatusPermanentRedirect)
	if v.Permanent != nil && !*v.Permanent {
		r.status = http.StatusTemporaryRedirect
	}
	if v.Permanent != nil && v.StatusCode != 0 {
		return errors.New(`a redirect may have "permanent" or "statusCode", but not both`)
	}
	return s.addVercelRule(r)
}

func (s *Site) addVercelRule(r rule) error {
	switch {
	case r.to == "":
		return errors.New(`the rule has no "destination"`)
	case r.status < 100 || r.status > 999:
		return fmt.Errorf("%d is not a status", r.status)
	case isWellKnown(r.source):
		s.report(KindUnfollowed, r.at, "Vercel's documentation reserves /.well-known, so this rule may not hold once deployed")
	}
	s.rules = append(s.rules, r)
	return nil
}

func (s *Site) addVercelHeaders(r rule, v vercelRule) (err error) {
	block := headerBlock{selector: r.selector}
	for _, field := range v.Headers {
		block.set.Del(field.Key)
		err = cmp.Or(err, block.add(field.Key, field.Value))
	}
	s.headers = append(s.headers, block)
	return err
}

// explainJSON words an error without the names of Go's types.
func explainJSON(err error) string {
	if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Sprintf("%s cannot be a JSON %s", cmp.Or(bad.Field, "it"), bad.Value)
	}
	return err.Error()
}

// A vercelCondition is an item of "has" or "missing".
type vercelCondition struct {
	Type, Key string
	Value     json.RawMessage // a regular expression, or an object of operators
}

func (c vercelCondition) compile(negated bool) condition {
	var re *regexp.Regexp
	if text := ""; json.Unmarshal(c.Value, &text) == nil {
		re, _ = compileSmall("^(?:" + text + ")$") // one that Go cannot read is in doubt
	}
	return func(q request, values map[string]string) verdict {
		got, v := c.subject(q)
		switch {
		case v == maybe: // it depends on the visitor, who is taken not to meet it
			return no
		case v == no:
		case c.Value == nil:
			values[c.Key] = got
		case re == nil:
			v = maybe
		default:
			groups := re.FindStringSubmatch(got)
			for i, group := range groups {
				values[re.SubexpNames()[i]] = group
			}
			v = verdictOf(groups != nil)
		}
		if negated {
			return yes - v
		}
		return v
	}
}

// subject returns what c asks about, and whether a plain request has it.
func (c vercelCondition) subject(q request) (string, verdict) {
	key := strings.ToLower(c.Key)
	switch {
	case c.Type == "host", c.Type == "header" && key == "host":
		return q.url.Hostname(), yes
	case c.Type == "query":
		query := q.url.Query()
		return query.Get(c.Key), verdictOf(query.Has(c.Key))
	case c.Type == "header" && key == "accept":
		return q.accept, yes
	case c.Type == "header" && (key == "user-agent" || strings.HasPrefix(key, "x-vercel-") || strings.HasPrefix(key, "x-forwarded-")):
		return "", maybe
	}
	return "", no
}

// addVercelSpelling adds the redirects that cleanUrls and trailingSlash stand for.
func (s *Site) addVercelSpelling(config vercelConfig) {
	respell := func(to func(p string) string) {
		s.rules = append(s.rules, rule{
			to: escape(s.base) + "/:path", status: http.StatusPermanentRedirect, force: true,
			selector: selector{pattern: func(p string) (map[string]string, verdict) {
				if spelt := to(p); spelt != p {
					return map[string]string{"path": strings.TrimLeft(spelt, "/")}, yes
				}
				return nil, no
			}},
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
