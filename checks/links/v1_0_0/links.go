// Package links is the links check. It asks whether the links of a site's pages lead
// anywhere. Only a and area elements and frames count, and only links to the site itself.
//
// A dead target is one finding, at the first page that has it. If two or more of home's
// links to other pages were opened and all are dead, the check fails. A link to a sign-in
// is ordinary, and is left out of every count. On the web only a sample of home's links is
// opened, with those that the site's lists name too.
//
// In a folder under a base path, a link that leaves it cannot be seen, and is a note. But
// if all of home's links leave it while the folder has other pages, it was built for
// another base.
package links

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks/internal/listed"
	"github.com/agentready/agentready/checks/internal/ruletable"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/xslices"
	"github.com/agentready/agentready/site"
)

// ID is the check's id.
const ID = "links"

const (
	stepFollow = "follow-links"
	ours       = "This check's own."
	setBase    = "Set the site's base URL to the address that it is published at, and build it again."
)

var rules ruletable.Table

var (
	ruleAllDead = rules.Fail(stepFollow, "all-links-dead", ours,
		"All the links of the home page to other pages are dead.",
		"Publish the pages that the menu names. If they are there under another path, correct the base URL that the site is built with.")
	ruleOtherBase = rules.Fail(stepFollow, "other-base", ours,
		"All the links of a folder's home page leave the base path that it is served under.", setBase)
	ruleDead = rules.Warn(stepFollow, "dead-link", ours,
		"A page links to a page or file of its own site that gets 404, 410, a redirect loop, or what a made-up path gets.",
		"Correct the link or remove it, or redirect its URL to the page that took its place.")
	ruleForbidden = rules.Warn(stepFollow, "all-links-forbidden", ours,
		"All the links of the home page get 403 or a bot challenge.",
		"Let plain clients read the site's public pages, and not only its home page.")
	ruleLocalhost = rules.Warn(stepFollow, "local-host", ours,
		"Most links of the home page name localhost, on a site that is not there.", setBase)
	ruleUnseen = rules.Info(stepFollow, "unseen-links", ours,
		"Some links leave the folder's base path, or are of a series that may have no end, and were not opened.", "")

	doubts = listed.NewDoubts(&rules, stepFollow)
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "1.0.0", Title: "Links",
		Summary:  "The links of the site's pages lead to pages and files that are there.",
		Spec:     "The HTML Standard, section 4.6, and RFC 9110",
		Category: "Navigation", Maturity: "Established",
		Rules: rules,
	}, func() []check.Step {
		return []check.Step{{ID: stepFollow, Title: "Follow the links of the pages", Weight: 1, Run: follow}}
	})
}

func follow(ctx context.Context, target *check.Target, out *check.Outcome) error {
	s := site.Of(target)
	if s.Err != nil || len(s.Pages)+len(s.Links.Links) == 0 {
		out.NotApplicable()
		return s.Err
	}
	all, dead := s.Links, s.Links.With(site.Dead)
	out.Record(summarize(all, dead))
	seen := doubts.Judge(all, out)
	if !judgeMenu(ctx, target, s, out) {
		return nil
	}
	for _, link := range dead {
		out.Report(ruleDead.WithLink(link.URL), link.At, "a link on %s is dead: %s", prose.Count(link.From, "page"), link.Fault())
	}
	for refusal, why := range map[site.Refusal]string{site.RefusedOutside: "leaves the folder's base path", site.RefusedEndless: "may be of a series without end"} {
		if unseen := xslices.Filter(all.Links, func(l site.Link) bool { return l.Refusal == refusal }); len(unseen) > 0 {
			out.Report(ruleUnseen, unseen[0].At, "%s %s, and was not opened%s", unseen[0].URL, why, prose.More(len(unseen)-1))
		}
	}
	switch {
	case len(dead) > 0:
		out.Conclude("the pages have %s of %d opened", prose.Count(len(dead), "dead link"), all.Opened())
	case seen > 0 && all.Count(site.Unverified) > 0:
		out.Conclude("no link is known to be dead, but %d of %d are unverified", all.Count(site.Unverified), all.Opened())
	case seen > 0:
		out.Conclude("no link is dead (%d of %d opened)", all.Opened(), all.Listed)
	case s.Small && len(s.Pages) == 1 && !slices.ContainsFunc(all.Links, isUntold):
		out.Conclude("the site is one page")
	case slices.ContainsFunc(all.Links, isUntold):
		out.CannotTell()
		out.Conclude("no link of the pages could be opened")
	default:
		out.NotApplicable()
	}
	return nil
}

// isUntold reports whether l may lead to a page of the site that was not seen.
func isUntold(l site.Link) bool { return l.IsPage && l.Page == nil || l.Verdict == site.Unverified }

// judgeMenu judges the links of the home page together, and reports whether any leads on.
func judgeMenu(ctx context.Context, target *check.Target, s *site.Site, out *check.Outcome) bool {
	menu := xslices.Filter(s.Links.Links, func(l site.Link) bool { return l.OnHome && !site.SamePage(l.URL, s.Home.URL) })
	opened := xslices.Filter(menu, func(l site.Link) bool { return l.Verdict != site.NotOpened && site.MayBePage(l.URL) })
	all := func(links []site.Link, are func(site.Link) bool) bool {
		return len(xslices.Filter(links, are)) == len(links)
	}
	counted := xslices.Filter(opened, func(l site.Link) bool { return l.Verdict != site.Walled })
	switch {
	case len(counted) > 1 && all(counted, func(l site.Link) bool { return l.Verdict == site.Dead }):
		out.Report(ruleAllDead, counted[0].At, "all %d links that were opened from the home page are dead: %s", len(counted), counted[0].Fault())
	case len(menu) > 0 && all(menu, func(l site.Link) bool { return l.Refusal == site.RefusedOutside }) && s.ManyFiles:
		out.Report(ruleOtherBase, menu[0].At, "every link of the home page leaves %s, as %s does, so the site was built for another base", target.Base(), menu[0].URL)
	case len(opened) > 1 && all(opened, isForbidden):
		out.Share(0, 1)
		out.Report(ruleForbidden, opened[0].At, "all %d links that were opened from the home page are refused: %v", len(opened), opened[0].Err)
		return true
	default:
		judgeLocalhost(ctx, target, s.Home.Page, len(menu), out)
		return true
	}
	out.Conclude("the home page leads nowhere")
	out.Stop()
	return false
}

func isForbidden(l site.Link) bool {
	failed, _ := errors.AsType[*fetch.Error](l.Err)
	return l.Wall == page.WallChallenge || failed != nil && failed.Status == http.StatusForbidden
}

func judgeLocalhost(ctx context.Context, target *check.Target, home *site.Page, others int, out *check.Outcome) {
	if home == nil || !home.HTML || weburl.IsLocal(home.URL) {
		return
	}
	p, err := home.Read(ctx, target)
	if err != nil {
		return
	}
	offsets := map[string]int{}
	for _, anchor := range slices.Backward(p.Anchors) {
		// A tutorial shows the address that it links to.
		if weburl.IsAbsolute(anchor.Href) && weburl.IsLocal(anchor.Href) && !strings.Contains(anchor.Text, "//") && !strings.Contains(anchor.Text, "localhost") {
			offsets[anchor.Href] = anchor.Offset
		}
	}
	if local := len(offsets); local > 1 && local > others {
		out.Share(others, local+others)
		out.Report(ruleLocalhost, p.Doc.At(slices.Min(slices.Collect(maps.Values(offsets)))),
			"%d of the %d links of the home page name localhost or a private address, which agents cannot reach", local, local+others)
	}
}

// Followed is the evidence of the step follow-links. It counts distinct URLs.
type Followed struct {
	// KnownCount counts the links of the pages to their own site. OpenedCount counts
	// those that were requested, with the dead, the walled and the unverified.
	KnownCount      int `json:"known_count"`
	OpenedCount     int `json:"opened_count"`
	DeadCount       int `json:"dead_count"`
	WalledCount     int `json:"walled_count"`
	UnverifiedCount int `json:"unverified_count"`
	// Dead holds up to 100, those on the most pages first.
	Dead []DeadLink `json:"dead,omitempty"`
}

// A DeadLink is a URL that pages link to in vain.
type DeadLink struct {
	URL string `json:"url"`
	// PageCount counts those pages. The first is Page, which has it at Line.
	PageCount int    `json:"page_count"`
	Page      string `json:"page"`
	Line      int    `json:"line"`
}

// Kind returns "links/followed".
func (Followed) Kind() string { return ID + "/followed" }

// Tables shows the dead links.
func (f Followed) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Dead links", Rows: "dead", Columns: []evidence.Column{
		{Heading: "Link", Member: "url"}, {Heading: "Pages", Member: "page_count"},
		{Heading: "First on", Member: "page"}, {Heading: "Line", Member: "line"},
	}}}
}

const maxDead = 100

func summarize(all site.Survey, dead []site.Link) Followed {
	f := Followed{all.Listed, all.Opened(), len(dead), all.Count(site.Walled), all.Count(site.Unverified), nil}
	dead = slices.SortedStableFunc(slices.Values(dead), func(a, b site.Link) int { return b.From - a.From })
	for _, link := range xslices.Take(dead, maxDead) {
		at := link.At.Locate()
		f.Dead = append(f.Dead, DeadLink{prose.Name(link.URL), link.From, prose.Name(at.Resource), at.Line})
	}
	return f
}
