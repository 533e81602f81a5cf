package main

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/internal/browser"
)

// offline returns the demo, with a fake in place of the web.
func offline(t *testing.T, web *fetchtest.Site) *dashboard {
	t.Helper()
	reports, fetcher, err := demo(t.Context(), web)
	if err != nil {
		t.Fatal(err)
	}
	scanner, err := agentready.New(agentready.WithFetcher(fetcher))
	if err != nil {
		t.Fatal(err)
	}
	return &dashboard{scanner: scanner, store: reports}
}

func adding(site string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "http://localhost:8080/sites", strings.NewReader("site="+url.QueryEscape(site)))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return r
}

func answer(d *dashboard, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	d.handler().ServeHTTP(w, r)
	return w
}

func TestDemoNeedsNoNetwork(t *testing.T) {
	web := fetchtest.New(nil)
	d := offline(t, web)
	if asked := web.Requests(); len(asked) > 0 {
		t.Errorf("the demo asked for %v", asked)
	}
	for host, want := range map[string]evidence.Status{
		"books": "pass", "garden": "fail", "hardware": "fail", "bakery": "warn", "records": "warn", "tickets": "error",
	} {
		h := d.store.histories()["https://"+host+".example"]
		if got := h.Latest().Status; got != want || h.LastChange().Regressed() != (host == "garden") {
			t.Errorf("%s is %s, want %s; regressed: %v", host, got, want, h.LastChange().Regressed())
		}
	}
}

func TestAnswers(t *testing.T) {
	web := fetchtest.New(nil)
	d := offline(t, web)
	get := func(url string) *http.Request { return httptest.NewRequest(http.MethodGet, url, nil) }
	with := func(name, value string) *http.Request {
		r := adding("new.example")
		r.Header.Set(name, value)
		return r
	}
	for name, c := range map[string]struct {
		request *http.Request
		want    int
	}{
		"front page":        {get("http://127.0.0.1:8080/"), http.StatusOK},
		"stored report":     {get("http://localhost/reports/0/json"), http.StatusOK},
		"unknown report":    {get("http://localhost/reports/-1"), http.StatusNotFound},
		"unknown site":      {get("http://localhost/site?target=x"), http.StatusNotFound},
		"foreign host":      {get("http://localhost.other.example:8080/"), http.StatusForbidden},
		"cross-site form":   {with("Sec-Fetch-Site", "cross-site"), http.StatusForbidden},
		"another port":      {with("Origin", "http://localhost:9"), http.StatusForbidden},
		"not a site":        {adding("two words"), http.StatusBadRequest},
		"an oversized form": {adding(strings.Repeat("a", 1<<20)), http.StatusBadRequest},
	} {
		if got := answer(d, c.request).Code; got != c.want {
			t.Errorf("%s: status %d, want %d", name, got, c.want)
		}
	}
	if asked := web.Requests(); len(asked) > 0 {
		t.Errorf("a refused request led to %v", asked)
	}
}

func TestAddedSitesAreGuardedAndKept(t *testing.T) {
	private := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the scan reached %s on a private address", r.URL)
	}))
	defer private.Close()
	data := filepath.Join(t.TempDir(), "reports.jsonl")
	for run := range 3 {
		d, err := open(t.Context(), data)
		if err != nil {
			t.Fatal(err)
		}
		if got := answer(d, adding(private.URL)).Code; got != http.StatusSeeOther {
			t.Fatalf("status %d", got)
		}
		if h := d.store.histories()[private.URL]; len(h) != run+1 || h.Latest().Checks[0].Steps[0].Cause != "blocked" {
			t.Fatalf("after run %d: %+v", run, h)
		}
	}
}

func TestUnusableDataFiles(t *testing.T) {
	for content, want := range map[string]string{"\n{": "line 2", "\xff\xfe\n\x00": "UTF-16"} {
		data := filepath.Join(t.TempDir(), "reports.jsonl")
		if err := os.WriteFile(data, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := open(t.Context(), data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestInABrowser(t *testing.T) {
	page := browser.Open(t)
	const markup = `<img src=/stolen onerror=alert(1)>`
	manifest, err := demoFiles.ReadFile("demo/agents.json")
	if err != nil {
		t.Fatal(err)
	}
	web := fetchtest.New(fetchtest.Routes{
		"/.well-known/agents.json": fetchtest.JSON(strings.Replace(string(manifest), `"sourceId": "shop"`, `"sourceId": "`+markup+`"`, 1)),
	})
	d := offline(t, web)
	server := httptest.NewServer(d.handler())
	defer server.Close()
	follow := func(selector string) { page.Await(func() { page.Click(selector) }) }
	sees := func(selector, want string) {
		t.Helper()
		if got := page.Texts(selector); !slices.ContainsFunc(got, func(text string) bool { return strings.Contains(text, want) }) {
			t.Fatalf("%s has %q, want %q", selector, got, want)
		}
	}

	page.Visit(server.URL)
	page.CheckLayouts("dashboard")
	sees("thead th", "agents-json")
	follow(`a[href*="garden"]`)
	page.CheckLayouts("dashboard-site")
	sees(".scans > li:first-child", "getProdukt")
	follow("header button")
	if n := page.Count(".chart circle"); n != 7 {
		t.Errorf("%d points after six weeks and one more scan", n)
	}
	follow(".scans .links a")
	page.CheckLayouts("report")
	sees("mark", "getProdukt")

	page.Visit(server.URL)
	page.Type("[name=site]", "new.example")
	follow("header button")
	sees("h1", "https://new.example")
	follow(".scans .links a")
	sees(".finding", markup)
	page.Visit(server.URL)
	sees("tbody th", "https://new.example")
	page.CheckQuiet(server.URL)

	page.Type("[name=site]", `">`+markup)
	follow("header button")
	sees("[role=alert]", markup)
	if n := page.Count("img"); n > 0 {
		t.Errorf("%d images", n)
	}
}
