// Package llmstxt is version 1.0.0 of the llms-txt check. It reads /llms.txt as
// Markdown and judges its title and links.
//
// Only the H1 is required, so a summary and links are merely advised. Links may
// be relative, and none is ever requested.
package llmstxt

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/llms-txt/internal"
)

// ID is the check's id.
const ID = internal.ID

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(internal.Meta("1.0.0", "Discoverability"), func() []check.Step {
		r := &internal.Run{}
		return []check.Step{
			{ID: internal.StepDiscover, Title: "Find llms.txt", Weight: 0.2, Run: r.Discover},
			{ID: internal.StepOutline, Title: "Validate its title and outline", Weight: 0.4, Run: r.ValidateOutline},
			{ID: internal.StepLinks, Title: "Validate its links", Weight: 0.4, Run: r.ValidateLinks},
		}
	})
}
