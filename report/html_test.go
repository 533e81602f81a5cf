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
		"Could not look: map", "Fix these first", "Who may read the site",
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
	if rows, links := strings.Count(page, `<tr id=`), strings.Count(page, `<th scope="row"><a`); rows != 5000 || links != 4 {
		t.Errorf("%d rows and %d links to details", rows, links)
	}
	lacks(t, render(t, report.HTML, small, small), "To stay small")
}

func TestHTMLOfDeepEvidenceStaysSmall(t *testing.T) {
	r := holding()
	r.Checks[0].Steps[0].Evidence = evidenceOf(`{"kind":"k","v":` + strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + "}")
	contains(t, render(t, report.HTML, r), "[[[[[[[[")
}
