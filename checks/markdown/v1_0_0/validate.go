package markdown

import (
	"context"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/internal/twin"
	"github.com/agentready/agentready/formats/page"
)

func (r *run) validateContent(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	if i := slices.IndexFunc(r.forms, isMislabelled); i >= 0 {
		doc := r.forms[i].doc
		out.Report(ruleMediaType, doc, "Markdown is served as %q, which some agents will not read as text", doc.MediaType())
	}
	differing := map[*page.Page]bool{}
	for _, f := range r.forms {
		if f.page == nil || f.doc.Partial || differing[f.page] || ctx.Err() != nil {
			continue
		}
		if c := compare(f.page, string(f.doc.Text())); c.isGross() {
			differing[f.page] = true
			out.Report(ruleDiffers, f.doc, "the Markdown lacks %d of the %d different words of %s", c.lost, c.words, twin.Path(f.page.Doc.URL))
		}
	}
	return context.Cause(ctx)
}

// isMislabelled passes over a file in a folder, whose label the host will choose.
func isMislabelled(f form) bool {
	return !f.doc.Static && !twin.IsMarkdownType(f.doc.MediaType()) && f.doc.MediaType() != "text/plain"
}

func (r *run) validateNegotiation(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	forms := r.by(RouteNegotiation)
	if len(forms) == 0 {
		out.NotApplicable()
		return nil
	}
	p, path := forms[0].page, twin.Path(forms[0].page.Doc.URL)
	doc, err := r.finder.Ask(ctx, p, twin.Browser)
	if out.Incomplete(err); err == nil && twin.IsNegotiated(doc, p) && twin.Flaw(doc) == "" {
		out.Report(ruleToBrowser, p.Doc, "after one request for the Markdown of %s, a browser gets Markdown too", path)
		return nil
	}
	if i := slices.IndexFunc(forms, func(f form) bool { return twin.MayBeMixedUp(f.doc, f.page.Doc.URL) }); i >= 0 {
		p := forms[i].page
		out.Report(ruleNoVary, p.Doc, "the Markdown of %s comes without Vary: Accept, so a cache may hand it to browsers", twin.Path(p.Doc.URL))
		return nil
	}
	if doc, err := r.finder.Ask(ctx, p, twin.Either); err == nil && !twin.IsNegotiated(doc, p) {
		out.Report(ruleTie, p.Doc, "%s answers with HTML to Accept: %s, which Claude Code sends", path, twin.Either)
	}
	return nil
}
