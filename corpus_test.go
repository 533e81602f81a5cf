package agentready_test

import (
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/report"
)

var update = flag.Bool("update", false, "write the pinned results anew")

const mill = "https://mill.example"

func millPage(title, head string) fetchtest.Reply {
	return fetchtest.HTML(`<!doctype html>
<html lang="en"><head><title>` + title + `</title>` + head + `</head>
<body><nav><a href="/">Home</a> <a href="/flour">Flour</a> <a href="/visits">Visits</a></nav>
<main><h1>` + title + `</h1>
<p>The tide mill grinds wheat, rye and spelt between two stones, twice a day, when the pond behind the sluice runs out.</p>
</main></body></html>`)
}

func sitemapOf(origin string, paths ...string) fetchtest.Reply {
	body := `<?xml version="1.0" encoding="UTF-8"?>` + "\n" + `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">` + "\n"
	for _, path := range paths {
		body += "<url><loc>" + origin + path + "</loc></url>\n"
	}
	return fetchtest.Reply{ContentType: "application/xml", Body: body + "</urlset>\n"}
}

func guideOf(origin string, paths ...string) fetchtest.Reply {
	body := "# Tide Mill\n\n> Stone-ground flour.\n\n## Pages\n\n"
	for _, path := range paths {
		body += "- [" + path + "](" + origin + path + "): a page\n"
	}
	return fetchtest.Text(body)
}

// millRoutes returns a small, sound site at an origin, with changes laid over it.
func millRoutes(origin string, changes fetchtest.Routes) fetchtest.Routes {
	routes := fetchtest.Routes{
		"/": millPage("Tide Mill", ""), "/flour": millPage("Flour", ""), "/visits": millPage("Visits", ""),
		"/robots.txt":  fetchtest.Text("User-agent: *\nAllow: /\nSitemap: " + origin + "/sitemap.xml\n"),
		"/sitemap.xml": sitemapOf(origin, "/", "/flour", "/visits"),
		"/llms.txt":    guideOf(origin, "/flour", "/visits"),
	}
	maps.Copy(routes, changes)
	return routes
}

func millSite(changes fetchtest.Routes) fetch.Fetcher {
	return fetchtest.New(millRoutes(mill, changes))
}

type corpusSite struct {
	target string
	site   fetch.Fetcher
}

func corpus() map[string]corpusSite {
	gone, refused := fetchtest.Reply{Status: http.StatusNotFound}, fetchtest.Reply{Status: http.StatusForbidden, Body: "Denied"}
	shell := fetchtest.HTML(`<!doctype html><title>Mill</title><div id="root"></div><script src="/app.js"></script>`)
	markdown := fetchtest.Reply{
		ContentType: "text/markdown", Header: http.Header{"Vary": {"Accept"}},
		Body: "# Tide Mill\n\nThe tide mill grinds wheat, rye and spelt between two stones, twice a day.\n",
	}
	const www = "https://www.mill.example"
	moved := millRoutes(www, nil)
	for path := range millRoutes(www, nil) {
		moved[mill+path] = fetchtest.Redirect(www + path)
	}
	return map[string]corpusSite{
		"demo":     {demoOrigin, fetch.FS(os.DirFS("testdata/demo"))},
		"sound":    {mill, millSite(nil)},
		"moved":    {mill, fetchtest.New(moved)},
		"preview":  {"https://pr-7.previews.example", millSite(nil)},
		"no-lists": {mill, millSite(fetchtest.Routes{"/robots.txt": gone, "/sitemap.xml": gone, "/llms.txt": gone})},
		"shell":    {mill, millSite(fetchtest.Routes{"/": shell, "/flour": shell, "/visits": shell, "*": shell})},
		"soft-404": {mill, millSite(fetchtest.Routes{"/visits": millPage("Not found", ""), "*": millPage("Not found", "")})},
		"bucket":   {mill, millSite(fetchtest.Routes{"*": refused})},
		"shut-out": {mill, millSite(fetchtest.Routes{"/robots.txt": fetchtest.Text("User-agent: *\nDisallow: /\n")})},
		"challenged": {mill, fetchtest.New(fetchtest.Routes{
			"*": {Status: http.StatusForbidden, Header: http.Header{"Cf-Mitigated": {"challenge"}}},
		})},
		"under-a-path": {mill + "/docs/", fetchtest.New(fetchtest.Routes{
			"/docs/": millPage("Manual", ""), "/docs/stones": millPage("Stones", ""), "/": millPage("Tide Mill", ""), "/flour": millPage("Flour", ""),
			"/docs/llms.txt": guideOf(mill, "/docs/stones"), "/docs/sitemap.xml": sitemapOf(mill, "/docs/", "/docs/stones"),
		})},
		"faulty-lists": {mill, millSite(fetchtest.Routes{
			"/robots.txt":  fetchtest.Text("Disallow: /a\nUser-agent: Claude-User\nDisalow: /b\nDisallow: /flour\nSitemap: /sitemap.xml\n"),
			"/sitemap.xml": sitemapOf(mill, "/", "/flour", "/bran", "/busy"),
			"/llms.txt":    guideOf(mill, "/bran", "/chaff"),
			"/busy":        {Status: http.StatusInternalServerError},
			"/flour":       millPage("Flour", `<meta name="robots" content="noindex"><script type="application/ld+json">{,}</script>`),
		})},
		"markdown": {mill, millSite(fetchtest.Routes{
			"/":         millPage("Tide Mill", "").When("Accept", "text/markdown", markdown),
			"/flour":    millPage("Flour", `<link rel="alternate" type="text/markdown" href="/flour.md">`),
			"/flour.md": markdown,
			"/visits":   millPage("Visits", `<link rel="alternate" type="text/markdown" href="/visits.md">`),
		})},
		"protocols": {mill, millSite(fetchtest.Routes{
			"/.well-known/api-catalog": fetchtest.JSON(`{"linkset": [{"anchor": "` + mill + `/api",
				"service-desc": [{"href": "` + mill + `/api/v1.json"}], "service-doc": [{"href": "` + mill + `/api/docs"}]}]}`),
			"/api/v1.json": fetchtest.JSON(`{"openapi": "3.1.0", "info": {"title": "Orders", "version": "1"}, "paths": {"/orders": {
				"post": {"responses": {"201": {"$ref": "#/components/responses/Made"}}}}}}`),
			"/.well-known/agent-card.json":      fetchtest.JSON(`{"name": "Miller", "url": "` + mill + `/a2a", "skills": []}`),
			"/.well-known/mcp/server-card.json": fetchtest.JSON(`{"name": "example.mill/orders", "remotes": [{"url": "/mcp"}]}`),
			"/.well-known/oauth-protected-resource": fetchtest.JSON(`{"resource": "` + mill + `",
				"authorization_servers": ["https://id.mill.example"]}`),
			"/.well-known/agent-skills/index.json": fetchtest.JSON(`{"skills": [{"name": "order", "type": "skill-md",
				"description": "Orders flour.", "url": "order/SKILL.md"}]}`),
			"/.well-known/ucp": fetchtest.JSON(`{"ucp": {"version": "soon"}}`),
			"/.well-known/http-message-signatures-directory": fetchtest.JSON(`{"keys": [{"kty": "OKP", "crv": "Ed25519"}]}`),
		})},
	}
}

// digest returns all of a report that no change may move by accident, without its wording.
func digest(rep *report.Report) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s %s incomplete=%t\n", rep.Status, rep.Score, rep.Incomplete)
	for _, c := range rep.Checks {
		fmt.Fprintf(&b, "\n%s %s %s\n", c.ID, c.Status, c.Score)
		for _, step := range c.Steps {
			for _, f := range step.Findings {
				fmt.Fprintln(&b, " ", strings.TrimSpace(fmt.Sprintln(f.Severity, f.Rule, f.Location, f.Location.Pointer)))
			}
		}
	}
	b.WriteString("\nrequests\n")
	for _, r := range rep.Requests {
		fmt.Fprintln(&b, " ", strings.TrimSpace(fmt.Sprintln(r.Status, r.Method, r.URL, r.Accept)))
	}
	return b.String()
}

// TestTheCorpusKeepsItsResults pins the default suite on whole sites. After a
// deliberate change, run it with -update and read the difference.
func TestTheCorpusKeepsItsResults(t *testing.T) {
	for name, c := range corpus() {
		t.Run(name, func(t *testing.T) {
			got, file := digest(mustScan(t, c.target, agentready.WithFetcher(c.site))), filepath.Join("testdata", "corpus", name+".txt")
			if *update {
				if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("(-pinned +got):\n%s", diff)
			}
		})
	}
}
