// Package internal holds the rules, steps and evidence that the versions of the
// robots-txt check share.
package internal

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/formats/agents"
	"github.com/agentready/agentready/formats/robots"
)

// ID is the check's id.
const ID = "robots-txt"

// The ids of the steps.
const (
	StepDiscover = "discover-robots-txt"
	StepSyntax   = "validate-lines"
	StepSignals  = "content-signals"
	StepAccess   = "agent-access"
	StepFiles    = "discovery-files"
)

// Meta describes the check as far as its versions agree.
func Meta(version, category string) check.Meta {
	return check.Meta{
		ID: ID, Version: version, Title: "robots.txt",
		Summary:  "The site's robots.txt is usable, lets agents in, and does not block the files that the site publishes for them.",
		Spec:     "RFC 9309, https://www.rfc-editor.org/rfc/rfc9309",
		Category: category, Subcategory: "Crawl rules",
		Group: "Site files", GroupID: "site-files", Maturity: "Established",
		Scope: check.ScopeSite, Weight: 1, Paths: robots.Paths(),
		Rules: rules(), Criteria: criteria(),
	}
}

// A Run is the state that the steps share.
type Run struct {
	// Agents are those to report on.
	Agents []agents.Agent
	// Defers leaves a refusal of agents to the agent-access check, if that runs.
	Defers bool
	// Files returns what the site may publish for agents, apart from sitemaps.
	Files func(*check.Target) []check.Resource

	file *robots.File
}
