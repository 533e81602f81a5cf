package checks

import (
	"fmt"
	"strings"

	"github.com/agentready/agentready/score"
)

// Suite returns the newest built-in suite that ref fits: "default", "default@1"
// or "default@1.0.0".
func Suite(ref string) (score.Suite, error) {
	name, version, pinned := strings.Cut(ref, "@")
	var there []string
	for _, suite := range []score.Suite{SuiteV2(), SuiteV1()} {
		if suite.Name == name && (!pinned || strings.HasPrefix(suite.Version+".", version+".")) {
			return suite, nil
		}
		there = append(there, suite.Name+"@"+suite.Version)
	}
	return score.Suite{}, fmt.Errorf("no suite is called %q; there are: %s", ref, strings.Join(there, ", "))
}

// SuiteV2 returns version 2.0.0 of the default suite, which asks whether an agent
// can get in, read the site, find its way and act. It never changes.
//
// Getting in and reading are essential, and weigh most. Guides help. What a site
// offers agents to do is optional, and weighs by how many clients use the format.
func SuiteV2() score.Suite {
	const access, content, navigation, actions = "Access", "Content", "Navigation", "Actions"
	const essential, optional = score.RoleEssential, score.RoleOptional
	return score.Suite{
		Name: "default", Version: "2.0.0", KeepPath: true,
		Questions: map[string]string{
			access:     "Can an agent get in?",
			content:    "Can it read the site?",
			navigation: "Can it find its way?",
			actions:    "Can it act?",
		},
		Entries: []score.Entry{
			{ID: "agent-access", Version: "1.0.0", Category: access, Weight: 25, Role: essential},
			{ID: "robots-txt", Version: "2.0.0", Category: access, Weight: 3},
			{ID: "page-content", Version: "1.0.0", Category: content, Weight: 25, Role: essential},
			{ID: "markdown", Version: "1.0.0", Category: content, Weight: 5, Role: optional},
			{ID: "sitemap", Version: "2.0.0", Category: navigation, Weight: 8},
			{ID: "llms-txt", Version: "2.0.0", Category: navigation, Weight: 8},
			{ID: "openapi", Version: "2.0.0", Category: actions, Weight: 6, Role: optional},
			{ID: "mcp", Version: "1.0.0", Category: actions, Weight: 6, Role: optional},
			{ID: "a2a", Version: "1.0.0", Category: actions, Weight: 3, Role: optional},
			{ID: "oauth", Version: "1.0.0", Category: actions, Weight: 3, Role: optional},
			{ID: "agent-skills", Version: "1.0.0", Category: actions, Weight: 3, Role: optional},
			{ID: "api-catalog", Version: "1.0.0", Category: actions, Weight: 2, Role: optional},
			{ID: "ucp", Version: "1.0.0", Category: actions, Weight: 3, Role: optional},
			{ID: "web-bot-auth", Version: "1.0.0", Category: actions, Weight: 1, Role: optional},
			{ID: "agents-json", Version: "1.0.0", Category: actions, Weight: 2, Role: optional},
			{ID: "agent-executability", Version: "1.0.0", Category: actions, Weight: 1, Role: optional},
		},
	}
}

// SuiteV1 returns version 1.0.0 of the default suite. It judges files, opens no
// listed page, and never changes.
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
		{ID: "robots-txt", Version: "1.0.0", Category: discoverability, Weight: 3},
		{ID: "sitemap", Version: "1.0.0", Category: discoverability, Weight: 2},
		{ID: "llms-txt", Version: "1.0.0", Category: discoverability, Weight: 2},
		{ID: "openapi", Version: "1.0.0", Category: easeOfUse, Weight: 3},
		{ID: "agents-json", Version: "1.0.0", Category: easeOfUse, Weight: 1},
		{ID: "agent-executability", Version: "1.0.0", Category: easeOfUse, Weight: 1},
	}}
}
