// Package agentaccess is the agent-access check. It asks whether AI agents can get in:
// what the robots.txt of home's origin says to each of them, whether the pages answer a
// plain client, and whether they ask to be left out of search.
//
// Each agent's verdict, in [evidence.Access], comes from the site's known pages, or from
// the files of an API host. One that may read none but home is refused. A linked page
// that everyone is refused, such as a basket, holds none back. The check fails only when
// robots.txt refuses all the search and user agents of OpenAI, Anthropic and Perplexity.
//
// A directive for one crawler counts if that is Googlebot, Bingbot or a known agent.
// "noindex" warns on home and on pages in a sitemap, and is a note on those in llms.txt.
//
// A scan that probes asks for home under each main agent's name. That is weak evidence: an
// edge that verifies addresses, as Cloudflare, Vercel, Akamai and DataDome do, rightly refuses
// an imitation, and a 200 does not prove that the real agent gets in.
package agentaccess

import (
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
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
		ID: ID, Version: "1.1.0", Title: "Agent access",
		Summary:  "The agents that search and fetch for people may read the site, and get its pages when they ask.",
		Spec:     "RFC 9309, https://www.rfc-editor.org/rfc/rfc9309",
		Category: "Access", Maturity: "Established",
		Paths: slices.Concat(sitemap.Paths(), llmstxt.Paths()),
		Rules: rules,
	}, func() []check.Step {
		r := &run{agents: all, sightings: map[string][]sighting{}}
		return []check.Step{
			{ID: stepRules, Title: "Decide which agents may read the site", Weight: 0.45, Run: r.readRules},
			{ID: stepAgree, Title: "Check that the rules agree with each other", Weight: 0.05, Run: r.compareRules},
			{ID: stepAnswers, Title: "Ask for pages as a plain client", Weight: 0.2, Run: r.askPlainly},
			{ID: stepDirectives, Title: "Read the pages' robots directives", Weight: 0.3, Page: r.notePage, Run: r.readDirectives},
			{ID: stepNames, Title: "Ask under the agents' names", Weight: 0.2, Run: r.judgeNames},
		}
	})
}

// A run is the state that the steps share.
type run struct {
	agents   []agents.Agent
	file     *robots.File
	verdicts []verdict
	// answers are those to the agents' names, unless namesErr kept them from being asked.
	answers  []answer
	namesErr error
	// sightings are the directives of each page that has any.
	sightings map[string][]sighting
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

// Directives is the evidence of the step page-directives.
type Directives struct {
	// PageCount counts the pages that were read.
	PageCount int `json:"page_count"`
	// Directives holds the first 50 of those that bear on AI answers.
	Directives []Directive `json:"directives,omitempty"`
}

// A Directive is one instruction of a page to crawlers.
type Directive struct {
	URL string `json:"url"`
	// Value is in lower case, such as "noindex".
	Value string `json:"value"`
	// Agent is the one crawler that it is for, in lower case, or empty for all.
	Agent string `json:"agent,omitempty"`
	// InHeader tells an X-Robots-Tag header from a meta tag.
	InHeader bool `json:"in_header"`
}

// Kind returns "agent-access/directives".
func (Directives) Kind() string { return ID + "/directives" }

// Tables implements [evidence.Tabular].
func (d Directives) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Robots directives", Rows: "directives", Columns: []evidence.Column{
		{Heading: "Page", Member: "url"},
		{Heading: "Directive", Member: "value"},
		{Heading: "For", Member: "agent"},
		{Heading: "In", Member: "in_header", Marks: map[string]evidence.Mark{"true": {Text: "header"}, "false": {Text: "meta tag"}}},
	}}}
}

// Names is the evidence of the step named-requests, which runs only when probing.
type Names struct {
	Requests []NamedRequest `json:"requests"`
}

// A NamedRequest is what the home page answered to one agent's name.
type NamedRequest struct {
	Agent   string `json:"agent"`
	Refused bool   `json:"refused"`
	// Answer says in words what came, such as "status 403".
	Answer string `json:"answer"`
}

// Kind returns "agent-access/names".
func (Names) Kind() string { return ID + "/names" }

// Tables implements [evidence.Tabular].
func (Names) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Requests under agents' names", Rows: "requests", Columns: []evidence.Column{
		{Heading: "Agent", Member: "agent"},
		{Heading: "Result", Member: "refused", Marks: map[string]evidence.Mark{
			"true":  {Text: "refused", Status: evidence.StatusWarn},
			"false": {Text: "served", Status: evidence.StatusPass},
		}},
		{Heading: "Answer", Member: "answer"},
	}}}
}
