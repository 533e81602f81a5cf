package pagecontent

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/agentready/agentready/site"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/formats/page"
)

// opening is as much of a page as tells it from another, or names an error.
func opening(p *page.Page) string { return prose.Clip(cmp.Or(p.Main, p.Content), 300) }

func requestMissing(ctx context.Context, target *check.Target, out *check.Outcome) error {
	s := site.Of(target)
	isApp := s.Home.Page != nil && s.Home.Page.State == site.Shell // which is served for every path
	if isApp || !slices.ContainsFunc(s.Pages, func(p *site.Page) bool { return p.HTML }) ||
		!site.NewGate(target).Admits(ctx, target.URL()+target.Base()+"agentready") {
		out.NotApplicable()
		return nil
	}
	doc, err := target.MadeUp(ctx, check.Resource{URL: target.Base(), Partial: true})
	if err != nil { // one odd answer must not cost an essential check its score
		out.NotApplicable()
		return context.Cause(ctx)
	}
	out.Record(MissingPage{URL: doc.URL, Status: doc.Status})
	if doc.Status != http.StatusOK || !page.Is(doc) || page.NamesSignIn(doc.URL) {
		return nil
	}
	p, err := page.Read(ctx, doc)
	if err != nil {
		return err
	}
	var home *page.Page
	if s.Home.Page != nil && s.Home.Page.HTML {
		home, _ = s.Home.Page.Read(ctx, target) // it is at hand
	}
	if what := standIn(p, home); what != "" {
		rule := ruleSoft404
		if doc.Static {
			rule = rule.WithFix("Add a 404.html page, and narrow any rule that rewrites every path.")
		}
		out.Report(rule, doc, "a path that does not exist gets status 200 and %s, so an agent takes a wrong link for a right one", what)
	}
	return nil
}

// standIn says what p is in place of a 404, or returns "" for what may be a true
// page, as that of a route such as /{user}. Home may be nil.
func standIn(p, home *page.Page) string {
	switch {
	case home != nil && p.Title == home.Title && opening(p) == opening(home):
		return "the home page"
	case p.IsShell():
		return "an empty shell"
	case page.NamesAnError(p.Title + " " + opening(p)):
		return "an error page"
	}
	return ""
}
