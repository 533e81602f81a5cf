package fleet_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"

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
		{Site: sites[1], Reason: "the check a met a limit of the scanning machine, such as its open files or memory"},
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
