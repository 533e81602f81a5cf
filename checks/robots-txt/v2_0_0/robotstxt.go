// Package robotstxt is the robots-txt check. It reads /robots.txt as RFC 9309 tells a
// crawler to: an agent obeys all the groups that name it, or else those for *; the
// longest rule decides, and Allow wins a tie. Rules beyond the first 500 KiB are not
// applied, and a file of any size is judged on its start. An empty file is fine, and so
// is none, unless the check is asked for by name.
//
// It records for each known AI agent whether it may read the site, and which line
// decides. To refuse a named agent is the owner's choice, and only evidence.
//
// A misspelt line warns because crawlers disagree on it: Google's obeys "Dissallow",
// and a strict one does not. Verdicts follow the strict reading, and no edit is given
// that could change who may crawl.
//
// A rule that blocks a file for agents warns only if the site publishes that file: a
// sitemap, llms.txt, or one that another check of the suite asks for.
package robotstxt

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/formats/agents"
)

// ID is the check's id.
const ID = "robots-txt"

const (
	stepDiscover = "discover-robots-txt"
	stepSyntax   = "validate-lines"
	stepSignals  = "content-signals"
	stepAccess   = "agent-access"
	stepFiles    = "discovery-files"
)

// Options configures the check. The zero value is the default.
type Options struct {
	// Agents holds the product tokens of more agents to report on, such as
	// "ExampleBot".
	Agents []string
}

// New returns the check.
func New(opts Options) check.Check {
	all := agents.With(agents.Known(), opts.Agents...)
	return check.New(check.Meta{
		ID: ID, Version: "2.1.0", Title: "robots.txt",
		Summary:  "The site's robots.txt is usable, lets agents in, and does not block the files that the site publishes for them.",
		Spec:     "RFC 9309, https://www.rfc-editor.org/rfc/rfc9309",
		Category: "Access", Maturity: "Established",
		Paths: robots.Paths(), Files: []string{"robots.txt"}, Recognize: recognize,
		Rules: rules,
	}, func() []check.Step {
		r := &run{agents: all}
		return []check.Step{
			{ID: stepDiscover, Title: "Find robots.txt", Weight: 0.2, Run: r.discover},
			{ID: stepSyntax, Title: "Validate its lines", Weight: 0.3, Run: r.validateLines},
			{ID: stepSignals, Title: "Read its content signals", Weight: 0.1, Run: r.readSignals},
			{ID: stepAccess, Title: "Decide which agents may read the site", Weight: 0.2, Run: r.decideAccess},
			{ID: stepFiles, Title: "Check that discovery files are not blocked", Weight: 0.2, Run: r.checkFiles},
		}
	})
}

// A run is the state that the steps share.
type run struct {
	agents []agents.Agent
	file   *robots.File
}

// recognize takes a text whose first record opens a group that has rules.
func recognize(text []byte) bool {
	f := robots.Parse(text)
	return len(f.Groups) > 0 && len(f.Groups[0].Rules) > 0 &&
		(len(f.Others) == 0 || f.Others[0].Offset > f.Groups[0].Agents[0].Offset)
}
