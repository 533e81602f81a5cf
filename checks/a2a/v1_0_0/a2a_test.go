package a2a

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const (
	agent = `"name": "Ferry desk", "description": "Books crossings.", "version": "2.1.0", "capabilities": {"streaming": true},
		"defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"],
		"skills": [{"id": "book", "name": "Book", "description": "Books a seat.", "tags": ["travel"]}]`
	old     = `"protocolVersion": "0.3.0", "url": "https://example.com/a2a", "preferredTransport": "JSONRPC"`
	entry   = `{"url": "https://example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}`
	current = `"supportedInterfaces": [` + entry + `]`

	card03   = "{" + agent + ", " + old + "}"
	card10   = "{" + agent + ", " + current + "}"
	cardBoth = "{" + agent + ", " + old + ", " + current + "}"
)

func rpcError(code string) fetchtest.Reply {
	return fetchtest.JSON(`{"jsonrpc": "2.0", "id": 1, "error": {"code": ` + code + `, "message": "No"}}`)
}

// site serves a card with some replacements, and a working agent.
func site(card string, replacements ...string) fetchtest.Routes {
	return fetchtest.Routes{cardPath: fetchtest.JSON(strings.NewReplacer(replacements...).Replace(card)), "/a2a": rpcError("-32600"), "POST /a2a": rpcError("-32001")}
}

func with(routes fetchtest.Routes, key string, reply fetchtest.Reply) fetchtest.Routes {
	routes[key] = reply
	return routes
}

func TestRules(t *testing.T) {
	const pass, warn, fail = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail
	probe := []checktest.Option{checktest.WithProbe()}
	page := fetchtest.HTML("<!doctype html><h1>Ferries</h1>")
	posted := func(reply fetchtest.Reply) fetchtest.Routes { return with(site(card10), "POST /a2a", reply) }
	rest := func(reply fetchtest.Reply) fetchtest.Routes {
		return with(site(card10, "JSONRPC", "HTTP+JSON"), "/a2a/tasks/"+noSuchTask, reply)
	}
	tenanted := fetchtest.Reply{Answer: func(req fetch.Request) fetchtest.Reply {
		if strings.Contains(string(req.Body), `"tenant":"quay"`) {
			return rpcError("-32001")
		}
		return rpcError("-32601")
	}}
	mcpCard := fetchtest.JSON(`{"name": "example/ferry", "remotes": [{"type": "streamable-http", "url": "https://example.com/a2a"}]}`)
	one := func(findings ...string) []string { return append(findings, "one-version") }
	checktest.Cases(t, New(Options{}), []checktest.Case{
		{Name: "both versions", Routes: site(cardBoth), Status: pass},
		{Name: "both versions, probed", Routes: site(cardBoth), Options: probe, Status: pass},
		{Name: "0.3", Routes: site(card03), Status: pass, Want: one()},
		{Name: "1.0 with a home page", Routes: site(card10, `"name": "Ferry`, `"url": "https://example.com/", "name": "Ferry`), Status: pass, Want: one()},
		{Name: "gRPC", Routes: site(card10, "JSONRPC", "GRPC", "https://example.com/a2a", "example.com:443"), Status: pass, Want: one()},

		{Name: "absent", Status: warn, Want: []string{"absent"}},
		{Name: "absent and optional", Options: []checktest.Option{checktest.AsOptional()}, Status: evidence.StatusNotApplicable},
		{Name: "another agent.json", Routes: fetchtest.Routes{oldPath: fetchtest.JSON(`{"site": "Ferries", "url": "/"}`)}, Want: []string{"absent", "other-format"}},
		{Name: "another agent.json beside a card", Routes: with(site(cardBoth), oldPath, fetchtest.JSON(`{"site": `)), Status: pass},
		{Name: "old path", Routes: with(with(site(""), cardPath, page), oldPath, fetchtest.JSON(cardBoth)), Status: warn, Want: []string{"old-path"}},
		{Name: "malformed", Routes: site(`{"name": }`), Status: fail, Want: []string{"malformed :1"}},
		{Name: "a project", Routes: site(`{"name": "Ferries", "url": "https://example.com/"}`), Status: fail, Want: []string{"not-a-card"}},

		{Name: "no interface", Routes: site(card10, entry, ""), Status: fail, Want: []string{"no-interface /supportedInterfaces"}},
		{Name: "only binding misspelt", Routes: site(card10, "JSONRPC", "JSON-RPC"), Status: fail, Want: []string{"no-interface /supportedInterfaces/0/protocolBinding"}},
		{Name: "only binding misnamed", Routes: site(card10, "protocolBinding", "transport"), Status: fail, Want: []string{"no-interface /supportedInterfaces/0/transport"}},
		{Name: "only binding unknown", Routes: site(card03, "JSONRPC", "MCP"), Status: fail, Want: []string{"no-interface /preferredTransport"}},
		{Name: "address of the wrong type", Routes: site(card10, `"https://example.com/a2a"`, "7"), Status: fail, Want: []string{"no-interface /supportedInterfaces/0/url"}},
		{Name: "binding of its own", Routes: site(card10, "JSONRPC", "https://example.com/ws"), Status: warn, Want: []string{"custom-binding"}},
		{Name: "a spare binding", Routes: site(cardBoth, entry, entry+`, {"url": "wss://example.com", "protocolBinding": "WS"}`), Status: pass, Want: []string{"unused-interface"}},
		{Name: "lower case", Routes: site(card10, "JSONRPC", "jsonrpc"), Status: warn, Want: one("bad-interface /supportedInterfaces/0/protocolBinding")},
		{Name: "no preferredTransport", Routes: site(card03, "preferredTransport", "x"), Status: warn, Want: one("bad-interface /url")},
		{Name: "no protocolVersion", Routes: site(card10, "protocolVersion", "x"), Status: warn, Want: one("bad-interface /supportedInterfaces/0")},
		{Name: "a version of MCP", Routes: site(card10, `"1.0"`, `"2025-06-18"`), Status: warn, Want: one("bad-interface /supportedInterfaces/0/protocolVersion")},
		{Name: "no tags", Routes: site(cardBoth, `, "tags": ["travel"]`, ""), Status: warn, Want: []string{"missing-member /skills/0"}},
		{Name: "a list of capabilities", Routes: site(cardBoth, `{"streaming": true}`, "[]"), Status: warn, Want: []string{"wrong-type /capabilities"}},
		{Name: "a scheme of 0.3 in 0.3", Routes: site(card03, `"version"`, `"securitySchemes": {"t": {"type": "http"}}, "version"`), Status: pass, Want: one()},
		{Name: "a scheme of 0.3 in 1.0", Routes: site(card10, `"version"`, `"securitySchemes": {"t": {"type": "http"}}, "version"`), Status: warn, Want: one("security-scheme")},
		{Name: "byte-order mark", Routes: site("\ufeff" + cardBoth), Status: warn, Want: []string{"encoding"}},

		{Name: "relative", Routes: site(cardBoth, "https://example.com", ""), Status: warn, Want: []string{"bad-address"}},
		{Name: "no scheme", Routes: site(card10, "https://", ""), Status: warn, Want: one("bad-address")},
		{Name: "plain HTTP", Routes: site(card10, "https:", "http:"), Status: warn, Want: one("bad-address")},
		{Name: "private", Routes: site(cardBoth, "https://example.com", "http://localhost:9999"), Status: warn, Want: []string{"private-address"}},
		{Name: "404 to a GET", Routes: with(site(cardBoth), "/a2a", fetchtest.Reply{Status: 404}), Status: pass, Want: []string{"endpoint-unproved"}},
		{Name: "405 to a GET", Routes: with(site(cardBoth), "/a2a", fetchtest.Reply{Status: 405}), Status: pass},
		{Name: "a page to a GET", Routes: with(site(cardBoth), "/a2a", page), Status: warn, Want: []string{"endpoint-suspect"}},
		{Name: "a page to a GET, probed", Routes: with(site(cardBoth), "/a2a", page), Options: probe, Status: pass},
		{Name: "MCP", Routes: with(site(cardBoth), "/.well-known/mcp/server-card.json", mcpCard), Status: warn, Want: []string{"endpoint-suspect"}},
		{Name: "MCP, probed", Routes: with(posted(rpcError("-32601")), "/.well-known/mcp/server-card.json", mcpCard), Options: probe, Status: fail, Want: one("endpoint-dead")},
		{Name: "gone", Routes: with(site(cardBoth), "/a2a", fetchtest.Reply{Status: 410}), Status: fail, Want: []string{"endpoint-dead"}},
		{Name: "no such host", Routes: with(site(card10), "/a2a", fetchtest.Reply{Err: &fetch.Error{Cause: fetch.CauseDNS}}), Status: fail, Want: one("endpoint-dead")},
		{Name: "offline", Routes: with(site(card10), "/a2a", fetchtest.Reply{Err: &fetch.Error{Cause: fetch.CauseOffline}}), Status: pass, Want: one("endpoint-unproved")},
		{Name: "a page to a POST", Routes: posted(page), Options: probe, Status: fail, Want: one("endpoint-dead")},
		{Name: "401 to a POST", Routes: posted(fetchtest.Reply{Status: 401}), Options: probe, Status: pass, Want: one()},
		{Name: "403 to a POST", Routes: posted(fetchtest.Reply{Status: 403}), Options: probe, Status: pass, Want: one("endpoint-unproved")},
		{Name: "a tenant", Routes: with(site(card10, `"protocolBinding"`, `"tenant": "quay", "protocolBinding"`), "POST /a2a", tenanted), Options: probe, Status: pass, Want: one()},
		{Name: "no tasks", Routes: posted(rpcError("-32601")), Options: probe, Status: warn, Want: one("endpoint-suspect")},
		{Name: "the other version", Routes: posted(rpcError("-32001").When("A2a-Version", "1.0", rpcError("-32601"))), Options: probe, Status: fail, Want: one("endpoint-dead")},
		{
			Name: "one version of two", Routes: with(site(cardBoth), "POST /a2a", rpcError("-32009").When("A2a-Version", "1.0", rpcError("-32001"))),
			Options: probe, Status: warn, Want: []string{"interface-dead /url"},
		},
		{Name: "REST", Routes: rest(fetchtest.Reply{Status: 404, Body: `{"message": "Task not found"}`}), Options: probe, Status: pass, Want: one()},
		{Name: "a router's 404", Routes: rest(fetchtest.Reply{Status: 404, Body: `{"message": "No route /a2a/tasks/0"}`}), Options: probe, Status: fail, Want: one("endpoint-dead")},
	})
}

func TestRefusalsNameTheSDKs(t *testing.T) {
	got := checktest.Run(t, New(Options{}), fetchtest.New(site(cardBoth, `{"streaming": true}`, "[]")))
	if message := got.Findings()[0].Message; !strings.HasSuffix(message, "the Go 0.3, Python 0.3 and Go 2 SDKs refuse the card") {
		t.Errorf("message %q", message)
	}
	card, _ := evidence.As[Card](got.Step(stepCard).Evidence)
	var accepting []string
	for _, sdk := range card.SDKs {
		if sdk.Accepts {
			accepting = append(accepting, sdk.Name)
		}
	}
	if !slices.Equal(accepting, []string{"JavaScript 0.3", "JavaScript 1"}) || card.SkillCount != 1 || len(card.Tables()) != 2 {
		t.Errorf("evidence %+v", card)
	}
	card, _ = evidence.As[Card](checktest.Run(t, New(Options{}), fetchtest.New(site(card10))).Step(stepCard).Evidence)
	if len(card.Tables()) != 1 {
		t.Errorf("a sound card of one version shows refusals: %+v", card.Tables())
	}
}

func TestABusyEndpointLeavesTheStepIncomplete(t *testing.T) {
	got := checktest.Run(t, New(Options{}), fetchtest.New(with(site(cardBoth), "/a2a", fetchtest.Reply{Status: 503})))
	if got.Want(t, "endpoint-unproved"); !got.Step(stepEndpoints).Incomplete {
		t.Error("the step is complete")
	}
}

func TestWhatIsRequested(t *testing.T) {
	var many []string
	for _, path := range strings.Fields("a b c d e f g") {
		many = append(many, strings.Replace(entry, "a2a", path, 1))
	}
	probe := []checktest.Option{checktest.WithProbe()}
	for name, c := range map[string]struct {
		routes fetchtest.Routes
		opts   []checktest.Option
		posts  int
	}{
		"without probing":     {site(cardBoth), nil, 0},
		"each version once":   {site(cardBoth), probe, 2},
		"another site's card": {with(with(site(card10), cardPath, fetchtest.Redirect("https://other.example/card")), "/card", fetchtest.JSON(card10)), probe, 0},
		"many interfaces":     {site(card10, entry, strings.Join(many, ",")), probe, maxAsked},
		"a private address":   {site(card10, "example.com", "localhost"), probe, 0},
		"a redirect":          {with(site(card10), "POST /a2a", fetchtest.Reply{Status: 307, Header: http.Header{"Location": {"https://other.example/a2a"}}}), probe, 1},
	} {
		fake := fetchtest.New(c.routes)
		checktest.Run(t, New(Options{}), fake, c.opts...)
		posts := slices.DeleteFunc(fake.Requests(), func(r fetch.Request) bool { return r.Method != http.MethodPost })
		if len(posts) != c.posts || slices.ContainsFunc(posts, func(r fetch.Request) bool { return !strings.HasPrefix(r.URL, checktest.Origin) }) {
			t.Errorf("%s: posted %+v", name, posts)
		}
	}
	if got := checktest.Run(t, New(Options{}), fetchtest.New(nil)); len(got.Requests) != 2 {
		t.Errorf("a plain site was asked for %+v", got.Requests)
	}
}

func TestFiles(t *testing.T) {
	c := New(Options{})
	checktest.RunFile(t, c, fstest.MapFS{"card.json": {Data: []byte(cardBoth)}}, "card.json").Want(t, "endpoint-unproved")
	folder := fetch.FS(fstest.MapFS{cardPath[1:]: {Data: []byte(cardBoth)}})
	checktest.Run(t, c, folder, checktest.WithProbe()).Want(t, "endpoint-unproved")
	for text, want := range map[string]bool{
		card03: true, card10: true, `{"name": "app", "skills": ["go"], "url": "/"}`: false, `{"protocolVersion": "2025-06-18", "capabilities": {}}`: false, `"skills"`: false,
	} {
		if c.Meta().Recognize([]byte(text)) != want {
			t.Errorf("recognized is not %v: %s", want, text)
		}
	}
}

// Any JSON gets a verdict, and a card that passes suits some SDK.
func FuzzCard(f *testing.F) {
	f.Add(cardBoth)
	f.Add(card03)
	f.Fuzz(func(t *testing.T, text string) {
		got := checktest.Run(t, New(Options{}), fetchtest.New(site(text)), checktest.WithProbe())
		card, _ := evidence.As[Card](got.Step(stepCard).Evidence)
		if got.Status == evidence.StatusPass && !slices.ContainsFunc(card.SDKs, func(s SDK) bool { return s.Accepts }) {
			t.Errorf("passed, and yet %+v", card.SDKs)
		}
	})
}
