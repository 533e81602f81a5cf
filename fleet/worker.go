package fleet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/report"
)

const (
	// grace is how long a lease outlasts the scan's timeout, and a job its lease.
	grace = 5 * time.Second
	// maxAttempts is how often a site is tried before it has failed.
	maxAttempts = 5
	// sharedAttempts are those made beside other scans. The rest are made alone, so
	// that a site which kills workers, or starves other scans, fails only itself.
	sharedAttempts = 2
	// retryPause is the wait after a fault of the worker or the database.
	retryPause = time.Second
)

// A worker works the jobs of one run.
type worker struct {
	river.WorkerDefaults[scanArgs]
	fleet   *Fleet
	jobs    *river.Client[pgx.Tx]
	run     runID
	scanner Scanner
	term    time.Duration // of a lease
	log     *slog.Logger
	stop    context.CancelCauseFunc
	reach   *reach       // nil if the network is trusted
	company sync.RWMutex // held by each scan, for writing by one that is alone
}

// clientID carries a worker's time for a job, as any other worker, of any run,
// may be the one that decides when the job is stuck.
func clientID(name string, timeout time.Duration) string { return name + "/" + timeout.String() }

// Timeout is the time that the worker who took the job allows.
func (w *worker) Timeout(job *river.Job[scanArgs]) time.Duration {
	if n := len(job.AttemptedBy); n > 0 {
		_, text, _ := strings.Cut(job.AttemptedBy[n-1], "/")
		if timeout, err := time.ParseDuration(text); err == nil {
			return timeout
		}
	}
	return w.term + grace
}

// NextRetry gives a dead worker's job its old place, at the front of the queue.
// No other job is retried, as Work only ever snoozes.
func (*worker) NextRetry(job *river.Job[scanArgs]) time.Time { return job.ScheduledAt }

// Work tries a site once, if this worker has room for it.
func (w *worker) Work(ctx context.Context, job *river.Job[scanArgs]) error {
	var attempts int
	// After an error, acquire meets the same and tells of it.
	_ = w.fleet.pool.QueryRow(ctx, `SELECT attempts FROM agentready.site WHERE id = $1`, planAnew, job.Args.Site).Scan(&attempts)
	enter, leave := w.company.TryRLock, w.company.RUnlock
	if attempts >= sharedAttempts {
		enter, leave = w.company.TryLock, w.company.Unlock
	}
	if !enter() {
		sleep(ctx, busyPause)
		return river.JobSnooze(0)
	}
	defer leave()
	return w.try(ctx, job)
}

// try scans and stores. A job may run twice at a time, so the lease alone says who may.
func (w *worker) try(ctx context.Context, job *river.Job[scanArgs]) error {
	expiry := time.Now().Add(w.term) // no later than the database's
	var l lease
	err := shielded(ctx, func(ctx context.Context) (err error) {
		l, err = w.fleet.acquire(ctx, w.run, job.Args.Site, w.term)
		return err
	})
	switch {
	case errors.Is(err, errFinished):
		return nil
	case errors.Is(err, errBusy):
		return river.JobSnooze(busyPause)
	case err != nil:
		w.log.Warn("could not take a site", "error", err)
		return river.JobSnooze(retryPause)
	case l.attempt > maxAttempts:
		return w.finish(ctx, job, l, nil, errors.New("its worker died or lost the database"))
	}
	line, err := w.scan(ctx, l.url, expiry)
	switch {
	case err == nil:
		return w.finish(ctx, job, l, line, nil)
	case errors.Is(err, errDoubt):
		w.handBack(ctx, l, l.attempt-1)
		sleep(ctx, retryPause)
		return river.JobSnooze(0)
	case errors.Is(err, ErrCutOff):
		w.stop(err)
		fallthrough
	case ctx.Err() != nil && time.Now().Before(expiry): // the worker is stopping
		w.handBack(ctx, l, l.attempt-1)
		return river.JobSnooze(0)
	}
	w.log.Warn("could not scan a site", "site", l.url, "attempt", l.attempt, "error", err)
	if l.attempt == maxAttempts {
		return w.finish(ctx, job, l, nil, err)
	}
	w.handBack(ctx, l, l.attempt)
	sleep(ctx, retryPause) // a sick machine must not race through the queue
	return river.JobSnooze(time.Duration(l.attempt-1) * retryPause)
}

// scan returns the site's report as a line of JSON, unless it says more of this
// worker than of the site.
func (w *worker) scan(ctx context.Context, site string, expiry time.Time) (line []byte, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the scanner panicked: %v", p)
		}
	}()
	ctx, cancel := context.WithDeadlineCause(ctx, expiry, errors.New("the scan overran its timeout"))
	defer cancel()
	r, err := w.scanner.Scan(ctx, site)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, err
	case r == nil:
		return nil, errors.New("the scanner returned no report")
	}
	if w.reach != nil {
		if err := w.reach.judge(site, r); err != nil {
			return nil, err
		}
	}
	if check, step := stepWith(r, fetch.CauseLocal); step != nil {
		why := "no reason is given"
		if i := slices.IndexFunc(step.Findings, func(f evidence.Finding) bool { return f.Rule == "unreadable" }); i >= 0 {
			why = step.Findings[i].Message
		}
		return nil, fmt.Errorf("the check %s met a fault of the scanning machine: %s", check, why)
	}
	var b bytes.Buffer
	out, err := report.NewWriter(&b, report.JSON, report.WriterOptions{})
	if err != nil {
		return nil, err
	}
	err = errors.Join(out.Write(r), out.Close())
	return b.Bytes(), err
}

// fewSites is how many sites in a row may be down before the worker's own
// network is the likelier fault.
const fewSites = 3

var (
	// ErrCutOff is wrapped by the error of a worker that no site has answered.
	ErrCutOff = errors.New("this worker seems to have no way to the web")

	errDoubt = errors.New("it did not answer, which may be this worker's fault")
)

// A reach tells sites that are down from a worker that is cut off, by whether
// other sites answer. It is safe for concurrent use.
type reach struct {
	mu     sync.Mutex
	proven bool            // a site has answered
	silent map[string]bool // the sites tried since the last answer
}

// judge returns nil if r may be believed, errDoubt if its site should go to the
// back of the queue, or ErrCutOff.
func (c *reach) judge(site string, r *report.Report) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r.Status != evidence.StatusError || slices.ContainsFunc(r.Requests, func(q evidence.Request) bool { return q.Status != 0 }) {
		c.proven, c.silent = true, map[string]bool{}
		return nil
	}
	if _, step := stepWith(r, fetch.CauseBlocked, fetch.CauseOffline); step != nil { // any worker of the run would say so
		return nil
	}
	wentRound := c.silent[site] // all that waited before it has been tried, in vain
	c.silent[site] = true
	few := len(c.silent) <= fewSites
	switch {
	case c.proven && few, wentRound && (c.proven || few):
		return nil
	case wentRound:
		return fmt.Errorf("%w: none of the %d sites that it tried answered, so it handed them back", ErrCutOff, len(c.silent))
	}
	return errDoubt
}

// stepWith returns the first step that met one of the causes, or nil, and its check.
func stepWith(r *report.Report, causes ...fetch.Cause) (check string, step *evidence.Step) {
	for _, c := range r.Checks {
		if i := slices.IndexFunc(c.Steps, func(s evidence.Step) bool { return slices.Contains(causes, s.Cause) }); i >= 0 {
			return c.ID, &c.Steps[i]
		}
	}
	return "", nil
}
