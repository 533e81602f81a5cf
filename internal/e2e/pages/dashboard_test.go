package report_test

import (
	"bufio"
	"bytes"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/report"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A dashboard is the program at work on a fake web, which its own tests provide.
type dashboard struct{ url, data string }

// startDashboard serves a file of reports. With none, the file does not exist.
func startDashboard(t *testing.T, reports ...*report.Report) dashboard {
	t.Helper()
	d := dashboard{data: filepath.Join(t.TempDir(), "mistyped.jsonl")}
	if len(reports) > 0 {
		d.append(t, render(t, report.JSON, reports...))
	}
	d.url = runDashboard(t, d.data)
	return d
}

// program is the dashboard's test binary, which stands in for it.
var program string

func TestDashboardInABrowser(t *testing.T) {
	program = filepath.Join(t.TempDir(), "dashboard")
	if out, err := exec.Command("go", "-C", "../../..", "test", "-c", "-o", program, "./examples/dashboard").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	t.Run("demo", testDemo)
	t.Run("ranking", testRanking)
	t.Run("changes", testChanges)
	t.Run("adding", testAdding)
}

func runDashboard(t *testing.T, data string) (url string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program)
	cmd.Env = append(os.Environ(), "DASHBOARD_TEST_DATA="+data)
	out := must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // it is killed
	return strings.TrimSpace(strings.TrimPrefix(must(bufio.NewReader(out).ReadString('\n')), "Open "))
}

// set names the edits that every site has from now on.
func (d dashboard) set(t *testing.T, edits string) {
	if err := os.WriteFile(d.data+".edits", []byte(edits), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (d dashboard) append(t *testing.T, text string) {
	old, _ := os.ReadFile(d.data) // it may not exist yet
	if err := os.WriteFile(d.data, append(old, text...), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (d dashboard) reports(t *testing.T) (reports []*report.Report) {
	t.Helper()
	for r, err := range report.Read(bytes.NewReader(must(os.ReadFile(d.data)))) {
		reports = append(reports, must(r, err))
	}
	return reports
}

func (d dashboard) wantStored(t *testing.T, hosts ...string) {
	t.Helper()
	if got := d.reports(t); !slices.EqualFunc(got, hosts, func(r *report.Report, host string) bool { return r.Site() == "https://"+host }) {
		t.Fatalf("the file has %d reports, want those of %q", len(got), hosts)
	}
}

// scanned returns the report of an invented site on 1 March 2026.
func scanned(t *testing.T, host, edits string) *report.Report {
	t.Helper()
	d := startDashboard(t)
	d.set(t, edits)
	resp, err := http.PostForm(d.url+"/sites", url.Values{"site": {host}})
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	r := d.reports(t)[0]
	r.StartedAt = time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)
	return r
}

// A visitor uses the dashboard in a browser.
type visitor struct{ *tab }

func visit(t *testing.T, url string) visitor {
	t.Helper()
	v := visitor{openTab(t)}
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
	for _, part := range parts {
		contains(v.t, strings.Join(v.Texts(selector), "\n"), part)
	}
}

func (v visitor) seesOnly(selector string, want ...string) {
	v.t.Helper()
	if got := v.Texts(selector); !slices.Equal(got, want) {
		v.t.Errorf("%s has %q, want %q", selector, got, want)
	}
}

func testDemo(t *testing.T) {
	const newcomer = "florist.example"
	server := runDashboard(t, "")
	v := visit(t, server)
	v.seesOnly("thead a", "Site", "Score", "Access", "Content", "Navigation", "Actions")
	v.sees("thead", "Can an agent get in?")
	for column, want := range map[string]string{
		"Access":     "yes no yes yes yes yes cannot tell",
		"Content":    "no yes yes yes yes yes cannot tell",
		"Navigation": "yes yes partly partly yes yes cannot tell",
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
	v.CheckQuiet(server)
	v.follow(".back")
	v.add("elsewhere.example")
	v.sees("[role=alert]", "the demo uses no network")
}

func testRanking(t *testing.T) {
	file := agentready.File{Name: "agents.json", Content: must(os.ReadFile("../../../examples/dashboard/demo/agents.json"))}
	robots := agentready.WithFetcher(fetchtest.New(fetchtest.Routes{"/robots.txt": fetchtest.Text("User-agent: *\nAllow: /\n")}))
	server := startDashboard(t,
		scanned(t, "sound.example", ""),
		must(agentready.Scan(t.Context(), "partial.example", robots, agentready.WithOnly("robots-txt"))),
		scanned(t, "flaky.example", "flaky"),
		scanned(t, "dead.example", "deadLinks"),
		scanned(t, "shell.example", "shell"),
		must(agentready.Validate(t.Context(), file, agentready.WithFetcher(fetchtest.New(nil)))),
	).url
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
	v.Choose("[name=only]", "")
	v.Type("[name=q]", "DEAD")
	v.follow(".search button")
	v.seesOnly(".name", "dead.example")
	v.follow(".figures a")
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

func testChanges(t *testing.T) {
	d := startDashboard(t, scanned(t, "a.example", "api"))
	server := d.url
	v := visit(t, server+"/site?target=https://a.example")
	const newest = ".scans > li:first-child"
	scanAgain := func(edits string) {
		d.set(t, edits)
		time.Sleep(1100 * time.Millisecond) // or it would be a double click
		v.follow("header button")
	}
	scanAgain("outage")
	v.sees(newest, "Incomplete", "connection refused")
	v.seesOnly(".regression")

	scanAgain("deadLinks")
	v.sees(newest+" .delta", "-")
	v.sees(newest, "openapi pass 100 → not offered", "new warning", "https://a.example/catalogue")

	scanAgain("deadLinks")
	v.sees(newest, "No change")
	v.sees(".regression", "Regressed on "+time.Now().UTC().Format("2 Jan 2006")+", from 100 to", "sitemap")
	v.follow(".regression .note a")
	v.sees(":target", "https://a.example/catalogue")
	v.Visit(server)
	v.sees(".regression", "sitemap, llms-txt, openapi")

	v.follow(".name")
	scanAgain("api")
	v.sees(newest, "fixed")
	v.seesOnly(".regression")
	v.CheckQuiet(server)
}

func testAdding(t *testing.T) {
	const markup = `<img src=/stolen onerror=alert(1)>`
	d := startDashboard(t)
	server := d.url
	v := visit(t, server)
	v.sees("[role=status]", "mistyped.jsonl does not exist")
	v.add("a.example")

	// The second click of a double click lands on the page that the first one led to.
	d.set(t, "api flows markup")
	time.Sleep(1100 * time.Millisecond)
	must(http.PostForm(server+"/sites", url.Values{"site": {"a.example"}})).Body.Close() //nolint:bodyclose // it is closed here
	v.follow("header button")
	d.wantStored(t, "a.example", "a.example")
	v.sees(".causes", markup)
	if n := v.Count("img"); n > 0 {
		t.Errorf("%d images", n)
	}

	torn := render(t, report.JSON, scanned(t, "c.example", ""))
	d.append(t, render(t, report.JSON, scanned(t, "b.example", ""))+torn[:len(torn)-500])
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
	v.follow(".name")
	v.Await(func() { v.eval("history.back()", nil) })
	v.sees("[role=alert]", "Not saved")
	d.wantStored(t, "a.example", "a.example", "b.example", "d.example")
}
