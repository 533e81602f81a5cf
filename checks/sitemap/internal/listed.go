package internal

import (
	"context"
	"errors"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/sitemap"
)

// CheckListed is the step [StepListed].
func (r *Run) CheckListed(_ context.Context, target *check.Target, out *check.Outcome) error {
	listed := slices.DeleteFunc(slices.Clone(r.site.Sources), func(s sitemap.Source) bool { return s.Via == sitemap.ViaUsualPath })
	if len(listed) == 0 {
		out.NotApplicable()
		return nil
	}
	if r.site.Unread > 0 {
		out.Report(ruleSampled, evidence.Location{Resource: r.sound[0].URL},
			"a sample of %d of the %d listed sitemaps was read", len(listed), len(listed)+r.site.Unread)
	}
	if dead := r.deadChildren(); len(dead) > 0 {
		out.Report(ruleDeadIndex, dead[0].From, "the index leads to no sitemap: %v", dead[0].Err)
		out.Conclude("the sitemap index leads nowhere")
		out.Stop()
		return nil
	}
	for _, s := range listed {
		if errors.Is(s.Err, check.ErrAbsent) {
			out.Report(ruleMissing.WithLink(s.URL), s.From, "this sitemap is not there: %v", s.Err)
		} else if s.Via == sitemap.ViaIndex && s.File != nil && s.File.Format == sitemap.FormatIndex {
			out.Report(ruleNestedIndex, s.From, "%s is itself an index", s.URL)
		}
	}
	return unlessUnseen(target, r.site.Err(), out)
}

// deadChildren returns the sample of an index if that is all the site has, and
// all of it is absent.
func (r *Run) deadChildren() []sitemap.Source {
	var dead []sitemap.Source
	for _, s := range r.site.Sources {
		switch absent := errors.Is(s.Err, check.ErrAbsent); {
		case absent && s.Via == sitemap.ViaIndex:
			dead = append(dead, s)
		case !absent && (s.Via == sitemap.ViaIndex || s.File == nil || s.File.Format != sitemap.FormatIndex):
			return nil
		}
	}
	return dead
}
