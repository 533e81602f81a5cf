package check_test

import (
	"context"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func TestVersionsShareATable(t *testing.T) {
	rules := []check.Rule{
		{ID: "always", Severity: evidence.SeverityInfo},
		{ID: "old", Severity: evidence.SeverityInfo, Until: "2.0.0"},
		{ID: "new", Severity: evidence.SeverityInfo, Since: "2.0.0"},
	}
	raisesAll := steps{func(_ context.Context, _ *check.Target, out *check.Outcome) error {
		for _, rule := range rules {
			out.Report(rule, nil, "so")
		}
		return nil
	}}
	for version, want := range map[string]string{"1.4.0": "old", "2.0.0-rc.1": "new", "2.0.0": "new"} {
		c := check.New(check.Meta{ID: "test", Version: version, Rules: rules}, raisesAll.Steps)
		checktest.Run(t, c, fetchtest.New(nil)).Want(t, "always", want)
		if meta := c.Meta(); len(meta.Rules) != 2 {
			t.Errorf("%s has %+v", version, meta)
		}
	}
}

func TestTheNewestPreReleaseWins(t *testing.T) {
	var r check.Registry
	for _, version := range []string{"1.0.0-rc.2", "1.0.0-rc.1"} {
		if err := r.Register(check.New(check.Meta{ID: "test", Version: version}, steps{passes}.Steps)); err != nil {
			t.Fatal(err)
		}
	}
	if c, err := r.Lookup("test"); err != nil || c.Meta().Version != "1.0.0-rc.2" {
		t.Errorf("got %v, %v", c, err)
	}
}

func TestEdits(t *testing.T) {
	const key = "sk_live_" + "q7Zr2Lk9Xw4Tb8Nc1Vm6Hs3J"
	edits := func(ctx context.Context, target *check.Target, out *check.Outcome) error {
		doc, err := target.Get(ctx, check.Resource{URL: "/a"})
		if err == nil {
			out.Report(ruleOdd.WithEdit(doc.Span(4, 7), "2"), doc.At(0), "an edit")
			out.Report(ruleOdd.WithEdit(doc.At(4), "2"), doc.At(1), "no end")
			out.Report(ruleOdd.WithEdit(doc.Span(4, 7), key), doc.At(2), "a secret")
		}
		return err
	}
	var got [][]evidence.Edit
	for _, f := range checktest.Run(t, steps{edits}, fetchtest.New(fetchtest.Routes{"/a": fetchtest.Text("one\ntwo")})).Findings() {
		got = append(got, f.Edits.All())
	}
	at := evidence.Location{Resource: origin + "/a", Line: 2, Column: 1, EndLine: 2, EndColumn: 4}
	if diff := cmp.Diff([][]evidence.Edit{{{At: at, Text: "2"}}, {}, {}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestQuotingKeepsJoinedEmoji(t *testing.T) {
	if got, want := ruleOdd.WithFix("%q", "👩\u200d🍳 a\u200db").Fix, "\"👩\u200d🍳 a\\u200db\""; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
