package mcp_test

import (
	"encoding/json"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/checks/internal/edittest"
	mcp "github.com/agentready/agentready/checks/mcp/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const pass, warn, fail = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail

var subject = mcp.New(mcp.Options{})

func seen(name string, routes fetchtest.Routes, status evidence.Status, want ...string) checktest.Case {
	return checktest.Case{Name: name, Routes: routes, Status: status, Want: want}
}

func with(option checktest.Option, c checktest.Case) checktest.Case {
	c.Options = append(c.Options, option)
	return c
}

func probed(name string, routes fetchtest.Routes, status evidence.Status, want ...string) checktest.Case {
	return with(checktest.WithProbe(), seen(name, routes, status, want...))
}

func served(name string, s server, status evidence.Status, want ...string) checktest.Case {
	return probed(name, site("/mcp", s.reply()), status, want...)
}

func TestRules(t *testing.T) {
	checktest.Cases(t, subject, slices.Concat(discoveryCases(), cardCases(), endpointCases(), handshakeCases(), toolCases(), longListCases()))
}

func discoveryCases() []checktest.Case {
	json := fetchtest.JSON
	return []checktest.Case{
		seen("sound", site(), pass),
		seen("absent", nil, warn, "absent"),
		with(checktest.AsOptional(), seen("absent and optional", nil, evidence.StatusNotApplicable)),
		seen("a page at every path", fetchtest.Routes{"*": fetchtest.HTML("<!doctype html><div id=app></div>")}, warn, "absent"),
		seen("JSON at every path", fetchtest.Routes{"*": json(`{"name": "NotFound"}`)}, warn, "absent"),
		seen("other JSON", fetchtest.Routes{cardPath: json(`{"hello": 1}`)}, warn, "absent", "other-format"),
		seen("an endpoint at a card's path", fetchtest.Routes{"/.well-known/mcp": status(405)}, warn, "absent"),
		seen("a catalog of other things", fetchtest.Routes{catalogPath: catalog("linkset", "/x")}, warn, "absent"),
		seen("a malformed catalog of other things", fetchtest.Routes{catalogPath: json(`{"entries": [}`)}, warn, "absent", "unverified"),
		seen("a malformed catalog", fetchtest.Routes{catalogPath: edited(catalog("mcp-server-card", "/x"), "]", ",]")}, fail, "malformed :1"),
		seen("a malformed card", site(cardPath, json("{\n,}")), fail, "malformed :2"),
		seen("a list for a card", site(cardPath, json(`[]`)), fail, "malformed"),
		seen("a busy path", fetchtest.Routes{cardPath: status(503)}, evidence.StatusError, "unreadable"),
		seen("a listed card is missing", site(cardPath, status(404)), fail, "broken-link /entries/0/url"),
		seen("an entry without a URL", fetchtest.Routes{catalogPath: catalog("mcp-server-card", "")}, fail, "broken-link /entries/0/url"),
		seen("a card only for its type", site(cardPath, fetchtest.Reply{Answer: func(req fetch.Request) fetchtest.Reply {
			if req.Accept == "application/mcp-server-card+json" {
				return card("/mcp")
			}
			return fetchtest.HTML("<!doctype html><h1>Tides</h1>")
		}}), pass),
		seen("a private card", fetchtest.Routes{catalogPath: catalog("mcp-server-card", "http://localhost/card")}, warn, "unreachable"),
		seen("an endpoint for a card", fetchtest.Routes{catalogPath: catalog("mcp-server-card", "/mcp"), "/mcp": stream("")}, warn, "endpoint-listed"),
		seen("a catalog lists itself", fetchtest.Routes{catalogPath: catalog("ai-catalog", catalogPath)}, warn, "catalog-loop /entries/0/url"),
		seen("two list each other", fetchtest.Routes{catalogPath: catalog("ai-catalog", "/b"), "/b": catalog("ai-catalog", catalogPath)}, warn, "catalog-loop"),
	}
}

func cardCases() []checktest.Case {
	json, none := fetchtest.JSON, status(404)
	return []checktest.Case{
		seen("an earlier draft", site(catalogPath, none, cardPath, json(`{"serverUrl": "/mcp", "tools": [{"name": "a.b"}]}`)), pass, "old-shape /serverUrl", "unlisted"),
		seen("no endpoint", site(cardPath, json(`{"name": "a"}`), "/mcp", none), fail, "no-endpoint"),
		seen("no endpoint, but a server", site(cardPath, json(`{"name": "a"}`)), warn, "endpoint-unnamed"),
		seen("a valid card without remotes", site(cardPath, card(), "/mcp", none), warn, "endpoint-unnamed"),
		seen("another card has the endpoint", site(cardPath, json(`{"name": "a"}`), "/.well-known/mcp.json", card("/mcp")), pass),
		seen("WebMCP", site(cardPath, json(`{"transport": {"type": "webmcp", "endpoint": "/"}}`)), fail, "no-endpoint /transport/type"),
		seen("a package", site(cardPath, json(`{"name": "a", "packages": [{"identifier": "a"}]}`)), warn, "local-only"),
		seen("a second address is bad", site(cardPath, card("/mcp", "example.com/mcp")), warn, "bad-address /remotes/1/url"),
		seen("a private address", site(cardPath, card("http://127.0.0.1:3000/mcp")), warn, "private-endpoint /remotes/0/url"),
		seen("plain HTTP", site(cardPath, card("http://example.com/mcp")), warn, "insecure-endpoint"),
		seen("variables", site(cardPath, card("https://{tenant}.example.com/mcp")), pass, "not-verified"),
		seen("a name without a slash", site(cardPath, edited(card("/mcp"), "com.example/", "")), pass, "card-form /name"),
		seen("no CORS", site(cardPath, json(card("/mcp").Body)), pass, "card-form"),
		seen("the registry's format", site(cardPath, json(edited(card("/mcp"), "v1/server-card", "2025-12-11/server").Body)), pass),
	}
}

func endpointCases() []checktest.Case {
	at := func(reply fetchtest.Reply) fetchtest.Routes { return site("/mcp", reply) }
	page, oldSSE := fetchtest.HTML("<!doctype html><h1>MCP</h1>"), stream("event: endpoint\ndata: /messages\n\n")
	return []checktest.Case{
		seen("a silent stream", at(stream("")), pass),
		seen("asks for a session", at(fetchtest.Reply{Status: 400, Body: "Mcp-Session-Id is required"}), pass),
		seen("asks for a token", at(status(401)), pass),
		seen("describes itself", at(fetchtest.JSON(`{"protocol": "MCP"}`)), pass),
		seen("405 everywhere", site("/agentready-no-such-file", status(405)), pass, "not-verified"),
		seen("refused", at(status(403)), pass, "not-verified"),
		seen("its own host is refused", at(fetchtest.Reply{Status: 421, Body: "Invalid Host header"}), warn, "host-refused"),
		probed("its own host is refused a POST", site("POST /mcp", fetchtest.Reply{Status: 403, Body: "Invalid Host: a"}), warn, "host-refused"),
		seen("busy", at(status(503)), evidence.StatusError, "unreadable"),
		seen("404", at(status(404)), warn, "suspect-endpoint /remotes/0/url"),
		seen("a page", at(page), warn, "suspect-endpoint"),
		seen("gone", at(status(410)), fail, "dead-endpoint"),
		seen("no such host", at(failing(fetch.CauseDNS)), fail, "dead-endpoint"),
		seen("the resolver is down", at(fetchtest.Reply{Err: &net.DNSError{IsTemporary: true}}), evidence.StatusError, "unreadable"),
		seen("a host that is private", at(failing(fetch.CauseBlocked)), warn, "private-endpoint"),
		seen("offline", at(failing(fetch.CauseOffline)), pass, "not-verified"),
		seen("a dead spare", site(cardPath, card("/old", "/mcp"), "/old", status(410)), warn, "dead-spare-endpoint /remotes/0/url"),
		seen("moved", site("https://example.com/mcp", fetchtest.Redirect("https://mcp.example.com/mcp")), warn, "endpoint-redirects"),
		seen("old SSE", at(oldSSE), pass),
		probed("old SSE, probed", site("/mcp", oldSSE, "POST /mcp", status(404)), warn, "one-era"),
		probed("old SSE as a spare", site(cardPath, card("/mcp", "/sse"), "/sse", oldSSE, "POST /sse", status(404)), pass),
		probed("404 to GET alone", site("GET /mcp", status(404)), pass),
		probed("500 to GET alone", site("GET /mcp", status(500)), pass),
		probed("a page, probed", at(page), fail, "dead-endpoint"),
		probed("a page that refuses POST", site("/mcp", page, "POST /mcp", status(403)), warn, "suspect-endpoint"),
		probed("a busy POST", site("POST /mcp", status(429)), evidence.StatusError, "unreadable"),
		probed("401 to POST alone", site("POST /mcp", status(401)), pass),
		probed("a POST is moved for good", site("POST /mcp", fetchtest.Reply{Status: 301, Header: http.Header{"Location": {"/mcp/"}}}), fail, "bad-handshake"),
		probed("a POST is sent elsewhere", site("POST /mcp", fetchtest.Reply{Status: 307, Header: http.Header{"Location": {"https://example.org/"}}}), warn, "endpoint-redirects"),
		probed("another site's card", site(catalogPath, catalog("mcp-server-card", "https://example.org/card"), "/card", card("/mcp"), cardPath, status(404)), pass, "not-verified"),
	}
}

func handshakeCases() []checktest.Case {
	opens := func(old, text string) server { return sound().with("initialize", edited(result(opening), old, text)) }
	stateless := func(page string) server {
		return server{"server/discover": result(discovery), "tools/list": result(page)}
	}
	return []checktest.Case{
		served("handshake", sound(), pass),
		served("both eras", sound().with("server/discover", result(discovery)), pass),
		served("discover is an error of the server", sound().with("server/discover", status(500)), pass),
		served("on a stream", sound().with("initialize", stream(": hi\n\ndata: "+result(opening).Body+"\n\n")), pass),
		served("stateless only", stateless(`{"resultType": "complete", "ttlMs": 0, "cacheScope": "public", "tools": [`+ports+`]}`), warn, "one-era"),
		served("stateless, without ttlMs", stateless(`{"resultType": "complete", "cacheScope": "public", "tools": [`+ports+`]}`), warn, "one-era", "tool-some-clients"),
		served("a key is wanted", server{"initialize": {Status: 400, Body: "Missing X-API-Key"}}, pass),
		served("no initialize, and discover is busy", server{"server/discover": status(503)}, evidence.StatusError, "unreadable"),
		served("other JSON-RPC", server{}, fail, "bad-handshake"),
		served("an unknown revision", opens("2025-06-18", "1.0"), fail, "bad-handshake"),
		served("no serverInfo", opens("serverInfo", "x"), fail, "bad-handshake"),
		served("another id", opens("$ID", "99"), fail, "bad-handshake"),
		served("a null error", opens(`"result"`, `"error": null, "result"`), fail, "bad-handshake"),
		served("no jsonrpc", opens(`"jsonrpc": "2.0",`, ""), fail, "bad-handshake"),
		served("text/plain", sound().with("initialize", fetchtest.Text(result(opening).Body)), fail, "bad-handshake"),
		served("a list for a capability", opens(`"tools"`, `"logging": [], "tools"`), warn, "handshake-some-clients"),
		served("the notification is refused", sound().with("notifications/initialized", status(400)), fail, "bad-handshake"),
		served("no reply", sound().with("initialize", stream(": ping\n\n")), warn, "no-reply"),
		served("no capabilities", opens(`"tools": {}`, ""), pass, "no-tools"),
		served("only resources", opens(`"tools"`, `"resources"`), pass),
	}
}

func toolCases() []checktest.Case {
	pages := func(text string) server { return sound().with("tools/list", result(text)) }
	named := func(name string) string { return strings.Replace(ports, "ports", name, 1) }
	taking := func(members string) string { return strings.Replace(ports, `"object"`, `"object", `+members, 1) }
	giving := func(schema string) string { return strings.Replace(ports, "{", `{"outputSchema": `+schema+",", 1) }
	var many []string
	for i := range 129 {
		many = append(many, named("t"+strconv.Itoa(i)))
	}
	header := taking(`"properties": {"a": {"type": "number", "x-mcp-header": "A"}}`)
	return []checktest.Case{
		served("an empty list", listing(), pass, "no-tools"),
		served("the list needs a token", sound().with("tools/list", status(401)), pass, "not-verified"),
		served("the list is an error", sound().with("tools/list", status(404)), fail, "bad-tool-list"),
		with(checktest.WithLimits(check.Limits{DocumentBytes: 1000}), served("a list beyond the limit", listing(slices.Repeat([]string{ports}, 30)...), evidence.StatusError, "not-verified", "unreadable")),
		served("a null cursor", pages(`{"tools": [`+ports+`], "nextCursor": null}`), fail, "bad-tool-list /result/nextCursor"),
		served("pages go round", pages(`{"tools": [`+ports+`], "nextCursor": "a"}`), warn, "endless-tool-list"),
		served("pages go on", pages(`{"tools": [`+ports+`], "nextCursor": "$NEXT"}`), warn, "endless-tool-list"),
		served("a bad tool on page 2", pages(`{"tools": [`+ports+`], "nextCursor": "2"}`).with("tools/list2", result(`{"tools": [{"name": "b", "inputSchema": {}}]}`)), fail, "tool-rejected /result/tools/0/inputSchema"),
		served("a null tool", listing("null"), fail, "tool-rejected"),
		served("a list as the output", listing(giving(`{"type": "array"}`)), fail, "tool-rejected"),
		served("true as a schema", listing(taking(`"properties": {"a": true}`)), warn, "tool-some-clients"),
		served("oneOf at the top", listing(taking(`"oneOf": [{}]`)), warn, "tool-some-clients"),
		served("a dangling reference", listing(giving(`{"type": "object", "properties": {"a": {"$ref": "#/$defs/a"}}}`)), warn, "tool-some-clients"),
		served("a property called $ref", listing(giving(`{"type": "object", "properties": {"$ref": {"$ref": "#"}, "type": {"const": {"type": 1}}}}`)), pass),
		served("a header, in the earlier era", listing(header), pass),
		served("a header, in both eras", listing(header).with("server/discover", result(discovery)), warn, "tool-some-clients"),
		served("names", listing(ports, ports, named("a.b"), named(""), named(strings.Repeat("a", 113)), named(strings.Repeat("a", 64))), warn,
			"tool-name /result/tools/1/name", "tool-name /result/tools/2/name", "tool-name /result/tools/3/name", "tool-name /result/tools/4/name"),
		served("what clients shorten", listing(named(strings.Repeat("a", 70)+`", "description": "`+strings.Repeat("é", 4097))), pass,
			"tool-shortened /result/tools/0/name", "tool-shortened /result/tools/0/description"),
		served("an argument with brackets", listing(taking(`"properties": {"a[b]": {}}`)), warn, "tool-argument-name"),
		served("odd names inside an argument", listing(taking(`"properties": {"2.a-b": {"properties": {"a b": {}}}}`)), pass),
		served("an array without items", listing(taking(`"properties": {"a": {"anyOf": [{"type": "array"}]}}`)), warn, "tool-array-without-items"),
		served("an array in a default", listing(taking(`"properties": {"a": {"type": "array", "items": {}, "default": {"type": "array"}}}`)), pass),
		served("a bound of draft 4", listing(taking(`"properties": {"a": {"exclusiveMinimum": true}}`)), warn, "tool-invalid-schema"),
		served("required on a property", listing(taking(`"properties": {"a": {"required": true}}`)), warn, "tool-invalid-schema"),
		served("a nil slice", listing(taking(`"properties": {"a": {"enum": null}}`)), warn, "tool-invalid-schema"),
		served("an unknown type", listing(taking(`"properties": {"a": {"type": "int"}}`)), warn, "tool-invalid-schema"),
		served("a reference to nothing", listing(taking(`"properties": {"a": {"$ref": "#/components/schemas/A"}}`)), warn, "tool-invalid-schema"),
		served("a reference to a file", listing(taking(`"properties": {"a": {"$ref": "a.json"}}`)), warn, "tool-invalid-schema"),
		served("arguments named like keywords", listing(taking(`"properties": {"required": {"$ref": "#"}, "exclusiveMinimum": {"default": null}}`)), pass),
		served("a header inside a list", listing(taking(`"properties": {"a": {"items": {"type": "string", "x-mcp-header": "A"}}}`)).
			with("server/discover", result(discovery)), warn, "tool-some-clients"),
		served("128 tools", listing(many[:128]...), pass),
		served("129 tools", listing(many...), pass, "many-tools"),
		served("an empty cursor for the end", pages(`{"tools": [`+ports+`], "nextCursor": ""}`), pass),
		probed("an empty cursor leads on", site("/mcp", fetchtest.Reply{Answer: func(req fetch.Request) fetchtest.Reply {
			if strings.Contains(string(req.Body), `"cursor":""`) {
				return listing(`{"name": "b"}`).reply().Answer(req)
			}
			return pages(`{"tools": [` + ports + `], "nextCursor": ""}`).reply().Answer(req)
		}}), fail, "tool-rejected"),
	}
}

func TestWhatAProbeSends(t *testing.T) {
	fake := fetchtest.New(site())
	checktest.Run(t, subject, fake, checktest.WithProbe())
	var sent []string
	for _, req := range fake.Requests() {
		if req.Method != http.MethodGet {
			_, method, _ := strings.Cut(string(req.Body), `"method":"`)
			method, _, _ = strings.Cut(method, `"`)
			sent = append(sent, strings.Join([]string{req.Method, method, req.Header.Get("Mcp-Session-Id"), req.Header.Get("Mcp-Protocol-Version")}, "|"))
		}
	}
	want := []string{"POST|initialize||", "POST|notifications/initialized|s1|2025-06-18", "POST|server/discover||2026-07-28", "POST|tools/list|s1|2025-06-18", "DELETE||s1|2025-06-18"}
	if !slices.Equal(sent, want) {
		t.Errorf("sent %q, want %q", sent, want)
	}
}

func longListCases() []checktest.Case {
	tool := func(padding int) string {
		return `{"tools": [{"name": "t$NEXT", "inputSchema": {"type": "object"}}], "pad": "` + strings.Repeat("x", padding) + `", "nextCursor": "$NEXT"}`
	}
	paged := func(padding int) server { return sound().with("tools/list", result(tool(padding))) }
	unread := []string{"not-verified", "unreadable"}
	return []checktest.Case{
		served("25 pages", paged(0).with("tools/list24", result(`{"tools": []}`)), pass),
		served("more pages than are read", paged(0), evidence.StatusError, unread...),
		served("pages share one limit", paged(3<<20).with("tools/list2", result(`{"tools": []}`)), evidence.StatusError, unread...),
		served("one large page", paged(5<<20), evidence.StatusError, unread...),
		served("a large stream", sound().with("tools/list", stream("data: "+result(tool(5<<20)).Body+"\n\n")), evidence.StatusError, unread...),
	}
}

func TestTheSessionEndsWhenTimeRunsOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		endless := sound().with("tools/list", result(`{"tools": [{"name": "t$NEXT", "inputSchema": {"type": "object"}}], "nextCursor": "$NEXT"}`))
		web := fetchtest.New(site("/mcp", fetchtest.Reply{Answer: func(req fetch.Request) fetchtest.Reply {
			time.Sleep(4 * time.Second)
			return endless.reply().Answer(req)
		}}))
		checktest.Run(t, subject, web, checktest.WithProbe())
		if !slices.ContainsFunc(web.Requests(), func(r fetch.Request) bool { return r.Method == http.MethodDelete }) {
			t.Error("no DELETE was sent")
		}
	})
}

func TestAFolderShowsNoEndpoint(t *testing.T) {
	files := fstest.MapFS{
		cardPath[1:]:    {Data: []byte(card("/mcp", "/").Body)},
		catalogPath[1:]: {Data: []byte(catalog("mcp-server-card", "/mcp/server-card").Body)},
		"index.html":    {Data: []byte("<!doctype html><h1>Tides</h1>")},
	}
	got := checktest.Run(t, subject, fetch.FS(files), checktest.WithProbe())
	got.Want(t, "unverified", "unlisted", "not-verified /remotes/0/url", "not-verified /remotes/1/url")
	if got.Status != pass {
		t.Errorf("status %s", got.Status)
	}
}

func TestLocalFiles(t *testing.T) {
	for text, want := range map[string][]string{
		"\uFEFF" + card("/mcp").Body:  {"not-verified"},
		`{"endpoint": "/mcp"}`:        {"old-shape", "not-verified"},
		`{}`:                          {"no-endpoint"},
		`{`:                           {"malformed"},
		catalog("linkset", "/x").Body: nil,
		catalog("mcp-server-card", "none.json").Body:             {"broken-link"},
		catalog("mcp-server-card", "https://example.com/c").Body: {"unverified"},
	} {
		checktest.RunFile(t, subject, fstest.MapFS{"card.json": {Data: []byte(text)}}, "card.json").Want(t, want...)
	}
}

func TestEdits(t *testing.T) {
	broken := edited(edited(card("/mcp"), "v1/server-card", "mcp-card"), "streamable-http", "http")
	got := checktest.Run(t, subject, fetchtest.New(site(cardPath, broken)))
	if mended := edittest.Apply(broken.Body, got.Findings()); mended != card("/mcp").Body {
		t.Errorf("the edits give %s", mended)
	}
}

// Whatever a server answers, the check sends only its fixed messages, and ends the session last.
func FuzzReplies(f *testing.F) {
	f.Add(opening, `{"tools": [`+ports+`, {"name": "", "inputSchema": {"type": "object", "x-mcp-header": "a"}, "outputSchema": {"type": "object", "$ref": "#/a"}}]}`)
	f.Fuzz(func(t *testing.T, first, page string) {
		initialize := result(first)
		initialize.Header = sound()["initialize"].Header
		s := sound().with("initialize", initialize).with("server/discover", result(discovery)).with("tools/list", result(page))
		web := fetchtest.New(site("/mcp", s.reply()))
		checktest.Run(t, subject, web, checktest.WithProbe())
		sent := slices.DeleteFunc(web.Requests(), func(r fetch.Request) bool { return r.Method == http.MethodGet })
		for _, r := range sent[:len(sent)-1] {
			var call struct{ Method string }
			known := []string{"initialize", "notifications/initialized", "server/discover", "tools/list"}
			if err := json.Unmarshal(r.Body, &call); err != nil || !slices.Contains(known, call.Method) {
				t.Errorf("sent %s %s", r.Method, r.Body)
			}
		}
		if last := sent[len(sent)-1]; first == opening && last.Method != http.MethodDelete {
			t.Errorf("ended with %s %s", last.Method, last.Body)
		}
	})
}
