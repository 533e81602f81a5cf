// Package robotstxt is version 2.0.0 of the robots-txt check. It reads
// /robots.txt as RFC 9309 tells a crawler to, and records for each agent of
// package agents whether it may read the site and which line decides.
//
// It warns when the file is absent or withheld, has a line on which crawlers
// disagree, or blocks a file that the site publishes for agents. A file that
// shuts every agent out is left to the agent-access check if that runs too.
package robotstxt

import (
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/robots-txt/internal"
	"github.com/agentready/agentready/formats/agents"
	"github.com/agentready/agentready/formats/robots"
)

// ID is the check's id.
const ID = internal.ID

// Options configures the check. The zero value is the default.
type Options struct {
	// Agents holds the product tokens of more agents to report on, such as
	// "ExampleBot".
	Agents []string
}

// New returns the check. It also validates a local robots.txt.
func New(opts Options) check.Check {
	meta := internal.Meta("2.0.0", "Access")
	meta.Files = []string{"robots.txt"}
	all := agents.With(agents.Known(), opts.Agents...)
	return recognizer{check.New(meta, func() []check.Step {
		r := &internal.Run{Agents: all, Defers: true, Files: files}
		return []check.Step{
			{ID: internal.StepDiscover, Title: "Find robots.txt", Weight: 0.2, Run: r.Discover},
			{ID: internal.StepSyntax, Title: "Validate its lines", Weight: 0.3, Run: r.ValidateLines},
			{ID: internal.StepSignals, Title: "Read its content signals", Weight: 0.1, Run: r.ReadSignals},
			{ID: internal.StepAccess, Title: "Decide which agents may read the site", Weight: 0.2, Run: r.DecideAccess},
			{ID: internal.StepFiles, Title: "Check that discovery files are not blocked", Weight: 0.2, Run: r.CheckFiles},
		}
	})}
}

type recognizer struct{ check.Check }

// Recognize takes a text whose first record opens a group that has rules.
func (recognizer) Recognize(text []byte) bool {
	f := robots.Parse(text)
	return len(f.Groups) > 0 && len(f.Groups[0].Rules) > 0 &&
		(len(f.Others) == 0 || f.Others[0].Offset > f.Groups[0].Agents[0].Offset)
}

// files returns what the checks of the scan ask for. Only they know their
// formats, so anything at such a path counts, unless every path gets it.
func files(target *check.Target) []check.Resource {
	var list []check.Resource
	for _, url := range slices.Concat(target.Upwards("llms.txt"), target.Paths()) {
		if name := path.Base(url); !strings.HasSuffix(url, "/") && name != "robots.txt" && name != "sitemap.xml" {
			list = append(list, check.Resource{URL: url, Large: true, Plausible: func(*check.Document) bool { return false }})
		}
	}
	return list
}
