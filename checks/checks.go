// Package checks lists the built-in checks and suites.
//
// Each version of each check is a package beneath this one, which holds its
// options and its evidence types.
package checks

import (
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
