package report_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xeipuuv/gojsonschema"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	executability "github.com/agentready/agentready/checks/agent-executability/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

func scanOf(t *testing.T, f fetch.Fetcher, opts ...agentready.Option) *report.Report {
	t.Helper()
	r, err := agentready.Scan(t.Context(), site, append(opts, agentready.WithFetcher(f))...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

var downSite = fetchtest.Routes{"*": {Err: &fetch.Error{URL: site, Cause: fetch.CauseDNS}}}

// realReports are those of a site with defects, of one that is down, and of a file.
func realReports(t *testing.T) []*report.Report {
	t.Helper()
	const manifest = `{"agentsJson": "0.1.0", "info": {"title": "Shop", "version": "1.0.0"},
"sources": [], "flows": [{"id": "a"}, {"id": "b"}]}`
	flawed := fetchtest.New(fetchtest.Routes{
		"/.well-known/agents.json": fetchtest.JSON(manifest),
		"/robots.txt":              fetchtest.Text("User-agent: *\nAllow: /\nColour: blue\n"),
		"/llms.txt":                fetchtest.Redirect("/docs/llms.txt"),
		"/docs/llms.txt":           fetchtest.Text("# Shop\n"),
	})
	file, err := agentready.Validate(t.Context(), agentready.File{Name: "agents.json", Content: []byte("{,}")}, agentready.WithFetcher(flawed))
	if err != nil {
		t.Fatal(err)
	}
	return []*report.Report{scanOf(t, flawed, agentready.WithLimits(check.Limits{Findings: 1})), scanOf(t, fetchtest.New(downSite)), file}
}

func jsonValue(t *testing.T, text string) (v any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func fileText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// closeObjects makes a schema refuse the members that it does not describe.
func closeObjects(schema any) {
	if object, ok := schema.(map[string]any); ok {
		for _, member := range object {
			closeObjects(member)
		}
		if object["properties"] != nil && object["additionalProperties"] == nil {
			object["additionalProperties"] = false
		}
	}
}

func TestSchemaDescribesAllOfTheOutput(t *testing.T) {
	source := jsonValue(t, fileText(t, "../docs/report.schema.json"))
	closeObjects(source)
	schema, err := gojsonschema.NewSchema(gojsonschema.NewGoLoader(source))
	if err != nil {
		t.Fatal(err)
	}
	faults := func(line string) []gojsonschema.ResultError {
		result, err := schema.Validate(gojsonschema.NewStringLoader(line))
		if err != nil {
			t.Fatal(err)
		}
		return result.Errors()
	}
	lines := render(t, report.JSON, append(realReports(t), poisoned("every string is set", false))...)
	for line := range strings.Lines(lines + fileText(t, "testdata/format1.jsonl")) {
		if found := faults(line); len(found) > 0 {
			t.Errorf("%.60s: %v", line, found)
		}
	}
	for from, to := range map[string]string{`"score":53`: `"score":101`, `"status":"fail"`: `"status":"bad"`, `"fix":"Mend absent."`: `"rule":"r"`} {
		if len(faults(strings.Replace(render(t, report.JSON, sample()), from, to, 1))) == 0 {
			t.Errorf("the schema accepts %s in place of %s", to, from)
		}
	}
}

// testdata/format1.jsonl is real output of the first release. Never regenerate
// it: a new format gets a file of its own.
func TestFormat1IsReadWithoutLoss(t *testing.T) {
	golden := fileText(t, "testdata/format1.jsonl")
	reports, err := readAll(strings.NewReader(golden))
	if err != nil || len(reports) != 5 {
		t.Fatalf("%d reports, %v", len(reports), err)
	}
	for i, line := range strings.Split(strings.TrimSpace(golden), "\n") {
		rescore(reports[i], reports[i].Policy)
		// Reading adds the one member that this release lacked.
		read := strings.ReplaceAll(render(t, report.JSON, reports[i]), `"absent":true,`, "")
		if diff := cmp.Diff(jsonValue(t, line), jsonValue(t, read)); diff != "" {
			t.Errorf("line %d (-stored +read):\n%s", i+1, diff)
		}
	}
	if ladder, ok := report.EvidenceOf[executability.Ladder](reports[0]); !ok || len(ladder.Rungs) != 8 {
		t.Errorf("the ladder reads as %+v", ladder)
	}
}

// testdata/release2.jsonl is real output of the second release. Never regenerate it.
func TestTheSecondReleaseIsReadWithoutLoss(t *testing.T) {
	golden := fileText(t, "testdata/release2.jsonl")
	reports, err := readAll(strings.NewReader(golden))
	if err != nil || len(reports) != 3 {
		t.Fatalf("%d reports, %v", len(reports), err)
	}
	if diff := cmp.Diff(golden, render(t, report.JSON, reports...)); diff != "" {
		t.Error(diff)
	}
}

func TestAbsenceIsReadAsTheFirstReleaseStoredIt(t *testing.T) {
	unsurveyed := step("s")
	unsurveyed.Evidence = evidenceOf(`{"kind": "agent-executability/ladder", "manifests": []}`)
	stored := reportOf(checkOf("a", stopped(step("s", warning("absent")))), checkOf("b", unsurveyed), checkOf("c", step("s", warning("absent"))))
	reports, err := readAll(strings.NewReader(render(t, report.JSON, stored)))
	if c := reports[0].Checks; err != nil || !c[0].Absent() || !c[1].Absent() || c[2].Absent() {
		t.Errorf("got %+v, %v", c, err)
	}
}

// counted is a kind of evidence that checks share, and countedByB that of one of them.
type (
	counted    struct{ N int }
	countedByB counted
)

func (counted) Kind() string       { return "counted" }
func (countedByB) Kind() string    { return "counted" }
func (countedByB) CheckID() string { return "b" }

func TestEvidenceComesFromItsOwnCheck(t *testing.T) {
	counting := func(id string, n int) report.Check {
		s := step("s")
		s.Evidence, _ = evidence.New(counted{n})
		return checkOf(id, s)
	}
	r := reportOf(counting("a", 1), counting("b", 2))
	own, _ := report.EvidenceOf[countedByB](r)
	asked, _ := report.EvidenceIn[counted](r.Check("b"))
	_, borrowed := report.EvidenceOf[countedByB](reportOf(counting("a", 1)))
	if _, found := report.EvidenceIn[counted](r.Check("c")); own.N != 2 || asked.N != 2 || borrowed || found {
		t.Error(own, asked, borrowed, found)
	}
}

func TestACheckWithoutACategoryHasAnAnswer(t *testing.T) {
	r := surveyed()
	r.Checks = append(r.Checks, checkOf("own", step("s", failure("f"))))
	rescore(r, r.Policy)
	if answers := r.Answers(); len(answers) != 5 || answers[4].Check != "own" || answers[4].Status != evidence.StatusFail {
		t.Errorf("got %+v", answers)
	}
}

func TestJSONUnmarshalRefusesWhatReadDoes(t *testing.T) {
	var r report.Report
	if err := json.Unmarshal([]byte(`{"format_version": 9}`), &r); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer format: %v", err)
	}
	if r.Rescore(score.Policy{Pass: 500}) == nil {
		t.Error("a policy that gives 500 points was applied")
	}
}

func TestStoredReportsRenderAsFreshOnes(t *testing.T) {
	fresh := realReports(t)
	stored, err := readAll(strings.NewReader(render(t, report.JSON, fresh...)))
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range formats {
		if diff := cmp.Diff(render(t, format, fresh...), render(t, format, stored...)); diff != "" {
			t.Errorf("%s:\n%s", format, diff)
		}
	}
}

func TestFormat1IsStillShownAndSummarised(t *testing.T) {
	reports, err := readAll(strings.NewReader(fileText(t, "testdata/format1.jsonl")))
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range []report.Format{report.Text, report.Markdown, report.HTML} {
		contains(t, renderWith(t, format, report.WriterOptions{Verbose: true}, reports[3]), "L0", "Read plain pages", "L7")
	}
	var s report.Summary
	for _, r := range []*report.Report{reports[0], reports[1], reports[3]} {
		s.Add(r)
	}
	want := []report.Adoption{
		{Check: "robots-txt", Published: 2, Passed: 2, Unknown: 1},
		{Check: "sitemap", Published: 1, Passed: 1, Absent: 1, Unknown: 1},
		{Check: "llms-txt", Published: 2, Passed: 2, Unknown: 1},
		{Check: "openapi", Published: 1, Passed: 1, Absent: 1, Unknown: 1},
		{Check: "agents-json", Published: 2, Unknown: 1},
		{Check: "agent-executability", Absent: 2, Unknown: 1},
	}
	if diff := cmp.Diff(want, s.Checks); diff != "" {
		t.Error(diff)
	}
}

func TestAdoptionOfTheLadderIsOfManifests(t *testing.T) {
	var s report.Summary
	for _, routes := range []fetchtest.Routes{nil, downSite, {"/.well-known/uaix-agent-access.json": fetchtest.JSON(`{"routes": ["/a"]}`)}} {
		s.Add(scanOf(t, fetchtest.New(routes), agentready.WithOnly(executability.ID)))
	}
	if want := (report.Adoption{Check: executability.ID, Published: 1, Absent: 1, Unknown: 1}); s.Checks[0] != want {
		t.Errorf("got %+v, want %+v", s.Checks[0], want)
	}
}

// This package knows the runner's rules only by their ids.
func TestTheRunnersRulesAreNoWarnings(t *testing.T) {
	lacks(t, render(t, report.Text, scanOf(t, fetchtest.New(downSite))), "warn")
	for _, rule := range check.RunnerRules() {
		s := blind("s", "internal")
		s.Findings[0].Rule = rule.ID
		lacks(t, render(t, report.Text, reportOf(checkOf("c", s))), "warn")
	}
}
