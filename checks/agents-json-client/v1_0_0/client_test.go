package agentsjsonclient_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready/check/checktest"
	agentsjsonclient "github.com/agentready/agentready/checks/agents-json-client/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const api = `{"openapi": "3.1.0", "paths": {"/piers": {"get": {"operationId": "findPiers"}}}}`

const link = `{"origin": {"actionId": "pier", "fieldPath": "parameters.name"}, "target": {"actionId": "find", "fieldPath": "parameters.name"}}`

const contract = `{
  "agentsJson": "0.1.0", "info": {"title": "Ferries", "version": "1", "description": "Crossings."},
  "sources": [{"id": "api", "path": "https://example.com/openapi.json"}],
  "flows": [{
    "id": "pier", "title": "Pier", "description": "Finds a pier by its name.",
    "actions": [{"id": "find", "sourceId": "api", "operationId": "findPiers"}],
    "links": [` + link + `],
    "fields": {"parameters": [{"name": "name", "type": "string"}], "responses": {"success": {}}}
  }]
}`

func edited(t *testing.T, pairs ...string) fetchtest.Routes {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(contract, pair[0]) {
			t.Fatalf("the contract has no %s", pair[0])
		}
	}
	text := strings.NewReplacer(pairs...).Replace(contract)
	return fetchtest.Routes{"/.well-known/agents.json": fetchtest.JSON(text), "/openapi.json": fetchtest.JSON(api)}
}

func TestRules(t *testing.T) {
	override := func(path string) string {
		return `"overrides": [{"sourceId": "api", "operationId": "findPiers", "fieldPath": "` + path + `", "value": 1}], "flows"`
	}
	const second, refused = `openapi.json"}, {"id": "more", "path": "/more"}`, "refused-member /flows/0"
	cases := []checktest.Case{
		{Name: "no contract", Status: evidence.StatusNotApplicable},
		{Name: "down", Routes: fetchtest.Routes{"*": {Status: 500}}, Status: evidence.StatusError},
		{Name: "another format", Routes: edited(t, `"agentsJson"`, `"name"`, `"sources"`, `"agents"`), Status: evidence.StatusNotApplicable},
	}
	for _, c := range []struct {
		name, want string
		pairs      []string
	}{
		{"sound", "", nil},
		{"open members", "", []string{`"title": "Pier"`, `"title": "Pier", "examples": [{}]`, `"version"`, `"contact": 1, "version"`}},
		{"no title", refused, []string{`"title": "Pier",`, ""}},
		{"example on a parameter", refused + "/fields/parameters/0/example", []string{`"type": "string"`, `"example": "North"`}},
		{"enum of numbers", refused + "/fields/parameters/0/enum/0", []string{`"type": "string"`, `"enum": [1]`}},
		{"version as a number", "refused-member /info/version", []string{`"version": "1"`, `"version": 1`}},
		{"what fails agents-json", "", []string{"[" + link + "]", "7"}},
		{"relative source", "source-url /sources/0/path", []string{"https://example.com", ""}},
		{"source with a query", "source-url", []string{"openapi.json", "openapi.json?v=1"}},
		{"source in capitals", "", []string{"openapi.json", "API.YML"}},
		{"second source in use", "second-source /sources/1", []string{`openapi.json"}`, second, `"sourceId": "api"`, `"sourceId": "more"`}},
		{"second source unused", "", []string{`openapi.json"}`, second}},
		{"route as id", "route-as-operation-id", []string{"findPiers", "GET /piers"}},
		{"route that is not there", "", []string{"findPiers", "GET /quays"}},
		{"null origin", "link-without-action /flows/0/links/0/origin/actionId", []string{`"actionId": "pier"`, `"actionId": null`}},
		{"no links", "inputs-unlinked /flows/0", []string{link, ""}},
		{"only the answer is linked", "inputs-unlinked", []string{`"actionId": "pier"`, `"actionId": "find"`, `"actionId": "find"`, `"actionId": "pier"`}},
		{"no links and no inputs", "", []string{link, "", `{"name": "name", "type": "string"}`, ""}},
		{"override as input", "override-as-input", []string{`"flows"`, override("parameters.limit")}},
		{"override as edit", "", []string{`"flows"`, override("parameters.0.required")}},
	} {
		cases = append(cases, checktest.Case{Name: c.name, Routes: edited(t, c.pairs...), Want: slices.DeleteFunc([]string{c.want}, func(w string) bool { return w == "" })})
	}
	checktest.Cases(t, agentsjsonclient.New(agentsjsonclient.Options{}), cases)
}

func TestCertainChangesHaveEdits(t *testing.T) {
	routes := edited(t, "https://example.com", "", "findPiers", "GET /piers", `"actionId": "pier"`, `"actionId": null`)
	var texts []string
	for _, f := range checktest.Run(t, agentsjsonclient.New(agentsjsonclient.Options{}), fetchtest.New(routes)).Findings() {
		for _, e := range f.Edits.All() {
			texts = append(texts, e.Text)
		}
	}
	if got, want := strings.Join(texts, " "), `"https://example.com/openapi.json" "findPiers" "pier"`; got != want {
		t.Errorf("edits %s, want %s", got, want)
	}
}
