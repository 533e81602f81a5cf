// The browser tests in internal/e2e/pages link to this file.

package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

const site = "https://shop.example"

const markup = `"'></title></pre></script><script>alert(1)</script><img src=/stolen onerror=alert(2)>`

var formats = []report.Format{report.Text, report.JSON, report.SARIF, report.Markdown, report.HTML, report.CSV, report.Badge}

func finding(severity evidence.Severity, rule, message string) evidence.Finding {
	return evidence.Finding{Rule: rule, Severity: severity, Message: message, Fix: "Mend " + rule + "."}
}

func placed(f evidence.Finding, pointer string, line int) evidence.Finding {
	f.Location = evidence.Location{Resource: site + "/agents.json", Pointer: pointer, Line: line, Column: 5}
	return f
}

func warning(rule string) evidence.Finding {
	return finding(evidence.SeverityWarn, rule, "about "+rule)
}
func failure(rule string) evidence.Finding {
	return finding(evidence.SeverityFail, rule, "about "+rule)
}

// step returns a step of weight 1 with the status that its findings give it.
func step(id string, findings ...evidence.Finding) evidence.Step {
	s := evidence.Step{ID: id, Weight: 1, Status: evidence.StatusPass, Findings: append([]evidence.Finding{}, findings...)}
	for _, f := range findings {
		if f.Severity.Status().Worse(s.Status) {
			s.Status = f.Severity.Status()
		}
	}
	return s
}

func stopped(s evidence.Step) evidence.Step { s.Stopped = true; return s }

func having(status evidence.Status, id string) evidence.Step {
	s := step(id)
	s.Status = status
	return s
}

func skipped(id string) evidence.Step { return having(evidence.StatusSkipped, id) }

func blind(id, cause string, findings ...evidence.Finding) evidence.Step {
	s := stopped(step(id, append(findings, finding(evidence.SeverityWarn, "unreadable", "could not read it: "+cause))...))
	s.Status, s.Cause = evidence.StatusError, fetch.Cause(cause)
	return s
}

func omitting(s evidence.Step, rule string, n int) evidence.Step {
	s.Omitted = map[string]int{rule: n}
	return s
}

func checkOf(id string, steps ...evidence.Step) report.Check {
	return report.Check{ID: id, Version: "1.0.0", Weight: 1, Steps: steps}
}

func reportOf(checks ...report.Check) *report.Report {
	r := &report.Report{FormatVersion: report.FormatVersion, Target: site, Checks: checks}
	rescore(r, score.DefaultPolicy())
	return r
}

func named(target string, r *report.Report) *report.Report { r.Target = target; return r }

// holding returns a report of one step with these findings.
func holding(findings ...evidence.Finding) *report.Report {
	return reportOf(checkOf("c", step("s", findings...)))
}

func evidenceOf(object string) (e evidence.Evidence) {
	if err := json.Unmarshal([]byte(object), &e); err != nil {
		panic(err)
	}
	return e
}

// tabular returns a step whose evidence has a table, with text in its cells.
func tabular(text string) evidence.Step {
	quoted, _ := json.Marshal(text)
	s := step("pages")
	s.Conclusion = "4 pages were opened"
	s.Evidence = evidenceOf(strings.ReplaceAll(`{"kind": "pages/opened", "pages": [
		{"path": "/", "state": "read", "words": 310, "tags": ["home", TEXT]},
		{"path": "/app", "state": "shell", "words": 4, "listed": true},
		{"path": "/help", "state": "read", "words": 1200, "listed": false},
		{"path": "/new", "state": TEXT}]}`, "TEXT", string(quoted)))
	s.Tables = []evidence.Table{{Title: "Pages", Rows: "pages", Columns: []evidence.Column{
		{Heading: "Page", Member: "path"},
		{Heading: "State", Member: "state", Marks: map[string]evidence.Mark{
			"read": {Text: "readable", Status: evidence.StatusPass}, "shell": {Text: "needs JavaScript", Status: evidence.StatusWarn},
		}},
		{Heading: "Words", Member: "words"}, {Heading: "Listed", Member: "listed"}, {Heading: "Tags", Member: "tags"}, {Heading: "Unused", Member: "unused"},
	}}}
	return s
}

// admitting returns a step with the access of four agents, of which those named are refused.
func admitting(refused ...string) evidence.Step {
	access := evidence.Access{Agents: []evidence.AgentAccess{
		{Name: "GPTBot", Purpose: evidence.PurposeTraining}, {Name: "Finder", Purpose: evidence.PurposeSearch},
		{Name: "Asker", Purpose: evidence.PurposeUser}, {Name: "Helper", Purpose: evidence.PurposeUser},
	}}
	for i := range access.Agents {
		a := &access.Agents[i]
		if a.Allowed = !slices.Contains(refused, a.Name); !a.Allowed {
			a.Rule, a.Line = "Disallow: /", 7
		}
	}
	s := step("agents")
	s.Evidence, _ = evidence.New(access)
	s.Conclusion = fmt.Sprintf("%d of 4 agents may read the site", 4-len(refused))
	return s
}

func lacking(s evidence.Step) evidence.Step {
	s.Incomplete, s.Cause = true, fetch.CauseTimeout
	return s
}

func accepted(f evidence.Finding) evidence.Finding { f.Ignored = "We mean it."; return f }

func absent() evidence.Step {
	s := stopped(step("find", warning("missing")))
	s.Absent = true
	return s
}

// missing is as absent, with the usual rule.
func missing(id string) evidence.Step {
	s := stopped(step(id, warning("absent")))
	s.Absent = true
	return s
}

// surveyed returns the report of a sound site under a suite with questions and
// roles. Each of changes replaces the steps of the check with its id.
func surveyed(changes ...report.Check) *report.Report {
	unoffered := stopped(having(evidence.StatusNotApplicable, "find"))
	r := reportOf()
	for _, c := range []struct {
		id, category string
		role         score.Role
		step         evidence.Step
	}{
		{"entry", "Access", score.RoleEssential, admitting()}, {"rules", "Access", "", step("s")},
		{"text", "Content", score.RoleEssential, tabular("new")},
		{"map", "Navigation", "", step("s")}, {"guide", "Navigation", "", step("s")},
		{"api", "Actions", score.RoleOptional, unoffered}, {"tools", "Actions", score.RoleOptional, unoffered},
	} {
		check := checkOf(c.id, c.step)
		if at := slices.IndexFunc(changes, func(other report.Check) bool { return other.ID == c.id }); at >= 0 {
			check = changes[at]
		}
		check.Category, check.Role = c.category, c.role
		r.Checks = append(r.Checks, check)
	}
	r.Categories = []report.Category{
		{Name: "Access", Question: "Can an agent get in?"}, {Name: "Content", Question: "Can it read the pages?"},
		{Name: "Navigation", Question: "Can it find its way?"}, {Name: "Actions", Question: "Can it act?"},
	}
	rescore(r, r.Policy)
	return r
}

// partial has a score of 100, from the one check that could look.
func partial() *report.Report {
	return reportOf(checkOf("rules", step("s")), checkOf("map", blind("s", "timeout")))
}

// sample has one of everything that a rendering shows.
func sample() *report.Report {
	typo := placed(finding(evidence.SeverityFail, "unknown-operation", `operation "getBok" is not in source "library"`), "/flows/0/operationId", 31)
	typo.Fix, typo.Location.Excerpt, typo.Location.ExcerptColumn = `Did you mean "getBook"?`, `"operationId": "getBok",`, 16
	var repeats []evidence.Finding
	for i := range 5 {
		repeats = append(repeats, placed(finding(evidence.SeverityWarn, "no-title", fmt.Sprintf("flow %d has no title", i)), fmt.Sprintf("/flows/%d", i), 10+i))
	}
	r := reportOf(
		checkOf("manifest", step("find", finding(evidence.SeverityInfo, "remark", "it is served from an older path")),
			omitting(step("shape", repeats...), "no-title", 7), step("flows", typo)),
		checkOf("guide", missing("find"), skipped("read")),
		checkOf("api", stopped(having(evidence.StatusNotApplicable, "find"))),
		checkOf("map", blind("find", "timeout"), skipped("read")),
		checkOf("pages", tabular("new"), admitting("GPTBot", "Finder"), step("style", accepted(warning("plain")))),
	)
	for i := range r.Checks {
		r.Checks[i].Title, r.Checks[i].Category = "The "+r.Checks[i].ID, []string{"actions", "discovery"}[i%2]
	}
	r.Tool, r.Suite = report.Tool{Name: "agentready", Version: "v1.0.0"}, report.Suite{Name: "default", Version: "1"}
	r.StartedAt, r.DurationMS = time.Date(2026, 3, 4, 5, 6, 7, 0, time.UTC), 120
	r.Requests = []evidence.Request{
		{Method: "GET", URL: site + "/agents.json", Status: 200, ContentType: "application/json", Bytes: 900},
		{Method: "GET", URL: site + "/map.xml", Error: "timeout"},
	}
	rescore(r, r.Policy)
	return r
}

// poisoned returns the sample with text in every string. Unless all is set, it
// spares the statuses and the like, so that every branch of a rendering is taken.
func poisoned(text string, all bool) *report.Report {
	r := sample()
	var walk func(v reflect.Value)
	walk = func(v reflect.Value) {
		switch {
		case !v.CanSet():
		case v.Kind() == reflect.String && (all || v.Type().Name() == "string" && v.String() != "unreadable"):
			v.SetString(text)
		case v.Type() == reflect.TypeFor[evidence.Finding]() && !all:
			f := v.Addr().Interface().(*evidence.Finding)
			stands := f.Ignored == ""
			for i := range v.NumField() {
				walk(v.Field(i))
			}
			if stands {
				f.Ignored = ""
			}
		case v.Kind() == reflect.Slice:
			for i := range v.Len() {
				walk(v.Index(i))
			}
		case v.Kind() == reflect.Struct:
			for i := range v.NumField() {
				walk(v.Field(i))
			}
		}
	}
	walk(reflect.ValueOf(r).Elem())
	pages, columns := &r.Checks[4].Steps[0], tabular(text).Tables[0].Columns
	pages.Evidence, pages.Tables[0].Rows = tabular(text).Evidence, "pages"
	for i, column := range columns {
		pages.Tables[0].Columns[i].Member = column.Member
	}
	r.Checks[4].Steps[1].Evidence, _ = evidence.New(evidence.Access{Agents: []evidence.AgentAccess{{Name: text, Purpose: evidence.Purpose(text), Rule: text, Note: text}}})
	r.Checks[0].Steps[0].Evidence = pages.Evidence // without a layout
	return r
}

// randomReport returns a report such as the runner could make.
func randomReport(rng *rand.Rand) *report.Report {
	var checks []report.Check
	for c := range 3 {
		var steps []evidence.Step
		ended := false
		for s := range 3 {
			id := fmt.Sprint("step", s)
			var findings []evidence.Finding
			for range rng.IntN(3) {
				kind := rng.IntN(3)
				f := finding([]evidence.Severity{evidence.SeverityInfo, evidence.SeverityWarn, evidence.SeverityFail}[kind], fmt.Sprint(id, "-rule", kind), fmt.Sprintf(`about "%d"`, rng.IntN(3)))
				findings = append(findings, placed(f, fmt.Sprint("/items/", rng.IntN(4)), 1+rng.IntN(50)))
			}
			next := step(id, findings...)
			switch roll := rng.IntN(15); {
			case ended:
				next = skipped(id)
			case roll == 0:
				next = blind(id, "dns")
			case roll < 4 && next.Status != evidence.StatusPass:
				next = stopped(next)
			}
			next.Weight, ended = float64(1+rng.IntN(9))/10, ended || next.Stopped
			steps = append(steps, next)
		}
		checks = append(checks, checkOf(fmt.Sprint("check", c), steps...))
		checks[c].Weight = float64(1 + rng.IntN(5))
	}
	return reportOf(checks...)
}

func rescore(r *report.Report, p score.Policy) {
	if err := r.Rescore(p); err != nil {
		panic(err) // the fixture is wrong
	}
}

func renderWith(t testing.TB, format report.Format, opts report.WriterOptions, reports ...*report.Report) string {
	t.Helper()
	var b bytes.Buffer
	w, err := report.NewWriter(&b, format, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range reports {
		if err := w.Write(r); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func render(t testing.TB, format report.Format, reports ...*report.Report) string {
	t.Helper()
	return renderWith(t, format, report.WriterOptions{}, reports...)
}

// contains checks that text has the parts, in order.
func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var ok bool
		if _, rest, ok = strings.Cut(rest, part); !ok {
			t.Fatalf("%q is missing or out of order in:\n%.6000s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%.6000s", part, text)
		}
	}
}
