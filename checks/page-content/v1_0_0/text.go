package pagecontent

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks/internal/twin"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/links"
	"github.com/agentready/agentready/formats/page"
)

func (r *run) readPages(ctx context.Context, target *check.Target, out *check.Outcome) error {
	r.gate = links.NewGate(ctx, target)
	r.twins = twin.NewFinder(target, r.gate)
	var reading Reading
	for _, opened := range links.Pages(ctx, target) {
		s, err := examine(ctx, opened)
		if err != nil {
			return err
		}
		r.samples, reading.Pages = append(r.samples, s), append(reading.Pages, s.row())
	}
	out.Record(reading)
	if home := r.samples[0]; home.result == ResultUnread && !r.canDoWithout(home) {
		return whyUnread(home)
	}
	for i, s := range r.samples {
		judgeSample(out, s, i == 0)
	}
	// One busy page is a note, as one busy link is. Most of them leave a doubt.
	if unread := r.with(ResultUnread); 2*len(unread) > len(r.samples) {
		out.Incomplete(unread[0].Err)
	}
	r.judgeShells(ctx, out)
	r.conclude(out)
	return nil
}

// canDoWithout reports whether the other pages give a verdict when the home page
// is unread: code answers it beside a build folder, or it is too large to read.
func (r *run) canDoWithout(home sample) bool {
	return (home.Err == nil || fetch.Unseen(home.Err)) && len(r.with(ResultText)) > 0
}

func whyUnread(s sample) error {
	if s.Err != nil {
		return s.Err
	}
	passed := &fetch.LimitError{Limit: "DocumentBytes", Max: prose.Bytes(int64(len(s.Doc.Body))) + " before any content"}
	return &fetch.Error{URL: s.Doc.URL, Cause: fetch.CauseLimit, Err: passed}
}

// judgeSample leaves a listed page that is missing to the check of its list.
func judgeSample(out *check.Outcome, s sample, isHome bool) {
	switch at := (evidence.Location{Resource: s.URL}); {
	case s.result == ResultMissing && isHome:
		out.Report(ruleNoHome, at, "an agent that is given the site's address finds nothing: %v", s.Err)
	case s.result == ResultUnread && !errors.Is(s.Err, fetch.ErrRedirectLoop):
		out.Report(ruleUnread, at, "a page was not judged: %v", whyUnread(s))
	case s.result == ResultEmpty && page.IsOpaque(s.Doc):
		out.Report(ruleNoPage, s.Doc, "%s sends packed bytes, or a program's source, in place of a page", twin.Path(s.Doc.URL))
	case s.result == ResultEmpty:
		out.Report(ruleNoText, s.Doc, "%s has no text and no links", twin.Path(s.Doc.URL))
	case s.result == ResultRedirect:
		judgeRedirect(out, s.page)
	}
}

func judgeRedirect(out *check.Outcome, p *page.Page) {
	rule, from, to := ruleScriptRedirect, twin.Path(p.Doc.URL), "another page"
	if len(p.Anchors) > 0 {
		rule = ruleLinkedRedirect
	}
	if url, err := p.Resolve(p.Redirect.Href); err == nil && p.Redirect.Href != "" {
		if to = url; len(p.Anchors) == 0 {
			rule = rule.WithFix("Redirect with status 301 or 302 and Location: %s, or add a plain link to that page.", url)
		}
	}
	out.Report(rule, p.Doc.At(p.Redirect.Offset), "%s only sends a browser on to %s, and an agent that fetches it is not taken there", from, to)
}

// judgeShells fails the site only if nothing shows, or might show, a way to read it.
func (r *run) judgeShells(ctx context.Context, out *check.Outcome) {
	shells := r.with(ResultShell)
	if len(shells) == 0 {
		return
	}
	var paths []string
	for _, s := range shells {
		paths = append(paths, twin.Path(s.Doc.URL))
	}
	first, names := shells[0], strings.Join(slices.Compact(paths), ", ")
	switch {
	case len(r.with(ResultText)) > 0, slices.ContainsFunc(r.with(ResultUnread), mayHaveText):
		out.Report(ruleSomeShells, first.Doc, "an agent that does not run JavaScript finds no content at %s", names)
	case r.twins.Any(ctx, first.page) != nil:
		out.Report(ruleSomeShells, first.Doc, "an agent that does not run JavaScript, or look for Markdown, finds no content at %s", names)
	default:
		out.Report(ruleEmptyShell, first.Doc, "the site is an empty shell to an agent that does not run JavaScript: there is no content at %s", names)
		out.Stop()
	}
}

// mayHaveText reports whether a page that was not read could be more than the
// shell: one that was busy, or that code renders. A route with no file is not.
func mayHaveText(s sample) bool {
	_, unread := errors.AsType[*fetch.Error](s.Err)
	return unread || s.Err == nil
}

func (r *run) conclude(out *check.Outcome) {
	readable, judged := len(r.with(ResultText)), len(r.with(ResultText, ResultShell, ResultRedirect, ResultEmpty))
	switch {
	case judged == 0 && len(r.with(ResultFile)) > 0:
		out.Conclude("the site serves data or files, not web pages")
	case judged == 0:
		out.Conclude("no page was found")
		out.Stop()
	case readable == 0:
		out.Conclude("no page has text without JavaScript")
	case judged == 1:
		out.Conclude("the one page opened has text without JavaScript")
	case readable == judged:
		out.Conclude("the %d pages opened have text without JavaScript", judged)
	default:
		out.Conclude("text without JavaScript on %d of %d pages opened", readable, judged)
	}
}
