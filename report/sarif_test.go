package report_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
)

type sarifText struct{ Text string }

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
		PartialFingerprints struct{ PrimaryLocationLineHash string }
		Locations           []struct {
			PhysicalLocation struct {
				ArtifactLocation struct{ URI string }
				Region           struct{ StartLine, StartColumn int }
			}
		}
	}
	Invocations []struct{ ToolExecutionNotifications []struct{ Message sarifText } }
}

func sarifOf(t *testing.T, reports ...*report.Report) sarifRun {
	t.Helper()
	var log struct {
		Version string
		Runs    []sarifRun
	}
	if err := json.Unmarshal([]byte(render(t, report.SARIF, reports...)), &log); err != nil || log.Version != "2.1.0" || len(log.Runs) != 1 {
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
	want := []string{"error manifest/unknown-operation shop.example/agents.json{31 5}"}
	for line := 10; line < 15; line++ {
		want = append(want, fmt.Sprintf("warning manifest/no-title shop.example/agents.json{%d 5}", line))
	}
	want = append(want, "note manifest/remark shop.example{1 1}", "warning guide/absent shop.example{1 1}", "note pages/plain shop.example{1 1}", "warning c/w shop.example{1 1}")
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
			all = append(all, r.PartialFingerprints.PrimaryLocationLineHash)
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

func TestSARIFBoundsItsNotifications(t *testing.T) {
	down := reportOf(checkOf("c", blind("s", "dns")))
	notes := sarifOf(t, slices.Repeat([]*report.Report{down}, 1200)...).Invocations[0].ToolExecutionNotifications
	contains(t, notes[len(notes)-1].Message.Text, "and 200 more")
}
