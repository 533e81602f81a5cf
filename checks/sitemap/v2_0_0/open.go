package sitemap

import (
	"context"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/internal/listed"
	"github.com/agentready/agentready/formats/links"
	"github.com/agentready/agentready/formats/sitemap"
)

func (r *run) openPages(ctx context.Context, target *check.Target, out *check.Outcome) error {
	if target.Local() {
		out.NotApplicable()
		return nil
	}
	sound := &sitemap.Site{}
	for _, f := range r.sound {
		sound.Sources = append(sound.Sources, sitemap.Source{File: f})
	}
	return listed.NewRules(stepOpen).Judge(ctx, target, "the sitemap", links.OfSitemaps(sound), r.site.Owns, out)
}

// Opened is the evidence of the step open-pages: how many links were opened of
// how many, and the first 50 results.
type Opened listed.Opened

// Kind returns "opened-links", which another check's evidence has too.
func (o Opened) Kind() string { return listed.Opened(o).Kind() }

// CheckID returns [ID].
func (Opened) CheckID() string { return ID }

// An OpenedLink is what became of one link.
type OpenedLink = listed.Link
