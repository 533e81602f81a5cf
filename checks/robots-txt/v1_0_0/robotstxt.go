// Package robotstxt is version 1.0.0 of the robots-txt check. It reads
// /robots.txt as RFC 9309 tells a crawler to, and records for each of 14 AI agents
// whether it may read the site and which line decides.
//
// To block a named agent is the owner's choice, and is only evidence. The check
// warns when the file is absent, shuts every agent out, or blocks a file that
// the site publishes for agents.
package robotstxt

import (
	"regexp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/robots-txt/internal"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/agents"
	"github.com/agentready/agentready/formats/llmstxt"
)

// ID is the check's id.
const ID = internal.ID

// Options configures the check. The zero value is the default.
type Options struct {
	// Agents holds the product tokens of more agents to report on, such as
	// "ExampleBot".
	Agents []string
}

// New returns the check.
func New(opts Options) check.Check {
	all := agents.With(known(), opts.Agents...)
	return check.New(internal.Meta("1.0.0", "Discoverability"), func() []check.Step {
		r := &internal.Run{Agents: all, Files: files}
		return []check.Step{
			{ID: internal.StepDiscover, Title: "Find robots.txt", Weight: 0.2, Run: r.Discover},
			{ID: internal.StepSyntax, Title: "Validate its lines", Weight: 0.1, Run: r.ValidateLines},
			{ID: internal.StepSignals, Title: "Read its content signals", Weight: 0.1, Run: r.ReadSignals},
			{ID: internal.StepAccess, Title: "Decide which agents may read the site", Weight: 0.3, Run: r.DecideAccess},
			{ID: internal.StepFiles, Title: "Check that discovery files are not blocked", Weight: 0.3, Run: r.CheckFiles},
		}
	})
}

// known is fixed, as files is, so that this version's results hold.
func known() []agents.Agent {
	var list []agents.Agent
	add := func(purpose evidence.Purpose, tokens ...string) {
		for _, token := range tokens {
			list = append(list, agents.Agent{Token: token, Purpose: purpose})
		}
	}
	add(evidence.PurposeUser, "ChatGPT-User", "Claude-User", "Perplexity-User")
	add(evidence.PurposeSearch, "OAI-SearchBot", "Claude-SearchBot", "PerplexityBot")
	add(evidence.PurposeTraining, "GPTBot", "ClaudeBot", "Google-Extended", "Applebot-Extended", "meta-externalagent", "CCBot", "Bytespider")
	add("", "Amazonbot")
	return list
}

// maxSought is how far into a file the mark of its format is sought.
const maxSought = 1 << 20

func files(*check.Target) []check.Resource {
	list := []check.Resource{llmstxt.Resource()}
	add := func(mark string, large bool, paths ...string) {
		plausible := func(doc *check.Document) bool {
			return regexp.MustCompile(mark).Match(doc.Text()[:min(len(doc.Text()), maxSought)])
		}
		for _, path := range paths {
			list = append(list, check.Resource{URL: path, Large: large, Plausible: plausible})
		}
	}
	add("agentsJson", false, "/.well-known/agents.json", "/agents.json")
	add("linkset", false, "/.well-known/api-catalog")
	add(`(openapi|swagger)["' \t]*:["'\s]*\d`, true, "/openapi.json", "/openapi.yaml", "/openapi.yml", "/.well-known/openapi.json", "/swagger.json")
	return list
}
