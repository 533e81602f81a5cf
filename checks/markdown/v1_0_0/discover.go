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
	"github.com/agentready/agentready/formats/links"
	"github.com/agentready/agentready/formats/page"
)

// scouts is on how many pages a route is tried before it is known to exist. The
// home page alone would not do, as it is often the one that has no Markdown.
const scouts = 2

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	gate := links.NewGate(ctx, target)
	r.finder = twin.NewFinder(target, gate)
	opened := links.Pages(ctx, target)
	var pages []*page.Page
	for _, o := range opened {
		switch {
		case o.Doc == nil:
		case twin.Is(o.Doc):
			r.forms = append(r.forms, form{RouteDirect, nil, o.Doc})
		case page.Is(o.Doc):
			p, err := page.Read(ctx, o.Doc)
			if err != nil {
				return err
			}
			pages = append(pages, p)
		}
	}
	if err := opened[0].Err; err != nil && len(pages)+len(r.forms) == 0 && !errors.Is(err, check.ErrAbsent) && !fetch.Unseen(err) {
		return err
	}
	r.finder.Prefetch(ctx, pages[:min(len(pages), scouts)])
	for i, p := range pages {
		r.search(ctx, out, p, i < scouts, i == 0 && len(pages) > 1)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	r.judge(target, out, pages)
	return nil
}

// search tries the routes to p's Markdown. With brief, it makes only one guess.
func (r *run) search(ctx context.Context, out *check.Outcome, p *page.Page, scout, brief bool) {
	before := len(r.forms) + len(r.broken)
	link, linked := twin.Link(ctx, p)
	toItself := linked && link.URL == p.Doc.URL // which promises negotiation
	if linked && !toItself {
		r.follow(ctx, out, p, link)
	}
	if !p.Doc.Static && (scout || toItself || len(r.by(RouteNegotiation)) > 0) {
		if gotPage := r.negotiate(ctx, out, p); gotPage && toItself {
			r.fault(link.At, "%s names itself as its Markdown form, but a request for Markdown gets HTML", twin.Path(p.Doc.URL))
		}
	}
	if linked || len(r.forms)+len(r.broken) > before || !scout && len(r.by(RouteTwin)) == 0 {
		return
	}
	tries := 2
	if brief {
		tries = 1
	}
	doc, err := r.finder.Beside(ctx, p, tries)
	if out.Incomplete(err); doc != nil {
		r.forms = append(r.forms, form{RouteTwin, p, doc})
	}
}

func (r *run) fault(at evidence.Location, format string, args ...any) {
	b := broken{at, fmt.Sprintf(format, args...)}
	if !slices.ContainsFunc(r.broken, func(other broken) bool { return other.message == b.message }) {
		r.broken = append(r.broken, b)
	}
}

func (r *run) follow(ctx context.Context, out *check.Outcome, p *page.Page, link page.Reference) {
	doc, err := r.finder.Open(ctx, p, link.URL)
	switch {
	case err == nil && twin.Flaw(doc) == "":
		r.forms = append(r.forms, form{RouteLink, p, doc})
	case err == nil:
		r.fault(link.At, "the link to Markdown at %s leads to %s", twin.Path(link.URL), twin.Flaw(doc))
	case errors.Is(err, check.ErrAbsent), errors.Is(err, fetch.ErrRedirectLoop), fetch.CauseOf(err) == fetch.CauseBadRequest:
		r.fault(link.At, "the link to Markdown leads nowhere: %v", err)
	case !r.unverified:
		r.unverified = true
		out.Incomplete(err)
		out.Report(ruleUnverified, link.At, "a link to Markdown was not verified: %v", err)
	}
}

// negotiate reports whether the answer was just the page again.
func (r *run) negotiate(ctx context.Context, out *check.Outcome, p *page.Page) (gotPage bool) {
	doc, err := r.finder.Ask(ctx, p, twin.Preferring)
	switch {
	case err != nil:
		r.judgeRefusal(ctx, out, p, err)
	case !twin.IsNegotiated(doc, p):
		return true
	case twin.Flaw(doc) != "":
		r.fault(p.Doc.Locate(), "a request for Markdown gets %s, labelled %s", twin.Flaw(doc), doc.MediaType())
	default:
		r.forms = append(r.forms, form{RouteNegotiation, p, doc})
	}
	return false
}

// judgeRefusal blames the Accept header only if the same URL is refused before
// and after a browser gets it. That rules out the query, and a passing fault.
func (r *run) judgeRefusal(ctx context.Context, out *check.Outcome, p *page.Page, err error) {
	status := statusOf(err)
	if status != http.StatusNotFound && status != http.StatusNotAcceptable && status < http.StatusInternalServerError {
		out.Incomplete(err)
		return
	}
	if r.refused {
		return
	}
	if _, err := r.finder.Ask(ctx, p, twin.Browser); err != nil {
		out.Incomplete(err)
	} else if r.refused = r.finder.StatusAgain(ctx, p, twin.Preferring) == status; r.refused {
		out.Report(ruleRefused, p.Doc, "%s answers %d to Accept: %s, which coding agents send, while a browser gets the page", twin.Path(p.Doc.URL), status, twin.Preferring)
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

func (r *run) judge(target *check.Target, out *check.Outcome, pages []*page.Page) {
	rule := ruleSomeBroken
	if len(r.forms) == 0 && !r.unverified {
		rule = ruleBroken
	}
	for _, b := range r.broken {
		out.Report(rule, b.at, "%s", b.message)
	}
	out.Record(r.offer())
	switch {
	case len(r.forms) > 0:
		out.Conclude("pages are offered as Markdown")
		return
	case len(r.broken) > 0 || r.refused:
		out.Conclude("an agent that wants Markdown gets none")
	case r.unverified:
		out.NotApplicable()
	default:
		out.Absent()
		out.Report(ruleAbsent, evidence.Location{Resource: target.Home()}, "no Markdown form was found for %s opened", prose.Count(len(pages), "page"))
	}
	out.Stop()
}
