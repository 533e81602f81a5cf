package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/mcp"
)

const cardPath = "/.well-known/mcp.json"

// within calls use inside a scan of site.
func within(t testing.TB, site *fetchtest.Site, use func(context.Context, *check.Target), opts ...checktest.Option) {
	t.Helper()
	checktest.Run(t, check.New(check.Meta{ID: "test", Version: "1.0.0"}, func() []check.Step {
		return []check.Step{{ID: "use", Weight: 1, Run: func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
			use(ctx, target)
			return nil
		}}}
	}), site, opts...)
}

func find(t testing.TB, routes fetchtest.Routes) (l *mcp.Listing, site *fetchtest.Site) {
	t.Helper()
	site = fetchtest.New(routes)
	within(t, site, func(ctx context.Context, target *check.Target) { l = mcp.Find(ctx, target) })
	return l, site
}

func endpoints(l *mcp.Listing) string {
	var all []string
	for _, e := range l.Endpoints {
		all = append(all, strings.Join(strings.Fields(fmt.Sprint(strings.TrimPrefix(e.URL, checktest.Origin), " ", e.Transport, " ", e.Obstacle)), " "))
	}
	return strings.Join(all, ", ")
}

var shapes = map[string]string{
	`{"remotes": [{"type": "sse", "url": "/a"}, {"type": "streamable-http", "url": "/b"}]}`: "/a sse, /b streamable-http",
	`{"transport": {"type": "streamableHttp", "endpoint": "/a"}}`:                           "/a streamable-http",
	`{"transport": [{"type": "stdio"}, {"type": "http", "url": "/a"}]}`:                     "/a streamable-http",
	`{"transport": ["stdio", "sse"], "server_url": " /a "}`:                                 "/a",
	`{"transport": {"type": "HTTP+SSE"}, "endpoint": "/a"}`:                                 "/a sse",
	`{"transport": "stdio", "endpoint": "/a"}`:                                              "/a",
	`{"server": {"url": "/a", "transport": "http"}}`:                                        "/a streamable-http",
	`{"servers": [{"name": "a", "url": "/a"}]}`:                                             "/a",
	`{"servers": {"docs": {"type": "http", "url": "/a"}}}`:                                  "/a streamable-http",
	`{"mcpServers": {"url": {"url": "/a"}, "local": {"command": "npx"}}}`:                   "/a",
	`{"endpoints": [{"type": "sse", "url": "/a"}, {"method": "GET", "url": "/posts"}]}`:     "/a sse",
	`{"endpoints": {"streamable_http": "/a", "mcp": "/b", "health": "/up"}}`:                "/b, /a streamable-http",
	`{"transports": {"sse": {"url": "/a"}, "stdio": {"command": "x"}}}`:                     "/a sse",
	`{"mcp": {"endpoint": "/a"}}`:                                                           "/a",
	`{"name": "a", "url": "https://example.com/mcp"}`:                                       "/mcp",
	`{"url": "https://mcp.example.com"}`:                                                    "https://mcp.example.com/",
	`{"url": "https://example.com/api", "transport": "http"}`:                               "/api streamable-http",
	`{"url": "https://example.com/", "endpoint": "/a"}`:                                     "/a",
	`{"name": "a", "url": "https://example.com"}`:                                           "",
	`{"name": "a", "url": "https://github.com/a/mcp", "transport": "stdio"}`:                "",
	`{"packages": [{"transport": {"type": "sse", "url": "http://localhost:1/"}}]}`:          "",
	`{"endpoint": "/a", "serverUrl": "https://EXAMPLE.com:443/a"}`:                          "/a",
	`{"transport": {"type": "webmcp", "endpoint": "/"}}`:                                    "/ other bad_transport",
	`{"endpoint": "wss://example.com/a"}`:                                                   "wss://example.com/a bad_url",
	`{"endpoint": "mcp.example.com/a"}`:                                                     "mcp.example.com/a bad_url",
	`{"endpoint": "https://{tenant}.example.com/a"}`:                                        "https://{tenant}.example.com/a template",
	`{"endpoint": "http://localhost:3000/a"}`:                                               "http://localhost:3000/a private",
	`{"endpoint": "http://0.0.0.0:3000/a"}`:                                                 "http://0.0.0.0:3000/a private",
}

func TestShapes(t *testing.T) {
	for card, want := range shapes {
		if l, _ := find(t, fetchtest.Routes{cardPath: fetchtest.JSON(card)}); endpoints(l) != want {
			t.Errorf("%s gives %q, want %q", card, endpoints(l), want)
		}
	}
}

func catalog(entries ...string) fetchtest.Reply {
	return fetchtest.JSON(`{"entries": [` + strings.Join(entries, ",") + `]}`)
}

func entry(kind, url string) string { return fmt.Sprintf(`{"type": %q, "url": %q}`, kind, url) }

func TestWaysToACard(t *testing.T) {
	const first = "/.well-known/ai-catalog.json"
	card, listing := fetchtest.JSON(`{"endpoint": "/a"}`), catalog(entry("text/plain", "/other"), entry(mcp.CardType, "/card"))
	ways := map[string]fetchtest.Routes{
		"catalog":      {first: listing},
		"ARD":          {"/.well-known/ard.json": listing},
		"link":         {"/": fetchtest.HTML(`<link rel="ai-catalog" href="/c">`), "/c": listing},
		"header":       {"/": {Header: http.Header{"Link": {`</c>; rel="ard"`}}}, "/c": listing},
		"robots.txt":   {"/robots.txt": fetchtest.Text("User-agent: *\nAllow: /\nAgentmap: /c\n"), "/c": listing},
		"nested":       {first: catalog(entry(mcp.CatalogType, "/c")), "/c": listing},
		"older type":   {first: catalog(`{"mediaType": "application/mcp-server+json; v=1", "url": "/card"}`)},
		"inline":       {first: catalog(`{"type": "` + mcp.CardType + `", "data": {"endpoint": "/a"}}`)},
		"other card":   {cardPath: fetchtest.JSON(`{"servers": [{"url": "/b.json"}]}`), "/b.json": card},
		"its endpoint": {first: catalog(entry(mcp.CardType, "/a")), "/a": {Status: http.StatusMethodNotAllowed}, "/a/server-card": card},
	}
	for _, path := range mcp.Paths()[2:] {
		ways[path] = fetchtest.Routes{path: card}
	}
	for name, routes := range ways {
		routes["/card"] = card
		if l, _ := find(t, routes); endpoints(l) != "/a" || !l.Endpoints[0].Own {
			t.Errorf("%s: %+v", name, l.Endpoints)
		}
	}
}

func TestPlainSiteCostsLittle(t *testing.T) {
	if _, site := find(t, nil); len(site.Requests()) != len(mcp.Paths())+2 {
		t.Errorf("%d requests, want the paths, the home page and robots.txt", len(site.Requests()))
	}
}

func TestEndlessCatalogsAreCutShort(t *testing.T) {
	l, site := find(t, fetchtest.Routes{"*": catalog(entry(mcp.CatalogType, "a/c"), entry(mcp.CatalogType, "b/c"))})
	if !l.Truncated || len(site.Requests()) > 25 {
		t.Errorf("truncated: %t, after %d requests", l.Truncated, len(site.Requests()))
	}
}

func TestPrivateAddressesAreNotRequested(t *testing.T) {
	const private = "http://localhost:1/x"
	site := fetchtest.New(fetchtest.Routes{
		"/.well-known/ard.json": catalog(entry(mcp.CardType, private), entry(mcp.CatalogType, private)),
		"/robots.txt":           fetchtest.Text("User-agent: *\nAllow: /\nAgentmap: " + private),
		cardPath:                fetchtest.JSON(`{"endpoint": "` + private + `", "servers": ["` + private + `.json"]}`),
	})
	within(t, site, func(ctx context.Context, target *check.Target) {
		e := mcp.Find(ctx, target).Endpoints[0]
		_, _ = e.Knock(ctx, target)
		_, _ = e.Session(target).Discover(ctx)
	}, checktest.WithProbe())
	for _, req := range site.Requests() {
		if !strings.HasPrefix(req.URL, checktest.Origin) {
			t.Errorf("%s was requested", req.URL)
		}
	}
}

func TestOnlyAProbeOfAnOwnEndpointPosts(t *testing.T) {
	for _, c := range []struct {
		card    string
		probing []checktest.Option
		want    bool
	}{
		{"https://docs.example.com/card", []checktest.Option{checktest.WithProbe()}, true},
		{"https://docs.example.com/card", nil, false},
		{"https://example.org/card", []checktest.Option{checktest.WithProbe()}, false},
		{"https://example.com/away", []checktest.Option{checktest.WithProbe()}, false},
	} {
		site := fetchtest.New(fetchtest.Routes{
			"/.well-known/ard.json": catalog(entry(mcp.CardType, c.card)),
			"/away":                 fetchtest.Redirect("https://example.org/card"),
			"/card":                 fetchtest.JSON(`{"endpoint": "https://example.net/mcp"}`),
		})
		within(t, site, func(ctx context.Context, target *check.Target) {
			_, _ = mcp.Find(ctx, target).Endpoints[0].Session(target).Initialize(ctx)
		}, c.probing...)
		if got := slices.ContainsFunc(site.Requests(), func(r fetch.Request) bool { return r.Method == http.MethodPost }); got != c.want {
			t.Errorf("card at %s, probing %t: posted %t", c.card, c.probing != nil, got)
		}
	}
}

func TestRecognize(t *testing.T) {
	for text, want := range map[string]bool{
		`{"$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"}`: true,
		`{"remotes": [{"type": "streamable-http"}]}`:                                                  true,
		`{"serverInfo": {"name": "a"}, "transport": {}}`:                                              true,
		`{"entries": [` + entry(mcp.CardType, "/a") + `]}`:                                            true,
		`{"entries": [` + entry("text/plain", "/a") + `]}`:                                            false,
		`{"mcpServers": {"a": {"url": "https://example.com/mcp"}}}`:                                   false,
		`{"name": "a", "version": "1", "url": "https://example.com", "capabilities": {}}`:             false,
		`{"remotes": [{"name": "origin", "url": "git@example.com:a"}]}`:                               false,
		`{`: false,
	} {
		if mcp.Recognize([]byte(text)) != want {
			t.Errorf("%s: want %t", text, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	for card := range shapes {
		f.Add(card)
	}
	f.Add(catalog(entry(mcp.CatalogType, "ard.json"), `{"type": "`+mcp.CardType+`", "data": {"url": "/mcp"}}`).Body)
	f.Fuzz(func(t *testing.T, text string) {
		l, _ := find(t, fetchtest.Routes{cardPath: fetchtest.JSON(text), "/.well-known/ard.json": fetchtest.JSON(text)})
		for _, e := range l.Endpoints {
			if e.Obstacle == "" && (!weburl.IsAbsolute(e.URL) || weburl.IsLocal(e.URL)) {
				t.Errorf("%q may be requested", e.URL)
			}
		}
	})
}
