package agentsjson_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/fetch/fetchtest"
)

var notFound = fetchtest.Reply{Status: http.StatusNotFound}

var likeWildcard = list(`/agentsJson`, `/sources`, `/source = {"id": "ferries", "path": "/openapi.json"}`)

func serve(body string) fetchtest.Routes { return fetchtest.Routes{preferred: fetchtest.JSON(body)} }

var discoveryCases = []ruleCase{
	{name: "clean"},
	{name: "absent", routes: fetchtest.Routes{preferred: notFound}, want: list("absent")},
	{name: "gone", routes: fetchtest.Routes{preferred: {Status: http.StatusGone}}, want: list("absent")},
	{name: "app shell labelled JSON", routes: serve("\n<!-- built -->\n<!DOCTYPE html><div id=app></div>"), want: list("absent")},
	{name: "catch-all", routes: fetchtest.Routes{
		preferred: fetchtest.JSON(`{"ok": false, "path": "/.well-known/agents.json", "request": "a81f"}`),
		"/.well-known/agentready-no-such-file.json": fetchtest.JSON(`{"ok": false, "path": "/.well-known/agentready-no-such-file.json", "request": "77c0"}`),
	}, want: list("absent")},
	{name: "a contract is no catch-all", routes: fetchtest.Routes{"*": fetchtest.JSON(cleanContract)}},
	{name: "fallback", routes: fetchtest.Routes{preferred: notFound, "/agents.json": fetchtest.JSON(cleanContract)}, want: list("fallback-path")},
	{name: "fallback after 403", routes: fetchtest.Routes{preferred: {Status: 403}, "/agents.json": fetchtest.JSON(cleanContract)}, want: list("fallback-path"), says: "403"},
	{name: "forbidden is not absent", routes: fetchtest.Routes{preferred: {Status: 403}}, want: list("unreadable")},
	{name: "unreadable fallback is not absent", routes: fetchtest.Routes{preferred: notFound, "/agents.json": {Err: errors.New("boom")}}, want: list("unreadable")},
	{name: "text/plain", routes: fetchtest.Routes{preferred: fetchtest.Text(cleanContract)}, want: list("content-type")},
	{name: "+json", routes: fetchtest.Routes{preferred: {ContentType: "Application/Agents+JSON; v=1", Body: cleanContract}}},
	{name: "source beside the final URL", routes: fetchtest.Routes{
		preferred:       fetchtest.Redirect("/v2/flows.json"),
		"/openapi.json": notFound, "/v2/api.json": fetchtest.JSON(cleanAPI),
		"/v2/flows.json": fetchtest.JSON(strings.Replace(cleanContract, "/openapi.json", "api.json", 1)),
	}},
}

var shapeCases = []ruleCase{
	{name: "secret in a directory", routes: serve(`{"name": "a", "url": "https://example.com/?api_key=` + madeUp + `"}`), want: list("directory-shape", "secret-exposed /url")},
	{name: "secret in a foreign file", routes: serve(`{"password": "` + madeUp + `"}`), want: list("foreign-document", "secret-exposed /password")},
	{name: "$schema is a number", edits: list(`/$schema = 5`), want: list("version-malformed /$schema")},
	{name: "another version member is an object", edits: slices.Concat(likeWildcard, list(`/schemaVersion = {"a": 1}`)), want: list("wildcard-like", "version-malformed /schemaVersion")},
	{name: "another version member is newer", edits: slices.Concat(likeWildcard, list(`/spec_version = "99.0.0"`)), want: list("wildcard-like", "version-unsupported")},
	{name: "another version member is a date", edits: slices.Concat(likeWildcard, list(`/specVersion = "2026-01-31"`)), want: list("wildcard-like")},
	{name: "a bare version may be the API's", edits: slices.Concat(likeWildcard, list(`/version = "3.0.0"`)), want: list("wildcard-like")},
	{name: "empty", routes: serve(" \n"), want: list("invalid-json"), says: "empty"},
	{name: "trailing comma", routes: serve("{\n \"flows\": [],\n}"), want: list("invalid-json :2:13"), says: "trailing comma"},
	{name: "array", edits: list(" = []"), want: list("root-not-object")},
	{name: "directory", edits: list(` = {"name": "n", "url": "https://example.com"}`), want: list("directory-shape")},
	{name: "directory of agents", edits: list(` = {"agents": []}`), want: list("directory-shape")},
	{name: "A2A", edits: list(` = {"name": "n", "url": "/a2a", "capabilities": {}, "skills": []}`), want: list("foreign-document"), says: "agent-card.json"},
	{name: "MCP", edits: list(` = {"serverInfo": {}}`), want: list("foreign-document"), says: "MCP"},
	{name: "plugin", edits: list(` = {"name_for_model": "n"}`), want: list("foreign-document"), says: "ai-plugin.json"},
	{name: "OpenAPI", routes: serve(cleanAPI), want: list("foreign-document"), says: "OpenAPI"},
	{name: "unknown", edits: list(` = {"intents": []}`), want: list("foreign-document"), says: "intents"},
	{name: "flows is a string", edits: list(`/flows = "soon"`), want: list("malformed-member /flows")},
	{name: "sources is a number", edits: list(`/sources = 1`), want: list("malformed-member /sources")},
	{name: "an action is a number", edits: list(flow + `/actions/0 = 1`), want: list("malformed-member " + flow + "/actions/0")},
	{name: "nulls and unknown members", edits: list(`/overrides = null`, `/auth = null`, flow+`/fields/requestBody = null`, `/x-owner = {"a": 1}`)},
	{name: "version is a number", edits: list(`/agentsJson = 1`), want: list("version-malformed /agentsJson")},
	{name: "version is short", edits: list(`/agentsJson = "0.1"`), want: list("version-malformed")},
	{name: "version with a patch and build", edits: list(`/agentsJson = "0.1.7+b2"`)},
	{name: "version missing", edits: list(`/agentsJson`), want: list("version-missing")},
	{name: "version newer", edits: list(`/agentsJson = "0.2.0"`), want: list("version-unsupported"), says: "newer"},
	{name: "no info", edits: list(`/info`), want: list("info-missing")},
	{name: "repeated key", routes: serve(strings.Replace(cleanContract, "{", `{"agentsJson": "9.0.0",`, 1)), want: list("repeated-key :2:3")},
	{name: "byte-order mark", routes: serve("\ufeff" + cleanContract), want: list("encoding")},
	{name: "other names", edits: list(`/agentsJson`, `/sources`, `/version = "1"`, `/openapi = "/openapi.json"`, `/links = {"docs": "/docs"}`,
		flow+`/actions`, flow+`/steps = [{"name": "pier", "action": "GET /api/piers"}, {"name": "departures", "method": "get", "endpoint": "/piers/:id/departures"}]`,
		flow+`/links = [{"from": "parameters.pier", "to": "pier.parameters.name"}, {"from": "pier.responses.success.piers.0.id", "to": "departures.parameters.pierId"}]`,
	), want: list("wildcard-like")},
}

// inPlace is a document that defines its operation itself.
const inPlace = ` = {"version": "1", "actions": [{"id": "tides", "method": "GET", "path": "/tides", "description": "Lists the tides."}]}`

const swagger = `api = {"swagger": "2.0", "basePath": "/api", "paths": {
	"/piers": {"post": {"operationId": "findPiers", "summary": "Finds piers.", "consumes": ["application/x-www-form-urlencoded"],
		"parameters": [{"name": "name", "in": "formData", "type": "string", "required": true}],
		"responses": {"200": {"description": "ok", "schema": {"properties": {"piers": {"type": "array", "items": {"$ref": "#/definitions/Pier"}}}}}}}},
	"/piers/{pierId}": {"parameters": [{"$ref": "#/parameters/id"}], "get": {"operationId": "listDepartures", "summary": "Lists sailings.", "responses": {"200": {"description": "ok"}}}}},
	"parameters": {"id": {"name": "pierId", "in": "path", "type": "string", "required": true}},
	"definitions": {"Pier": {"properties": {"id": {"type": "string"}}}}}`

var actionCases = []ruleCase{
	{name: "no sources", edits: list(`/sources = []`), want: list("no-actions /sources")},
	{name: "source 404", routes: fetchtest.Routes{"/openapi.json": notFound}, want: list("source-missing /sources/0/path")},
	{name: "source without path", edits: list(`/sources/0/path`), want: list("source-missing /sources/0")},
	{name: "source is a page", routes: fetchtest.Routes{"/openapi.json": fetchtest.HTML("<html>docs")}, want: list("source-not-openapi")},
	{name: "source is other JSON", edits: list(`api = {"status": "ok"}`), want: list("source-not-openapi")},
	{name: "source of no version", edits: list(`api/openapi = "banana"`), want: list("source-not-openapi")},
	{name: "source does not parse", routes: fetchtest.Routes{"/openapi.json": fetchtest.JSON("{")}, want: list("source-not-openapi")},
	{name: "source on a GitHub page", edits: list(`/sources/0/path = "https://github.com/o/r/blob/main/api.yaml"`),
		routes: fetchtest.Routes{"*": fetchtest.HTML("<html>")}, want: list("source-not-openapi", "cross-origin-reference"), says: "raw.githubusercontent.com/o/r/main/api.yaml"},
	{name: "source 503", routes: fetchtest.Routes{"/openapi.json": {Status: 503}}, want: list("source-unreadable /sources/0/path")},
	{name: "source without id", edits: list(`/sources/0/id`), want: list("malformed-member /sources/0")},
	{name: "override makes a path input optional", edits: list(flow+`/links/1`, `/overrides = [{"sourceId": "ferries", "operationId": "listDepartures", "fieldPath": "parameters.0.required", "value": false}]`)},
	{name: "repeated source id", edits: list(`/sources/- = {"id": "ferries", "path": "/openapi.json"}`), want: list("duplicate-source-id /sources/1/id")},
	{name: "Swagger 2", edits: list(swagger, flow+`/links/0/target/fieldPath = "requestBody.name"`), want: list("flow-side-effects")},
	{name: "Swagger 2 is followed", edits: list(swagger, flow+`/links/0/target/fieldPath = "requestBody.label"`, midOrigin+` = "responses.success.piers.0.code"`),
		want: list("flow-side-effects", "link-field-undeclared", "link-field-undeclared")},
	{name: "schema in another file", edits: list(pier+` = {"$ref": "parts/pier.yaml#/Pier"}`, midOrigin+` = "responses.success.piers.0.code"`),
		routes: fetchtest.Routes{"/parts/pier.yaml": fetchtest.Text("Pier: {properties: {id: {}}}")}, want: list("link-field-undeclared")},
	{name: "path in another file", edits: list(`api/paths/~1piers = {"$ref": "piers.yaml"}`, `api/paths/~1zoo = {"$ref": "never.yaml"}`),
		routes: fetchtest.Routes{"/piers.yaml": fetchtest.Text("get: {operationId: findPiers, summary: Finds piers, parameters: [{name: name, in: query, schema: {}}], responses: {200: {description: d}}}")}},
	{name: "path in an unreadable file", edits: list(`api/paths/~1piers = {"$ref": "piers.yaml"}`),
		routes: fetchtest.Routes{"/piers.yaml": {Status: 500}}, want: list("source-unreadable")},
	{name: "unreadable schema warns once", edits: list(pier+` = {"$ref": "p.json"}`, `api/components/schemas/Sailing = {"$ref": "p.json"}`),
		routes: fetchtest.Routes{"/p.json": {Status: 500}}, want: list("source-unreadable")},
	{name: "defect in an unused part", edits: list(`api/paths/~1old = {"get": {"operationId": "old", "parameters": 3, "responses": {"200": {"$ref": "#/no"}}}}`)},
	{name: "defect in a used schema", edits: list(pier + `/properties/name/type = "text"`), want: list("source-schema-malformed /components/schemas/Pier/properties/name/type")},
	{name: "defect in a used parameter", edits: list(findPiers + `/parameters/0/schema/type = "text"`), want: list("schema-malformed")},
	{name: "dangling reference in use", edits: list(pier), want: list("source-schema-malformed")},
	{name: "mistyped member in use", edits: list(findPiers + `/parameters/0/required = "yes"`), want: list("source-schema-malformed")},
	{name: "harmless violation", edits: list(findPiers + `/responses/200/description`), want: list("source-remark")},
	{name: "anchor", edits: list(pier + ` = {"$ref": "#pier"}`), want: list("reference-unchecked")},
	{name: "recursive schema", edits: list(pier + `/properties/next = {"$ref": "#/components/schemas/Pier"}`)},
	{name: "parameter without name", edits: list(param + `/name`), want: list("parameter-unnamed " + param)},
	{name: "parameter type", edits: list(param + `/type = "str"`), want: list("schema-malformed " + param + "/type")},
	{name: "required on a property", edits: list(success + `/properties/seatsLeft/required = true`), want: list("schema-malformed")},
	{name: "schema that is only itself", edits: list(success + ` = {"$ref": "#"}`), want: list("schema-malformed", "example-unchecked")},
	{name: "schema with its own definitions", edits: list(success + ` = {"$ref": "#/$defs/s", "$defs": {"s": {"type": "object"}}}`)},
	{name: "schema shared at the top", edits: list(success+` = {"$ref": "#/definitions/s"}`, `/definitions/s = {"type": "object"}`)},
	{name: "schema from the source", edits: list(success+` = {"$ref": "/openapi.json#/components/schemas/Sailing"}`, example+`/seatsLeft = "x"`), want: list("example-mismatch")},
	{name: "operation in place", edits: list(inPlace), want: list("wildcard-like", "actions-without-flows")},
	{name: "malformed schema in place", edits: list(inPlace, `/actions/0/inputSchema/type = "objet"`), want: list("wildcard-like", "actions-without-flows", "schema-malformed")},
	{name: "override by name supplies nothing", edits: list(flow+`/links/0`, `/overrides = [{"sourceId": "ferries", "operationId": "findPiers", "fieldPath": "parameters.name.description", "value": "x"}]`), want: list("input-unsupplied")},
	{name: "action that is only a name", edits: list(inPlace, `/actions/0 = {"id": "tides"}`), want: list("wildcard-like", "actions-without-flows", "action-malformed /actions/0")},
	{name: "override of no source", edits: list(`/overrides = [{"sourceId": "feries", "operationId": "findPiers", "fieldPath": "summary", "value": "x"}]`), want: list("override-dangling /overrides/0/sourceId"), says: `"ferries"`},
	{name: "override of no operation", edits: list(`/overrides = [{"sourceId": "ferries", "operationId": "nope", "fieldPath": "summary", "value": "x"}]`), want: list("override-dangling /overrides/0/operationId")},
	{name: "override off the end", edits: list(`/overrides = [{"sourceId": "ferries", "operationId": "findPiers", "fieldPath": "parameters.7.required", "value": false}]`), want: list("override-ineffective")},
	{name: "override makes an input optional", edits: list(flow+`/links/0`, `/overrides = [{"sourceId": "ferries", "operationId": "findPiers", "fieldPath": "parameters[0].required", "value": false}]`)},
	{name: "override supplies an input", edits: list(flow+`/links/0`, `/overrides = [{"sourceId": "ferries", "operationId": "findPiers", "fieldPath": "parameters.name", "value": "North"}]`)},
	{name: "override renames an input", edits: list(`/overrides = [{"sourceId": "ferries", "operationId": "findPiers", "fieldPath": "parameters.0.name", "value": "q"}]`), want: list("link-field-undeclared")},
}
