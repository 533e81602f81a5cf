package executability

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func TestExactRequests(t *testing.T) {
	always := []string{
		"/", "/robots.txt", "/sitemap.xml", "/llms.txt", "/ai.txt", "/ai-manifest.json", "/agent-compatibility.json",
		"/.well-known/uaix-agent-access.json", "/.well-known/ai-agent.json", "/.well-known/ai-ready.json",
		"/.well-known/ai-ready-manifest.json", "/.well-known/ai-ready-route-inventory.json", "/.well-known/route-inventory.json",
		"/.well-known/api-catalog", "/.well-known/openapi.json", "/openapi.json", "/openapi.yaml", "/openapi.yml", "/swagger.json",
	}
	fallbackAt := func(address string) edit { return set(booking+"/post_blocked_fallback", "Ask at "+address) }
	book := []string{"/book"}
	formAt := func(address string) edit { return set(booking+"/browser_form_equivalent", address) }
	link := func(from, to string) edit { return serve(from, fetchtest.JSON(object{"manifest": to})) }
	for name, tt := range map[string]struct {
		base Level
		edit edit
		more []string
	}{
		"no writes":   {L1, all(), nil},
		"every level": {L7, all(), book},
		"links in prose, pages and the sitemap": {L7, all(appendTo("/llms.txt", "- [More](/more.json)"),
			appendTo("/", `<a href="/away">x</a>`), serve("/sitemap.xml", sitemapOf("https://example.com/listed"))), book},

		"fallback beside a form":    {L7, fallbackAt("/contact"), book},
		"fallback alone":            {L7, all(formAt(""), fallbackAt("/contact?topic=1")), []string{"/contact", "/agentready-no-such-file"}},
		"fallback is the route":     {L7, all(formAt(""), fallbackAt("/api/bookings")), nil},
		"fallback is elsewhere":     {L7, all(formAt(""), fallbackAt("https://example.org/help")), nil},
		"form is the route":         {L7, formAt("/api/bookings"), nil},
		"form is the route respelt": {L7, formAt("HTTP://WWW.example.com/x/../API//%62ookings/#top"), nil},
		"form is a readback":        {L7, formAt("/api/bookings/7"), nil},
		"form has unknown effect":   {L7, all(formAt("/book/a/b"), addRoute(object{"route": "/book/:page/:step", "method": "GET"})), nil},
		"form is an unsafe read":    {L7, addRoute(object{"route": "/book", "method": "GET", "side_effect_status": "none", "get_safety": "unsafe"}), nil},
		"form is a declared read":   {L7, addRoute(object{"route": "/book", "method": "GET", "side_effect_status": "none"}), book},
		"form has a query":          {L7, formAt("/book?now=1"), nil},
		"form has a placeholder":    {L7, formAt("/book/{id}"), nil},
		"form is elsewhere":         {L7, formAt("//example.org/book"), nil},
		"form is on another port":   {L7, formAt("https://example.com:8443/book"), nil},
		"form is not a web address": {L7, formAt("file:///book"), nil},

		"form redirects to the route":       {L7, serve("/book", fetchtest.Redirect("/api/bookings")), book},
		"home redirects to the route":       {L7, serve("/", fetchtest.Redirect("/api/bookings")), book},
		"guess redirects to the route":      {L7, serve("/ai-manifest.json", fetchtest.Redirect("/api/bookings")), book},
		"llms.txt redirects to an action":   {L7, serve("/llms.txt", fetchtest.Redirect("/llms.txt?nonce=1")), book},
		"robots.txt redirects to the route": {L7, serve("/robots.txt", fetchtest.Redirect("/api/bookings")), book},
		"guess redirects off the site":      {L7, serve("/ai-manifest.json", fetchtest.Redirect("https://example.org/ai-manifest.json")), book},
		"sitemap is the route":              {L7, serve("/robots.txt", fetchtest.Text("Sitemap: /api/bookings")), book},

		"link is the route":         {L7, set("/routeInventory", "/api/bookings"), book},
		"link has a query":          {L7, set("/manifest", "/more.json?v=1"), book},
		"link is inside a record":   {L7, set(booking+"/manifest", "/more.json"), book},
		"OpenAPI link is the route": {L2, set("/openApi", "/api/bookings"), book},
		"one link declares the next": {L7, all(set("/agentCompatibility", "/first.json"), set("/manifest", "/second"),
			serve("/first.json", fetchtest.JSON(write("/second", "GET", nil)))), []string{"/book", "/first.json"}},
		"three hops":      {L7, all(set("/manifest", "/1"), link("/1", "/2"), link("/2", "/3"), link("/3", "/4")), []string{"/book", "/1", "/2", "/3"}},
		"links in a loop": {L7, all(set("/manifest", "/1"), link("/1", manifestPath)), []string{"/book", "/1"}},
	} {
		t.Run(name, func(t *testing.T) {
			got := scan(t, tt.base, tt.edit)
			if diff := cmp.Diff(slices.Sorted(slices.Values(slices.Concat(always, tt.more))), requested(got)); diff != "" {
				t.Errorf("requests (-want +got):\n%s", diff)
			}
			for _, request := range got.Requests {
				if request.Method != http.MethodGet {
					t.Errorf("sent %s %s", request.Method, request.URL)
				}
			}
		})
	}
}

func TestSiteThatRedirectsEverything(t *testing.T) {
	for _, home := range []string{"https://www.example.com", "https://shop.example.com", "https://example.org", "https://example.com/en"} {
		t.Run(home, func(t *testing.T) {
			site := load(t, L7).site()
			got := checktest.Run(t, New(Options{}), fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
				path, arrived := strings.CutPrefix(req.URL, home)
				if !arrived {
					to := fetchtest.Redirect(home + strings.TrimPrefix(req.URL, checktest.Origin))
					return &fetch.Response{Status: to.Status, Header: to.Header}, nil
				}
				resp, err := site.Fetch(ctx, fetch.Request{URL: checktest.Origin + path})
				if err == nil {
					resp.URL = req.URL
				}
				return resp, err
			}))
			got.Want(t)
			if ladder := ladderOf(t, got); ladder.Level != L7 {
				t.Errorf("level %s: %+v", ladder.Level, ladder)
			}
		})
	}
}

func TestManifestIsFoundWhereItMoved(t *testing.T) {
	for name, pointer := range map[string]edit{
		"by a redirect": serve("/ai-manifest.json", fetchtest.Redirect("/static/agents.json")),
		"by links": all(serve("/.well-known/ai-agent.json", fetchtest.JSON(object{"manifest": "https://example.com/index.json"})),
			serve("/index.json", fetchtest.JSON(object{"evidence": object{"routeInventory": "/static/agents.json"}}))),
	} {
		if ladder := ladderOf(t, scan(t, L7, moveManifest("/static/agents.json"), pointer)); ladder.Level != L7 {
			t.Errorf("%s: level %s", name, ladder.Level)
		}
	}
}

func TestFormPagesIsALimit(t *testing.T) {
	f := load(t, L5)
	addRoute(write("/api/notes", "PUT", object{"browser_form_equivalent": "/note", "post_blocked_fallback": "n/a"}))(f)
	got := checktest.Run(t, New(Options{FormPages: 1}), f.site())
	if step := got.Step(stepOf(L2)); step.Status != evidence.StatusError || step.Cause != "limit" || slices.Contains(requested(got), "/note") {
		t.Errorf("L2 is %s (%s), after requests for %q", step.Status, step.Cause, requested(got))
	}
}

func TestTooManyRoutesCloseTheGuard(t *testing.T) {
	pages := strings.Repeat(`{"path": "/page"},`, 20_000)
	got := scan(t, L7, serve("/.well-known/route-inventory.json", fetchtest.JSON("["+pages+`{"route": "/book", "method": "POST"}]`)))
	if drawn := states(ladderOf(t, got)); drawn[:6] != "++????" || got.Step(stepOf(L2)).Cause != "limit" || slices.Contains(requested(got), "/book") {
		t.Errorf("rungs %s, cause %q, requests %q", drawn, got.Step(stepOf(L2)).Cause, requested(got))
	}
}

func TestLinkedDocumentsAreLimited(t *testing.T) {
	const mostLinked = 12
	var links []any
	for i := range mostLinked + 1 {
		links = append(links, object{"manifest": "/part/" + strconv.Itoa(i)})
	}
	got := scan(t, L1, set("/parts", links))
	if drawn := states(ladderOf(t, got)); drawn != "++??????" || slices.Contains(requested(got), "/part/"+strconv.Itoa(mostLinked)) {
		t.Errorf("rungs %s, requests %q", drawn, requested(got))
	}
}
