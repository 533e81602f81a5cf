package statichost

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"github.com/agentready/agentready/fetch/weburl"
)

// A verdict says whether a rule applies; maybe is for one that cannot be read. The least of several is their sum.
type verdict uint8

const (
	no verdict = iota
	maybe
	yes
)

func verdictOf(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

// A condition asks more of a request than a path. It may add to values.
type condition func(q request, values map[string]string) verdict

func always(v verdict) condition { return func(request, map[string]string) verdict { return v } }

// A selector says which requests a rule or a block of headers is for.
type selector struct {
	pattern    pattern
	source     string // the pattern as it is written
	conditions []condition
}

// covers reports whether the pattern may match, whatever the conditions.
func (sel *selector) covers(path string) bool {
	_, v := sel.pattern(path)
	return v != no
}

func (sel *selector) selects(ctx context.Context, q request) (map[string]string, verdict) {
	if ctx.Err() != nil {
		return nil, no
	}
	values, v := sel.pattern(q.path)
	for _, holds := range sel.conditions {
		if v == no {
			break
		}
		if values == nil {
			values = map[string]string{}
		}
		v = min(v, holds(q, values))
	}
	return values, v
}

// A rule redirects if its status is 3xx, and otherwise serves another path.
type rule struct {
	selector
	at     place
	to     string // a URL, or a path from the origin's root
	status int
	force  bool // it beats a file
	yields bool // to later rules, if there is no file at to
	guards bool // it is for visitors with a role
}

func (r *rule) redirects() bool { return r.status/100 == 3 }

// rebase returns from as a path below the base, and to as one from the origin's root.
func (s *Site) rebase(from, to string) (string, string) {
	if rest, ok := s.below(from); ok && s.base != "" {
		return "/" + strings.TrimPrefix(rest, "/"), to
	}
	if _, ok := s.below(to); !ok && strings.HasPrefix(to, "/") && !strings.HasPrefix(to, "//") {
		to = escape(s.base) + to
	}
	return from, to
}

// route decides what answers a request. The first rule that matches is the only one.
func (s *Site) route(ctx context.Context, q request) answer {
	switch {
	case q.path == "":
		return s.moved("/", http.StatusMovedPermanently)
	case len(q.path) > maxPath:
		return answer{status: http.StatusRequestURITooLong}
	}
	found := s.find(q.path)
	unsure, last := ask(s.unread, q.path), q.path
	for _, i := range s.ruleIndex.near(q.path) {
		r := &s.rules[i]
		values, v := r.selects(ctx, q)
		if v == no {
			continue
		}
		to := fill(r.to, values)
		switch {
		case r.redirects() && s.isAlias(q, to):
			continue
		case v == maybe:
			unsure.doubt = unreadAt(r.at)
			continue
		case found.given() && !r.force:
			return found
		case r.redirects():
			return answer{status: r.status, location: to}
		}
		if a := ask(s.code, q.path); a.given() && !r.force {
			return a
		}
		if a := s.rewrite(r, to); a.given() {
			return a
		} else if !r.yields {
			found, last = answer{}, unescape(to)
			break
		}
	}
	if found.given() {
		return found
	}
	if a := ask(s.code, q.path); a.given() {
		return a
	} else if unsure.given() {
		return unsure
	}
	return s.missing(last)
}

// isAlias reports whether to is the requested page with or without "www." or TLS.
// The same folder answers there, so a scan under either name sees the site.
func (s *Site) isAlias(q request, to string) bool {
	u, err := weburl.Parse(to)
	return err == nil && u.Scheme+"://"+u.Host != s.origin && u.Path == q.url.Path &&
		strings.TrimPrefix(u.Host, "www.") == strings.TrimPrefix(q.url.Host, "www.")
}

func (s *Site) rewrite(r *rule, to string) answer {
	u, err := weburl.Resolve(s.origin, to)
	if err != nil {
		return answer{}
	}
	path, ours := s.below(u.Path)
	if !ours || weburl.IsAbsolute(to) || u.Scheme+"://"+u.Host != s.origin {
		return answer{doubt: mayAnswer("the proxy at " + r.at.String())}
	}
	find := s.find
	if s.host == Netlify { // the others respell the destination as they would a request
		find = s.findAny
	}
	a := find(path)
	switch {
	case a.location != "":
	case a.given():
		a.status = r.status
	case r.status >= http.StatusBadRequest:
		a.status, a.file = r.status, s.errorPage(path).file
	default:
		a = ask(s.code, path)
	}
	return a
}

// A headerBlock changes the header of the responses that it selects.
type headerBlock struct {
	selector
	set    http.Header
	remove []string
}

func (b *headerBlock) add(name, value string) error {
	switch name = http.CanonicalHeaderKey(name); {
	case !httpguts.ValidHeaderFieldName(name):
		return errors.New("the header's name is empty, or has a character that a name cannot")
	case slices.Contains([]string{"Location", "Content-Length", "Content-Encoding", "Transfer-Encoding", "Server"}, name):
		return nil // these are the host's own
	case b.set == nil:
		b.set = http.Header{}
	}
	b.set.Add(name, strings.Join(strings.Fields(value), " "))
	return nil
}

func (s *Site) addHeaders(ctx context.Context, q request, header http.Header) {
	var given []string
	for _, i := range s.headerIndex.near(q.path) {
		b := &s.headers[i]
		values, v := b.selects(ctx, q)
		if v != yes {
			continue
		}
		for _, name := range b.remove {
			header.Del(name)
		}
		for name, all := range b.set {
			value := fill(strings.Join(all, ", "), values)
			if old := header.Get(name); s.host == CloudflarePages && old != "" && slices.Contains(given, name) {
				value = old + ", " + value
			}
			header.Set(name, value)
			given = append(given, name)
		}
	}
}

// readHeaders reads _headers: a line that selects, and then a line for each field.
func (s *Site) readHeaders(selecting func(line string) (selector, error)) {
	var block *headerBlock
	for at, line := range s.read(headersFile, s.build).lines() {
		name, value, isField := strings.Cut(line, ":")
		var err error
		switch {
		case s.host == CloudflarePages && utf8.RuneCountInString(line) > maxLine:
			err = errLongLine
		case line[0] == '/' || weburl.IsAbsolute(line):
			if s.passes(len(s.headers), maxRules, at) {
				return
			}
			block = new(headerBlock) // the fields of a bad block are lost with it
			if block.selector, err = selecting(line); err == nil {
				s.headers = append(s.headers, *block)
				block = &s.headers[len(s.headers)-1]
			}
		case block == nil:
			err = errors.New("no path that starts with / comes before this line")
			block = new(headerBlock)
		case s.host == CloudflarePages && strings.HasPrefix(line, "! "):
			block.remove = append(block.remove, strings.TrimSpace(line[1:]))
		case !isField:
			err = errors.New(`the line is neither a path that starts with / nor "Name: value"`)
		case strings.TrimSpace(value) == "":
			err = errors.New("the header has no value")
		default:
			err = block.add(strings.TrimSpace(name), value)
		}
		s.refuse(at, err)
	}
}

// cutOrigin splits a rule's URL, whose host may be a pattern. A path has no origin.
func cutOrigin(text string) (origin, path string) {
	if !weburl.IsAbsolute(text) {
		return "", text
	}
	scheme, rest, _ := strings.Cut(text, "://")
	host, path, _ := strings.Cut(rest, "/")
	return strings.ToLower(scheme + "://" + host), "/" + path
}

// atOrigin returns the conditions for a rule that names an origin, if it does.
func (s *Site) atOrigin(origin string) []condition {
	if origin == "" {
		return nil
	}
	v := no
	if p, err := splatPattern(origin, `[^/.]+`); err == nil {
		_, v = p(s.origin)
	}
	return []condition{always(v)}
}
