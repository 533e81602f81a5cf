package site

import (
	"context"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/mcp"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/formats/actions"
	"github.com/agentready/agentready/internal/formats/generator"
	"github.com/agentready/agentready/internal/xslices"
)

const (
	// agent is the name by which robots.txt addresses a scan.
	agent = "agentready"
	// maxOrigins is the most other origins whose robots.txt is read for one gate.
	maxOrigins = 11
	// maxRefreshes is the most stubs through which the typed URL may lead to home.
	maxRefreshes = 5
)

// A Refusal is why a URL is not opened.
type Refusal string

// The refusals.
const (
	RefusedByRobots    Refusal = "robots_txt"        // robots.txt refuses it to agentready
	RefusedUnknownRule Refusal = "robots_txt_unread" // robots.txt was busy or down, which closes a site
	RefusedQuery       Refusal = "query"             // on the web it has a query, and so may act
	RefusedAction      Refusal = "action"            // the site declares it an action
	RefusedOtherSite   Refusal = "other_site"        // it is on another site, and probing is off
	RefusedOutside     Refusal = "outside"           // it leaves the base path of a folder
	RefusedEndless     Refusal = "endless"           // it is one of a series with no end in sight
	RefusedLimit       Refusal = "limit"             // the scan's time or requests ran out
)

// A Gate says which URLs a scan may open, and needs no walk. It is safe for concurrent use.
type Gate struct {
	*entrance
	target    *check.Target
	endpoints atomic.Pointer[[]string] // once they are needed

	mu      sync.Mutex
	origins map[string]rules
}

// An entrance is what every gate of a scan knows.
type entrance struct {
	home    *check.Document // or nil, for the reason homeErr
	homeErr error
	homeURL string
	stubs   []*page.Page // through which the typed URL leads
	// The site's own pages lie under origin and base.
	origin, base string
	domains      []string // the registrable ones that are the target's own
	routes       *actions.Routes
	rules        rules // of origin
}

// rules is what one origin's robots.txt says to the scan.
type rules struct {
	policy robots.Policy
	unread bool
}

// NewGate reads the site's home page, its robots.txt and its manifests of actions.
// All checks share those requests.
func NewGate(target *check.Target) *Gate {
	return &Gate{entrance: check.Once(target, "site.NewGate", enter), target: target, origins: map[string]rules{}}
}

func enter(ctx context.Context, target *check.Target) *entrance {
	target.Prefetch(ctx, page.Resource(target.Home()), robots.Resource())
	e := &entrance{homeURL: target.Home(), base: target.Base(), routes: actions.Find(ctx, target)}
	for next := e.homeURL; next != ""; next = e.refresh(ctx) {
		if e.home, e.homeErr = target.Get(ctx, page.Resource(next)); e.home != nil {
			next = e.home.URL
		}
		e.homeURL = next
	}
	if e.home != nil {
		if p := read(ctx, e.home).page; p != nil {
			target.BuiltBy(prose.Name(generator.Of(p)))
		}
	}
	var path string
	if e.origin, path = split(e.homeURL); !strings.HasPrefix(path+"/", e.base) {
		e.base = "/"
	}
	e.domains, e.rules = []string{weburl.Site(target.URL()), weburl.Site(e.origin)}, readRules(ctx, target, e.origin)
	return e
}

// refresh returns where home forwards to, if it is only a stub, or "".
func (e *entrance) refresh(ctx context.Context) string {
	if e.home == nil || !page.Is(e.home) || len(e.stubs) == maxRefreshes {
		return ""
	}
	p, err := page.Read(ctx, e.home)
	if err != nil || p.Redirect == nil || !p.Redirect.Has(page.Refresh) {
		return ""
	}
	next, err := p.Resolve(p.Redirect.Href)
	if err != nil || weburl.Site(next) != weburl.Site(e.homeURL) || e.routes.Has(next) {
		return ""
	}
	e.stubs = append(e.stubs, p)
	return next
}

// Home returns the answer at which the typed URL ends, or nil if there is none.
func (g *Gate) Home() *check.Document { return g.home }

// Robots returns the robots.txt of the origin that serves the home page, as [robots.Get] does.
func (g *Gate) Robots(ctx context.Context) (*robots.File, error) {
	return robotsOf(ctx, g.target, g.origin)
}

func robotsOf(ctx context.Context, target *check.Target, origin string) (*robots.File, error) {
	file := robots.Resource()
	file.URL = origin + file.URL
	return robots.GetAs(ctx, target, file)
}

// Refuses returns why an absolute URL may not be opened, or "". If robots.txt is
// why, by is the line that decides.
func (g *Gate) Refuses(ctx context.Context, url string) (why Refusal, by *robots.Rule) {
	if strings.Contains(url, "?") && (g.owns(url) || g.target.Probing()) && !g.inFolder(url) {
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

// Open opens [check.Target.Sample] links of a list, of those that g admits. A
// check that calls it sets [check.Meta.Lists].
func (g *Gate) Open(ctx context.Context, list iter.Seq[Link]) Survey {
	return newWalker(g).survey(ctx, list)
}

func (g *Gate) refusesHop(ctx context.Context, url string) (Refusal, *robots.Rule) {
	origin, path := split(url)
	switch {
	case !g.owns(url) && !g.target.Probing():
		return RefusedOtherSite, nil
	case url == g.target.Home(), url == g.homeURL: // they are requested in any case
		return "", nil
	case g.inFolder(url) && !g.isBelowBase(url):
		return RefusedOutside, nil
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
	return origin == g.origin || slices.Contains(g.domains, weburl.Site(origin))
}

func (g *Gate) inFolder(url string) bool {
	origin, _ := split(url)
	return g.target.Folder() != nil && origin == g.target.URL()
}

// isBelowBase is true of any URL on another origin, whose paths are its own affair.
func (g *Gate) isBelowBase(url string) bool {
	origin, path := split(url)
	return origin != g.origin || strings.HasPrefix(path, g.base) || path == g.base[:len(g.base)-1]
}

func (g *Gate) rulesOf(ctx context.Context, origin string) rules {
	if origin == g.origin {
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
	f, err := robotsOf(ctx, target, origin)
	if err != nil {
		return rules{unread: fetch.Transient(err) || fetch.CauseOf(err) == fetch.CauseLimit}
	}
	return rules{policy: f.For(agent)}
}

// isEndpoint reports whether url is an endpoint that the mcp or a2a check judges.
func (g *Gate) isEndpoint(ctx context.Context, url string) bool {
	if g.endpoints.Load() == nil {
		g.endpoints.Store(new(slices.Concat(mcpEndpoints(ctx, g.target), a2aEndpoints(ctx, g.target))))
	}
	return slices.Contains(*g.endpoints.Load(), url)
}

func mcpEndpoints(ctx context.Context, target *check.Target) []string {
	return xslices.Map(mcp.Find(ctx, target).Endpoints, func(e mcp.Endpoint) string { return e.URL })
}

// maxInterfaces is the most that are read of each list in an agent card.
const maxInterfaces = 20

func a2aEndpoints(ctx context.Context, target *check.Target) (urls []string) {
	for _, path := range [...]string{"/.well-known/agent-card.json", "/.well-known/agent.json"} {
		doc, err := target.Get(ctx, check.Resource{URL: path})
		if err != nil {
			continue
		}
		card, _ := doc.JSON(ctx) // the a2a check judges the card
		holders := []tree.Node{card}
		for i := range maxInterfaces {
			holders = append(holders, card.Get("supportedInterfaces").Index(i), card.Get("additionalInterfaces").Index(i))
		}
		for _, holder := range holders {
			if ref := holder.Get("url").Text(); ref != "" {
				url, _ := doc.Resolve(ref) // "" matches no link
				urls = append(urls, url)
			}
		}
	}
	return urls
}
