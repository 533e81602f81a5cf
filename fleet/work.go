package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

// A Scanner examines sites, as [*agentready.Scanner] does. It must be safe for
// concurrent use.
type Scanner interface {
	// Scan returns the report of a site, even of an unreachable one, and returns
	// soon after ctx ends. After an error or a panic the site is tried again.
	Scan(ctx context.Context, site string) (*report.Report, error)
	// Suite returns the checks that Scan runs.
	Suite() score.Suite
}

// WorkOptions configures [Fleet.Work]. A zero field has its default.
type WorkOptions struct {
	// Concurrency is the most sites scanned at once: 16.
	Concurrency int
	// Timeout is the time that the Scanner allows for one site: a minute. A scan
	// that overruns it by 5 s is cancelled and tried again, and the sites of a dead
	// worker are taken up within a minute of it.
	Timeout time.Duration
	// Settings name, in any words, what changes a report and is not known to the
	// Scanner's own Settings method, such as its fetcher's options.
	Settings []string
	// TrustNetwork stores every site that does not answer as unreachable. Otherwise
	// such sites are handed back while no other site answers either.
	TrustNetwork bool
	// UntilDone ends the work once every site has a report or has failed.
	UntilDone bool
	// Logger is told of tries that failed and of trouble with the database. By
	// default nothing is logged.
	Logger *slog.Logger
}

const (
	// pollInterval is how often a worker looks for jobs, and for the end of the run.
	pollInterval = 250 * time.Millisecond
	// stopTime is how long a stopping worker has to hand its sites back.
	stopTime = 5 * time.Second
)

// Work scans the sites of a run and stores their reports, until ctx ends. Then
// it cancels its scans, hands their sites back and returns the cause. With
// UntilDone it returns nil when the run is done; see [Fleet.Failures] for sites
// without a report. It outlasts a restart of the database.
//
// The first worker of a run fixes its suite, Timeout and Settings, and those of
// [agentready.Scanner.Settings] if the Scanner has that method. A worker with
// others is refused. One that no site answers ends with [ErrCutOff].
func (f *Fleet) Work(ctx context.Context, run string, scanner Scanner, opts WorkOptions) error {
	switch {
	case scanner == nil:
		return errors.New("the Scanner is nil")
	case opts.Concurrency < 0 || opts.Concurrency > river.QueueNumWorkersMax:
		return fmt.Errorf("the concurrency is not from 1 to %d", river.QueueNumWorkersMax)
	case opts.Timeout < 0:
		return errors.New("the timeout is negative")
	}
	id, err := f.find(ctx, run)
	if err != nil {
		return err
	}
	timeout := cmp.Or(opts.Timeout, time.Minute)
	options := append([]string{"timeout " + timeout.String()}, opts.Settings...)
	if s, ok := scanner.(interface{ Settings() []string }); ok {
		options = append(options, s.Settings()...)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	log := cmp.Or(opts.Logger, slog.New(slog.DiscardHandler))
	w := &worker{fleet: f, run: id, scanner: scanner, term: timeout + grace, log: log, stop: stop}
	if !opts.TrustNetwork {
		w.reach = &reach{silent: map[string]bool{}}
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, w)
	w.jobs, err = river.NewClient(riverpgxv5.New(f.pool), &river.Config{
		ID: clientID(rand.Text(), w.term+grace), Schema: schema, Workers: workers, Logger: w.log,
		Queues:        map[string]river.QueueConfig{id.queue(): {MaxWorkers: cmp.Or(opts.Concurrency, 16)}},
		FetchCooldown: 5 * time.Millisecond, FetchPollInterval: pollInterval,
		// These two are a floor. [worker.Timeout] decides for each job.
		JobTimeout: grace, RescueStuckJobsAfter: 2 * grace,
		CompletedJobRetentionPeriod: 10 * time.Minute,
	})
	if err != nil {
		return err
	}
	if err := f.join(ctx, id, scanner.Suite(), options); err != nil {
		return err
	}
	if err := w.jobs.Start(ctx); err != nil {
		return err
	}
	err = f.wait(ctx, id, opts.UntilDone)
	stop(nil)
	select {
	case <-w.jobs.Stopped():
	case <-time.After(stopTime):
		w.log.Warn("not every site could be handed back; the rest are taken up after their timeout")
	}
	return err
}

func (f *Fleet) wait(ctx context.Context, run runID, untilDone bool) error {
	for untilDone && ctx.Err() == nil {
		var open bool
		// The order forces the index. EXISTS would read through the finished sites.
		err := f.pool.QueryRow(ctx, `
			SELECT $1::integer IS NOT DISTINCT FROM (
				SELECT run_id FROM agentready.site WHERE state = 'queued' AND run_id >= $1 ORDER BY run_id LIMIT 1)`,
			planAnew, run).Scan(&open)
		if err == nil && !open { // River logs an outage; this only outlasts it
			return nil
		}
		sleep(ctx, pollInterval)
	}
	<-ctx.Done()
	return context.Cause(ctx)
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
