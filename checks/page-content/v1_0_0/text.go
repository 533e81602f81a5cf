package pagecontent

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks/internal/twin"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/view"
	"github.com/agentready/agentready/site"
)

func (r *run) readPage(ctx context.Context, doc *check.Document, out *check.Outcome) error {
	p, err := page.Read(ctx, doc)
	switch {
	case err == nil && doc.Partial && (p.Content == "" || p.IsShell()) && len(doc.Body) <= view.Profiles()[0].HTMLCharacters:
		passed := &fetch.LimitError{Limit: "DocumentBytes", Max: prose.Bytes(int64(len(doc.Body))) + " before any content"}
		r.unread = &fetch.Error{URL: doc.URL, Cause: fetch.CauseLimit, Err: passed}
	case err != nil || p.IsShell():
		return err
	case p.InNoscript:
		out.Report(ruleNoscript, doc, "%s has its content only in noscript, which Claude Code drops", weburl.Path(doc.URL))
	case len(p.EmptyPanels) > 0:
		out.Report(rulePanels, doc.At(p.EmptyPanels[0]), "%s has %s with nothing in the HTML", weburl.Path(doc.URL), prose.Count(len(p.EmptyPanels), "closed tab or panel"))
	default:
		return nil
	}
	r.flawed[doc.URL] = true
	return nil
}

// A blank is a page on which an agent finds nothing.
type blank struct {
	*site.Page
	rule check.Rule
	what string // is wrong with it, after its path
	// twinned is set if it has a Markdown form.
	twinned bool
}

func (r *run) readPages(ctx context.Context, target *check.Target, out *check.Outcome) error {
	if err := site.Walk(ctx, target, out); err != nil || r.unread != nil {
		return cmp.Or(err, r.unread)
	}
	s := site.Of(target)
	if s.Files != nil {
		out.Conclude("the host serves an API, and no pages")
		out.Absent()
		out.Stop()
		return nil
	}
	r.excuseLosses(ctx, target)
	blanks := r.blanks(ctx, target)
	out.Record(r.reading(s))
	judgeForwards(s.Forwards, out)
	if fails(s, blanks, out) {
		out.Conclude("an agent finds no content")
		out.Stop()
		return nil
	}
	if at := (evidence.Location{Resource: s.Home.URL}); s.Home.Verdict == site.Dead {
		out.Report(ruleNoHome, at, "an agent that is given the site's address finds nothing: %s", s.Home.Fault())
	} else if s.Home.Err != nil && s.Home.Page == nil {
		out.Report(ruleUnread, at, "the home page was not judged: %v", s.Home.Err)
	}
	for _, b := range blanks {
		if r.flawed[b.URL] = true; b.twinned {
			b.what += ", unless it looks for Markdown"
		}
		out.Report(b.rule, evidence.Location{Resource: b.URL}, "%s %s", weburl.Path(b.URL), b.what)
	}
	out.Share(len(s.Pages)-max(len(r.flawed), 1), len(s.Pages))
	switch readable := len(s.Pages) - len(blanks); {
	case len(blanks) > 0:
		out.Conclude("text without JavaScript on %d of %d pages opened", readable, len(s.Pages))
	case readable == 1:
		out.Conclude("the one page opened has text without JavaScript")
	default:
		out.Conclude("the %d pages opened have text without JavaScript", readable)
	}
	return nil
}

// maxGuesses is how many pages in a row may turn out to have no Markdown form before none is sought.
const maxGuesses = 3

func (r *run) blanks(ctx context.Context, target *check.Target) (found []blank) {
	twins, misses := twin.NewFinder(target), 0
	for _, p := range site.Of(target).Pages {
		b := blank{Page: p}
		switch lost := r.losses[p.URL]; {
		case p.State == site.Consent:
			b.rule, b.what = ruleConsent, "only asks for consent to cookies"
		case lost.whole:
			b.rule, b.what = ruleLate, fmt.Sprintf("has all of its content after the first %s, where %s cuts it", lost.Limit, lost.Client)
		case p.State == site.Shell:
			b.rule, b.what = ruleSomeShells, "has no content for an agent that does not run JavaScript"
		case p.State == site.Empty:
			b.rule, b.what = ruleNoText, "has no text and no links"
		case p.State == site.Opaque:
			b.rule, b.what = ruleNoPage, "sends packed bytes, or a program's source, in place of a page"
		default:
			continue
		}
		if p.HTML && p.State != site.Consent && (misses < maxGuesses || p.Twin != "") {
			if b.twinned, misses = twins.Has(ctx, p), misses+1; b.twinned {
				misses = 0
			}
		}
		found = append(found, b)
	}
	return found
}

// fails reports the failure of a site that an agent cannot read.
func fails(s *site.Site, blanks []blank, out *check.Outcome) bool {
	if home := (evidence.Location{Resource: s.Home.URL}); len(s.Pages) == 0 && s.Home.Err != nil {
		out.Report(ruleNoContent, home, "the site has no page, and describes no API: %s", s.Home.Fault())
		return true
	} else if len(s.Pages) == 0 {
		out.Report(ruleNoContent, home, "the site has no page, and describes no API: its address gives only data, a file or a redirect that agents do not follow")
		return true
	}
	blanks = slices.DeleteFunc(slices.Clone(blanks), func(b blank) bool { return b.twinned })
	guided := slices.ContainsFunc(s.Pages, func(p *site.Page) bool { return p.InLLMSTxt && p.State == site.Readable && (!p.HTML || p.Twin != "") })
	onlyHome := len(blanks) == 1 && blanks[0].Page == s.Home.Page
	if len(blanks) == 0 || onlyHome && guided || 2*len(blanks) <= len(s.Pages) && (blanks[0].Page != s.Home.Page || guided) {
		return false
	}
	first, rule, others := blanks[0], ruleEmptyShell, ""
	if first.rule.ID != ruleSomeShells.ID {
		rule = ruleNoContent.WithFix("%s", first.rule.Fix)
	}
	if len(blanks) > 1 {
		others = fmt.Sprintf("; %d of the %d pages opened give it nothing, such as %s", len(blanks), len(s.Pages), weburl.Path(blanks[1].URL))
	}
	out.Report(rule, evidence.Location{Resource: first.URL}, "%s %s%s", weburl.Path(first.URL), first.what, others)
	return true
}

func judgeForwards(forwards []site.Forward, out *check.Outcome) {
	const message = "%s only sends a browser on to %s, and an agent that fetches it is not taken there%s"
	var mild []site.Forward
	for _, f := range forwards {
		if f.Linked || !f.Script && !f.Home {
			mild = append(mild, f)
			continue
		}
		rule := ruleScriptRedirect
		if f.To != "" {
			rule = rule.WithFix("Redirect with status 301 or 302 and Location: %s, or add a plain link to that page.", f.To)
		}
		out.Report(rule, f.At, message, weburl.Path(f.At.Resource), cmp.Or(f.To, "another page"), "")
	}
	if len(mild) > 0 {
		out.Report(ruleLinkedRedirect, mild[0].At, message, weburl.Path(mild[0].At.Resource), cmp.Or(mild[0].To, "another page"), prose.More(len(mild)-1))
	}
}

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
