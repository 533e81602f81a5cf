package report_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
)

type sarifText struct{ Text string }

type sarifRegion struct{ StartLine, StartColumn, EndLine, EndColumn int }

type sarifRun struct {
	ColumnKind string
	Tool       struct {
		Driver struct {
			Name, Version string
			Rules         []struct {
				ID                                      string
				ShortDescription, FullDescription, Help sarifText
			}
		}
	}
	Results []struct {
		RuleID, Level       string
		Message             sarifText
		PartialFingerprints map[string]string
		Suppressions        []struct{ Kind, Status, Justification string }
		Fixes               []struct {
			ArtifactChanges []struct {
				ArtifactLocation struct{ URI string }
				Replacements     []struct {
					DeletedRegion   sarifRegion
					InsertedContent sarifText
				}
			}
		}
		Locations []struct {
			PhysicalLocation struct {
				ArtifactLocation struct{ URI string }
				Region           sarifRegion
			}
		}
	}
	Invocations []struct {
		ExecutionSuccessful        bool
		ToolExecutionNotifications []struct{ Message sarifText }
	}
}

func sarifOf(t *testing.T, reports ...*report.Report) sarifRun {
	t.Helper()
	return sarifIn(t, nil, reports...)
}

func sarifIn(t *testing.T, repository *report.Repository, reports ...*report.Report) sarifRun {
	t.Helper()
	var log struct {
		Version string
		Runs    []sarifRun
	}
	if err := json.Unmarshal([]byte(renderWith(t, report.SARIF, report.WriterOptions{Repository: repository}, reports...)), &log); err != nil || log.Version != "2.1.0" || len(log.Runs) != 1 {
		t.Fatalf("%+v, %v", log, err)
	}
	return log.Runs[0]
}

func TestSARIF(t *testing.T) {
	run := sarifOf(t, sample(), holding(), holding(warning("w")))
	described := map[string]bool{}
	for _, rule := range run.Tool.Driver.Rules {
		described[rule.ID] = rule.ShortDescription.Text != "" && rule.FullDescription.Text != "" && rule.Help.Text != ""
	}
	var got []string
	for _, r := range run.Results {
		at := r.Locations[0].PhysicalLocation
		if got = append(got, fmt.Sprint(r.Level, " ", r.RuleID, " ", at.ArtifactLocation.URI, at.Region)); !described[r.RuleID] {
			t.Errorf("%s is not described", r.RuleID)
		}
	}
	want := []string{"error manifest/unknown-operation shop.example/agents.json{31 5 31 13}"}
	for line := 10; line < 15; line++ {
		want = append(want, fmt.Sprintf("warning manifest/no-title shop.example/agents.json{%d 5 %[1]d 5}", line))
	}
	want = append(want, "note manifest/remark shop.example{1 1 1 1}", "warning guide/absent shop.example{1 1 1 1}", "note pages/plain shop.example{1 1 1 1}", "warning c/w shop.example{1 1 1 1}")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
	if run.ColumnKind != "unicodeCodePoints" || run.Tool.Driver.Version != "v1.0.0" {
		t.Errorf("column kind %q, version %q", run.ColumnKind, run.Tool.Driver.Version)
	}
	contains(t, run.Results[0].Message.Text, "getBok", "Fix: Did you mean")
	contains(t, run.Results[5].Message.Text, "and 7 more")
	contains(t, run.Invocations[0].ToolExecutionNotifications[0].Message.Text, "map could not look (timeout)")
}

func TestSARIFURIs(t *testing.T) {
	for resource, want := range map[string]string{
		"site/agents.json":              "site/agents.json",
		"my site/#1 é%.json":            "my%20site/%231%20%C3%A9%25.json",
		"ab:c.json":                     "./ab:c.json",
		"/srv/agents.json":              "file:///srv/agents.json",
		"C:/site/agents.json":           "file:///C:/site/agents.json",
		"http://localhost:3000/a.txt?b": "localhost_3000/a.txt",
	} {
		f := warning("w")
		f.Location.Resource = resource
		if got := sarifOf(t, holding(f)).Results[0].Locations[0].PhysicalLocation.ArtifactLocation.URI; got != want {
			t.Errorf("%s: got %s, want %s", resource, got, want)
		}
	}
}

func TestSARIFFingerprintsAreDistinctAndSteady(t *testing.T) {
	fingerprints := func(shift int) (all []string) {
		var findings []evidence.Finding
		for i, rule := range []string{"a", "a", "b"} {
			findings = append(findings, placed(warning(rule), fmt.Sprint("/flows/", i+shift), 1+i+shift))
		}
		for _, r := range sarifOf(t, holding(findings...)).Results {
			all = append(all, r.PartialFingerprints["primaryLocationLineHash"])
		}
		return all
	}
	if before, after := fingerprints(0), fingerprints(9); !slices.Equal(before, after) || len(slices.Compact(before)) != 3 {
		t.Errorf("%q, then %q", before, after)
	}
}

func TestSARIFMessagesHoldNoLinkOrPlaceholder(t *testing.T) {
	contains(t, sarifOf(t, holding(finding(evidence.SeverityWarn, "w", "[a](https://a.example) {0}"))).Results[0].Message.Text, `\[a\](https://a.example) {{0}}`)
}

func TestSARIFOfARepository(t *testing.T) {
	typo := placed(failure("typo"), "/a", 3)
	typo.Location.EndLine, typo.Location.EndColumn = 4, 2
	typo.Edits = typo.Edits.With(evidence.Edit{At: typo.Location, Text: "{right}"})
	run := sarifIn(t, &report.Repository{
		Path: func(url string) (string, bool) {
			name, ok := strings.CutPrefix(url, site+"/")
			return "my site/" + name, ok
		},
		Rule: func(check, version, rule string) (report.RuleHelp, bool) {
			return report.RuleHelp{Summary: "A name is misspelt.", Fix: "Spell it.", Clause: "Section 2."}, check+"@"+version+"/"+rule == "c@1.0.0/typo"
		},
	}, holding(typo, accepted(failure("meant"))))
	inFile, elsewhere := run.Results[0], run.Results[1]
	if got := fmt.Sprint(inFile.Locations, inFile.Fixes); got != "[{{{my%20site/agents.json} {3 5 4 2}}}] [{[{{my%20site/agents.json} [{{3 5 4 2} {{right}}}]}]}]" {
		t.Errorf("place and fix: %s", got)
	}
	// GitHub's action works this one out for a file, and warns if it differs.
	const github = "primaryLocationLineHash"
	if inFile.PartialFingerprints[github] != "" || len(inFile.PartialFingerprints) != 1 || elsewhere.PartialFingerprints[github] == "" {
		t.Errorf("fingerprints %v and %v", inFile.PartialFingerprints, elsewhere.PartialFingerprints)
	}
	if got := fmt.Sprint(elsewhere.Level, elsewhere.Suppressions); got != "note[{external accepted We mean it.}]" || inFile.Suppressions == nil {
		t.Errorf("suppressions: %s and %v", got, inFile.Suppressions)
	}
	contains(t, fmt.Sprint(run.Tool.Driver.Rules), "c: meant", "{A name is misspelt.}", "Section 2.", "Spell it.")
}

func TestSARIFGivesASharedFileOnce(t *testing.T) {
	f := warning("w")
	f.Location = evidence.Location{Resource: "child.yaml", Line: 2}
	var fingerprints []map[string]string
	for _, targets := range [][]string{{"a.yaml", "b.yaml", "child.yaml"}, {"child.yaml"}} {
		var reports []*report.Report
		for _, target := range targets {
			reports = append(reports, named(target, holding(f)))
		}
		for _, r := range sarifOf(t, reports...).Results {
			fingerprints = append(fingerprints, r.PartialFingerprints)
		}
	}
	if len(fingerprints) != 2 || !cmp.Equal(fingerprints[0], fingerprints[1]) {
		t.Errorf("got %v, want one result a run, under one fingerprint", fingerprints)
	}
}

func TestSARIFKeepsItsLastPlacesForFailures(t *testing.T) {
	many := func(f evidence.Finding, n int) *report.Report {
		findings := make([]evidence.Finding, n)
		for i := range findings {
			findings[i] = placed(f, "", i+1)
		}
		return holding(findings...)
	}
	out := render(t, report.SARIF, many(warning("w"), 15_010), many(failure("f"), 10_005))
	if all, errors := strings.Count(out, `"ruleId"`), strings.Count(out, `"ruleId":"c/f"`); all != 25_000 || errors != 10_000 {
		t.Errorf("%d results, of which %d are errors", all, errors)
	}
	contains(t, out[len(out)-1000:], "leaves out 15 results")
}

func TestSARIFSaysWhenNothingWasSeen(t *testing.T) {
	down := reportOf(checkOf("c", blind("s", "dns")))
	if sarifOf(t, down).Invocations[0].ExecutionSuccessful {
		t.Error("a run that saw nothing was successful")
	}
	for _, reports := range [][]*report.Report{nil, {down, holding()}, {partial()}} {
		if !sarifOf(t, reports...).Invocations[0].ExecutionSuccessful {
			t.Errorf("a run of %d reports was not successful", len(reports))
		}
	}
}

func TestSARIFBoundsItsNotifications(t *testing.T) {
	down := reportOf(checkOf("c", blind("s", "dns")))
	notes := sarifOf(t, slices.Repeat([]*report.Report{down}, 1200)...).Invocations[0].ToolExecutionNotifications
	contains(t, notes[len(notes)-1].Message.Text, "and 200 more")
}
