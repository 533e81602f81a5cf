package fleet_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/agentready/agentready/fleet"
	"github.com/agentready/agentready/fleet/internal/pgtest"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

// A stub is a Scanner that makes no request.
type stub struct {
	suite score.Suite
	// during runs in each scan, and may change its report.
	during func(ctx context.Context, r *report.Report) error
}

func (s stub) Scan(ctx context.Context, site string) (*report.Report, error) {
	r := &report.Report{FormatVersion: report.FormatVersion, Target: site, Status: "pass"}
	if s.during == nil {
		return r, nil
	}
	return r, s.during(ctx, r)
}

func (s stub) Suite() score.Suite {
	if s.suite.Name != "" {
		return s.suite
	}
	return score.Suite{Name: "test", Version: "1", Entries: []score.Entry{{ID: "a", Version: "1.0.0", Weight: 1}}}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, database string) *fleet.Fleet {
	t.Helper()
	f, err := fleet.Open(t.Context(), database)
	must(t, err)
	t.Cleanup(f.Close)
	return f
}

// fresh returns a fleet on a server of its own.
func fresh(t testing.TB) (f *fleet.Fleet, database string) {
	t.Helper()
	database = pgtest.Start(t).Database(t)
	return open(t, database), database
}

func numbered(format string, n int) (sites []string) {
	for i := range n {
		sites = append(sites, fmt.Sprintf(format, i))
	}
	return sites
}

func enqueue(t testing.TB, f *fleet.Fleet, run string, want int, sites ...string) {
	t.Helper()
	if added, err := f.Enqueue(t.Context(), run, slices.Values(sites)); err != nil || added != want {
		t.Fatalf("Enqueue added %d, want %d; error %v", added, want, err)
	}
}

func workAll(t testing.TB, f *fleet.Fleet, run string, s fleet.Scanner, concurrency int) error {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	return f.Work(ctx, run, s, fleet.WorkOptions{Concurrency: concurrency, UntilDone: true})
}

// background starts a worker, and returns the way to stop it and learn its error.
func background(t testing.TB, f *fleet.Fleet, run string, s fleet.Scanner) (stop func() error) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- f.Work(ctx, run, s, fleet.WorkOptions{Concurrency: 4}) }()
	return func() error {
		cancel()
		return <-ended
	}
}

func status(t testing.TB, f *fleet.Fleet, run string) fleet.Status {
	t.Helper()
	s, err := f.Status(t.Context(), run)
	must(t, err)
	return s
}

// wantReports checks that the run has one report for each of sites, in order.
func wantReports(t testing.TB, f *fleet.Fleet, run string, sites ...string) {
	t.Helper()
	var out bytes.Buffer
	n, err := f.Export(t.Context(), run, &out)
	must(t, err)
	var got []string
	if n > 0 {
		for r, err := range report.Read(&out) {
			must(t, err)
			got = append(got, r.Site())
		}
	}
	if !slices.Equal(got, sites) || n != len(sites) {
		t.Errorf("run %s has %d reports, of %.400q; want %.400q", run, n, got, sites)
	}
}
