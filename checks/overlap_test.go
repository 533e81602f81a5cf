package checks_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func TestBadLinkInACatalogIsReportedOnce(t *testing.T) {
	const path = "/v1/openapi.json"
	for _, tt := range []struct {
		name, relation string
		routes         fetchtest.Routes
		want           string
	}{
		{"dead", "service-desc", fetchtest.Routes{}, "api-catalog/dead-link"},
		{"a viewer", "service-desc", fetchtest.Routes{path: fetchtest.HTML("<!doctype html>")}, "api-catalog/not-a-description"},
		{"other JSON", "service-desc", fetchtest.Routes{path: fetchtest.JSON(`{"a": 1}`)}, "api-catalog/not-a-description"},
		{"cut short", "service-desc", fetchtest.Routes{path: fetchtest.JSON(`{"openapi": "3.1.0", `)}, "openapi/unusable"},
		{"no version", "service-desc", fetchtest.Routes{path: fetchtest.JSON(`{"paths": {}}`)}, "openapi/unusable"},
		{"an item", "item", fetchtest.Routes{}, "openapi/broken-link"},
		{"closed by robots.txt", "service-desc", fetchtest.Routes{"/robots.txt": fetchtest.Text("User-agent: *\nDisallow: /v1/")}, "openapi/broken-link"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			tt.routes["/.well-known/api-catalog"] = fetchtest.Reply{
				ContentType: "application/linkset+json", Body: `{"linkset": [{"` + tt.relation + `": [{"href": "` + path + `"}]}]}`,
			}
			if diff := cmp.Diff([]string{tt.want}, problems(t, tt.routes, "openapi", "api-catalog")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestListedEndpointIsLeftToMCP(t *testing.T) {
	routes := fetchtest.Routes{
		"/llms.txt":                         fetchtest.Text("# Tides\n\n## API\n\n- [MCP](/mcp)\n"),
		"/.well-known/mcp/server-card.json": fetchtest.JSON(`{"name": "tides", "remotes": [{"type": "streamable-http", "url": "/mcp"}]}`),
	}
	if diff := cmp.Diff([]string{"mcp/suspect-endpoint"}, problems(t, routes, "llms-txt", "mcp")); diff != "" {
		t.Error(diff)
	}
}

func TestPatternsAreNotDeadLinks(t *testing.T) {
	routes := fetchtest.Routes{"/llms.txt": fetchtest.Text("# Tides\n\n## API\n\n- [a](/a/{id})\n- [b](/b/:id)\n- [c](/c/*)\n- [d](/d/[id])\n")}
	if got := problems(t, routes, "llms-txt"); len(got) > 0 {
		t.Error(got)
	}
}

// problems returns the rules of the warnings and failures in a scan.
func problems(t *testing.T, routes fetchtest.Routes, ids ...string) (rules []string) {
	t.Helper()
	rep, err := agentready.Scan(t.Context(), "example.com", agentready.WithFetcher(fetchtest.New(routes)), agentready.WithOnly(ids...))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range rep.Checks {
		for _, step := range c.Steps {
			for _, f := range step.Findings {
				if f.Severity != evidence.SeverityInfo {
					rules = append(rules, c.ID+"/"+f.Rule)
				}
			}
		}
	}
	return rules
}

func TestAnA2AEndpointThatTakesOnlyPOSTIsNoDeadLink(t *testing.T) {
	for link, dead := range map[string]bool{"/rpc": false, "/guide": true} {
		routes := fetchtest.Routes{
			"/llms.txt": fetchtest.Text("# Tides\n\n## API\n\n- [Agent](" + link + ")\n"),
			"/.well-known/agent-card.json": fetchtest.JSON(`{"name": "tides", "documentationUrl": "/guide",
				"supportedInterfaces": [{"url": "https://example.com/rpc", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]}`),
		}
		got := problems(t, routes, "llms-txt", "a2a")
		if slices.ContainsFunc(got, func(id string) bool { return strings.HasPrefix(id, "llms-txt/") }) != dead {
			t.Errorf("%s: %v", link, got)
		}
	}
}
