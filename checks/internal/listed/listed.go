// Package listed judges the links of a list, alike for sitemaps and llms.txt.
package listed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/links"
	"github.com/agentready/agentready/formats/robots"
)

// Rules are those that [Rules.Judge] raises.
type Rules struct {
	AllDead, Dead, Disallowed, Unverified check.Rule
}

// NewRules returns the rules for a step of a check.
func NewRules(step string) Rules {
	rule := func(id string, severity evidence.Severity, summary, fix string) check.Rule {
		return check.Rule{ID: id, Step: step, Severity: severity, Summary: summary, Fix: fix, Clause: "This check's own."}
	}
	return Rules{
		AllDead: rule("all-links-dead", evidence.SeverityFail,
			"Every link that was opened is dead.",
			"Build the list again from the pages that the site serves, and check the base URL that it is built with."),
		Dead: rule("dead-link", evidence.SeverityWarn,
			"A link gets 404, 410, a redirect loop, or the answer that a made-up path gets too.",
			"Correct the link or remove it, or redirect its URL to the page that took its place."),
		Disallowed: rule("disallowed-link", evidence.SeverityWarn,
			"The list sends agents to pages that robots.txt refuses to User-agent *.",
			"Take these pages off the list, or allow them in robots.txt."),
		Unverified: rule("unverified-link", evidence.SeverityInfo,
			"Some links got an answer that shows neither that they work nor that they are dead, such as 403, 429 or 5xx.", ""),
	}
}

// All returns the rules, for a check's table.
func (r Rules) All() []check.Rule { return []check.Rule{r.AllDead, r.Dead, r.Disallowed, r.Unverified} }

// Judge opens a sample of list, and reports on it. Name is what a conclusion
// calls the list, and own tells the origins of the scanned site.
func (r Rules) Judge(ctx context.Context, target *check.Target, name string, list iter.Seq[links.Link], own func(origin string) bool, out *check.Outcome) error {
	survey, previewOf := open(ctx, target, list, own)
	opened := summarize(survey, previewOf)
	out.Record(opened)
	r.judgeDisallowed(ctx, target, survey, own, out)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	dead, unverified := withVerdict(survey, links.Dead), withVerdict(survey, links.Unverified)
	if len(unverified) > 0 {
		out.Report(r.Unverified, unverified[0].At, "%s could not be verified: %v", prose.Count(len(unverified), "link"), unverified[0].Err)
	}
	switch {
	case opened.OpenedCount == len(unverified):
		for _, link := range unverified {
			out.Incomplete(link.Err)
		}
		out.NotApplicable()
	case len(dead) == opened.OpenedCount:
		out.Report(r.AllDead, dead[0].At, "every link that was opened is dead (%d of %d listed): %s", len(dead), survey.Listed, describe(dead[0]))
		out.Conclude("the links of %s are dead", name)
	case len(dead) > 0:
		for _, link := range dead {
			out.Report(r.Dead.WithLink(link.URL), link.At, "this link is dead: %s", describe(link))
		}
		out.Conclude("%s has %s of %d opened", name, prose.Count(len(dead), "dead link"), opened.OpenedCount)
	case len(unverified) > 0:
		out.Conclude("%s has no dead link, but %d of %d are unverified", name, len(unverified), opened.OpenedCount)
	default:
		out.Conclude("%s leads to live pages (%d of %d opened)", name, opened.OpenedCount, survey.Listed)
	}
	return nil
}

// withVerdict returns those results in the order of the list.
func withVerdict(survey links.Survey, verdict links.Verdict) []links.Result {
	var found []links.Result
	for _, result := range survey.Results {
		if result.Verdict == verdict {
			result.At = result.At.Locate()
			found = append(found, result)
		}
	}
	slices.SortStableFunc(found, func(a, b links.Result) int {
		from, to := a.At.Locate(), b.At.Locate()
		return cmp.Or(cmp.Compare(from.Resource, to.Resource), from.Line-to.Line, from.Column-to.Column)
	})
	return found
}

func describe(dead links.Result) string {
	absent, ok := errors.AsType[*check.AbsentError](dead.Err)
	switch {
	case !ok:
		return prose.Name(dead.URL) + " redirects without end"
	case absent.URL != dead.URL:
		return fmt.Sprintf("%s redirects, and %v", prose.Name(dead.URL), absent)
	}
	return absent.Error()
}

// judgeDisallowed makes one finding for each line of robots.txt. Where that file
// closes the whole site, the fault is not the list's.
func (r Rules) judgeDisallowed(ctx context.Context, target *check.Target, survey links.Survey, own func(string) bool, out *check.Outcome) {
	file, err := robots.Get(ctx, target)
	if err != nil {
		out.Incomplete(err)
		return
	}
	policy := file.For("*")
	var rules []*robots.Rule
	refused := map[*robots.Rule][]links.Result{}
	for _, link := range withVerdict(survey, links.NotOpened) {
		u, err := weburl.Parse(link.URL)
		if ctx.Err() != nil || err != nil || link.Refusal != links.RefusedByRobots || !own(weburl.Origin(link.URL)) {
			continue
		}
		if allowed, by := policy.Decide(u.RequestURI()); !allowed {
			if refused[by] = append(refused[by], link); len(refused[by]) == 1 {
				rules = append(rules, by)
			}
		}
	}
	_, closing := policy.Decide(target.Base() + "\x00") // only a rule for every path matches this one
	onlyHome := len(survey.Results)-survey.Count(links.NotOpened) <= 1
	for _, by := range rules {
		if by == closing && onlyHome {
			continue
		}
		first, more := refused[by][0], ""
		if n := len(refused[by]) - 1; n > 0 {
			more = fmt.Sprintf(", and %d more of the list", n)
		}
		out.Report(r.Disallowed, first.At, "%s is listed, but %q on line %d of robots.txt refuses it%s", first.URL, by, file.Doc.At(by.Offset).Line, more)
	}
}
