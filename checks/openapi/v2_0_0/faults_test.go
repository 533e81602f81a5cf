package openapi_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	openapi "github.com/agentready/agentready/checks/openapi/v2_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const pass, warn, fail, none = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail, evidence.StatusNotApplicable

func standard() check.Check { return openapi.New(openapi.Options{}) }

// faults holds the ways to break the specification.
func faults() []testCase {
	const get, port = " /paths/~1ports~1{id}/get", " /components/schemas/Port"
	const parameter = "{name: id, in: path, required: true, description: The port., schema: {type: string}}"
	schema := func(version, keywords string) fetchtest.Routes {
		return edited("3.0.3", version, "type: object", keywords)
	}
	component := func(version, text string) fetchtest.Routes {
		return edited("3.0.3", version, "components:", "components:\n  "+text)
	}
	parameters := func(version, more string) fetchtest.Routes {
		return edited("3.0.3", version, parameter, parameter+", "+more)
	}
	old := func(pairs ...string) fetchtest.Routes { return site(strings.NewReplacer(pairs...).Replace(swagger)) }
	const whole = "{name: w, in: querystring, description: W., content: {text/plain: {}}}"
	invalid := func(place string) []string { return []string{"invalid " + strings.TrimSpace(place)} }
	return []testCase{
		{"a misspelt member", edited("summary: Read", "parametrs: []\n      summary: Read"), warn, invalid(get + "/parametrs")},
		{"an unknown container", edited("paths:", "overlays: {}\npaths:"), warn, invalid("/overlays")},
		{"a member of a later version", edited("paths:", "webhooks: {}\npaths:"), warn, invalid("/webhooks")},
		{"a version as a number", edited("'1'", "1"), warn, invalid("/info/version")},
		{"a licence by two means", edited("3.0.3", "3.1.0", "Tides,", "Tides, license: {name: A, url: /a, identifier: A},"), warn, invalid("/info/license/identifier")},
		{"no status code", edited("204:", "20:"), warn, invalid(":18")},
		{"a range in lower case", edited("204:", "4xx:"), warn, invalid(":18")},
		{"a dangling header", edited("It., ", "It., headers: {X-A: {$ref: '#/components/headers/A'}}, "), warn, invalid(get + "/responses/200/headers/X-A/$ref")},
		{"a header that cannot be sent", edited("It., ", "It., headers: {'A=': {schema: {}}}, "), warn, invalid(":12")},
		{"a parameter that cannot be sent", parameters("3.0.3", "{name: 'A B', in: header, description: A., schema: {}}"), warn, invalid(":7")},
		{"part of a name in the path", parameters("3.0.3", "{name: i, in: path, required: true, description: I., schema: {}}"), warn, invalid(":7")},
		{"two query strings", parameters("3.2.0", whole+", "+strings.Replace(whole, "w,", "v,", 1)), warn, invalid(":7")},
		{"a query string by schema", parameters("3.2.0", "{name: w, in: querystring, description: W., schema: {}}"), warn, invalid(":7")},
		{"a query beside the path's query string", edited("3.0.3", "3.2.0", parameter, parameter+", "+whole,
			"summary: Read", "parameters: [{name: q, in: query, description: Q., schema: {}}]\n      summary: Read"), warn, invalid(get + "/parameters/0")},
		{"a parameter twice", parameters("3.0.3", parameter), warn, invalid(":7")},
		{"a default outside the variable's enum", edited("3.0.3", "3.1.0", "{url: /v1}", "{url: '/{v}', variables: {v: {default: a, enum: [b]}}}"), warn, invalid(":3")},
		{"one method under two spellings", edited("paths:", "paths:\n  /ports/{x}: {parameters: ["+strings.Replace(parameter, "id", "x", 1)+
			"], get: {operationId: a, summary: A., responses: {204: {description: A.}}}}"), warn, invalid(":7")},
		{"one path under two spellings", edited("paths:", "paths:\n  /ports/{x}: {}"), pass, []string{"technicality :7"}},
		{"a null member", edited("summary: Read", "tags:\n      summary: Read"), pass, []string{"technicality" + get + "/tags"}},

		{"an unused dangling reference", component("3.0.3", "responses: {A: {$ref: '#/a'}, B: {$ref: '#/a'}}"), warn, invalid(":20")},
		{"a component's name", component("3.0.3", "examples: {'a b': {}}"), warn, invalid(":20")},
		{"an example twice over", component("3.2.0", "examples: {A: {value: 1, dataValue: 1}}"), warn, invalid("/components/examples/A/dataValue")},
		{"a link to nothing", component("3.0.3", "links: {A: {}}"), warn, invalid("/components/links/A")},
		{"a header without a schema", component("3.0.3", "headers: {A: {}}"), warn, invalid("/components/headers/A")},
		{"reserved characters in a header", component("3.1.0", "headers: {A: {schema: {}, allowReserved: true}}"), warn, invalid(":20")},
		{"a style of another place", component("3.0.3", "parameters: {A: {name: a, in: header, style: form, schema: {}}}"), warn, invalid("/components/parameters/A")},
		{"a callback's operation", component("3.0.3", "callbacks: {A: {'{$url}': {post: {responses: {}}}}}"), warn, invalid(":20")},
		{"a method that is not additional", component("3.2.0", "pathItems: {A: {additionalOperations: {POST: {}, COPY: {}}}}"), warn, invalid(":20")},
		{"no operations, and more", site("openapi: 3.1.0\ninfo: {}\nservers: {}\ncomponents: {securitySchemes: {a: {type: http}}}"), warn,
			[]string{"no-operations", "invalid /info", "invalid /info", "invalid /servers", "invalid /components/securitySchemes/a"}},
		{"a flow without its URL", edited("type: apiKey, in: header, name: X-Key", "type: oauth2, flows: {password: {scopes: {}}}"), warn, []string{"bad-security-scheme :23"}},

		{"an array without items", schema("3.0.3", "type: array"), warn, []string{"bad-schema" + port}},
		{"a default of another type", schema("3.0.3", "type: integer, default: ten"), warn, []string{"bad-schema" + port + "/default"}},
		{"a keyword of 3.1", schema("3.0.3", "const: 1"), warn, []string{"bad-schema" + port + "/const"}},
		{"a list of types", schema("3.0.3", "type: [object, 'null']"), warn, []string{"bad-schema" + port + "/type"}},
		{"a bound of 3.0", schema("3.1.0", "minimum: 1, exclusiveMinimum: true"), warn, []string{"bad-schema" + port + "/exclusiveMinimum"}},
		{"two kinds of XML node", schema("3.2.0", "xml: {nodeType: attribute, attribute: true}"), warn, invalid(port + "/xml/attribute")},
		{"an unused schema", edited("    Port:", "    Dock: 0\n    Port:"), warn, []string{"bad-schema /components/schemas/Dock"}},
		{"a misspelt keyword in 3.1", schema("3.1.0", "requierd: [a]"), pass, []string{"technicality" + port + "/requierd"}},
		{"a default outside the enum", schema("3.0.3", "enum: [a], default: b"), pass, []string{"technicality" + port + "/default"}},

		{"a host with a scheme", old(`"api.`, `"https://api.`), warn, invalid("/host")},
		{"an array parameter without items", old(`"string"`, `"array"`), warn, []string{"bad-schema :4"}},
		{"a body beside a form", old(`"parameters": [`, `"parameters": [{"name": "b", "in": "body", "description": "B.", "schema": {}}, `), warn, invalid(":4")},
		{"a Swagger flow without its URL", old(`"basic"`, `"oauth2", "flow": "implicit", "scopes": {}`), warn, []string{"bad-security-scheme :2"}},

		{"extensions", edited("summary: Read", "x-summary: 1\n      summary: Read", "204:", "x-a: 1\n        204:", "type: object", "x-type: 1, example: null"), pass, nil},
		{"any keyword in 3.1", schema("3.1.0", "type: [array, 'null'], nullable: true, unit: m, enum: []"), pass, nil},
		{"another draft", schema("3.1.0", "$schema: 'http://json-schema.org/draft-04/schema#', items: {minimum: 1, exclusiveMinimum: true}"), pass, nil},
		{"a version to come", edited("3.0.3", "3.3.0", "paths:", "workflows: {}\npaths:"), pass, nil},
	}
}

func TestRules(t *testing.T) {
	var table []checktest.Case
	for _, tt := range append(cases(), faults()...) {
		table = append(table, checktest.Case{Name: tt.name, Routes: tt.routes, Status: tt.status, Want: tt.want})
	}
	listing := func(relation, url string) fetchtest.Routes {
		return fetchtest.Routes{catalog: fetchtest.JSON(`{"linkset": [{"` + relation + `": [{"href": "` + url + `"}]}]}`)}
	}
	offline := fetchtest.Reply{Err: &fetch.Error{Cause: fetch.CauseOffline}}
	optional, based := []checktest.Option{checktest.AsOptional()}, []checktest.Option{checktest.WithOrigin(checktest.Origin + "/docs/")}
	checktest.Cases(t, standard(), append(table, []checktest.Case{
		{Name: "a catalog of an MCP server", Routes: listing("item", "/mcp"), Status: none},
		{Name: "a catalog of a guide", Routes: listing("service-desc", "/llms.txt"), Status: none},
		{Name: "not offered", Routes: listing("item", "/api"), Status: none, Options: optional},
		{Name: "a dead link that is the catalog's", Routes: listing("service-desc", "/v1/openapi.json"), Status: none},
		{Name: "offered and broken", Routes: listing("item", "/v1/openapi.json"), Status: warn, Want: []string{"broken-link"}, Options: optional},
		{Name: "AsyncAPI at a usual path", Routes: fetchtest.Routes{"/openapi.yaml": fetchtest.Text("asyncapi: 3.0.0")}, Status: none, Want: []string{"other-format"}, Options: optional},
		{Name: "a closed home page", Routes: fetchtest.Routes{"/": {Status: 403}, "/swagger.json": {Status: 405}}, Status: none},
		{Name: "beyond the folder", Routes: with(listing("service-desc", "https://api.example.com/spec"), "https://api.example.com/spec", offline), Status: none, Want: []string{"not-examined"}},
		{
			Name: "a reference beyond the folder", Status: pass, Want: []string{"unverified-reference :12"},
			Routes: with(edited("#/components/schemas/Port", "https://api.example.com/port"), "https://api.example.com/port", offline),
		},
		{
			Name: "the nearest to the base", Status: pass, Want: []string{"unlinked"}, Options: based,
			Routes: fetchtest.Routes{"/docs/": fetchtest.HTML("<h1>Docs</h1>"), "/docs/swagger.json": fetchtest.JSON(swagger), "/openapi.json": fetchtest.JSON(`{"openapi": "9"}`)},
		},
	}...))
}

func TestAPlainSiteCostsSevenRequests(t *testing.T) {
	if got := checktest.Run(t, standard(), fetchtest.New(nil)); len(got.Requests) != 7 {
		t.Errorf("requested %v", got.Requests)
	}
}

func TestABusyDescriptionBesideAGoodOneIsIncomplete(t *testing.T) {
	routes := with(with(site(tides), "/", linking("</spec>; rel=service-desc, </busy>; rel=service-desc")), "/busy", fetchtest.Reply{Status: 502})
	if step := checktest.Run(t, standard(), fetchtest.New(routes)).Step("discover-openapi"); !step.Incomplete {
		t.Errorf("%+v", step)
	}
}

func TestLocalFiles(t *testing.T) {
	files := fstest.MapFS{
		"api/openapi.yaml":    {Data: []byte(strings.NewReplacer("#/components/schemas/Port", "parts/port.yaml", "/v1", "'http://localhost'").Replace(tides))},
		"api/parts/port.yaml": {Data: []byte("type: array")},
		"swagger.json":        {Data: []byte("<!doctype html>")},
	}
	checktest.RunFile(t, standard(), files, "api/openapi.yaml").Want(t, "bad-schema :1")
	checktest.RunFile(t, standard(), files, "swagger.json").Want(t, "unusable")
	for text, want := range map[string]bool{
		tides: true, swagger: true, swagger[:100]: true,
		`{"dependencies": {"openapi": "1.0.0"}}`: false, "openapi: 3.0.0": false, "# Guide\n\nWrite: a: b\n\nopenapi: 3.1.0": false,
	} {
		if standard().Meta().Recognize([]byte(text)) != want {
			t.Errorf("%.40q: want %v", text, want)
		}
	}
}
