package checktest_test

import (
	"context"
	"testing"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

// A recorder notes failures in place of the test that it wraps.
type recorder struct {
	testing.TB
	failed bool
}

func (r *recorder) Errorf(string, ...any) { r.failed = true }

var listed = check.Rule{ID: "listed", Step: "only", Severity: evidence.SeverityInfo}

type raises func(*check.Outcome)

func (raises) Meta() check.Meta {
	return check.Meta{ID: "c", Version: "1.0.0", Rules: []check.Rule{listed}}
}

func (r raises) Steps() []check.Step {
	return []check.Step{{ID: "only", Weight: 1, Run: func(_ context.Context, _ *check.Target, out *check.Outcome) error {
		r(out)
		return nil
	}}}
}

func TestWantFailsOnMissingAndExtraFindings(t *testing.T) {
	got := checktest.Run(t, raises(func(out *check.Outcome) {
		out.Report(listed, evidence.Location{Pointer: "/a", Line: 3, Column: 4}, "one")
		out.Report(listed, evidence.Location{Pointer: "/b", Line: 5, Column: 1}, "two")
	}), fetchtest.New(nil))
	for _, c := range []struct {
		want  []string
		fails bool
	}{
		{[]string{"listed", "listed /a"}, false},
		{[]string{"listed :5", "listed :3:4"}, false},
		{[]string{"listed"}, true},
		{[]string{"listed", "listed", "listed"}, true},
		{[]string{"listed", "listed /c"}, true},
		{nil, true},
	} {
		r := &recorder{TB: t}
		if got.Want(r, c.want...); r.failed != c.fails {
			t.Errorf("Want(%q) failed: %v", c.want, r.failed)
		}
	}
}

func TestRunFailsOnAFaultyCheck(t *testing.T) {
	for name, c := range map[string]raises{
		"panic":         func(*check.Outcome) { panic("boom") },
		"unlisted rule": func(out *check.Outcome) { out.Report(check.Rule{ID: "other"}, nil, "x") },
	} {
		r := &recorder{TB: t}
		if checktest.Run(r, c, fetchtest.New(nil)); !r.failed {
			t.Errorf("%s did not fail the test", name)
		}
	}
}
