// Package agentaccess is version 1.0.0 of the agent-access check. It asks whether
// AI agents can get in: what robots.txt says to each of them, whether the pages
// answer a plain client, and whether they ask to be left out of search.
//
// It fails only when robots.txt refuses all the search and user agents of OpenAI,
// Anthropic and Perplexity. To refuse training is the owner's choice, and costs
// nothing. Its first step records an [evidence.Access] for every known agent.
package agentaccess

import (
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/links"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/internal/formats/agents"
)

// ID is the check's id.
const ID = "agent-access"

const (
	stepRules      = "crawl-rules"
	stepAgree      = "consistent-rules"
	stepAnswers    = "plain-requests"
	stepDirectives = "page-directives"
	stepNames      = "named-requests"
)

// Options configures the check. The zero value is the default.
type Options struct {
	// Agents holds the product tokens of more agents to report on, such as
	// "ExampleBot". To refuse them costs nothing.
	Agents []string
}

// New returns the check.
func New(opts Options) check.Check {
	all := agents.With(agents.Known(), opts.Agents...)
	return check.New(check.Meta{
		ID: ID, Version: "1.0.0", Title: "Agent access",
		Summary:  "The agents that search and fetch for people may read the site, and get its pages when they ask.",
		Spec:     "RFC 9309, https://www.rfc-editor.org/rfc/rfc9309",
		Category: "Access", Subcategory: "Getting in",
		Group: "Site files", GroupID: "site-files", Maturity: "Established",
		Scope: check.ScopeSite, Weight: 1, Paths: slices.Concat(sitemap.Paths(), llmstxt.Paths()),
		Rules: rules(),
	}, func() []check.Step {
		r := &run{agents: all}
		return []check.Step{
			{ID: stepRules, Title: "Decide which agents may read the site", Weight: 0.45, Run: r.readRules},
			{ID: stepAgree, Title: "Check that the rules agree with each other", Weight: 0.05, Run: r.compareRules},
			{ID: stepAnswers, Title: "Ask for pages as a plain client", Weight: 0.2, Run: r.askPlainly},
			{ID: stepDirectives, Title: "Read the pages' robots directives", Weight: 0.3, Run: r.readDirectives},
			{ID: stepNames, Title: "Ask under the agents' names", Weight: 0.2, Run: r.askByName},
		}
	})
}

// A run is the state that the steps share.
type run struct {
	agents   []agents.Agent
	file     *robots.File
	verdicts []verdict
	// pages starts with the home page.
	pages []links.Page
	// concluded is set once a step has given bad news.
	concluded bool
}

// conclude keeps the first bad news as the check's last word.
func (r *run) conclude(out *check.Outcome, format string, args ...any) {
	if !r.concluded {
		r.concluded = true
		out.Conclude(format, args...)
	}
}

// answersPeople reports whether a is one of the six agents that the verdict rests on.
func answersPeople(a agents.Agent) bool {
	return a.Purpose != evidence.PurposeTraining && slices.Contains([]string{"OpenAI", "Anthropic", "Perplexity"}, a.Operator)
}
