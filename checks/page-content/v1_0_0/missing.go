package pagecontent

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"sync"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks/internal/twin"
	"github.com/agentready/agentready/formats/page"
)

// errorWords matches what an error page says, in the commonest languages.
var errorWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b404\b|not (be )?found|(not|n.t) exist|nicht gefunden|introuvable|non trouvée|no encontrada|não encontrada|non trovata|` +
		`niet gevonden|nie znaleziono|bulunamadı|не найдена|見つかりません|未找到|不存在|找不到|찾을 수 없`)
})

// signIn matches the path of a page that every visitor is sent to, which proves nothing.
var signIn = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)log[-_]?in|sign[-_]?in|/o?auth|/sso`) })

// opening is as much of a page as tells it from another, or names an error.
func opening(p *page.Page) string { return prose.Clip(cmp.Or(p.Main, p.Content), 300) }

func (r *run) requestMissing(ctx context.Context, target *check.Target, out *check.Outcome) error {
	if len(r.webPages()) == 0 || len(r.with(ResultShell)) > 0 { // a shell is served for every path
		out.NotApplicable()
		return nil
	}
	if !r.gate.Admits(ctx, target.URL()+target.Base()+"agentready") {
		out.NotApplicable()
		return nil
	}
	doc, err := target.MadeUp(ctx, check.Resource{URL: target.Base(), Partial: true})
	if err != nil { // one odd answer must not cost an essential check its score
		out.NotApplicable()
		return context.Cause(ctx)
	}
	out.Record(MissingPage{URL: doc.URL, Status: doc.Status})
	if doc.Status != http.StatusOK || !page.Is(doc) || signIn().MatchString(twin.Path(doc.URL)) {
		return nil
	}
	p, err := page.Read(ctx, doc)
	if err != nil {
		return err
	}
	if what := standIn(p, r.samples[0].page); what != "" {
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
	case errorWords().MatchString(p.Title + " " + opening(p)):
		return "an error page"
	}
	return ""
}
