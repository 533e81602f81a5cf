// Package listed judges the links of a source, alike for pages, sitemaps and llms.txt.
package listed

import (
	"context"
	"errors"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks/internal/ruletable"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/xslices"
	"github.com/agentready/agentready/site"
)

const ours = "This check's own."

// Doubts are the rules for links that are neither alive nor dead.
type Doubts struct{ unread, unverified check.Rule }

// NewDoubts adds them to a check's table.
func NewDoubts(rules *ruletable.Table, step string) Doubts {
	return Doubts{
		rules.Warn(step, "unread-rule", ours,
			"In a build folder a link has no file, and only a rule of the host that cannot be read might answer it.",
			"Correct the link. If the rule does answer it, write the rule more plainly, or scan a preview."),
		rules.Info(step, "unverified-link", ours,
			"Some links got an answer that shows neither that they work nor that they are dead, such as 429 or 5xx.", ""),
	}
}

// Judge reports on the links that were not seen, and gives the step its share. It
// returns how many were: a wall is left out of every count.
func (d Doubts) Judge(survey site.Survey, out *check.Outcome) (seen int) {
	alive, unread := survey.Count(site.Alive), 0
	var unverified []site.Link
	for _, link := range survey.With(site.Unverified) {
		if errors.Is(link.Err, fetch.ErrUnreadRule) {
			unread++
			out.Report(d.unread.WithLink(link.URL), link.At, "this link may be dead: %s", link.Fault())
		} else {
			unverified = append(unverified, link)
		}
	}
	if len(unverified) > 0 {
		out.Report(d.unverified, unverified[0].At, "%s could not be verified: %v", prose.Count(len(unverified), "link"), unverified[0].Err)
	}
	doubt := survey.Doubt()
	if out.Incomplete(doubt); check.Exhausted(doubt) {
		out.Report(d.unverified, nil, "only %d of %s could be opened: %v", survey.Opened(), prose.Count(survey.Listed, "link"), doubt)
	}
	seen = alive + survey.Count(site.Dead) + unread
	out.Share(alive, seen)
	return seen
}

// Rules are those of a list.
type Rules struct {
	Doubts
	allDead, dead, walled, disallowed, needless check.Rule
}

// NewRules adds them to a check's table, for the step that opens links.
func NewRules(rules *ruletable.Table, step string) Rules {
	return Rules{
		allDead: rules.Fail(step, "all-links-dead", ours,
			"Every link that was opened is dead.",
			"Build the list again from the pages that the site serves, and check the base URL that it is built with."),
		dead: rules.Warn(step, "dead-link", ours,
			"A link gets 404, 410, a redirect loop, or the answer that a made-up path gets too.",
			"Correct the link or remove it, or redirect its URL to the page that took its place."),
		walled: rules.Warn(step, "walled-links", ours,
			"Most of the links that were opened end at a sign-in, a challenge or a consent page, or get 401 or 403.",
			"Let visitors read these pages without signing in, or take them off the list."),
		disallowed: rules.Warn(step, "disallowed-link", ours,
			"The list sends agents to pages that robots.txt refuses to User-agent *.",
			"Take these pages off the list, or allow them in robots.txt."),
		Doubts: NewDoubts(rules, step),
		needless: rules.Info(ruletable.AnyStep, "not-needed", ours,
			"There is no such list, and the site needs none: links lead to its ten pages or fewer, or it is an API host.", ""),
	}
}

// Excuse ends the check for a site that lacks the list, and reports whether it needs none.
// Why is the answer at the list's address. Behind a wall, that shows nothing.
func (r Rules) Excuse(target *check.Target, name string, why error, out *check.Outcome) (bool, error) {
	if out.Stop(); target.Local() {
		return false, nil
	}
	s := site.Of(target)
	if s.Err != nil && s.Home.Verdict == site.Walled && check.LookupOf(why) != evidence.LookupNotFound {
		return false, s.Err
	}
	out.Conclude("no %s", name)
	if target.Required() || !s.Small && s.Files == nil {
		return false, nil
	}
	out.Absent()
	out.NotApplicable()
	out.Report(r.needless, evidence.Location{Resource: target.Home()}, "there is no %s, and a site with so few pages needs none", name)
	return true, nil
}

// Judge reports on the links of a list. Name is what a conclusion calls it.
func (r Rules) Judge(ctx context.Context, target *check.Target, name string, survey site.Survey, out *check.Outcome) error {
	out.Record(survey.Summary())
	dead, walled, seen := survey.With(site.Dead), survey.With(site.Walled), r.Doubts.Judge(survey, out)
	if refused := r.judgeDisallowed(ctx, target, survey, out); refused > 0 {
		out.Share(survey.Count(site.Alive), seen+min(refused, target.Sample()))
	}
	switch opened := survey.Opened(); {
	case len(walled) > 1 && 2*len(walled) > opened:
		out.Share(survey.Count(site.Alive), opened)
		out.Report(r.walled, walled[0].At, "%d of the %d links opened lead to no page that an agent may read: %v", len(walled), opened, walled[0].Err)
		out.Conclude("most links of %s end at a wall", name)
	case seen == 0:
		out.CannotTell()
		out.Conclude("no link of %s could be opened", name)
	case len(dead) == opened:
		out.Report(r.allDead, dead[0].At, "every link that was opened is dead (%d of %d listed): %s", len(dead), survey.Listed, dead[0].Fault())
		out.Conclude("the links of %s are dead", name)
		dead = nil
	case len(dead) > 0:
		out.Conclude("%s has %s of %d opened", name, prose.Count(len(dead), "dead link"), opened)
	case seen < opened:
		out.Conclude("%s has no dead link, but %d of %d are unverified", name, opened-seen, opened)
	default:
		out.Conclude("%s leads to live pages (%d of %d opened)", name, opened, survey.Listed)
	}
	for _, link := range dead {
		out.Report(r.dead.WithLink(link.URL), link.At, "this link is dead: %s", link.Fault())
	}
	return context.Cause(ctx)
}

// judgeDisallowed makes one finding for each line of robots.txt, and counts their links.
// Where that file closes the whole site, the fault is not the list's.
func (r Rules) judgeDisallowed(ctx context.Context, target *check.Target, survey site.Survey, out *check.Outcome) int {
	file, err := site.NewGate(target).Robots(ctx)
	if err != nil {
		out.Incomplete(err)
		return 0
	}
	policy, home := file.For("*"), site.Of(target).Home.URL
	_, closing := policy.Decide(target.Base() + "\x00") // only a rule for every path matches this one
	onlyHome := survey.Opened() <= 1
	var refused []site.Link
	for _, link := range survey.With(site.NotOpened) {
		if ctx.Err() != nil || link.Refusal != site.RefusedByRobots || !weburl.SameOrigin(link.URL, home) {
			continue
		}
		if allowed, by := policy.Decide(strings.TrimPrefix(link.URL, weburl.Origin(home))); !allowed && (by != closing || !onlyHome) {
			refused = append(refused, site.Link{URL: link.URL, At: link.At, Rule: by})
		}
	}
	for _, alike := range xslices.GroupBy(refused, func(link site.Link) *robots.Rule { return link.Rule }) {
		first := alike[0]
		out.Report(r.disallowed, first.At, "%s is listed, but %q on line %d of robots.txt refuses it%s",
			first.URL, first.Rule, file.Doc.At(first.Rule.Offset).Line, prose.More(len(alike)-1))
	}
	return len(refused)
}
