package main

import (
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/internal/browser"
	"github.com/agentready/agentready/report"
)

// A visitor uses the dashboard in a browser.
type visitor struct {
	*browser.Page
	t *testing.T
}

func visit(t *testing.T, url string) visitor {
	t.Helper()
	v := visitor{browser.Open(t), t}
	v.Emulate(1200, false)
	v.Visit(url)
	return v
}

func (v visitor) follow(selector string) { v.Await(func() { v.Click(selector) }) }

func (v visitor) add(site string) {
	v.Type("[name=site]", site)
	v.follow("header button")
}

func (v visitor) sees(selector string, parts ...string) {
	v.t.Helper()
	wantIn(v.t, strings.Join(v.Texts(selector), "\n"), parts...)
}

func (v visitor) seesOnly(selector string, want ...string) {
	v.t.Helper()
	if got := v.Texts(selector); !slices.Equal(got, want) {
		v.t.Errorf("%s has %q, want %q", selector, got, want)
	}
}

func TestDemoInABrowser(t *testing.T) {
	server := httptest.NewServer(must(open("")).handler())
	defer server.Close()
	v := visit(t, server.URL)
	v.seesOnly("thead a", "Site", "Score", "Access", "Content", "Navigation", "Actions")
	v.sees("thead", "Can an agent get in?")
	for column, want := range map[string]string{
		"Access":     "no yes yes yes yes yes cannot tell",
		"Content":    "yes no yes yes yes yes cannot tell",
		"Navigation": "partly yes partly partly yes yes cannot tell",
		"Actions":    "not offered not offered not offered not offered not offered yes cannot tell",
	} {
		if got := strings.Join(v.Texts("[data-label="+column+"]"), " "); got != want {
			t.Errorf("%s: %s, want %s", column, got, want)
		}
	}
	v.sees("section:has(.totals) > p", "6 sites")
	v.CheckLayouts("dashboard")
	v.Emulate(375, false)
	if clipped := v.Clipped(); len(clipped) > 0 {
		t.Errorf("cut off on a phone: %q", clipped)
	}
	v.follow(`a[href*="studio"]`)
	v.CheckLayouts("dashboard-site")

	v.follow(".back")
	v.add(newcomer)
	v.seesOnly("h1", newcomer)
	v.CheckQuiet(server.URL)
	v.follow(".back")
	v.add("elsewhere.example")
	v.sees("[role=alert]", "the demo uses no network")
}

func TestRankingInABrowser(t *testing.T) {
	file := agentready.File{Name: "agents.json", Content: []byte(demoFile("agents.json"))}
	server := serve(t, fileOf(t, lines(t,
		scanned(t, "sound.example", 1, nil),
		scanned(t, "partial.example", 1, nil, agentready.WithOnly("robots-txt")),
		scanned(t, "flaky.example", 1, []edit{flaky}),
		scanned(t, "dead.example", 1, []edit{deadLinks}),
		scanned(t, "shell.example", 1, []edit{shell}),
		must(agentready.Validate(t.Context(), file, agentready.WithFetcher(fetchtest.New(nil)))),
	)), new(fakeWeb))
	v := visit(t, server)
	v.seesOnly(".name", "shell.example", "dead.example", "sound.example", "partial.example", "flaky.example")
	v.seesOnly(".figures b", "5", v.Texts("td.score b")[1], "0", "2")
	v.sees(".figures", "median of 3 (1 capped)")
	v.sees("tbody th", "Capped because page-content fails", "Not ranked 1 check", "Incomplete")
	v.seesOnly("tbody tr:nth-child(n+4) .score", "(100)", "(100)")
	v.sees(".files", "agents.json")
	v.seesOnly("li:has(> [href$=page-content]) .pill", "1 fail", "3 pass")
	v.seesOnly("li:has(> [href$=llms-txt]) .pill", "1 warn", "2 pass", "1 could not look")
	v.CheckLayouts("dashboard-mixed")

	v.follow("thead [href*=score]")
	v.seesOnly(".name", "sound.example", "dead.example", "shell.example", "partial.example", "flaky.example")
	v.follow("thead [href*=site]")
	v.seesOnly(".name", "dead.example", "flaky.example", "partial.example", "shell.example", "sound.example")
	v.follow(".figures [href*=unranked]")
	v.seesOnly(".name", "partial.example", "flaky.example")
	v.follow(".totals [href$=llms-txt]")
	v.seesOnly("[data-label=llms-txt]", "warn", "pass", "pass", "not checked", "could not look")

	v.follow("[data-label=llms-txt] a")
	if v.Count("#"+report.Anchor("llms-txt", "")+":target") != 1 || !v.InSight(":target") {
		t.Error("a cell does not lead to its check")
	}
	v.follow(".back")
	v.seesOnly("h1", "dead.example")
	v.CheckQuiet(server)

	for path, title := range map[string]string{"/nowhere": "Not Found", "/sites": "Method Not Allowed"} {
		v.Visit(server + path)
		v.seesOnly("h1", title)
		v.follow(".back")
		v.sees(".name", "sound.example")
	}
}

func TestChangesInABrowser(t *testing.T) {
	web := new(fakeWeb)
	server := serve(t, fileOf(t, lines(t, scanned(t, "a.example", 1, []edit{api}))), web)
	v := visit(t, server+siteURL("https://a.example"))
	const newest = ".scans > li:first-child"
	scanAgain := func(edits ...edit) {
		web.set(edits...)
		v.follow("header button")
	}
	scanAgain(outage)
	v.sees(newest, "Incomplete", "connection refused")
	v.seesOnly(".regression")

	scanAgain(deadLinks)
	v.sees(newest+" .delta", "-")
	v.sees(newest, "openapi pass 100 → not offered", "new warning", "https://a.example/catalogue")

	scanAgain(deadLinks)
	v.sees(newest, "No change")
	v.sees(".regression", "since 1 Mar 2026, from 100 to", "sitemap")
	v.follow(".regression .note a")
	v.sees(":target", "https://a.example/catalogue")
	v.Visit(server)
	v.sees(".regression", "sitemap, llms-txt, openapi")

	v.follow(".name")
	scanAgain(api)
	v.sees(newest, "fixed")
	v.seesOnly(".regression")
	v.CheckQuiet(server)
}

func TestAddingInABrowser(t *testing.T) {
	const markup = `<img src=/stolen onerror=alert(1)>`
	web, data := new(fakeWeb), filepath.Join(t.TempDir(), "mistyped.jsonl")
	server := serve(t, data, web)
	v := visit(t, server)
	v.sees("[role=status]", "mistyped.jsonl does not exist")
	v.add("a.example")

	// The second click of a double click sends the same form again.
	web.set(api, flows, func(r fetchtest.Routes) { replace(r, `"sourceId": "shop"`, `"sourceId": "`+markup+`"`) })
	token := v.Value("[name=token]")
	v.follow("header button")
	v.Choose("[name=token]", token)
	v.follow("header button")
	wantStored(t, data, "a.example", "a.example")
	v.sees(".causes", markup)
	if n := v.Count("img"); n > 0 {
		t.Errorf("%d images", n)
	}

	torn := lines(t, scanned(t, "c.example", 1, nil))
	appendTo(t, data, lines(t, scanned(t, "b.example", 1, nil))+torn[:len(torn)-500])
	v.follow(".back")
	v.seesOnly(".name", "a.example", "b.example")
	v.sees("[role=status]", "line 4", "cut short")
	v.add("d.example")
	v.follow(".back")
	v.seesOnly("[role=status]")
	v.CheckQuiet(server)

	for typed, cause := range map[string]string{
		"https//books.example": `"://"`, "books": "ending", "books.invalid": "no such host", `">` + markup: "is not a site",
	} {
		v.add(typed)
		v.sees("[role=alert]", cause)
		if kept := v.Value("[name=site]"); kept != typed {
			t.Errorf("the form holds %q, want %q", kept, typed)
		}
	}
	v.CheckLayouts("dashboard-refused")
	wantStored(t, data, "a.example", "a.example", "b.example", "d.example")
}
