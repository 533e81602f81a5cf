package fleet_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fleet"
	"github.com/agentready/agentready/fleet/internal/pgtest"
	"github.com/agentready/agentready/report"
)

func testFaultOfTheWorkerIsNotTheSites(t *testing.T, f *fleet.Fleet, _ string) {
	sites := []string{"https://once.example", "https://local.example", "https://error.example", "https://panic.example", "https://www.panic.example"}
	enqueue(t, f, "r", 5, sites...)
	var tried atomic.Bool
	must(t, workAll(t, f, "r", stub{during: func(_ context.Context, r *report.Report) error {
		switch {
		case r.Target == sites[0] && !tried.Swap(true), r.Target == sites[1]:
			r.Checks = []report.Check{{ID: "a", Steps: []evidence.Step{{Incomplete: true, Cause: fetch.CauseLocal}}}}
			r.Checks[0].Steps[0].Findings = []evidence.Finding{{Rule: "unreadable", Message: "no more files"}}
		case r.Target == sites[2]:
			return errors.New("no\x00\ngood\xff")
		case r.Target == sites[3]:
			panic("oops")
		}
		return nil
	}}, 4))
	wantReports(t, f, "r", sites[0], sites[4])
	var got []fleet.Failure
	for failure, err := range f.Failures(t.Context(), "r") {
		must(t, err)
		got = append(got, failure)
	}
	if want := []fleet.Failure{
		{Site: sites[1], Reason: "the check a met a fault of the scanning machine: no more files"},
		{Site: sites[2], Reason: "no good"},
		{Site: sites[3], Reason: "the scanner panicked: oops"},
	}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	enqueue(t, f, "r", 3, sites...)
	must(t, workAll(t, f, "r", stub{}, 4))
	wantReports(t, f, "r", sites...)
}

func testSiteThatKillsItsWorkersIsGivenUp(t *testing.T, f *fleet.Fleet, database string) {
	enqueue(t, f, "r", 1, "a.example")
	pgtest.Exec(t, database, `UPDATE agentready.site SET attempts = 5`)
	must(t, workAll(t, f, "r", stub{}, 1))
	if s := status(t, f, "r"); s.Failed != 1 || !s.Done() {
		t.Errorf("got %+v", s)
	}
}

func testStoppingWorkerHandsItsSitesBack(t *testing.T, f *fleet.Fleet, database string) {
	sites := numbered("https://site%d.example", 3)
	enqueue(t, f, "r", 3, sites...)
	stop := background(t, f, "r", stub{during: func(ctx context.Context, _ *report.Report) error {
		<-ctx.Done()
		return nil // with a report of half a scan
	}})
	pgtest.Await(t, "the scans", func() bool { return status(t, f, "r").Scanning == 3 })
	if err, s := stop(), status(t, f, "r"); !errors.Is(err, context.Canceled) || s.Waiting != 3 {
		t.Errorf("got %v and %+v", err, s)
	}
	if n := pgtest.Count(t, database, `SELECT sum(attempts) FROM agentready.site`); n != 0 {
		t.Errorf("%d attempts were counted", n)
	}
	must(t, workAll(t, f, "r", stub{}, 4))
	wantReports(t, f, "r", sites...)
}

func testWorkerThatLostItsLeaseStoresNothing(t *testing.T, f *fleet.Fleet, database string) {
	enqueue(t, f, "r", 1, "a.example")
	thaw := make(chan struct{})
	stop := background(t, f, "r", stub{during: func(_ context.Context, r *report.Report) error {
		if r.Target == "https://a.example" {
			<-thaw
			r.Base = "/stale/"
		}
		return nil
	}})
	pgtest.Await(t, "the scan", func() bool { return status(t, f, "r").Scanning == 1 })
	pgtest.Exec(t, database, `UPDATE agentready.lease SET token = 'of another worker'`)
	close(thaw)
	pgtest.Await(t, "the job's end", func() bool {
		return pgtest.Count(t, database, `SELECT count(*) FROM agentready.river_job WHERE state = 'running'`) == 0
	})
	if err := stop(); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	wantReports(t, f, "r")
}

// unreachable is a Scanner at which the sites that have word in their names do not answer.
func unreachable(word string, cause fetch.Cause) stub {
	return stub{during: func(_ context.Context, r *report.Report) error {
		if strings.Contains(r.Target, word) {
			r.Status, r.Incomplete = evidence.StatusError, true
			r.Checks = []report.Check{{ID: "a", Status: r.Status, Steps: []evidence.Step{{Status: r.Status, Cause: cause}}}}
		}
		return nil
	}}
}

func wantRetried(t *testing.T, f *fleet.Fleet, want int) {
	t.Helper()
	if n, err := f.Retry(t.Context(), "r"); n != want || err != nil {
		t.Fatalf("%d sites were not assessed, want %d; error %v", n, want, err)
	}
}

func testWorkerThatIsCutOffSpoilsNothing(t *testing.T, f *fleet.Fleet, database string) {
	sites := numbered("https://site%d.example", 20)
	enqueue(t, f, "r", 20, sites...)
	for _, cause := range []fetch.Cause{fetch.CauseDNS, fetch.CauseLocal} {
		if err, s := workAll(t, f, "r", unreachable("", cause), 16), status(t, f, "r"); !errors.Is(err, fleet.ErrCutOff) || s.Waiting != 20 {
			t.Fatalf("%s: got %v and %+v", cause, err, s)
		}
	}
	stop := background(t, open(t, database), "r", unreachable("", fetch.CauseRefused))
	must(t, workAll(t, f, "r", stub{during: func(context.Context, *report.Report) error {
		time.Sleep(100 * time.Millisecond)
		return nil
	}}, 1))
	_ = stop() // it may have given up by itself
	wantReports(t, f, "r", sites...)
	wantRetried(t, f, 0)
}

func testSitesThatAreDownHaveReports(t *testing.T, f *fleet.Fleet, _ string) {
	sites := append(numbered("https://down%d.example", 10), "https://up.example")
	enqueue(t, f, "r", 11, sites...)
	must(t, workAll(t, f, "r", unreachable("down", fetch.CauseDNS), 16))
	wantRetried(t, f, 10)
	wantReports(t, f, "r", sites...)
	must(t, f.Work(t.Context(), "r", unreachable("", fetch.CauseDNS), fleet.WorkOptions{TrustNetwork: true, UntilDone: true}))
	wantRetried(t, f, 10)
	must(t, workAll(t, f, "r", stub{}, 16))
	wantRetried(t, f, 0)
	wantReports(t, f, "r", sites...)
}

// The one site fails every scan that runs beside it, as if it had killed the worker.
func testLaterTriesAreMadeAlone(t *testing.T, f *fleet.Fleet, _ string) {
	sites := append(numbered("https://site%d.example", 5), "https://poison.example")
	enqueue(t, f, "r", 6, sites...)
	var poisoned atomic.Bool
	must(t, workAll(t, f, "r", stub{during: func(_ context.Context, r *report.Report) error {
		if r.Target == sites[5] {
			poisoned.Store(true)
			defer poisoned.Store(false)
			time.Sleep(300 * time.Millisecond)
		}
		if time.Sleep(150 * time.Millisecond); poisoned.Load() {
			return errors.New("killed")
		}
		return nil
	}}, 16))
	wantReports(t, f, "r", sites[:5]...)
	wantRetried(t, f, 1)
}
