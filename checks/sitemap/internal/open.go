package internal

import (
	"context"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/internal/listed"
	"github.com/agentready/agentready/formats/links"
	"github.com/agentready/agentready/formats/sitemap"
)

// OpenPages is the step [StepOpen].
func (r *Run) OpenPages(ctx context.Context, target *check.Target, out *check.Outcome) error {
	if target.Local() {
		out.NotApplicable()
		return nil
	}
	sound := &sitemap.Site{}
	for _, f := range r.sound {
		sound.Sources = append(sound.Sources, sitemap.Source{File: f})
	}
	return listed.NewRules(StepOpen).Judge(ctx, target, "the sitemap", links.OfSitemaps(sound), r.site.Owns, out)
}
