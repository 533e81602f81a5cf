package fleet_test

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fleet"
	"github.com/agentready/agentready/fleet/internal/pgtest"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

func TestWork(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	for name, test := range map[string]func(t *testing.T, f *fleet.Fleet, database string){
		"report is stored byte for byte":            testReportIsStoredByteForByte,
		"domain has one worker at a time":           testDomainHasOneWorkerAtATime,
		"site added as its domain ends":             testSiteAddedAsItsDomainEnds,
		"large domain starves no one":               testLargeDomainStarvesNoOne,
		"fault of the worker is not the sites":      testFaultOfTheWorkerIsNotTheSites,
		"site that kills its workers is given up":   testSiteThatKillsItsWorkersIsGivenUp,
		"stopping worker hands its sites back":      testStoppingWorkerHandsItsSitesBack,
		"worker that lost its lease stores nothing": testWorkerThatLostItsLeaseStoresNothing,
		"run has one set of options":                testRunHasOneSetOfOptions,
		"worker that is cut off spoils nothing":     testWorkerThatIsCutOffSpoilsNothing,
		"sites that are down have reports":          testSitesThatAreDownHaveReports,
		"later tries are made alone":                testLaterTriesAreMadeAlone,
		"run has one suite":                         testRunHasOneSuite,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			database := server.Database(t)
			test(t, open(t, database), database)
		})
	}
}

func testReportIsStoredByteForByte(t *testing.T, f *fleet.Fleet, database string) {
	var want, got bytes.Buffer
	enqueue(t, f, "r", 1, "a.example")
	enqueue(t, f, "other", 1, "a.example")
	must(t, workAll(t, f, "r", stub{during: func(_ context.Context, r *report.Report) error {
		r.Requests = []evidence.Request{{Error: "\x00 \xff <&> \u2028 é \\u0000 " + strings.Repeat("long", 1<<18)}}
		w, err := report.NewWriter(&want, report.JSON, report.WriterOptions{})
		return errors.Join(err, w.Write(r), w.Close())
	}}, 1))
	if _, err := f.Export(t.Context(), "r", &got); err != nil || got.Len() == 0 || !bytes.Equal(got.Bytes(), want.Bytes()) {
		t.Errorf("got %.300q and %v, want %.300q", got.Bytes(), err, want.Bytes())
	}
	if pgtest.Count(t, database, `SELECT count(*) FROM agentready.report r JOIN agentready.river_job j ON j.xmin = r.xmin AND j.state = 'completed'`) != 1 {
		t.Error("one transaction did not both store the report and complete its job")
	}
	if s := status(t, f, "other"); s != (fleet.Status{Sites: 1, Waiting: 1}) {
		t.Errorf("another run was touched: %+v", s)
	}
}

func testDomainHasOneWorkerAtATime(t *testing.T, f *fleet.Fleet, database string) {
	var inside atomic.Int32
	s := stub{during: func(context.Context, *report.Report) error {
		if inside.Add(1) > 1 {
			t.Error("two scans of one domain at once")
		}
		time.Sleep(10 * time.Millisecond)
		inside.Add(-1)
		return nil
	}}
	runs, sites := []string{"a", "b"}, numbered("https://www%d.shop.co.uk", 8)
	var stops []func() error
	for _, run := range runs {
		enqueue(t, f, run, 3, sites[:3]...)
		stops = append(stops, background(t, open(t, database), run, s), background(t, open(t, database), run, s))
	}
	for _, site := range sites[3:] {
		for _, run := range runs {
			enqueue(t, f, run, 1, site)
		}
		time.Sleep(15 * time.Millisecond)
	}
	for _, run := range runs {
		pgtest.Await(t, "run "+run, func() bool { return status(t, f, run).Done() })
		wantReports(t, f, run, sites...)
	}
	for _, stop := range stops {
		if err := stop(); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	}
}

func testSiteAddedAsItsDomainEnds(t *testing.T, f *fleet.Fleet, _ string) {
	sites, ending := numbered("https://www%d.shop.example", 30), make(chan struct{}, 30)
	enqueue(t, f, "r", 1, sites[0])
	stop := background(t, f, "r", stub{during: func(context.Context, *report.Report) error {
		ending <- struct{}{}
		return nil
	}})
	for i := 1; i < len(sites); i++ {
		select {
		case <-ending:
		case <-time.After(30 * time.Second):
			t.Fatalf("%s got no job", sites[i-1])
		}
		enqueue(t, f, "r", 1, sites[i])
	}
	pgtest.Await(t, "the run", func() bool { return status(t, f, "r").Done() })
	if err := stop(); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	wantReports(t, f, "r", sites...)
}

func testLargeDomainStarvesNoOne(t *testing.T, f *fleet.Fleet, database string) {
	enqueue(t, f, "large", 5020, slices.Concat(numbered("www%d.big.example", 5000), numbered("small%d.example", 20))...)
	var small atomic.Int32
	stop := background(t, f, "large", stub{during: func(_ context.Context, r *report.Report) error {
		if strings.Contains(r.Target, "small") {
			small.Add(1)
		} else {
			time.Sleep(200 * time.Millisecond)
		}
		return nil
	}})
	pgtest.Await(t, "the small domains", func() bool { return small.Load() == 20 })
	if n := pgtest.Count(t, database, `SELECT count(*) FROM agentready.river_job WHERE metadata ? 'snoozes'`); n > 0 {
		t.Errorf("%d jobs were fetched only to wait", n)
	}
	enqueue(t, f, "later", 1, "big.example")
	must(t, workAll(t, f, "later", stub{}, 1))
	if err, s := stop(), status(t, f, "large"); !errors.Is(err, context.Canceled) || s.Reported > 200 {
		t.Errorf("another run had to wait until %+v; error %v", s, err)
	}
}

func testRunHasOneSuite(t *testing.T, f *fleet.Fleet, _ string) {
	suite := stub{}.Suite()
	enqueue(t, f, "r", 1, "a.example")
	must(t, workAll(t, f, "r", stub{}, 1))
	newer := suite
	newer.Version = "2"
	for want, other := range map[string]score.Suite{
		"test@1, not test@2":           newer,
		"has b@1.0.0":                  suite.With(score.Entry{ID: "b", Version: "1.0.0"}),
		"a@1.0.0 (expected, weight 1)": suite.With(score.Entry{ID: "a", Version: "1.0.0", Weight: 2}),
	} {
		if err := workAll(t, f, "r", stub{suite: other}, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func testRunHasOneSetOfOptions(t *testing.T, f *fleet.Fleet, _ string) {
	enqueue(t, f, "r", 1, "a.example")
	work := func(opts fleet.WorkOptions, more ...agentready.Option) error {
		scanner, err := agentready.New(append(more, agentready.WithFetcher(new(fetch.Mux)))...)
		must(t, err)
		opts.UntilDone = true
		return f.Work(t.Context(), "r", scanner, opts)
	}
	must(t, work(fleet.WorkOptions{}))
	must(t, work(fleet.WorkOptions{Concurrency: 2, Timeout: time.Minute}, agentready.WithSample(8)))
	for want, err := range map[string]error{
		"sample 8 where this worker has sample 1": work(fleet.WorkOptions{}, agentready.WithSample(1)),
		"has probe true":    work(fleet.WorkOptions{}, agentready.WithProbe()),
		"has timeout 100ms": work(fleet.WorkOptions{Timeout: 100 * time.Millisecond}),
		"has a proxy":       work(fleet.WorkOptions{Settings: []string{"a proxy"}}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
