package statichost

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/fetch/weburl"
)

func (s *Site) loadNetlify() {
	s.find = s.findOnNetlify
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
	for _, dir := range slices.Concat(s.readNetlifyFile(), []string{".netlify/v1/functions", ".netlify/v1/edge-functions", ".netlify/functions-internal"}) {
		s.routeByConfig(dir)
	}
}

// findOnNetlify overlooks capitals in a link, as Netlify does.
func (s *Site) findOnNetlify(p string) answer {
	a := s.findTolerant(p, http.StatusMovedPermanently)
	if lower := strings.ToLower(p); !a.given() && lower != p {
		return s.findTolerant(lower, http.StatusMovedPermanently)
	}
	return a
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
	prefix, _, _ := strings.Cut(strings.ReplaceAll(from, "/*/", "/:"), "/:")
	if !splat && prefix == from {
		return literal(unescape(from), true), nil
	}
	const anySegments = "(?:/(.*))?"
	var names []string
	text := "^"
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
	expr, err := compile(text + "$")
	return capturing(unescape(prefix), expr, names), err
}

// netlifyConditions judges for a visitor who has no cookie, role or language,
// and who may be anywhere.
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
		if v, ok := map[string]verdict{"country": maybe, "language": no, "role": no, "cookie": no}[strings.ToLower(name)]; ok {
			conditions = append(conditions, func(request, map[string]string) verdict { return v })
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
	compiled, err := compile("^(?i)" + expr.String() + "/?$")
	return selector{capturing("", compiled, nil), from, s.atOrigin(origin)}, err
}
