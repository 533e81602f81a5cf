package check_test

import (
	"context"
	"errors"
	"net/http"
	"testing"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/internal/driver"
)

func TestWhatAMadeUpPathShows(t *testing.T) {
	home, welcome := fetchtest.HTML("<html>Home"), fetchtest.JSON(`{"message": "Welcome"}`)
	bucket := func(code, id string) fetchtest.Reply {
		return fetchtest.Reply{Status: 403, Body: "<Error><Code>" + code + "</Code><HostId>" + id + "</HostId></Error>"}
	}
	echo := fetchtest.Reply{Answer: func(req fetch.Request) fetchtest.Reply { return fetchtest.Text("Cannot GET " + req.URL[len(origin):]) }}
	for name, c := range map[string]struct {
		routes fetchtest.Routes
		want   evidence.Lookup
	}{
		"a catch-all":              {fetchtest.Routes{"*": welcome}, evidence.LookupCatchAll},
		"one that echoes the path": {fetchtest.Routes{"*": echo}, evidence.LookupCatchAll},
		"an odd file":              {fetchtest.Routes{"/a/b.json": welcome}, evidence.LookupFound},
		"the probe is refused":     {fetchtest.Routes{"/a/b.json": welcome, "*": {Status: 429}}, evidence.LookupUnreadable},
		"a bucket":                 {fetchtest.Routes{"/": home, "/a/b.json": bucket("AccessDenied", "x/y"), "*": bucket("AccessDenied", "z+w")}, evidence.LookupNotFound},
		"another refusal":          {fetchtest.Routes{"/": home, "/a/b.json": bucket("Blocked", ""), "*": bucket("AccessDenied", "")}, evidence.LookupUnreadable},
		"one forbidden file":       {fetchtest.Routes{"/": home, "/a/b.json": {Status: 403}}, evidence.LookupUnreadable},
		"a forbidden site":         {fetchtest.Routes{"*": {Status: 403}}, evidence.LookupUnreadable},
		"a challenge":              {fetchtest.Routes{"/": home, "*": {Status: 403, Header: http.Header{"Cf-Mitigated": {"challenge"}}}}, evidence.LookupUnreadable},
	} {
		run(t, fetchtest.New(c.routes), check.Limits{}, steps{func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
			_, err := target.Get(ctx, check.Resource{URL: "/a/b.json", Plausible: func(*check.Document) bool { return false }})
			if got := check.LookupOf(err); got != c.want {
				t.Errorf("%s: %s (%v), want %s", name, got, err, c.want)
			}
			return nil
		}})
	}
}

func TestNotBeingAbleToLookIsNoWarning(t *testing.T) {
	step := run(t, fetchtest.New(fetchtest.Routes{"*": {Status: 503}}), check.Limits{}, steps{gets(check.Resource{URL: "/a"})}).Steps[0][0]
	if step.Status != evidence.StatusError || len(step.Findings) != 1 || step.Findings[0].Severity != evidence.SeverityInfo {
		t.Errorf("got %+v", step)
	}
}

func TestWhatCodeMayAnswerDoesNotApply(t *testing.T) {
	site := fetchtest.New(fetchtest.Routes{"*": {Err: &fetch.Error{URL: origin + "/a", Cause: fetch.CauseDynamic}}})
	if got := statuses(run(t, site, check.Limits{}, steps{gets(check.Resource{URL: "/a"}), passes}).Steps[0]); got != "not_applicable not_applicable" {
		t.Errorf("statuses %s", got)
	}
}

func TestOnlyAPassingFaultMakesAStepIncomplete(t *testing.T) {
	for err, want := range map[error]bool{
		&fetch.Error{Cause: fetch.CauseStatus, Status: 429}: true,
		&fetch.Error{Cause: fetch.CauseTimeout}:             true,
		&fetch.Error{Cause: fetch.CauseStatus, Status: 401}: false,
		&fetch.Error{Cause: fetch.CauseOffline}:             false,
		errors.New("odd"):                                   false,
	} {
		goesOn := func(_ context.Context, _ *check.Target, out *check.Outcome) error { out.Incomplete(err); return nil }
		if step := run(t, fetchtest.New(nil), check.Limits{}, steps{goesOn}).Steps[0][0]; step.Incomplete != want || step.Status != evidence.StatusPass {
			t.Errorf("%v: %+v", err, step)
		}
	}
}

func TestAnOptionalCheckIsExcusedOnlyForAbsence(t *testing.T) {
	note, failure := check.Rule{ID: "note", Severity: evidence.SeverityInfo}, check.Rule{ID: "bad", Severity: evidence.SeverityFail}
	lacks := func(rules ...check.Rule) steps {
		return steps{func(_ context.Context, _ *check.Target, out *check.Outcome) error {
			for _, rule := range rules {
				out.Report(rule, nil, "so")
			}
			out.Absent()
			out.Stop()
			return nil
		}, passes}
	}
	for _, c := range []struct {
		check    check.Check
		optional []string
		want     string
		findings int
	}{
		{lacks(ruleOdd, note), nil, "warn skipped", 2},
		{lacks(ruleOdd, note), []string{"test"}, "not_applicable not_applicable", 1},
		{lacks(failure), []string{"test"}, "fail skipped", 1},
		{check.New(check.Meta{ID: "test", Version: "1.0.0", Required: true}, lacks(ruleOdd).Steps), []string{"test"}, "warn skipped", 1},
	} {
		result, err := check.Run(t.Context(), driver.Job{Target: origin, Fetcher: fetchtest.New(nil), Optional: c.optional}, check.Limits{}, c.check)
		if got := result.Steps[0]; err != nil || statuses(got) != c.want || len(got[0].Findings) != c.findings || !got[0].Absent {
			t.Errorf("got %+v, %v; want %s", got, err, c.want)
		}
	}
}

func TestALocalReferenceFromTheRoot(t *testing.T) {
	for file, want := range map[string]string{"site/a.json": "site/b", "site/.well-known/a.json": "site/b", ".well-known/skills/a.json": "b", "/site/.well-known/x/a.json": "/site/b"} {
		if got, err := (&check.Document{URL: file}).Resolve("/b"); got != want || err != nil {
			t.Errorf("in %s: %s, %v; want %s", file, got, err, want)
		}
	}
}
