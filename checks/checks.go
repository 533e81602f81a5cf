// Package checks lists the built-in checks and suites.
//
// Each version of each check is a package beneath this one, which holds its
// options and its evidence types.
package checks

import (
	"fmt"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/agentready/agentready/check"
	a2a "github.com/agentready/agentready/checks/a2a/v1_0_0"
	agentaccess "github.com/agentready/agentready/checks/agent-access/v1_0_0"
	executability "github.com/agentready/agentready/checks/agent-executability/v1_0_0"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	agentskills "github.com/agentready/agentready/checks/agent-skills/v1_0_0"
	agentsjsonclient "github.com/agentready/agentready/checks/agents-json-client/v1_0_0"
	agentsjson "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	apicatalog "github.com/agentready/agentready/checks/api-catalog/v1_0_0"
	forms "github.com/agentready/agentready/checks/forms/v1_0_0"
	links "github.com/agentready/agentready/checks/links/v1_0_0"
	llmstxt "github.com/agentready/agentready/checks/llms-txt/v2_0_0"
	markdown "github.com/agentready/agentready/checks/markdown/v1_0_0"
	mcp "github.com/agentready/agentready/checks/mcp/v1_0_0"
	oauth "github.com/agentready/agentready/checks/oauth/v1_0_0"
	openapi "github.com/agentready/agentready/checks/openapi/v2_0_0"
	pagecontent "github.com/agentready/agentready/checks/page-content/v1_0_0"
	robotstxt "github.com/agentready/agentready/checks/robots-txt/v2_0_0"
	sitemap "github.com/agentready/agentready/checks/sitemap/v2_0_0"
	ucp "github.com/agentready/agentready/checks/ucp/v1_0_0"
	webbotauth "github.com/agentready/agentready/checks/web-bot-auth/v1_0_0"
	"github.com/agentready/agentready/score"
)

// Registry returns a new registry of every built-in check but static-host, with
// default options. The caller may register more in it.
func Registry() *check.Registry {
	r := new(check.Registry)
	err := r.Register(
		a2a.New(a2a.Options{}),
		agentaccess.New(agentaccess.Options{}),
		executability.New(executability.Options{}),
		agentformat.New(agentformat.Options{}),
		agentskills.New(agentskills.Options{}),
		agentsjson.New(agentsjson.Options{}),
		agentsjsonclient.New(agentsjsonclient.Options{}),
		apicatalog.New(apicatalog.Options{}),
		forms.New(forms.Options{}),
		links.New(links.Options{}),
		llmstxt.New(llmstxt.Options{}),
		markdown.New(markdown.Options{}),
		mcp.New(mcp.Options{}),
		oauth.New(oauth.Options{}),
		openapi.New(openapi.Options{}),
		pagecontent.New(pagecontent.Options{}),
		robotstxt.New(robotstxt.Options{}),
		sitemap.New(sitemap.Options{}),
		ucp.New(ucp.Options{}),
		webbotauth.New(webbotauth.Options{}),
	)
	if err != nil {
		panic(err) // a faulty built-in definition, which any test meets
	}
	return r
}

// Suite returns the built-in suite that ref fits: "default", or that with a version
// such as "@2" or "@2.0.0". An earlier version of the same major number fits too.
func Suite(ref string) (score.Suite, error) {
	name, version, pinned := strings.Cut(ref, "@")
	suite := SuiteV2()
	have, want := "v"+suite.Version, "v"+version
	if name != suite.Name || pinned && (semver.Major(want) != semver.Major(have) || semver.Compare(want, have) > 0) {
		return score.Suite{}, fmt.Errorf("no suite is called %q; there is %s@%s", ref, suite.Name, suite.Version)
	}
	return suite, nil
}

// SuiteV2 returns the default suite, which asks whether an agent can get in, read
// the site, find its way and act. A new rule or weight raises its minor version.
//
// Getting in and reading are essential, and weigh most. Guides help. What a site
// offers agents to do is optional, and weighs by how many clients use the format.
func SuiteV2() score.Suite {
	const access, content, navigation, actions = "Access", "Content", "Navigation", "Actions"
	const essential, optional = score.RoleEssential, score.RoleOptional
	return score.Suite{
		Name: "default", Version: "2.1.0",
		Questions: map[string]string{
			access:     "Can an agent get in?",
			content:    "Can it read the site?",
			navigation: "Can it find its way?",
			actions:    "Can it act?",
		},
		Entries: []score.Entry{
			{ID: "agent-access", Version: "1.1.0", Category: access, Weight: 25, Role: essential},
			{ID: "robots-txt", Version: "2.1.0", Category: access, Weight: 3},
			{ID: "page-content", Version: "1.1.0", Category: content, Weight: 25, Role: essential},
			{ID: "markdown", Version: "1.1.0", Category: content, Weight: 5, Role: optional},
			{ID: "links", Version: "1.0.0", Category: navigation, Weight: 20, Role: score.RoleMajor},
			{ID: "sitemap", Version: "2.1.0", Category: navigation, Weight: 8},
			{ID: "llms-txt", Version: "2.1.0", Category: navigation, Weight: 8},
			{ID: "forms", Version: "1.0.0", Category: actions, Weight: 2, Role: optional},
			{ID: "openapi", Version: "2.1.0", Category: actions, Weight: 6, Role: optional},
			{ID: "mcp", Version: "1.1.0", Category: actions, Weight: 6, Role: optional},
			{ID: "a2a", Version: "1.0.0", Category: actions, Weight: 3, Role: optional},
			{ID: "oauth", Version: "1.1.0", Category: actions, Weight: 3, Role: optional},
			{ID: "agent-skills", Version: "1.0.0", Category: actions, Weight: 3, Role: optional},
			{ID: "api-catalog", Version: "1.1.0", Category: actions, Weight: 2, Role: optional},
			{ID: "ucp", Version: "1.0.0", Category: actions, Weight: 3, Role: optional},
			{ID: "web-bot-auth", Version: "1.1.0", Category: actions, Weight: 1, Role: optional},
			{ID: "agents-json", Version: "1.0.0", Category: actions, Weight: 2, Role: optional},
			{ID: "agents-json-client", Version: "1.0.0", Category: actions, Weight: 1, Role: optional},
			{ID: "agent-executability", Version: "1.1.0", Category: actions, Weight: 1, Role: optional},
		},
	}
}
