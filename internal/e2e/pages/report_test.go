package report_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
)

// A reader looks at rendered pages in a browser.
type reader struct {
	*tab
	pages  *http.ServeMux
	origin string
	served int
}

func newReader(t *testing.T) *reader {
	r := &reader{tab: openTab(t), pages: http.NewServeMux()}
	r.pages.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the page asked for %s", r.URL) })
	server := httptest.NewServer(r.pages)
	t.Cleanup(server.Close)
	r.origin = server.URL
	return r
}

// serve publishes page on loopback, and returns its URL.
func (r *reader) serve(page string) string {
	r.served++
	path := fmt.Sprint("/", r.served)
	r.pages.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	return r.origin + path
}

func (r *reader) open(reports ...*report.Report) {
	r.t.Helper()
	r.Emulate(1200, false)
	r.Visit(r.serve(render(r.t, report.HTML, reports...)))
}

// sees checks the visible text of all that selector matches.
func (r *reader) sees(selector string, want ...string) {
	r.t.Helper()
	words := func(texts []string) string { return strings.Join(strings.Fields(strings.Join(texts, " | ")), " ") }
	if diff := cmp.Diff(words(want), words(r.Texts(selector))); diff != "" {
		r.t.Errorf("%s (-want +got):\n%s", selector, diff)
	}
}

// lists checks the sites in the list, each given by its first letter.
func (r *reader) lists(letters string) {
	r.t.Helper()
	var want []string
	for _, letter := range letters {
		want = append(want, fmt.Sprintf("https://%c.example", letter))
	}
	r.sees("#targets tbody th > a", want...)
}

// fits checks the page in every layout, and that a phone cuts nothing off.
func (r *reader) fits(name string) {
	r.t.Helper()
	r.CheckLayouts(name)
	r.Emulate(375, false)
	if clipped := r.Clipped(); len(clipped) > 0 {
		r.t.Errorf("%s is cut off on a phone: %q", name, clipped)
	}
	r.Emulate(1200, false)
}

// Starting a browser is slow, so the cases share one.
func TestHTMLInABrowser(t *testing.T) {
	r := newReader(t)
	for _, look := range []func(*reader){
		theFirstScreenAnswers, colourMeansStatus, fixesLeadToTheirFindings, anchorsUnfold, theListSorts,
		theFilterAndTheRowsAgree, printLosesNothing, writingStaysWhole, markupStaysText,
	} {
		look(r)
	}
	r.CheckQuiet(r.origin)
}

func theFirstScreenAnswers(r *reader) {
	r.open(surveyed(checkOf("entry", admitting("GPTBot")), checkOf("map", step("s", failure("dead")))))
	r.sees(".answers h3", "Can an agent get in?", "Can it read the pages?", "Can it find its way?", "Can it act?")
	r.sees(".answers a", "yes", "yes", "partly", "not offered")
	if !r.InSight(".answers li:last-child a") {
		r.t.Error("the answers are not on the first screen")
	}
	r.sees(".access td:nth-child(2)", "Asker, Helper", "Finder", "GPTBot")
	r.sees(".access tr:last-child td", "training", "GPTBot", "refused", "line 7: Disallow: /")
	r.sees(".list td:first-child", "/", "/app", "/help", "/new")
	r.sees(".folded summary", "not applicable api, tools")
	r.fits("survey")

	r.open(sample())
	r.sees("mark", `"getBok"`)
	r.sees(`[data-status="accepted"] .fix:first-of-type`, "Reason We mean it.")
	r.sees(".requests code")
	r.Click("article > .raw > summary")
	r.sees(".requests code", "GET "+site+"/agents.json", "GET "+site+"/map.xml")
	r.fits("sample")
}

func colourMeansStatus(r *reader) {
	good := checkOf("good", step("s"))
	good.Weight = 11.5
	r.open(reportOf(good, checkOf("bad", step("s", failure("f")))))
	if r.sees(".ring", "92"); r.Style(".ring circle:last-child", "stroke") != r.Style(".verdict .pill", "color") {
		r.t.Error("the score has another colour than the failure beside it")
	}
	r.open(partial())
	r.sees(".ring, .verdict .pill", "(100)", "incomplete")
	if r.Count(".ring circle:not(.track)") > 0 {
		r.t.Error("the ring of an incomplete score is filled")
	}
}

func fixesLeadToTheirFindings(r *reader) {
	broken := surveyed(checkOf("map", step("s", placed(failure("dead"), "", 3))), checkOf("guide", step("s", warning("vague"))))
	r.open(broken)
	r.sees(".priorities .pill", "fail", "warn")
	r.Emulate(375, false)
	if !r.InSight(".priorities .place") {
		r.t.Error("on a phone, the place of the worst fault is not on the first screen")
	}
	r.Emulate(1200, false)
	r.Click(".priorities li:last-child a")
	r.sees(":target code", "vague")

	r.open(named("https://a.example", sample()), broken)
	r.Click("#row-1 th a")
	r.Click("#report-1 .priorities a")
	if r.sees("article h2", site); !r.InSight(":target") {
		r.t.Error("the finding is out of sight")
	}
	r.sees(":target code", "dead")
	r.Click("#report-1 .back")
	r.Click(`#row-1 [data-label="Navigation"] a`)
	r.sees(":target h4 code", "dead")
}

func anchorsUnfold(r *reader) {
	note := finding(evidence.SeverityInfo, "other-format", "it is something else")
	unoffered := stopped(step("s", note))
	unoffered.Status = evidence.StatusNotApplicable
	home := r.serve(render(r.t, report.HTML))
	page := r.serve(renderWith(r.t, report.HTML, report.WriterOptions{BackURL: home}, surveyed(checkOf("tools", unoffered))))
	if r.Visit(page + "#" + report.Anchor("tools", note.Rule)); !r.InSight(":target") {
		r.t.Error("a finding in a folded check is out of sight")
	}
	r.sees(":target .finding", note.Message)
	r.Await(func() { r.Click(".back") })
	r.sees("h1 span", "There are no reports.")
}

// assorted has, by first letter: a pass, a failure that is incomplete, a bad
// failure, a site that is down, a warning, and a partial 100.
func assorted() []*report.Report {
	reports := []*report.Report{
		holding(), reportOf(checkOf("c", step("s", failure("f"))), checkOf("map", blind("s", "dns"))),
		holding(failure("f")), reportOf(checkOf("c", blind("s", "dns"))), holding(warning("w")), partial(),
	}
	for i, r := range reports {
		r.Target, r.StartedAt = fmt.Sprintf("https://%c.example", 'a'+i), time.Date(2026, 3, 12-i, 0, 0, 0, 0, time.UTC)
	}
	return reports
}

func theListSorts(r *reader) {
	r.open(assorted()...)
	r.fits("list")
	r.lists("cbedfa")
	contains(r.t, r.Texts(".summary")[0], "Mean score 50, median 50", "3 incomplete")
	r.sees(`#row-5 td:nth-child(-n+3)`, "(100)", "incomplete")
	r.sees("#row-0 time", "12 Mar 2026")
	for _, c := range []struct{ header, want string }{
		{"nth-child(3)", "adfecb"}, {"nth-child(1)", "abcdef"}, {"last-child", "fedcba"},
		{"nth-child(2)", "cbeadf"}, {"nth-child(2)", "aecbdf"}, // an incomplete score ranks only if it fails
	} {
		r.Click("#targets th:" + c.header + " button")
		r.lists(c.want)
	}
	r.Reload()
	r.lists("aecbdf")
}

func theFilterAndTheRowsAgree(r *reader) {
	r.open(assorted()...)
	agree := func(text, status, rows string) {
		r.t.Helper()
		if r.lists(rows); r.Value("#filter") != text || r.Value("#status") != status {
			r.t.Errorf("the filter says %q and %q, want %q and %q", r.Value("#filter"), r.Value("#status"), text, status)
		}
	}
	r.Choose("#status", "error")
	agree("", "error", "bdf")
	r.Click("#row-3 th a")
	r.sees("article h2", "https://d.example")
	r.lists("")
	r.Back()
	agree("", "error", "bdf")
	r.sees("#row-3 :focus", "https://d.example")

	r.Click("#row-3 th a")
	r.Click("#report-3 .back")
	r.Choose("#status", "fail")
	r.Type("#filter", "C.EX")
	r.sees("#shown", "1 of 6")
	r.Back()
	r.Back()
	agree("C.EX", "fail", "c")
	r.Reload()
	agree("C.EX", "fail", "c")
	r.Emulate(375, false)
	r.lists("c")
	r.Print("filtered")
	r.sees("#filtered", `Only: named "c.ex", status fail`)
}

func printLosesNothing(r *reader) {
	r.open(surveyed())
	r.Print("survey")
	if r.sees(".ring", "100"); r.Lines(".ring b") != 1 || len(r.Clipped()) > 0 {
		r.t.Errorf("the score takes %d lines, and %q is cut off", r.Lines(".ring b"), r.Clipped())
	}
	r.open(sample())
	lacks(r.t, r.Texts("article")[0], "flow 4 has no title")
	r.Print("sample")
	contains(r.t, r.Texts("article")[0], "flow 4 has no title")

	unseen := surveyed(checkOf("entry", blind("s", "dns")), checkOf("text", blind("s", "dns")), checkOf("map", blind("s", "dns")))
	unseen.StartedAt = sample().StartedAt
	r.open(surveyed(), unseen)
	if r.Print("list"); len(r.Clipped()) > 0 || r.Lines(`#row-0 [data-label="Score"] b`) != 1 {
		r.t.Errorf("the list is cut off, or a score broken: %q", r.Clipped())
	}
}

func writingStaysWhole(r *reader) {
	const family, accented, hebrew, persian = "👨\u200d👩\u200d👧", "e\u0301", "שלום עולם!", "می\u200cروم"
	at := func(rule, excerpt string, column int) evidence.Finding {
		f := placed(warning(rule), "", 3)
		f.Location.Excerpt, f.Location.ExcerptColumn, f.Location.EndLine, f.Location.EndColumn = excerpt, column, 3, f.Location.Column+1
		return f
	}
	r.open(holding(at("a", "x"+family, 2), at("b", "caf"+accented+"s", 5),
		finding(evidence.SeverityWarn, "c", fmt.Sprintf("%q and %q 3 times, %q, %q", family, hebrew, persian, "a\u200db\u202e"))))
	r.sees("mark", family, accented)
	r.sees("bdi", hebrew, persian)
	r.sees(".group:last-of-type .finding", `"`+family+`" and "`+hebrew+`" 3 times, "`+persian+`", "a\u200db\u202e"`)
	r.fits("writing")
}

func markupStaysText(r *reader) {
	r.open(poisoned(markup, false))
	r.sees("article h2", markup+markup) // the target and the base
	r.open(poisoned(markup, false), poisoned(markup, true))
	if r.sees("#targets tbody th > a", markup+markup, markup+markup); r.Count("img, script") != 1 {
		r.t.Errorf("%d images and scripts, want only the page's own script", r.Count("img, script"))
	}
	r.open(poisoned(strings.Repeat("W", 300), false))
	r.CheckLayouts("long-words")
}
