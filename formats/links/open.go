package links

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/robots"
)

// A Verdict is what opening a link showed.
type Verdict string

// The verdicts.
const (
	Alive Verdict = "alive"
	// Dead is 404, 410, a redirect loop, or the answer that a made-up path gets too.
	Dead Verdict = "dead"
	// Unverified is any other failure, such as 429, 5xx, a timeout or a challenge.
	Unverified Verdict = "unverified"
	NotOpened  Verdict = "not_opened"
)

// A Result is what became of one link.
type Result struct {
	Link
	Verdict Verdict
	// Err says why it is dead or unverified.
	Err error
	// Refusal says why it, or a redirect from it, was not opened. Rule is the line
	// of that origin's robots.txt, if one decided.
	Refusal Refusal
	Rule    *robots.Rule

	doc  *check.Document
	keep bool // its page, which [Pages] may ask for too
}

// A Survey is what [Gate.Open] found in one list.
type Survey struct {
	// Listed counts the distinct links on the site, or anywhere when probing.
	Listed int
	// Results holds the links that were opened, and those that were refused among
	// the first thousand of the sample's order, or more for a larger sample.
	Results []Result
}

// Count returns the number of results with a verdict.
func (s Survey) Count(v Verdict) (n int) {
	for _, r := range s.Results {
		if r.Verdict == v {
			n++
		}
	}
	return n
}

const (
	examined = 1000 // links that are held against robots.txt, at the least
	workers  = 16
)

// Open opens [check.Target.Sample] links of a list, of those that g admits. A
// check that calls it sets [check.Meta.Lists].
func (g *Gate) Open(ctx context.Context, list iter.Seq[Link]) Survey {
	survey := g.choose(ctx, list, g.target.Sample(), false)
	g.visitAll(ctx, survey.Results)
	return survey
}

// choose returns up to n links to open, which have no verdict yet, among those refused.
func (g *Gate) choose(ctx context.Context, list iter.Seq[Link], n int, onlyPages bool) (survey Survey) {
	var sample []Link
	sample, survey.Listed = Sample(ctx, g.within(list), max(n, examined))
	survey.Results = slices.Grow(survey.Results, min(n, len(sample)))
	pages := 0
	for _, link := range sample {
		origin, _ := split(link.URL)
		isPage := (isRoute(link.URL) || extension(link.URL) == ".md") && g.owns(link.URL) && !g.isHome(link.URL)
		if ctx.Err() != nil || onlyPages && n == 0 {
			break
		} else if onlyPages && !isPage || n == 0 && origin != g.target.URL() { // spare another robots.txt
			continue
		}
		r := Result{Link: link}
		switch r.Refusal, r.Rule = g.Refuses(ctx, link.URL); {
		case r.Refusal != "":
			r.Verdict = NotOpened
		case n == 0:
			continue
		default:
			if n, r.keep = n-1, isPage && pages < listedPages; r.keep {
				pages++
			}
		}
		survey.Results = append(survey.Results, r)
	}
	return survey
}

// within leaves out the links to other sites, unless they may be opened.
func (g *Gate) within(list iter.Seq[Link]) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		last, owned := "", false
		for link := range list {
			if origin, _ := split(link.URL); origin != last {
				last, owned = origin, g.target.Probing() || g.owns(origin)
			}
			if owned && !yield(link) {
				return
			}
		}
	}
}

func (g *Gate) visitAll(ctx context.Context, results []Result) {
	var next atomic.Int64
	var running sync.WaitGroup
	for range min(workers, len(results)) {
		running.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(results)); i = next.Add(1) - 1 {
				if results[i].Verdict == "" {
					g.visit(ctx, &results[i])
				}
			}
		})
	}
	running.Wait()
}

func (g *Gate) isHome(url string) bool {
	origin, path := split(url)
	base := g.target.Base()
	return url == g.home || url == g.target.Home() || (path == base || path+"/" == base || path == base+"index.html") && g.owns(origin)
}

func (g *Gate) visit(ctx context.Context, r *Result) {
	resource := check.Resource{URL: r.URL, HTML: r.keep, Partial: true, AllowRedirect: func(next string) bool {
		r.Refusal, r.Rule = g.refusesHop(ctx, next)
		return r.Refusal == ""
	}}
	switch {
	case ctx.Err() != nil:
		r.Err = context.Cause(ctx)
	case g.isHome(r.URL):
		resource.HTML = true
		r.doc, r.Err = g.target.Get(ctx, resource)
	default:
		r.doc, r.Err = g.target.Visit(ctx, resource)
	}
	passed, _ := errors.AsType[*fetch.LimitError](r.Err)
	switch absent, _ := errors.AsType[*check.AbsentError](r.Err); {
	case r.Err == nil:
		r.Verdict = Alive
	case r.Refusal != "":
		r.Verdict, r.Err = NotOpened, nil
	case absent != nil && absent.Reason == evidence.LookupCatchAll:
		g.judgeLikeness(ctx, r, absent.URL)
	case absent != nil && isRoute(r.URL) && g.isAppFolder(ctx):
		r.Verdict, r.Err = Unverified, errors.New(r.URL+" has no file, but a host may answer it with the app's shell")
	case absent != nil && g.isEndpoint(ctx, r.URL):
		r.Verdict, r.Err = Unverified, errors.New(r.URL+" is an endpoint that the site declares, and need not answer a GET")
	case absent != nil, errors.Is(r.Err, fetch.ErrRedirectLoop), passed != nil && passed.Limit == "Redirects":
		r.Verdict = Dead
	default:
		r.Verdict = Unverified
	}
}

// judgeLikeness judges a link that got, at final, what a made-up path gets.
func (g *Gate) judgeLikeness(ctx context.Context, r *Result, final string) {
	beside := check.Resource{URL: g.target.Base(), Partial: true}
	if strings.HasSuffix(r.URL, ".md") {
		beside.URL += ".md"
	}
	other, err := g.target.MadeUp(ctx, beside)
	switch {
	case err == nil && (other.URL == r.URL || isRoute(r.URL) && isShell(ctx, other)):
		r.Verdict, r.Err, r.doc = Alive, nil, other
		if r.keep {
			r.doc, r.Err = g.target.Get(ctx, page.Resource(r.URL))
		}
	case final != r.URL && isSignIn(final):
		r.Verdict, r.Err = Unverified, errors.New(r.URL+" redirects to a sign-in page, as any path does")
	default:
		r.Verdict = Dead
	}
}

func isSignIn(url string) bool {
	_, path := split(strings.ToLower(url))
	words := []string{"login", "log-in", "signin", "sign-in", "sign_in", "/auth", "/sso"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(path, word) })
}

// isAppFolder reports whether the site is the build folder of a single-page app.
func (g *Gate) isAppFolder(ctx context.Context) bool {
	home, err := g.target.Get(ctx, page.Resource(g.target.Home()))
	return err == nil && home.Static && isShell(ctx, home)
}

func isShell(ctx context.Context, doc *check.Document) bool {
	if !page.Is(doc) {
		return false
	}
	p, err := page.Read(ctx, doc)
	return err == nil && p.IsShell()
}
