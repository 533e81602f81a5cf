package markdown

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks/internal/twin"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/internal/formats/negotiate"
	"github.com/agentready/agentready/site"
)

// take notes a form that works, and judges it while it is at hand.
func (r *run) take(ctx context.Context, target *check.Target, route Route, p *site.Page, doc *check.Document) {
	again := len(r.forms) > 0 && r.forms[len(r.forms)-1].Page == p.URL
	row := Form{p.URL, route, doc.URL, prose.Name(doc.MediaType()), utf8.RuneCount(doc.Text())}
	r.forms, r.routes[route] = append(r.forms, form{row, twin.MayBeMixedUp(doc, p.URL)}), true
	if isMislabelled(doc) && !slices.ContainsFunc(r.flaws, func(f fault) bool { return f.rule.ID == ruleMediaType.ID }) {
		r.flaws = append(r.flaws, fault{ruleMediaType, doc.Locate(), fmt.Sprintf("Markdown is served as %q, which some agents will not read as text", row.MediaType)})
	}
	if doc.Partial || p == site.Of(target).Home.Page && isGuide(ctx, target, doc) {
		return
	}
	r.noteLinks(ctx, doc)
	if told := again && len(r.flaws) > 0 && strings.HasSuffix(r.flaws[len(r.flaws)-1].message, " "+weburl.Path(p.URL)); !p.HTML || told {
		return
	}
	if whole, err := p.Read(ctx, target); err == nil { // it was read a moment ago
		if flaw, found := differs(whole, doc); found {
			r.flaws = append(r.flaws, flaw)
		}
	}
}

// isMislabelled passes over a file in a folder, whose label the host will choose.
func isMislabelled(doc *check.Document) bool {
	return !doc.Static && !negotiate.IsMarkdownType(doc.MediaType()) && doc.MediaType() != "text/plain"
}

func isGuide(ctx context.Context, target *check.Target, doc *check.Document) bool {
	guide, err := llmstxt.Get(ctx, target)
	return err == nil && bytes.Equal(bytes.TrimSpace(guide.Doc.Text()), bytes.TrimSpace(doc.Text()))
}

// maxLinks is the most links of twins that are remembered.
const maxLinks = 100_000

func (r *run) noteLinks(ctx context.Context, doc *check.Document) {
	text, err := llmstxt.Read(ctx, doc)
	if err != nil {
		return
	}
	for _, link := range site.LinksOf(text) {
		if _, known := r.links[link.URL]; !known && len(r.links) < maxLinks && weburl.SameOrigin(link.URL, doc.URL) {
			r.links[link.URL] = site.Link{URL: link.URL, At: link.At.Locate()}
		}
	}
}

func (r *run) validateContent(ctx context.Context, target *check.Target, out *check.Outcome) error {
	s, flawed := site.Of(target), map[string]bool{}
	for _, f := range r.flaws {
		flawed[f.at.Resource] = true
		out.Report(f.rule, f.at, "%s", f.message)
	}
	for _, list := range [...]site.Survey{s.Links, s.Sitemap, s.LLMSTxt} {
		for _, link := range list.Links {
			delete(r.links, link.URL) // it is for that source's check
		}
	}
	survey := s.Open(ctx, target, maps.Values(r.links))
	for _, link := range survey.With(site.Dead) {
		flawed[link.At.Locate().Resource] = true
		out.Report(ruleDeadLink.WithLink(link.URL), link.At, "this link of the Markdown is dead: %s", link.Fault())
	}
	out.Incomplete(survey.Doubt())
	out.Share(len(r.forms)-len(flawed), len(r.forms))
	return context.Cause(ctx)
}

func (r *run) validateNegotiation(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	forms := slices.DeleteFunc(slices.Clone(r.forms), func(f form) bool { return f.Route != RouteNegotiation })
	if len(forms) == 0 {
		out.NotApplicable()
		return nil
	}
	first := evidence.Location{Resource: forms[0].Page}
	doc, err := r.finder.Ask(ctx, first.Resource, negotiate.Browser)
	if out.Incomplete(err); err == nil && negotiate.IsNegotiated(doc) && negotiate.Flaw(doc) == "" {
		out.Report(ruleToBrowser, first, "after one request for the Markdown of %s, a browser gets Markdown too", weburl.Path(first.Resource))
		return nil
	}
	if i := slices.IndexFunc(forms, func(f form) bool { return f.mixedUp }); i >= 0 {
		out.Report(ruleNoVary, evidence.Location{Resource: forms[i].Page},
			"the Markdown of %s comes without Vary: Accept, so a cache may hand it to browsers", weburl.Path(forms[i].Page))
		return nil
	}
	if doc, err := r.finder.Ask(ctx, first.Resource, twin.Either); err == nil && !negotiate.IsNegotiated(doc) {
		out.Report(ruleTie, first, "%s answers with HTML to Accept: %s, which Claude Code sends", weburl.Path(first.Resource), twin.Either)
	}
	return nil
}
