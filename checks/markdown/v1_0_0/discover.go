package markdown

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks/internal/twin"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/formats/negotiate"
	"github.com/agentready/agentready/internal/xslices"
	"github.com/agentready/agentready/site"
)

// scouts is on how many pages a route is tried before it is known to exist. The
// home page alone would not do, as it is often the one that has no Markdown.
const scouts = 2

// maxOthers is the most pages, beside home, that are taken on the web.
const maxOthers = 32

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	r.finder = twin.NewFinder(target)
	r.finder.AskHome(ctx)
	s := site.Of(target)
	if s.Err != nil {
		return s.Err
	}
	pages := chosen(s, target)
	html := xslices.Filter(pages, func(p *site.Page) bool { return p.HTML })
	r.finder.Prefetch(ctx, xslices.Take(html, scouts))
	for i := 0; i < len(html) && ctx.Err() == nil; i++ {
		r.search(ctx, target, out, html[i], i < scouts, i == 0 && len(html) > 1)
	}
	for _, p := range pages {
		if p.HTML || ctx.Err() != nil {
			continue
		}
		if doc, err := r.finder.Open(ctx, &site.Page{URL: p.URL, Twin: p.URL}); err == nil && negotiate.IsMarkdown(doc) {
			r.take(ctx, target, RouteDirect, p, doc)
		}
	}
	r.judge(target, out, len(html))
	return context.Cause(ctx)
}

// chosen leaves out Markdown that a page merely links to, such as a README.
func chosen(s *site.Site, target *check.Target) []*site.Page {
	pages := slices.DeleteFunc(slices.Clone(s.Pages), func(p *site.Page) bool {
		return p.State == site.Consent || !p.HTML && p != s.Home.Page && !p.InSitemap && !p.InLLMSTxt
	})
	if target.Folder() != nil || len(pages) == 0 {
		return pages
	}
	promise := func(p *site.Page) int { return min(len(p.Twin), 1) }
	slices.SortStableFunc(pages[1:], func(a, b *site.Page) int { return promise(b) - promise(a) })
	return xslices.Take(pages, 1+min(target.Sample(), maxOthers))
}

// search tries the routes to p's Markdown. With brief, it makes only one guess.
func (r *run) search(ctx context.Context, target *check.Target, out *check.Outcome, p *site.Page, scout, brief bool) {
	before := len(r.forms) + len(r.broken)
	toItself := p.Twin == p.URL // which promises negotiation
	if p.Twin != "" && !toItself {
		r.follow(ctx, target, out, p)
	}
	if r.finder.Negotiates() && (scout || toItself || r.routes[RouteNegotiation]) {
		if gotPage := r.negotiate(ctx, target, out, p); gotPage && toItself {
			r.breaks(p.TwinAt, "%s names itself as its Markdown form, but a request for Markdown gets HTML", weburl.Path(p.URL))
		}
	}
	if p.Twin != "" || len(r.forms)+len(r.broken) > before || !scout && !r.routes[RouteTwin] {
		return
	}
	tries := 2
	if brief {
		tries = 1
	}
	doc, err := r.finder.Beside(ctx, p, tries)
	if out.Incomplete(err); doc != nil {
		r.take(ctx, target, RouteTwin, p, doc)
	}
}

func (r *run) breaks(at evidence.Location, format string, args ...any) {
	b := fault{at: at, message: fmt.Sprintf(format, args...)}
	if !slices.ContainsFunc(xslices.Take(r.broken, maxForms), func(other fault) bool { return other.message == b.message }) {
		r.broken = append(r.broken, b)
	}
}

func (r *run) follow(ctx context.Context, target *check.Target, out *check.Outcome, p *site.Page) {
	route := RouteLink
	if p.TwinAt.Resource == "" { // the walk came upon it
		route = RouteTwin
	}
	doc, err := r.finder.Open(ctx, p)
	switch {
	case err == nil && negotiate.Flaw(doc) == "":
		r.take(ctx, target, route, p, doc)
	case err == nil:
		r.breaks(p.TwinAt, "the link to Markdown at %s leads to %s", weburl.Path(p.Twin), negotiate.Flaw(doc))
	case errors.Is(err, check.ErrAbsent), errors.Is(err, fetch.ErrRedirectLoop), fetch.CauseOf(err) == fetch.CauseBadRequest:
		r.breaks(p.TwinAt, "the link to Markdown leads nowhere: %v", err)
	case !r.unverified:
		r.unverified = true
		out.Incomplete(err)
		out.Report(ruleUnverified, p.TwinAt, "a link to Markdown was not verified: %v", err)
	}
}

// negotiate reports whether the answer was just the page again.
func (r *run) negotiate(ctx context.Context, target *check.Target, out *check.Outcome, p *site.Page) (gotPage bool) {
	doc, err := r.finder.Ask(ctx, p.URL, twin.Preferring)
	switch {
	case err != nil:
		r.judgeRefusal(ctx, out, p.URL, err)
	case !negotiate.IsNegotiated(doc):
		return true
	case negotiate.Flaw(doc) != "":
		r.breaks(evidence.Location{Resource: p.URL}, "a request for Markdown gets %s, labelled %s", negotiate.Flaw(doc), doc.MediaType())
	default:
		r.take(ctx, target, RouteNegotiation, p, doc)
	}
	return false
}

// judgeRefusal blames the Accept header only if the same URL is refused before
// and after a browser gets it. That rules out the query, and a passing fault.
func (r *run) judgeRefusal(ctx context.Context, out *check.Outcome, url string, err error) {
	status := statusOf(err)
	if status != http.StatusNotFound && status != http.StatusNotAcceptable && status < http.StatusInternalServerError {
		out.Incomplete(err)
		return
	}
	if r.refused {
		return
	}
	if _, err := r.finder.Ask(ctx, url, negotiate.Browser); err != nil {
		out.Incomplete(err)
	} else if r.refused = r.finder.StatusAgain(ctx, url, twin.Preferring) == status; r.refused {
		out.Report(ruleRefused, evidence.Location{Resource: url},
			"%s answers %d to Accept: %s, which coding agents send, while a browser gets the page", weburl.Path(url), status, twin.Preferring)
	}
}

func statusOf(err error) int {
	if absent, ok := errors.AsType[*check.AbsentError](err); ok {
		return absent.Status
	}
	if failure, ok := errors.AsType[*fetch.Error](err); ok && failure.Cause == fetch.CauseStatus {
		return failure.Status
	}
	return 0
}

func (r *run) judge(target *check.Target, out *check.Outcome, pages int) {
	rule := ruleSomeBroken
	if len(r.forms) == 0 && !r.unverified {
		rule = ruleBroken
	}
	for _, b := range r.broken {
		out.Report(rule, b.at, "%s", b.message)
	}
	out.Record(Offer{len(r.forms), xslices.Map(xslices.Take(r.forms, maxForms), func(f form) Form { return f.Form })})
	out.Share(len(r.forms), len(r.forms)+len(r.broken))
	switch {
	case len(r.forms) > 0:
		out.Conclude("pages are offered as Markdown")
		return
	case len(r.broken) > 0 || r.refused:
		out.Conclude("an agent that wants Markdown gets none")
	case r.unverified, site.Of(target).Files != nil:
		out.NotApplicable()
	default:
		out.Absent()
		out.Report(ruleAbsent, evidence.Location{Resource: target.Home()}, "no Markdown form was found for %s opened", prose.Count(pages, "page"))
	}
	out.Stop()
}
