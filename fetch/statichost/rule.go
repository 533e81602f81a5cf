package statichost

import (
	"context"
	"net/http"
	"strings"

	"github.com/agentready/agentready/fetch/weburl"
)

// A verdict says whether a rule applies. The least of several is their sum.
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

// A selector says which requests a rule or a block of headers is for.
type selector struct {
	pattern
	source     string // the pattern as it is written
	conditions []condition
}

func (sel *selector) selects(ctx context.Context, q request) (map[string]string, verdict) {
	if !strings.HasPrefix(q.path, sel.prefix) || ctx.Err() != nil {
		return nil, no
	}
	values, v := sel.match(q.path)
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
	var unsure answer
	for _, i := range s.ruleIndex.near(q.path) {
		r := &s.rules[i]
		values, v := r.selects(ctx, q)
		if v == no {
			continue
		}
		to := fill(r.to, values, escape)
		switch {
		case r.redirects() && s.isAlias(q, to):
			continue
		case v == maybe:
			unsure.doubt = "the rule at " + r.at.String()
			continue
		case found.given() && !r.force:
			return found
		case r.redirects():
			return answer{status: r.status, location: to}
		}
		if a := s.askCode(q.path); a.given() && !r.force {
			return a
		}
		if a := s.rewrite(r, to); a.given() {
			return a
		} else if !r.yields {
			return s.missing(q.path)
		}
	}
	if found.given() {
		return found
	}
	if a := s.askCode(q.path); a.given() {
		return a
	} else if unsure.given() {
		return unsure
	}
	return s.missing(q.path)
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
		return answer{doubt: "the proxy at " + r.at.String()}
	}
	a := s.findAny(path)
	switch {
	case a.given():
		a.status = r.status
	case r.status >= http.StatusBadRequest:
		a.status, a.file = r.status, s.errorPage(path).file
	default:
		a = s.askCode(path)
	}
	return a
}
