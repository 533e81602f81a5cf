package openapi_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check/checktest"
	openapi "github.com/agentready/agentready/checks/openapi/v2_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const head = "openapi: 3.0.3\ninfo: {title: Tides, version: '1'}\n"

const tides = head + `servers: [{url: /v1}]
security: [{key: []}]
paths:
  /ports/{id}:
    parameters: [{name: id, in: path, required: true, description: The port., schema: {type: string}}]
    get:
      operationId: getPort
      summary: Read a port.
      responses:
        200: {description: It., content: {application/json: {schema: {$ref: '#/components/schemas/Port'}}}}
    put:
      operationId: putPort
      description: Replace a port.
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Port'}}, image/png: {}}}
      responses:
        204: {description: Done.}
components:
  schemas:
    Port: {type: object, properties: {next: {$ref: '#/components/schemas/Port'}}}
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
`

const swagger = `{"swagger": "2.0", "info": {"title": "Tides", "version": "1"}, "host": "api.example.com",
"securityDefinitions": {"b": {"type": "basic"}}, "security": [{"b": []}],
"paths": {"/ports": {"post": {"operationId": "add", "summary": "Add a port.",
  "parameters": [{"name": "name", "in": "formData", "type": "string", "description": "Its name."}],
  "responses": {"201": {"description": "It.", "schema": {"type": "object"}}}}}}}`

const catalog = "/.well-known/api-catalog"

func linking(header string) fetchtest.Reply {
	return fetchtest.Reply{Header: http.Header{"Link": {header}}}
}

func site(description string) fetchtest.Routes {
	return fetchtest.Routes{"/": linking("</spec>; rel=service-desc"), "/spec": fetchtest.Text(description)}
}

// edited serves tides with each old text replaced by the new one that follows it.
func edited(pairs ...string) fetchtest.Routes {
	return site(strings.NewReplacer(pairs...).Replace(tides))
}

func with(routes fetchtest.Routes, path string, reply fetchtest.Reply) fetchtest.Routes {
	routes[path] = reply
	return routes
}

type testCase struct {
	name   string
	routes fetchtest.Routes
	status evidence.Status
	want   []string
}

func cases() []testCase {
	const pass, warn, fail = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail
	const unread, none = evidence.StatusError, evidence.StatusNotApplicable
	const port, get, put = "#/components/schemas/Port", " /paths/~1ports~1{id}/get", " /paths/~1ports~1{id}/put"
	const security, schemes = "security: [{key: []}]\n", "  securitySchemes:\n    key: {type: apiKey, in: header, name: X-Key}\n"
	const header = "parameters: [{name: authorization, in: header, description: A token., schema: {}}, "
	down := fetchtest.Reply{Status: http.StatusBadGateway}
	return []testCase{
		{"clean", site(tides), pass, nil},
		{"Swagger", site(swagger), pass, nil},
		{"only webhooks", site("openapi: 3.1.0\ninfo: {title: T, version: '1'}\nwebhooks: {tide: {post: {}}}"), pass, nil},
		{"public by its own word", edited(security, "security: []\n"), pass, nil},
		{"public and read-only", edited(security, "", schemes, "", "put:", "x-put:"), pass, nil},
		{"a local server after a public one", edited("{url: /v1}", "{url: 'https://{r}.example.net', variables: {r: {default: eu}}}, {url: 'http://localhost'}"), pass, nil},
		{"a local server first", edited("{url: /v1}", "{url: 'http://localhost'}, {url: /v1}"), warn, []string{"local-server /servers/0/url"}},
		{"a placeholder", edited("/v1", "'https://YOUR_DOMAIN/v1'"), warn, []string{"placeholder-server /servers/0/url"}},
		{"a placeholder in brackets", edited("/v1", "'https://<host>/v1'"), warn, []string{"placeholder-server"}},
		{"a borrowed example", edited("/v1", "'https://api.example.org/v1'"), warn, []string{"placeholder-server"}},
		{"a name that merely starts so", edited("/v1", "'https://api.yourtides.io/v1'"), pass, nil},
		{"plain HTTP", edited("/v1", "'http://example.com/v1'"), warn, []string{"plain-http-server /servers/0/url"}},
		{"two long ids", edited("getPort", strings.Repeat("a", 65), "putPort", strings.Repeat("b", 65)), warn, []string{"long-operation-id" + get + "/operationId"}},
		{"the longest id", edited("getPort", strings.Repeat("a", 64)), pass, nil},
		{"a GET with a body", edited("summary: Read", "requestBody: {required: true, content: {text/plain: {}}}\n      summary: Read"), warn, []string{"get-needs-body" + get + "/requestBody"}},
		{"a GET that may have one", edited("summary: Read", "requestBody: {content: {text/plain: {}}}\n      summary: Read"), pass, nil},
		{"a credential as a parameter", edited(security, "", schemes, "", "parameters: [", header), warn, []string{"credential-as-parameter"}},
		{"the same beside a scheme", edited("parameters: [", header), pass, nil},
		{"schemas in another file", with(edited(port, "port.json"), "/port.json", fetchtest.JSON(`{"type": "object"}`)), pass, nil},
		{"a spreadsheet", edited("It., content: {application/json: {schema: {$ref: '"+port+"'}}}", "It., content: {application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}}"), pass, nil},
		{"streamed items", edited("3.0.3", "3.2.0", "It., content: {application/json: {schema:", "It., content: {application/jsonl: {itemSchema:"), pass, nil},
		{"styles of 3.2", edited("3.0.3", "3.2.0", "parameters: [", "parameters: [{name: c, in: cookie, style: cookie, description: C., schema: {}}, "+
			"{name: q, in: query, style: deepObject, explode: false, description: Q., schema: {}}, "), pass, nil},
		{"a reference within an $id", edited("3.0.3", "3.1.0", "properties: {next: {$ref: '"+port+"'}}", "$id: 'https://a.example/port', items: {$ref: '#/$defs/a'}, $defs: {a: {}}"), pass, nil},
		{"a reference by $self", edited("3.0.3", "3.2.0\n$self: https://example.com/api", port, "https://example.com/api"+port), pass, nil},
		{"what stands beside a reference in 3.0", edited("next: {$ref", "next: {type: dict, $ref"), pass, nil},

		{"no API", nil, none, nil},
		{"app shell", fetchtest.Routes{"*": fetchtest.HTML("<!doctype html><div id=app>")}, none, nil},
		{"catch-all", fetchtest.Routes{"*": fetchtest.JSON(`{"error": "not found"}`)}, none, nil},
		{"empty catalog", fetchtest.Routes{catalog: fetchtest.JSON(`{"linkset": []}`)}, none, nil},
		{"home page down", fetchtest.Routes{"/": down}, unread, []string{"unreadable"}},
		{"description down", with(site(""), "/spec", down), unread, []string{"unreadable"}},
		{"only a manual", fetchtest.Routes{"/": fetchtest.HTML("<html>\n<link rel=service-doc href=/docs>")}, warn, []string{"absent :2"}},
		{"only endpoints", fetchtest.Routes{catalog: fetchtest.JSON(`{"linkset": [{"item": [{"href": "/api"}]}]}`)}, warn, []string{"absent /linkset/0/item/0/href"}},
		{"another format", site("asyncapi: 3.0.0"), warn, []string{"absent"}},
		{"cut short", site(swagger[:100]), fail, []string{"unusable :2"}},
		{"no version", site("paths: {}"), fail, []string{"unusable :1"}},
		{"junk at a usual path", fetchtest.Routes{"/openapi.json": fetchtest.JSON("[]")}, fail, []string{"unusable"}},
		{"dead link", fetchtest.Routes{"/": linking("</spec>; rel=service-desc")}, warn, []string{"broken-link"}},
		{"link to a viewer", site("<!doctype html>"), warn, []string{"broken-link"}},
		{"link to a local file", fetchtest.Routes{"/": linking("<file:///spec>; rel=service-desc")}, warn, []string{"broken-link"}},
		{"dead link beside a guess", fetchtest.Routes{"/": linking("</spec>; rel=service-desc"), "/swagger.json": fetchtest.JSON(swagger)}, warn, []string{"broken-link"}},
		{"catalog of another shape", with(site(tides), catalog, fetchtest.JSON(`{"links": []}`)), pass, nil},
		{"catalog cut short", fetchtest.Routes{catalog: fetchtest.JSON(`{"linkset": [`)}, none, nil},
		{"guessed", fetchtest.Routes{"/openapi.yaml": fetchtest.Text(tides)}, pass, []string{"unlinked"}},
		{"preview", with(with(site(tides), "/", linking("<https://live.example/spec>; rel=service-desc")),
			"https://live.example/spec", fetchtest.Reply{Err: &fetch.Error{Cause: fetch.CauseOffline}}), pass, []string{"other-host"}},
		{"many descriptions", with(with(site(tides), "/", linking("</spec>; rel=service-desc, </spec?2>; rel=service-desc, </down>; rel=service-desc, </4>; rel=service-desc")),
			"/down", down), pass, []string{"not-examined", "not-examined"}},

		{"unknown version", edited("3.0.3", "1.0.0"), fail, []string{"unknown-version /openapi"}},
		{"no paths", site(head + "components: {}"), fail, []string{"no-paths"}},
		{"paths as a list", site(head + "paths: []"), fail, []string{"no-paths /paths"}},
		{"no operations", site(head + "paths: {}"), warn, []string{"no-operations /paths"}},
		{"one missing definition", edited("    Port:", "    Harbour:"), fail, []string{"broken-reference :12"}},
		{"a missing item schema", edited("3.0.3", "3.2.0", "image/png: {}", "application/jsonl: {itemSchema: {$ref: '#/a'}}"), fail, []string{"broken-reference :16"}},
		{"a missing file", edited(port, "port.json"), fail, []string{"broken-reference :12"}},
		{"a local file", edited(port, "file:///port.json"), fail, []string{"broken-reference :12"}},
		{"an unreadable file", with(edited(port, "port.json"), "/port.json", down), unread, []string{"unreadable"}},
		{"another site's file", edited(port, "https://other.example/port.json"), pass, []string{"unverified-reference :12"}},
		{"no info", edited("info:", "x-info:"), fail, []string{"no-info"}},
		{"no title", edited("title: Tides, ", ""), warn, []string{"invalid :2"}},
		{"path without a slash", edited("/ports/", "ports/"), warn, []string{"invalid :6"}},
		{"path that is no object", edited("paths:", "paths:\n  /a: soon"), warn, []string{"invalid /paths/~1a"}},
		{"an endless path", edited("paths:", "paths:\n  ? /"+strings.Repeat("{", 9000)+"\n  : {}"), warn, []string{"invalid :6"}},
		{"repeated key", edited("summary: Read", "summary: A\n      summary: Read"), warn, []string{"invalid :11"}},
		{"optional path parameter", edited("required: true, ", ""), warn, []string{"invalid :7"}},
		{"bad servers", edited("{url: /v1}", "/v1, {url: 'https://{r}.example.com'}"), warn, []string{"invalid /servers/0", "invalid /servers/1/url"}},
		{"servers as a string", edited("[{url: /v1}]", "/v1"), warn, []string{"invalid /servers"}},
		{"bad schema", edited("type: object", "type: dict"), warn, []string{"bad-schema /components/schemas/Port/type"}},
		{"built for localhost", edited("/v1", "'http://localhost:8000'"), warn, []string{"local-server /servers/0/url"}},
		{"Swagger on localhost", site(strings.Replace(swagger, "api.example.com", "localhost:8000", 1)), warn, []string{"local-server /host"}},

		{"no id", edited("operationId: getPort", "x-id: 1"), warn, []string{"missing-operation-id" + get}},
		{"same id", edited("putPort", "getPort"), warn, []string{"duplicate-operation-id" + put + "/operationId"}},
		{"no summary", edited("Read a port.", "' '"), warn, []string{"undescribed-operation" + get}},
		{"bare parameter", edited("description: The port., ", ""), pass, []string{"undescribed-parameters :7"}},
		{"no schemas", edited("{schema: {$ref: '"+port+"'}}", "{}"), warn, []string{"no-request-schema" + put + "/requestBody", "no-response-schema" + get + "/responses/200"}},
		{"no content", edited("It., content", "It., x-content"), warn, []string{"no-response-schema :12"}},

		{"unknown scheme", edited("[{key:", "[{keys:"), warn, []string{"unknown-security-scheme :4"}},
		{"requirement as a name", edited("[{key: []}]", "[key]"), warn, []string{"invalid /security/0"}},
		{"scheme of no known type", edited("apiKey", "token"), warn, []string{"bad-security-scheme /components/securitySchemes/key/type"}},
		{"scheme without a name", edited(", name: X-Key", ""), warn, []string{"bad-security-scheme :23"}},
		{"scheme never used", edited(security, ""), warn, []string{"undeclared-security /components/securitySchemes"}},
		{"silent writes", edited(security, "", schemes, ""), warn, []string{"undeclared-security" + put}},
		{"silent 401", edited(security, "", schemes, "", "204", "401"), warn, []string{"undeclared-security" + put + "/responses/401"}},
	}
}

func TestEvidence(t *testing.T) {
	c := openapi.New(openapi.Options{Paths: []string{"/v3/api-docs"}})
	text := strings.Replace(tides, "operationId: getPort", "security: [{}]", 1)
	got := checktest.Run(t, c, fetchtest.New(fetchtest.Routes{"/v3/api-docs": fetchtest.Text(text)}))
	described, _ := evidence.As[openapi.Descriptions](got.Step("validate-description").Evidence)
	ids, _ := evidence.As[openapi.OperationIDs](got.Step("operation-ids").Evidence)
	security, _ := evidence.As[openapi.Security](got.Step("declared-security").Evidence)
	for _, diff := range []string{
		cmp.Diff([]openapi.API{{URL: checktest.Origin + "/v3/api-docs", Version: "3.0.3", Title: "Tides", APIVersion: "1", OperationCount: 2}}, described.APIs),
		cmp.Diff(openapi.Coverage{OperationCount: 2, MetCount: 1}, ids.Coverage),
		cmp.Diff(openapi.Security{Schemes: []string{"key"}, ProtectedCount: 1, PublicCount: 1}, security),
	} {
		if diff != "" {
			t.Error(diff)
		}
	}
}

func TestReferencesBringInFewFiles(t *testing.T) {
	text := head + "paths:\n"
	for i := range 200 {
		text += fmt.Sprintf("  /p%d: {$ref: 'path.json?%[1]d'}\n", i)
	}
	got := checktest.Run(t, openapi.New(openapi.Options{}), fetchtest.New(with(site(text), "/path.json", fetchtest.JSON("{}"))))
	if got.Want(t, "unverified-reference :20"); len(got.Requests) != 19 {
		t.Errorf("made %d requests", len(got.Requests))
	}
}

func FuzzCheck(f *testing.F) {
	for _, tt := range append(cases(), faults()...) {
		f.Add(tt.routes["/spec"].Body)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := checktest.Run(t, standard(), fetchtest.New(site(text))); got.Status == evidence.StatusNotApplicable {
			t.Error("a service-desc link is a sign of an API")
		}
	})
}
