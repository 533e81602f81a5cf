// Package checks lists the built-in checks and suites.
//
// Each version of each check is a package beneath this one, which holds its
// options and its evidence types.
package checks

import (
	"github.com/agentready/agentready/check"
	executability "github.com/agentready/agentready/checks/agent-executability/v1_0_0"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	agentsjson "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	llmstxt "github.com/agentready/agentready/checks/llms-txt/v1_0_0"
	openapi "github.com/agentready/agentready/checks/openapi/v1_0_0"
	robotstxt "github.com/agentready/agentready/checks/robots-txt/v1_0_0"
	sitemap "github.com/agentready/agentready/checks/sitemap/v1_0_0"
	"github.com/agentready/agentready/score"
)

// Registry returns a new registry of every built-in check, with default
// options. The caller may register more in it.
func Registry() *check.Registry {
	r := new(check.Registry)
	err := r.Register(
		executability.New(executability.Options{}),
		agentformat.New(agentformat.Options{}),
		agentsjson.New(agentsjson.Options{}),
		llmstxt.New(llmstxt.Options{}),
		openapi.New(openapi.Options{}),
		robotstxt.New(robotstxt.Options{}),
		sitemap.New(sitemap.Options{}),
	)
	if err != nil {
		panic(err) // a faulty built-in definition, which any test meets
	}
	return r
}

// SuiteV1 returns version 1.0.0 of the default suite. It never changes: a later
// version will have a function of its own.
//
// Weights follow how many agents depend on a file today. Every crawler obeys
// robots.txt, and OpenAPI is how tools are made of an API; sitemaps and llms.txt
// help without being needed; the last two formats are proposals.
func SuiteV1() score.Suite {
	const (
		discoverability = "Discoverability"
		easeOfUse       = "Agent Ease of Use"
	)
	return score.Suite{Name: "default", Version: "1.0.0", Entries: []score.Entry{
		{ID: robotstxt.ID, Version: "1.0.0", Category: discoverability, Weight: 3},
		{ID: sitemap.ID, Version: "1.0.0", Category: discoverability, Weight: 2},
		{ID: llmstxt.ID, Version: "1.0.0", Category: discoverability, Weight: 2},
		{ID: openapi.ID, Version: "1.0.0", Category: easeOfUse, Weight: 3},
		{ID: agentsjson.ID, Version: "1.0.0", Category: easeOfUse, Weight: 1},
		{ID: executability.ID, Version: "1.0.0", Category: easeOfUse, Weight: 1},
	}}
}
