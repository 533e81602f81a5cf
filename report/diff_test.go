package report_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

// outline has a sign for each finding: + added, - fixed, = unchanged, > revealed
// and < hidden; and ends in ! for a regression.
func outline(d report.Diff) string {
	var b strings.Builder
	for _, c := range d.Checks {
		for i, n := range []int{len(c.Added) + c.OmittedAdded, len(c.Fixed) + c.OmittedFixed, len(c.Unchanged), len(c.Revealed), len(c.Hidden)} {
			b.WriteString(strings.Repeat("+-=><"[i:i+1], n))
		}
	}
	if d.Regressed() {
		b.WriteString("!")
	}
	return b.String()
}

func TestCompare(t *testing.T) {
	w, f := warning("w"), failure("f")
	says := func(message string) evidence.Finding { return finding(evidence.SeverityWarn, "w", message) }
	steps := func(steps ...evidence.Step) *report.Report { return reportOf(checkOf("c", steps...)) }
	unpublished := func(findings ...evidence.Finding) evidence.Step {
		s := step("s", findings...)
		s.Absent = true
		return s
	}
	newRelease := holding(placed(says("in other words"), "/a", 1))
	newRelease.Tool.Version = "v2.0.0"
	preview := named("http://localhost:3000", holding(says("http://localhost:3000/a is absent")))
	preview.Checks[0].Steps[0].Findings[0].Location.Resource = "http://localhost:3000/agents.json"

	for name, c := range map[string]struct {
		before, after *report.Report
		want          string
	}{
		"new":                   {holding(), holding(w), "+!"},
		"new note":              {holding(), holding(finding(evidence.SeverityInfo, "i", "m")), "+"},
		"fixed":                 {holding(w, f), holding(w), "-="},
		"one for another":       {holding(f), holding(w), "+-!"},
		"lines move":            {holding(placed(w, "/a", 3)), holding(placed(w, "/a", 90)), "="},
		"items are inserted":    {holding(placed(w, "/a/0/b/2", 3)), holding(placed(w, "/a/4/b/3", 9)), "="},
		"cited places move":     {holding(placed(says("as line 9, /a/0"), "/a/2", 1)), holding(placed(says("as line 12, /a/1"), "/a/3", 1)), "="},
		"another member":        {holding(placed(w, "/a", 3)), holding(placed(w, "/b", 3)), "+-!"},
		"another quoted name":   {holding(says(`"\"1" is unknown`)), holding(says(`"\"2" is unknown`)), "+-!"},
		"another bare name":     {holding(says("L2 is unmet")), holding(says("L1 is unmet")), "+-!"},
		"one more repeat":       {holding(placed(w, "/a/0", 3)), holding(placed(w, "/a/0", 3), placed(w, "/a/1", 4)), "+=!"},
		"reworded":              {holding(placed(w, "/a", 1)), newRelease, "="},
		"another origin":        {holding(placed(says(site+"/a is absent"), "", 1)), preview, "="},
		"partly fixed":          {holding(says(`lacks "a", "b" and "c"`)), holding(says(`lacks "b"`)), "="},
		"grown":                 {holding(says(`lacks "b"`)), holding(says(`lacks "a", "b" and "c"`)), "+-!"},
		"absent in another way": {steps(unpublished(placed(says("404"), "", 0))), steps(unpublished(placed(says("a web page"), "", 0))), "="},
		"a whole document":      {holding(placed(says("it is long"), "", 0)), holding(placed(says("it is empty"), "", 0)), "+-!"},
		"numbered pages":        {holding(says(site + "/posts/1 is dead")), holding(says(site + "/posts/2 is dead")), "+-!"},
		"stands for more":       {holding(says("x (and 3 more)")), holding(says("x (and 40 more)")), "+-!"},
		"stands for fewer":      {holding(says("x (and 40 more)")), holding(says("x (and 3 more)")), "="},
		"stopped by one rule":   {steps(stopped(step("s", placed(says("x"), "/a", 1)))), steps(stopped(step("s", placed(says("y"), "/b", 2)))), "+-!"},
		"graver":                {holding(w), holding(finding(evidence.SeverityFail, "w", w.Message)), "=!"},

		"a sound subject is gone":       {holding(), steps(unpublished()), "!"},
		"a broken one is gone":          {holding(f), steps(unpublished()), "-"},
		"gone on purpose":               {holding(), steps(unpublished(accepted(w))), "+"},
		"an accepted fault skips steps": {steps(step("s"), step("t")), steps(stopped(step("s", accepted(f))), skipped("t")), "+!"},

		"could not look now":       {holding(w), steps(blind("s", "dns", f)), "><"},
		"could not look before":    {steps(blind("s", "dns")), holding(f), ">"},
		"the file is gone":         {steps(step("s"), step("t", w)), steps(missing("s"), skipped("t")), "+<!"},
		"the file is published":    {steps(missing("s"), skipped("t")), steps(step("s"), step("t", w)), "->"},
		"published at an old path": {steps(missing("s"), skipped("t")), steps(step("s", w), step("t")), "->"},
		"published, but broken":    {steps(missing("s"), skipped("t")), steps(step("s"), step("t", f)), "->!"},

		"a source is out of reach": {steps(step("s"), step("t", f)), steps(lacking(step("s", w)), step("t")), "><"},
		"and back again":           {steps(lacking(step("s", w)), step("t")), steps(step("s"), step("t", f)), "->"},
		"broken meanwhile":         {steps(step("s"), step("t")), steps(lacking(step("s")), step("t", f)), "+!"},
		"fixed meanwhile":          {steps(step("s", f), step("t")), steps(step("s"), lacking(step("t"))), "-"},

		"new, but accepted":      {holding(), holding(accepted(f)), "+"},
		"one of two is accepted": {holding(), holding(accepted(f), w), "++!"},
		"accepted since":         {holding(f), holding(accepted(f)), "="},
		"a new, accepted target": {nil, holding(accepted(f)), ">"},

		"more are omitted":  {steps(omitting(step("s", w), "w", 2)), steps(omitting(step("s", w), "w", 5)), "+++=!"},
		"fewer are omitted": {steps(omitting(step("s", w), "w", 2)), holding(w), "--="},
		"one comes into view": {
			steps(omitting(step("s", says("a"), says("b")), "w", 1)), holding(says("b"), says("c")), "-==",
		},

		"a new check":      {holding(), reportOf(checkOf("c", step("s")), checkOf("d", step("s", f))), ">"},
		"a new target":     {nil, holding(w), ">"},
		"a failing target": {nil, holding(f), ">!"},
		"a target is gone": {holding(f), nil, "<"},
		"nothing":          {nil, nil, ""},
	} {
		if got := outline(report.Compare(c.before, c.after)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestCompareTellsRepeatsApartByTheirLines(t *testing.T) {
	at := func(index int, excerpt string) evidence.Finding {
		f := placed(warning("w"), fmt.Sprint("/a/", index), index+1)
		f.Location.Excerpt = excerpt
		return f
	}
	d := report.Compare(holding(at(0, "old")), holding(at(0, "new"), at(1, "old")))
	if diff := cmp.Diff([]evidence.Finding{at(0, "new")}, d.Checks[0].Added); diff != "" {
		t.Error(diff)
	}
}

func TestCompareSaysWhatDiffers(t *testing.T) {
	fresh := func() *report.Report {
		return reportOf(checkOf("a", step("s")), checkOf("b", step("s", warning("w"))))
	}
	for want, change := range map[string]func(*report.Report){
		"suites differ: unnamed, then default 2":           func(r *report.Report) { r.Suite = report.Suite{Name: "default", Version: "2"} },
		"(modified)":                                       func(r *report.Report) { r.Suite.Modified = true },
		"policies differ":                                  func(r *report.Report) { r.Policy = score.Policy{Name: "harsh", Pass: 100} },
		"versions of b differ: 1.0.0, then 1.1.0":          func(r *report.Report) { r.Checks[1].Version = "1.1.0" },
		"weights of b differ: 1, then 9":                   func(r *report.Report) { r.Checks[1].Weight = 9 },
		"Only the old report has the check a":              func(r *report.Report) { r.Checks = r.Checks[1:] },
		"check a could not look (unknown host) in the new": func(r *report.Report) { r.Checks[0].Steps[0] = blind("s", "dns") },
	} {
		after := fresh()
		change(after)
		rescore(after, after.Policy)
		d := report.Compare(fresh(), after)
		if d.Comparable || d.Regressed() {
			t.Errorf("%s: comparable %v, regressed %v", want, d.Comparable, d.Regressed())
		}
		contains(t, renderDiffs(t, report.Text, report.WriterOptions{}, d), want)
	}
}

func TestDiffsNameAgentsAndChecksThatMoved(t *testing.T) {
	before := surveyed(checkOf("entry", admitting("Finder")))
	after := surveyed(checkOf("entry", admitting("GPTBot")), checkOf("api", step("find")))
	after.Base = "/docs/"
	d := report.Compare(before, after)
	if !slices.Equal(d.LetIn, []string{"Finder"}) || !slices.Equal(d.ShutOut, []string{"GPTBot"}) || d.Regressed() {
		t.Errorf("let in %q, shut out %q, regressed %v", d.LetIn, d.ShutOut, d.Regressed())
	}
	for _, format := range []report.Format{report.Text, report.Markdown} {
		out := renderDiffs(t, format, report.WriterOptions{}, report.Compare(before, before), d)
		contains(t, out, site+"/docs/", "Shut out: GPTBot.", "Let in: Finder.", "The old report is of", "api", "not applicable → pass 100", "1 changed, 1 unchanged")
		lacks(t, out, "guide")
	}
	if d := report.Compare(before, surveyed(checkOf("entry", lacking(admitting("Asker"))))); d.LetIn != nil || d.ShutOut != nil {
		t.Errorf("an incomplete step let in %q and shut out %q", d.LetIn, d.ShutOut)
	}
}

func TestDiffWriterStreams(t *testing.T) {
	same, worse := report.Compare(holding(), holding()), report.Compare(holding(), holding(failure("f")))
	var out recorder
	w, _ := report.NewDiffWriter(&out, report.Text, report.WriterOptions{})
	for _, d := range []report.Diff{same, worse, same, worse} {
		if err := w.Write(d); err != nil {
			t.Fatal(err)
		}
	}
	if len(out.writes) != 2 || w.Close() != nil || w.Close() != nil || w.Write(worse) == nil {
		t.Fatalf("wrote %q", out.writes)
	}
	contains(t, out.writes[2], "4 targets: 2 regressed, 2 unchanged.")
	contains(t, renderDiffs(t, report.Text, report.WriterOptions{}, same), "UNCHANGED")
}

func TestCompareProperties(t *testing.T) {
	for seed := range uint64(300) {
		fresh := func(stream uint64) *report.Report { return randomReport(rand.New(rand.NewPCG(seed, stream))) }
		moved := fresh(1)
		for _, c := range moved.Checks {
			for _, s := range c.Steps {
				for i := range s.Findings {
					s.Findings[i].Location.Line += 7
					s.Findings[i].Location.Pointer += "1"
				}
			}
		}
		if got := outline(report.Compare(fresh(1), moved)); strings.Trim(got, "=") != "" {
			t.Fatalf("seed %d: moving the findings gave %s", seed, got)
		}
		there, back := outline(report.Compare(fresh(1), fresh(2))), outline(report.Compare(fresh(2), fresh(1)))
		for _, signs := range []string{"+-", "-+", "==", "><", "<>"} {
			if strings.Count(there, signs[:1]) != strings.Count(back, signs[1:]) {
				t.Fatalf("seed %d: %s one way, and %s the other", seed, there, back)
			}
		}
	}
}

func TestDiffsAsJSON(t *testing.T) {
	want := report.Compare(holding(warning("w")), holding(failure("f")))
	var got struct {
		report.Diff
		Flag bool `json:"regressed"`
	}
	if err := json.Unmarshal([]byte(renderDiffs(t, report.JSON, report.WriterOptions{}, want)), &got); err != nil || !got.Flag || !got.Regressed() {
		t.Fatalf("%+v, %v", got, err)
	}
	if diff := cmp.Diff(want, got.Diff); diff != "" {
		t.Error(diff)
	}
	same := report.Compare(holding(), holding())
	if n := strings.Count(renderDiffs(t, report.JSON, report.WriterOptions{}, same, same), "\n"); n != 2 {
		t.Errorf("%d lines for two diffs", n)
	}
}
