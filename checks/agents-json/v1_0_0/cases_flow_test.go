package agentsjson_test

import "github.com/agentready/agentready/fetch/fetchtest"

func origin(path string) []string { return list(midOrigin + ` = "` + path + `"`) }

const postBody = findPiers + `/requestBody = {"required": true, "content": {"application/json": {"schema": {"required": ["day", "id", "tide"],
	"properties": {"day": {"type": "integer"}, "id": {"readOnly": true}, "tide": {"default": "high"}}}}}}`

var flowCases = []ruleCase{
	{name: "no flows", edits: list(`/flows = []`), want: list("no-flows /flows")},
	{name: "flows left out", edits: list(`/flows`), want: list("no-flows")},
	{name: "unknown source", edits: list(flow + `/actions/0/sourceId = "ferry"`), want: list("unknown-source " + flow + "/actions/0/sourceId")},
	{name: "unknown operation", edits: list(flow + `/actions/0/operationId = "find_piers"`), want: list("unknown-operation " + flow + "/actions/0/operationId"), says: `"findPiers"`},
	{name: "no operationId", edits: list(flow + `/actions/0/operationId`), want: list("unknown-operation")},
	{name: "operation of another source", edits: list(`/sources/- = {"id": "other", "path": "/o.json"}`, flow+`/actions/0/sourceId = "other"`),
		routes: fetchtest.Routes{"/o.json": fetchtest.JSON(`{"openapi": "3.1.0"}`)}, want: list("unknown-operation"), says: "change sourceId"},
	{name: "unknown route", edits: list(flow + `/actions/0 = {"id": "pier", "action": "POST /piers"}`), want: list("unknown-operation")},
	{name: "prose is thin, not dangling", edits: list(flow + `/actions/- = "Tell the traveller when to leave"`), want: list("thin-flow " + flow + "/actions/2")},
	{name: "repeated flow id", edits: list(`/flows/- = {"id": "next_ferry", "description": "Does nothing at all."}`), want: list("duplicate-flow-id /flows/1/id", "thin-flow")},
	{name: "repeated action id", edits: list(flow + `/actions/- = {"id": "pier", "sourceId": "ferries", "operationId": "listDepartures"}`), want: list("duplicate-action-id")},
	{name: "no links", edits: list(flow + `/links`), want: list("thin-flow " + flow)},
	{name: "no fields", edits: list(flow + `/fields`), want: list("thin-flow")},
	{name: "no id", edits: list(flow + `/id`), want: list("thin-flow")},
	{name: "lone action takes inputs by name", edits: list(flow+`/links`, flow+`/actions/1`, param+`/name = "name"`)},
	{name: "lone action lacks an input", edits: list(flow+`/links`, flow+`/actions/1`), want: list("input-unsupplied")},
	{name: "id in camel case", edits: list(`/sources/- = {"id": "sameAPI", "path": "/openapi.json"}`), want: list("id-not-snake-case")},
	{name: "action with the flow's id", edits: list(flow+`/actions/0/id = "next_ferry"`, flow+`/links/0/target/actionId = "next_ferry"`, flow+`/links/1/origin/actionId = "next_ferry"`), want: list("action-shadows-flow")},
	{name: "roadmap", edits: list(flow+`/for_each = "x"`, flow+`/actions/0/onError = {}`, flow+`/links/0/condition = "a"`), want: list("roadmap-feature", "roadmap-feature", "roadmap-feature")},
	{name: "roadmap words elsewhere", edits: list(flow+`/stream = false`, success+`/properties/pagination = {}`, flow+`/description = "Will retry in a loop on condition."`)},

	{name: "link to unknown action", edits: list(flow + `/links/1/target/actionId = "departure"`), want: list("link-unknown-action " + flow + "/links/1/target/actionId"), says: `"departures"`},
	{name: "link without target", edits: list(flow + `/links/1/target`), want: list("link-end-missing")},
	{name: "flow as null or absent", edits: list(flow+`/links/0/origin/actionId = null`, flow+`/links/2/target/actionId`)},
	{name: "top-level links", edits: list(`/links = [{"rel": "docs", "href": "/d"}, {"from": "pier.id", "to": "ghost.id"}]`), want: list("link-unknown-action /links/1/to")},
	{name: "bracket index", edits: origin("responses.success.piers[-1].id")},
	{name: "status as root", edits: origin("responses.200.piers.0.id"), want: list("link-path-unresolvable " + midOrigin), says: "responses.success.piers.0.id"},
	{name: "JSONPath", edits: origin("$.responses.success.piers.0.id"), want: list("link-path-unresolvable")},
	{name: "wildcard", edits: origin("responses.success.piers[*].id"), want: list("link-path-unresolvable")},
	{name: "empty brackets", edits: origin("responses.success.piers[].id"), want: list("link-path-unresolvable")},
	{name: "no path", edits: list(midOrigin), want: list("link-path-unresolvable")},
	{name: "writes a response", edits: list(midTarget + ` = "responses.success"`), want: list("link-path-unresolvable")},
	{name: "array without index", edits: origin("responses.success.piers.id"), want: list("link-field-undeclared"), says: "is an array"},
	{name: "index of a string", edits: origin("responses.success.piers.0.id[0]"), want: list("link-field-undeclared")},
	{name: "misspelt target is one finding", edits: list(midTarget + ` = "parameters.pierID"`), want: list("link-field-undeclared " + midTarget), says: `"pierId"`},
	{name: "undeclared flow input", edits: list(flow + `/links/0/origin/fieldPath = "parameters.quay"`), want: list("link-field-undeclared")},
	{name: "no request body", edits: list(midTarget + ` = "requestBody.pierId"`), want: list("link-field-undeclared"), says: "parameters.pierId"},
	{name: "object that lists no fields", edits: list(pier + ` = {"type": "object"}`)},
	{name: "object with a map", edits: list(pier + ` = {"properties": {"name": {}}, "additionalProperties": {"type": "string"}}`)},
	{name: "through combinators", edits: list(pier + ` = {"allOf": [{"properties": {"name": {}}}, {"oneOf": [{"properties": {"x": {}}}, {"anyOf": [{"properties": {"id": {}}}]}]}]}`)},
	{name: "not in any combinator", edits: list(pier + ` = {"allOf": [{"properties": {"name": {}}}, {"oneOf": [{"properties": {"x": {}}}]}]}`), want: list("link-field-undeclared")},
	{name: "literal brackets", edits: list(findPiers+`/parameters/0/name = "filter[name]"`, flow+`/links/0/target/fieldPath = "parameters.filter[name]"`)},
	{name: "literal dots", edits: list(findPiers+`/parameters/0/name = "pier.name"`, flow+`/links/0/target/fieldPath = "parameters.pier.name"`)},
	{name: "whole parameters", edits: list(param+`/name = "name"`, flow+`/links/0/origin/fieldPath = "parameters"`, flow+`/links/0/target/fieldPath = "parameters"`)},
	{name: "whole parameters lack one", edits: list(flow+`/links/0/origin/fieldPath = "parameters"`, flow+`/links/0/target/fieldPath = "parameters"`), want: list("input-unsupplied")},
	{name: "reads itself", edits: list(flow+`/links/1/origin/actionId = "departures"`, midOrigin+` = "responses.success.0.leavesAt"`), want: list("link-order")},
	{name: "object into a string", edits: origin("responses.success.piers.0"), want: list("link-type-mismatch")},
	{name: "integer into a path", edits: list(pier + `/properties/id/type = ["integer", "null"]`)},
	{name: "string into a JSON integer", edits: list(postBody, flow+`/links/- = {"origin": {"fieldPath": "parameters.pier"}, "target": {"actionId": "pier", "fieldPath": "requestBody.day"}}`), want: list("link-type-mismatch")},
	{name: "required parameter", edits: list(flow + `/links/1`), want: list("input-unsupplied " + flow + "/actions/1"), says: "pierId"},
	{name: "required body field", edits: list(postBody), want: list("input-unsupplied"), says: `requires "requestBody.day", which`},
	{name: "required with a default", edits: list(flow+`/links/0`, findPiers+`/parameters/0/schema/default = "North"`)},
}

const body = flow + `/fields/requestBody = {"content": {"application/json": {"schema": {"type": "object", "required": ["day"]}}}}`

var exampleCases = []ruleCase{
	{name: "wrong type", edits: list(example + `/seatsLeft = "many"`), want: list("example-mismatch " + example + "/seatsLeft")},
	{name: "two faults, one finding", edits: list(example + ` = {"seatsLeft": "many", "leavesAt": 8}`), want: list("example-mismatch")},
	{name: "null", edits: list(example + `/seatsLeft = null`), want: list("example-mismatch")},
	{name: "nullable", edits: list(example+`/seatsLeft = null`, success+`/properties/seatsLeft/nullable = true`)},
	{name: "format is not asserted", edits: list(success + `/properties/leavesAt/format = "email"`)},
	{name: "lookahead", edits: list(success + `/properties/leavesAt/pattern = "^(?!2)"`), want: list("example-unchecked")},
	{name: "of a parameter", edits: list(param + `/example = 7`), want: list("example-mismatch " + param + "/example")},
	{name: "of a body", edits: list(body, flow+`/fields/requestBody/content/application~1json/example = {}`), want: list("example-mismatch"), says: `"day"`},
	{name: "JSON in a string", edits: list(example + ` = "{\"seatsLeft\": 3}"`)},
	{name: "bad JSON in a string", edits: list(example + ` = "{seatsLeft: 3}"`), want: list("example-mismatch " + example)},
	{name: "attached", edits: list(`/examples = [{"flow": "next_ferry", "input": {"pier": "Old Dock"}}]`)},
	{name: "attached and wrong", edits: list(`/examples = [{"flow": "next_ferry", "input": {"pier": 4}}]`), want: list("example-mismatch /examples/0/input/pier")},
	{name: "attached to nothing", edits: list(`/examples = [{"flowId": "last_ferry"}]`), want: list("example-dangling /examples/0/flowId")},
	{name: "in a source", edits: list(pier + `/properties/id/example = 12`), want: list("source-example-mismatch")},
	{name: "no flow description", edits: list(flow + `/description`), want: list("flow-description-weak")},
	{name: "two words", edits: list(flow + `/description = "Finds ferries"`), want: list("flow-description-weak")},
	{name: "just the title", edits: list(flow+`/title = "Find the next ferry"`, flow+`/description = "find the next ferry."`), want: list("flow-description-weak")},
	{name: "Japanese", edits: list(flow + `/description = "桟橋を探して次の便を返します"`)},
	{name: "undescribed action", edits: list(findPiers + `/summary`), want: list("action-description-missing " + flow + "/actions/0")},
	{name: "action described in the document", edits: list(findPiers+`/summary`, flow+`/actions/0/description = "Looks the pier up."`)},
	{name: "undescribed parameter", edits: list(param + `/description`), want: list("parameter-description-missing " + param)},
	{name: "simple parameter without example", edits: list(param+`/example`, example), want: list("parameter-example-missing")},
	{name: "body without example", edits: list(body, param+`/example`, example), want: list("example-missing " + flow)},
	{name: "body with an example somewhere", edits: list(body)},
}

func auth(declaration string) []string { return list("/auth = " + declaration) }

func describe(text string) []string { return list(`/info/description = "` + text + `"`) }

const keyScheme = `api/components/securitySchemes/key = {"type": "apiKey", "in": "header", "name": "X-Key"}`

var securityCases = []ruleCase{
	{name: "bearer token", edits: describe("Send Bearer " + madeUp + "."), want: list("secret-exposed /info/description")},
	{name: "password field", edits: list(`/x-login = {"user": "ann", "password": "t1de&Table"}`), want: list("secret-exposed /x-login/password")},
	{name: "default of a key parameter", edits: list(flow + `/fields/parameters/- = {"name": "api_key", "description": "The key.", "default": "` + madeUp + `"}`), want: list("secret-exposed")},
	{name: "secret as a name", edits: list(`/x-keys/ghp_` + madeUp + ` = true`), want: list("secret-exposed")},
	{name: "secret in a source URL", edits: list(`/sources/0/path = "https://ann:` + madeUp + `@example.com/openapi.json"`), want: list("secret-exposed", "source-unreadable")},
	{name: "secret quoted by another rule", edits: list(`/x-login/client_secret = "`+madeUp+`"`, flow+`/actions/0/operationId = "`+madeUp+`"`), want: list("secret-exposed", "unknown-operation")},
	{name: "placeholders", edits: describe("Bearer $token, ?api_key=${API_KEY}, token={{key}}, password: xxxx, token: data.api_key")},
	{name: "password property", edits: list(success + `/properties/password = {"type": "string", "description": "The password to use."}`)},
	{name: "cursor", edits: list(example + `/next_page_token = "` + madeUp + `"`)},

	{name: "ftp source", edits: list(`/sources/0/path = "ftp://example.com/api.json"`), want: list("invalid-url /sources/0/path")},
	{name: "file reference", edits: list(success + ` = {"$ref": "file:///etc/passwd"}`), want: list("invalid-url")},
	{name: "server template", edits: list(`/servers = [{"url": "https://{region}.example.com:{port}/v1"}, {"url": "javascript:x"}]`), want: list("invalid-url /servers/1/url")},
	{name: "same origin, spelt out", edits: list(`/sources/0/path = "HTTPS://Example.com:443/openapi.json"`)},
	{name: "cross-origin source", edits: list(`/sources/0/path = "https://cdn.example.net/openapi.json"`), want: list("cross-origin-reference /sources/0/path")},
	{name: "cross-origin schema", edits: list(pier + ` = {"$ref": "https://cdn.example.net/p.json"}`), routes: fetchtest.Routes{"/p.json": fetchtest.JSON("{}")}, want: list("cross-origin-reference")},

	{name: "no auth", edits: list(`/auth = {"type": "none"}`, `/authentication = {"required": false}`, `/security = []`)},
	{name: "whole API key", edits: auth(`{"type": "apiKey", "in": "header", "name": "X-Key"}`), want: list("flow-needs-credentials")},
	{name: "schemes only define", edits: list(`/securitySchemes/b = {"type": "http", "scheme": "bearer"}`)},
	{name: "number", edits: auth(`7`), want: list("auth-malformed /auth")},
	{name: "key in the body", edits: auth(`{"type": "apiKey", "in": "body", "name": "k"}`), want: list("auth-malformed /auth/in")},
	{name: "requirement of no scheme", edits: list(`/security = [{"ticket": []}]`), want: list("auth-malformed /security/0/ticket")},
	{name: "operation requires no scheme", edits: list(findPiers + `/security = [{"ticket": []}]`), want: list("auth-malformed")},
	{name: "key without name", edits: list(`/sources/0/auth = {"type": "api_key", "in": "query"}`), want: list("auth-incomplete /sources/0/auth")},
	{name: "unknown type", edits: auth(`{"type": "semaphore"}`), want: list("auth-incomplete")},
	{name: "OAuth without scopes", edits: auth(`{"type": "oauth2", "issuer": "https://id.example.com"}`), want: list("oauth-incomplete")},
	{name: "OAuth without endpoints", edits: auth(`{"oauth2": {"scopes": ["read"]}}`), want: list("oauth-incomplete")},
	{name: "whole OAuth", edits: list(`/securitySchemes/o = {"type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": "/token", "scopes": {"read": "Read"}}}}`)},
	{name: "OAuth with a bad URL", edits: auth(`{"type": "oauth2", "tokenUrl": "ftp://x/t", "scopes": ["read"]}`), want: list("invalid-url /auth/tokenUrl")},

	{name: "side effects", edits: list(`api/paths/~1piers = {"post": {"operationId": "findPiers", "summary": "s", "responses": {"200": {"description": "d"}}, "parameters": [{"name": "name", "in": "query", "schema": {}}]}}`), want: list("flow-side-effects")},
	{name: "credentials", edits: list(keyScheme, `api/security = [{"key": []}]`), want: list("flow-needs-credentials")},
	{name: "optional credentials", edits: list(keyScheme, `api/security = [{"key": []}, {}]`)},
	{name: "public operations", edits: list(keyScheme, `api/security = [{"key": []}]`, findPiers+`/security = []`, departures+`/security = []`)},
	{name: "key as a parameter", edits: list(findPiers + `/parameters/- = {"name": "api_key", "in": "query", "required": true, "schema": {}}`), want: list("flow-needs-credentials")},
	{name: "402", edits: list(departures + `/responses/402 = {"description": "Pay."}`), want: list("flow-needs-payment")},
	{name: "payment extension", edits: list(departures + `/x-payment-info = {"price": 1}`), want: list("flow-needs-payment")},
}
