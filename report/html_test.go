package report_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
)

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
		"Fix these first", "Could not look", "Met by map", "Who may read the site",
		`href="https://shop.example/agents.json"`, "<mark>&#34;getBok&#34;</mark>", "Did you mean",
		"×12", "2 more", "and 7 more", "older path", "needs JavaScript", "pages/opened", "Requests", "/map.xml", "suite default 1")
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
	reports := append(slices.Repeat([]*report.Report{small}, 5006), big, big, big, big)
	page := render(t, report.HTML, reports...)
	contains(t, page, "Summary of 5010 reports", "worst 5000 of 5010 reports", "details of the worst 4.")
	contains(t, page, `id="report-5006"`, `id="report-5009"`)
	if rows, links := strings.Count(page, `<tr id=`), strings.Count(page, `"><a href="#report-`); rows != 5000 || links != 4 {
		t.Errorf("%d rows and %d links to details", rows, links)
	}
	lacks(t, render(t, report.HTML, small, small), "To stay small")
}

func TestHTMLOfDeepEvidenceStaysSmall(t *testing.T) {
	r := holding()
	r.Checks[0].Steps[0].Evidence = evidenceOf(`{"kind":"k","v":` + strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + "}")
	contains(t, render(t, report.HTML, r), "[[[[[[[[")
}

func TestHTMLCallsNoAgentAllowedThatItDidNotSeeGetIn(t *testing.T) {
	closed := render(t, report.HTML, surveyed(checkOf("entry", admitting("GPTBot"), blind("home", "status"))))
	contains(t, closed, "by robots.txt", ">cannot tell<", ">refused<")
	lacks(t, closed, ">allowed<")

	probed := step("agents")
	probed.Evidence, _ = evidence.New(evidence.Access{Agents: []evidence.AgentAccess{
		{Name: "Asker", Allowed: true, Verdict: evidence.VerdictRefused}, {Name: "Helper", Allowed: true, Verdict: evidence.VerdictPartly},
		{Name: "Finder", Allowed: true, Verdict: evidence.VerdictUnknown},
	}})
	r := surveyed(checkOf("entry", probed))
	contains(t, render(t, report.HTML, r), `"fail">refused<`, `"warn">partly<`, `"error">cannot tell<`)
	var s report.Summary
	if s.Add(r); len(s.Agents) != 2 || s.Agents["Asker"].Refused != 1 || s.Agents["Helper"].Allowed != 1 {
		t.Errorf("the summary counts %v", s.Agents)
	}
}

func TestHTMLShowsWhatWasSentAndWhatCameBack(t *testing.T) {
	r := holding()
	r.Requests, r.OmittedRequests = []evidence.Request{
		{Method: "GET", URL: site + "/", Accept: "text/markdown", Status: 302, Location: "/en/"},
		{Method: "GET", URL: site + "/en/", Status: 429, Retries: 2},
		{Method: "GET", URL: site + "/en/", Accept: "text/markdown", Status: 200, Bytes: 512, Partial: true},
	}, 7
	contains(t, render(t, report.HTML, r),
		"and 7 more", "Accept: text/markdown", `href="#request-3">→ /en/`, "tried 2 more times", `id="request-3"`, "cut after 512")
}

func TestHTMLPlacesWhatToFixFirstEvenWithoutAScore(t *testing.T) {
	inFolder, hebrew := placed(warning("w"), "", 3), placed(warning("h"), "", 4)
	inFolder.Location.File, hebrew.Location.Resource = "public/agents.json", site+"/%D7%90%D7%91"
	page := render(t, report.HTML, surveyed(checkOf("text", blind("s", "dns")), checkOf("map", step("s", inFolder)), checkOf("guide", step("s", hebrew))))
	contains(t, page, "no score", "Fix these first", "public/agents.json:3:5", "אב", "</ol>")
}

func TestHTMLListGivesEachCause(t *testing.T) {
	page := render(t, report.HTML, holding(), reportOf(checkOf("c", blind("s", "status"))))
	contains(t, page, "refusal or error from the server (1)", `<p class="cause">could not read it: status`)
}
