package report_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/browser"
	"github.com/agentready/agentready/report"
)

const markup = `"'></title></pre></script><script>alert(1)</script><img src=/stolen onerror=alert(2)>`

// checkInert fails if page has an element or attribute that could load or run
// anything, beyond its own style and script.
func checkInert(t *testing.T, page string) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	count := map[string]int{}
	for n := range root.Descendants() {
		if n.Type == html.ElementNode {
			count[n.Data]++
		}
		for _, a := range n.Attr {
			linkable := a.Val == "data:," || strings.HasPrefix(a.Val, "#") || strings.HasPrefix(a.Val, "http://") || strings.HasPrefix(a.Val, "https://")
			if a.Key == "src" || a.Key == "style" || strings.HasPrefix(a.Key, "on") || a.Key == "href" && !linkable {
				t.Errorf("<%s> has %s=%q", n.Data, a.Key, a.Val)
			}
		}
	}
	if count["script"] != 1 || count["style"] != 1 || count["link"] != 1 || count["img"]+count["iframe"]+count["form"] != 0 {
		t.Errorf("elements: %v", count)
	}
}

func TestHTMLShowsTheWholeReport(t *testing.T) {
	contains(t, render(t, report.HTML, sample()),
		"<title>https://shop.example", "Incomplete", "4 Mar 2026", "actions", "discovery",
		"Could not look: map", "Fix these first", "The site reaches L0", "not met (heuristic)",
		`href="https://shop.example/agents.json"`, "<mark>&#34;getBok&#34;</mark>", "Did you mean",
		"×12", "2 more", "and 7 more", "older path", "agent-executability/ladder", "Requests", "/map.xml", "suite default 1")
}

func TestHTMLLinksOnlyToTheWeb(t *testing.T) {
	for _, resource := range []string{"javascript:alert(1)", "data:text/html,x", "//other.example/", "file:///a", "site/agents.json", "https://user:word@shop.example/"} {
		f := warning("w")
		f.Location.Resource = resource
		page := render(t, report.HTML, holding(f))
		contains(t, page, resource)
		lacks(t, page, "<a ")
	}
}

func TestHTMLSaysWhatItLeavesOut(t *testing.T) {
	big, small := holding(finding(evidence.SeverityWarn, "w", strings.Repeat("long ", 1<<20))), holding()
	reports := []*report.Report{big, big, big, big}
	for len(reports) < 5010 {
		reports = append(reports, small)
	}
	page := render(t, report.HTML, reports...)
	contains(t, page, "Summary of 5010 reports", "first 5000 of 5010 reports", "details of the first 4.")
	if rows, links := strings.Count(page, `<tr id=`), strings.Count(page, `href="#report-`); rows != 5000 || links != 4 {
		t.Errorf("%d rows and %d links to details", rows, links)
	}
	lacks(t, render(t, report.HTML, small, small), "To stay small")
}

func TestHTMLOfDeepEvidenceStaysSmall(t *testing.T) {
	r := holding()
	r.Checks[0].Steps[0].Evidence = evidenceOf(`{"kind":"k","v":` + strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + "}")
	contains(t, render(t, report.HTML, r), "[[[[[[[[")
}

// serve publishes pages on loopback, as /0, /1 and so on.
func serve(t *testing.T, pages ...string) (origin string) {
	mux := http.NewServeMux()
	for i, page := range pages {
		mux.HandleFunc(fmt.Sprint("/", i), func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	}
	mux.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the page asked for %s", r.URL) })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func TestHTMLInABrowser(t *testing.T) {
	page := browser.Open(t)
	low := reportOf(checkOf("manifest", step("s", failure("f"))), checkOf("guide", stopped(step("s", warning("w"))), skipped("t"), skipped("u")))
	origin := serve(t,
		render(t, report.HTML, sample()),
		render(t, report.HTML,
			named("https://b.example", sample()), named("https://d.example", reportOf(checkOf("guide", blind("s", "dns")))),
			named("https://a.example", reportOf(checkOf("guide", step("s")))), named("https://c.example", low)),
		render(t, report.HTML, poisoned(markup, false)),
		render(t, report.HTML, poisoned(markup, false), poisoned(markup, true)),
		render(t, report.HTML, poisoned(strings.Repeat("W", 300), false)),
	)
	sees := func(selector string, want ...string) {
		t.Helper()
		if diff := cmp.Diff(strings.Join(want, " "), strings.Join(page.Texts(selector), " ")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", selector, diff)
		}
	}
	rows := func(letters string) {
		t.Helper()
		var want []string
		for _, letter := range letters {
			want = append(want, fmt.Sprintf("https://%c.example", letter))
		}
		sees("#targets tbody th", want...)
	}

	page.Visit(origin + "/0")
	page.CheckLayouts("sample")
	sees("mark", `"getBok"`)
	sees(".requests code")
	page.Click("article > details:last-of-type > summary")
	sees(".requests code", "GET "+site+"/agents.json", "GET "+site+"/map.xml")

	page.Visit(origin + "/1")
	page.CheckLayouts("samples")
	rows("bdac")
	page.Click("#targets th:nth-child(1) button")
	rows("abcd")
	page.Click("#targets th:nth-child(2) button")
	rows("cbad") // 9, 58, 100 and none
	page.Click("#targets th:nth-child(2) button")
	rows("abcd")
	page.Choose("#status", "fail")
	rows("bc")
	page.Type("#filter", "C.EX")
	rows("c")
	sees("#shown", "1 of 4")
	sees("article h2")
	page.Click("#row-3 a")
	sees("article h2", "https://c.example")
	rows("")
	page.Click(".drawer:target .back")
	rows("c")

	page.Visit(origin + "/2")
	sees("article h2", markup)
	page.Visit(origin + "/3")
	sees("#targets tbody th", markup, markup)
	if n := page.Count("img, script"); n != 1 {
		t.Errorf("%d images and scripts, want only the page's own script", n)
	}
	page.Visit(origin + "/4")
	page.CheckLayouts("long-words")
	page.CheckQuiet(origin)
}
