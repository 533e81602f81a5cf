// Package links opens the pages that a site lists, as a polite guest would: a
// steady sample, and never one that robots.txt refuses or that may act.
//
// [Gate.Open] tells which links of a list are dead. [Pages] gives the few pages
// on which a site's content is judged.
package links

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/formats/actions"
)

const (
	// agent is the name by which robots.txt addresses a scan.
	agent = "agentready"
	// maxOrigins is the most other origins whose robots.txt is read for one check.
	maxOrigins = 11
)

// A Refusal is why a URL is not opened.
type Refusal string

// The refusals.
const (
	RefusedByRobots    Refusal = "robots_txt"        // robots.txt refuses it to agentready
	RefusedUnknownRule Refusal = "robots_txt_unread" // robots.txt was busy or down, which closes a site
	RefusedQuery       Refusal = "query"             // it has a query, and so may act
	RefusedAction      Refusal = "action"            // the site declares it an action
	RefusedOtherSite   Refusal = "other_site"        // it is on another site, and probing is off
)

// A Gate says which URLs a scan may open. It is safe for concurrent use.
type Gate struct {
	site
	target    *check.Target
	endpoints atomic.Pointer[[]string] // once they are needed

	mu      sync.Mutex
	origins map[string]rules
}

// A site is what every gate of a scan knows.
type site struct {
	routes *actions.Routes
	home   string   // where the home page is, after its redirects
	sites  []string // the registrable domains that are the target's own
	rules  rules    // of the target's origin
}

// rules is what one origin's robots.txt says to the scan.
type rules struct {
	policy robots.Policy
	unread bool
}

// NewGate reads the site's home page and its manifests of actions. All checks
// share those requests.
func NewGate(ctx context.Context, target *check.Target) *Gate {
	s := check.Share(ctx, target, "links.NewGate", func(target *check.Target) *site { return readSite(ctx, target) })
	return &Gate{site: *s, target: target, origins: map[string]rules{}}
}

func readSite(ctx context.Context, target *check.Target) *site {
	target.Prefetch(ctx, page.Resource(target.Home()), robots.Resource())
	s := &site{home: target.Home(), sites: []string{weburl.Site(target.URL())}}
	s.routes, s.rules = actions.Find(ctx, target), readRules(ctx, target, target.URL())
	if home, err := target.Get(ctx, page.Resource(target.Home())); err == nil {
		s.home, s.sites = home.URL, append(s.sites, weburl.Site(home.URL))
	}
	return s
}

// Refuses returns why an absolute URL may not be opened, or "". If robots.txt is
// why, by is the line that decides.
func (g *Gate) Refuses(ctx context.Context, url string) (why Refusal, by *robots.Rule) {
	if strings.Contains(url, "?") && (g.owns(url) || g.target.Probing()) {
		return RefusedQuery, nil
	}
	return g.refusesHop(ctx, url)
}

// Admits is the opposite of [Gate.Refuses], except that it lets a query pass. It
// is for a redirect, whose query is the server's choice, or a query of your own.
func (g *Gate) Admits(ctx context.Context, url string) bool {
	why, _ := g.refusesHop(ctx, url)
	return why == ""
}

func (g *Gate) refusesHop(ctx context.Context, url string) (Refusal, *robots.Rule) {
	origin, path := split(url)
	switch {
	case !g.owns(url) && !g.target.Probing():
		return RefusedOtherSite, nil
	case url == g.target.Home(): // it is requested in any case
		return "", nil
	case g.routes.Has(url):
		return RefusedAction, nil
	}
	r := g.rulesOf(ctx, origin)
	if r.unread {
		return RefusedUnknownRule, nil
	}
	if allowed, by := r.policy.Decide(path); !allowed {
		return RefusedByRobots, by
	}
	return "", nil
}

func (g *Gate) owns(url string) bool {
	origin, _ := split(url)
	return origin == g.target.URL() || slices.Contains(g.sites, weburl.Site(origin))
}

// split divides an absolute URL, in its usual spelling, at the start of its path.
func split(url string) (origin, path string) {
	host := strings.Index(url, "//") + len("//")
	if end := strings.IndexAny(url[min(host, len(url)):], "/?#"); end >= 0 {
		return url[:host+end], url[host+end:]
	}
	return url, "/"
}

func (g *Gate) rulesOf(ctx context.Context, origin string) rules {
	if origin == g.target.URL() {
		return g.rules
	}
	g.mu.Lock()
	r, known := g.origins[origin]
	crowded := len(g.origins) >= maxOrigins
	g.mu.Unlock()
	switch {
	case known:
		return r
	case crowded:
		return rules{unread: true}
	}
	r = readRules(ctx, g.target, origin)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.origins[origin] = r
	return r
}

// readRules follows RFC 9309, section 2.3.1: a robots.txt that is not there
// allows everything, and one that cannot be reached allows nothing.
func readRules(ctx context.Context, target *check.Target, origin string) rules {
	file := robots.Resource()
	file.URL = origin + "/robots.txt"
	f, err := robots.GetAs(ctx, target, file)
	if err != nil {
		return rules{unread: fetch.Transient(err) || fetch.CauseOf(err) == fetch.CauseLimit}
	}
	return rules{policy: f.For(agent)}
}
