package fix

import (
	"slices"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
)

// MayMend reports whether r has a fault of a kind that [Build] or [Files] mends.
// It reads no file, so they may still hold a change back.
func MayMend(r *report.Report) bool {
	pages := r.Check("page-content")
	listable := r.Host != "" && (pages == nil || pages.Status != evidence.StatusFail)
	return slices.ContainsFunc(r.Tasks(), func(t report.Task) bool {
		rule := t.Findings[0].Rule
		return slices.ContainsFunc(t.Findings, func(f evidence.Finding) bool { return !f.Edits.IsZero() }) || rule == "jekyll-drops" ||
			listable && (rule == "absent" || rule == "missing-file") && slices.Contains([]string{"robots-txt", "sitemap", "llms-txt"}, t.Check)
	})
}
