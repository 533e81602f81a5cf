package report_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

func TestSummary(t *testing.T) {
	var got report.Summary
	var reports []*report.Report
	got.Add(nil)
	for _, steps := range [][]evidence.Step{
		{step("find"), step("read", finding(evidence.SeverityInfo, "i", "m"))},
		{step("find", warning("old-path")), omitting(step("read", failure("bad")), "bad", 4)},
		{stopped(step("find", failure("bad"))), skipped("read")},
		{missing("find"), skipped("read")},
		{stopped(having(evidence.StatusNotApplicable, "find")), having(evidence.StatusNotApplicable, "read")},
		{blind("find", "dns"), skipped("read")},
		{step("find"), blind("read", "limit")},
	} {
		reports = append(reports, reportOf(checkOf("c", steps...)))
		got.Add(reports[len(reports)-1])
	}
	want := report.Summary{
		Reports: 7, Incomplete: 2, Causes: map[fetch.Cause]int{"dns": 1, "limit": 1},
		Statuses: map[evidence.Status]int{"pass": 1, "warn": 1, "fail": 2, "error": 2, "not_applicable": 1},
		Scores:   [101]int{0: 1, 25: 2, 100: 1},
		Checks:   []report.Adoption{{Check: "c", Published: 4, Passed: 1, Absent: 2, Unknown: 1}},
		Rules: []report.RuleCount{
			{Check: "c", Rule: "bad", Severity: evidence.SeverityFail, Reports: 2, Findings: 6},
			{Check: "c", Rule: "absent", Severity: evidence.SeverityWarn, Reports: 1, Findings: 1},
			{Check: "c", Rule: "old-path", Severity: evidence.SeverityWarn, Reports: 1, Findings: 1},
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	text := renderWith(t, report.Text, report.WriterOptions{Summary: true}, reports...)
	contains(t, text, "7 reports", "2 could not look", "Mean score 38, median 25", "unknown host (1)", "67%  published by 4 of 6", "c/bad")
}

func TestAdoptionComesFromWhatAStepSays(t *testing.T) {
	var s report.Summary
	later := step("read")
	later.Absent = true
	for _, steps := range [][]evidence.Step{
		{absent(), skipped("read")},
		{step("find"), later},
		{stopped(step("find", warning("other-shape"))), skipped("read")},
		{lacking(absent()), skipped("read")},
	} {
		s.Add(reportOf(checkOf("c", steps...)))
	}
	if want := (report.Adoption{Check: "c", Published: 1, Absent: 2, Unknown: 1}); s.Checks[0] != want {
		t.Errorf("got %+v, want %+v", s.Checks[0], want)
	}
}

func TestOnlyTheSummary(t *testing.T) {
	reports := []*report.Report{
		surveyed(), surveyed(checkOf("entry", admitting("GPTBot")), checkOf("map", step("s", warning("w")))),
		surveyed(checkOf("map", lacking(step("s", accepted(failure("f")))))), surveyed(checkOf("entry", lacking(admitting("Finder")))),
	}
	opts := report.WriterOptions{Summary: true}
	var got struct {
		report.Summary
		Mean, Median int
	}
	if err := json.Unmarshal([]byte(renderWith(t, report.JSON, opts, reports...)), &got); err != nil {
		t.Fatal(err)
	}
	if got.Agents["GPTBot"] != (report.AgentCount{Allowed: 2, Refused: 1}) || got.Agents["Finder"] != (report.AgentCount{Allowed: 3}) {
		t.Errorf("agents: %v", got.Agents)
	}
	if got.Mean != 95 || got.Median != 95 || got.Incomplete != 2 || got.Causes["timeout"] != 2 || len(got.Rules) != 1 {
		t.Errorf("mean %d, median %d, %d incomplete by %v, rules %v", got.Mean, got.Median, got.Incomplete, got.Causes, got.Rules)
	}
	for _, format := range []report.Format{report.Text, report.Markdown, report.HTML} {
		out := renderWith(t, format, opts, reports...)
		contains(t, out, "Summary of 4 reports", "2 incomplete", "GPTBot", "the other 3 agents")
		lacks(t, out, site, "entry")
		contains(t, renderWith(t, format, opts, surveyed()), "Summary of 1 report", "No site refuses any of 4")
	}
	contains(t, renderWith(t, report.CSV, opts, reports...), "mean,,95\n", "absent,api,4\n", "refused,GPTBot,1\n", "warn,map/w,1\n")
	if _, err := report.NewWriter(io.Discard, report.SARIF, opts); err == nil {
		t.Error("a summary was taken as SARIF")
	}
}

func TestBadge(t *testing.T) {
	down, unconcerned := reportOf(checkOf("c", blind("s", "dns"))), reportOf(checkOf("c", having(evidence.StatusNotApplicable, "s")))
	const green, amber, red, grey = "#147038", "#965400", "#bd2130", "#6b7482"
	for _, c := range []struct {
		text, colour string
		reports      []*report.Report
	}{
		{"100/100", green, []*report.Report{holding()}},
		{"50/100", amber, []*report.Report{holding(warning("w"))}},
		{"80/100, failing", red, []*report.Report{surveyed(checkOf("map", step("s", failure("f"))))}},
		{"incomplete", grey, []*report.Report{partial()}},
		{"incomplete", grey, []*report.Report{reportOf(checkOf("c", lacking(step("s"))))}},
		{"failing, incomplete", red, []*report.Report{sample()}},
		{"no score", grey, []*report.Report{unconcerned}},
		{"no score", grey, nil},
		{"mean 50/100, 1 failing, 1 incomplete", red, []*report.Report{holding(), holding(failure("f")), down}},
	} {
		var svg struct {
			Title string `xml:"title"`
			Path  struct {
				Fill string `xml:"fill,attr"`
			} `xml:"path"`
		}
		if err := xml.Unmarshal([]byte(render(t, report.Badge, c.reports...)), &svg); err != nil || svg.Title != "agentready: "+c.text || svg.Path.Fill != c.colour {
			t.Errorf("got %+v, %v; want %q in %s", svg, err, c.text, c.colour)
		}
	}
}

func TestSummaryOfFilesIsNoSurvey(t *testing.T) {
	for _, format := range []report.Format{report.Text, report.Markdown, report.HTML} {
		out := render(t, format, named("a.json", holding()), named("b.json", holding(warning("w"))))
		contains(t, out, "Summary of 2 files", "1 pass, 1 warn", "c/w")
		lacks(t, out, "Adoption", "90–100")
	}
}

func TestMedian(t *testing.T) {
	for want, scores := range map[score.Score][101]int{
		{}:            {},
		score.Of(0):   {0: 1},
		score.Of(20):  {10: 1, 20: 1, 90: 1},
		score.Of(51):  {0: 2, 1: 1, 100: 3},
		score.Of(100): {0: 1, 100: 3},
	} {
		if got := (&report.Summary{Scores: scores}).Median(); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestSummaryDoesNotDependOnOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var reports []*report.Report
	var forward, backward report.Summary
	for range 200 {
		reports = append(reports, randomReport(rng))
		forward.Add(reports[len(reports)-1])
	}
	for _, r := range slices.Backward(reports) {
		backward.Add(r)
	}
	if diff := cmp.Diff(forward, backward); diff != "" {
		t.Error(diff)
	}
}

func TestSummaryIsBounded(t *testing.T) {
	var s report.Summary
	for i := range 2500 {
		name := fmt.Sprint(i, strings.Repeat("x", 1000))
		r := reportOf(checkOf(name, step("s", warning(name)), blind("t", name)))
		r.Status = evidence.Status(name)
		s.Add(r)
	}
	if s.Reports != 2500 || len(s.Checks) != 200 || len(s.Rules) != 2000 || len(s.Causes) != 50 || len(s.Statuses) != 0 || len(s.Rules[0].Rule) > 210 {
		t.Errorf("%d checks, %d rules, %d causes, %d statuses", len(s.Checks), len(s.Rules), len(s.Causes), len(s.Statuses))
	}
}
