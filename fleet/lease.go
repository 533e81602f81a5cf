package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

const (
	// busyPause is how long a job waits when its domain is taken.
	busyPause = time.Second
	// turnKept is how long a domain is set aside for a run that waited for it.
	turnKept = 3 * busyPause
)

var (
	errFinished  = errors.New("the site is finished")
	errBusy      = errors.New("the domain is taken")
	errLeaseLost = errors.New("another worker has taken over the domain")
)

// A lease is the sole right, for a time, to scan a site's domain.
type lease struct {
	run                runID
	site               int64
	url, domain, token string
	// attempt counts from 1. It is stored before the scan, so a site that kills
	// its workers is given up too.
	attempt int
}

// acquire leases the domain of a site for term, or returns errFinished or errBusy.
func (f *Fleet) acquire(ctx context.Context, run runID, site int64, term time.Duration) (lease, error) {
	l := lease{run: run, site: site, token: rand.Text()}
	err := pgx.BeginFunc(ctx, f.pool, func(tx pgx.Tx) error {
		err := tx.QueryRow(ctx, `
			UPDATE agentready.site SET attempts = attempts + 1 WHERE id = $1 AND state = 'queued'
			RETURNING url, domain, attempts`, planAnew, site).Scan(&l.url, &l.domain, &l.attempt)
		if errors.Is(err, pgx.ErrNoRows) {
			return errFinished
		} else if err != nil {
			return err
		}
		taken, err := tx.Exec(ctx, `
			INSERT INTO agentready.lease (domain, run_id, token, expires_at) VALUES ($1, $2, $3, now() + $4)
			ON CONFLICT (domain) DO UPDATE SET run_id = $2, token = $3, expires_at = excluded.expires_at, wanted_by = nullif(lease.wanted_by, $2)
			WHERE lease.expires_at < now() OR lease.token IS NULL AND lease.run_id = $2`, l.domain, run, l.token, term)
		if err == nil && taken.RowsAffected() == 0 {
			return errBusy
		}
		return err
	})
	if errors.Is(err, errBusy) {
		if _, err := f.pool.Exec(ctx, `
			UPDATE agentready.lease SET wanted_by = $2 WHERE domain = $1 AND run_id <> $2 AND wanted_by IS NULL`, l.domain, run); err != nil {
			return l, err
		}
	}
	return l, err
}

// release frees the domain, first of all for a run that waits for it. It returns
// errLeaseLost if the lease ran out and was taken.
func (l lease) release(ctx context.Context, tx pgx.Tx) error {
	var next *runID
	err := tx.QueryRow(ctx, `DELETE FROM agentready.lease WHERE domain = $1 AND token = $2 RETURNING wanted_by`, l.domain, l.token).Scan(&next)
	if errors.Is(err, pgx.ErrNoRows) {
		return errLeaseLost
	} else if err != nil || next == nil {
		return err
	}
	_, err = tx.Exec(ctx, `INSERT INTO agentready.lease (domain, run_id, expires_at) VALUES ($1, $2, now() + $3)`, l.domain, next, turnKept)
	return err
}

// finish stores a site's report, or else its failure, in the transaction that
// completes its job and gives the next site of the domain one.
func (w *worker) finish(ctx context.Context, job *river.Job[scanArgs], l lease, line []byte, failure error) error {
	stored := w.settle(ctx, l, func(ctx context.Context, tx pgx.Tx) error {
		var b pgx.Batch
		if failure != nil {
			b.Queue(`UPDATE agentready.site SET state = 'failed', failure = $2 WHERE id = $1`, l.site, oneLine(failure.Error()))
		} else {
			b.Queue(`UPDATE agentready.site SET state = 'done' WHERE id = $1`, l.site)
			b.Queue(`INSERT INTO agentready.report (run_id, site_id, line) VALUES ($1, $2, $3)
				ON CONFLICT (run_id, site_id) DO UPDATE SET line = excluded.line`, l.run, l.site, line)
		}
		if err := tx.SendBatch(ctx, &b).Close(); err != nil {
			return err
		}
		if _, err := river.JobCompleteTx[*riverpgxv5.Driver](ctx, tx, job); err != nil {
			return err
		}
		return advance(ctx, w.jobs, tx, l.run, []string{l.domain})
	})
	if !stored {
		return river.JobSnooze(retryPause)
	}
	return nil
}

// handBack leaves the site to be tried again, with so many attempts counted. If
// that fails, the lease runs out instead.
func (w *worker) handBack(ctx context.Context, l lease, attempts int) {
	w.settle(ctx, l, func(ctx context.Context, tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `UPDATE agentready.site SET attempts = $2 WHERE id = $1`, l.site, attempts)
		return err
	})
}

// settle ends a lease and makes change, in one transaction, and reports whether
// it did. It tries until ctx ends, so a restart of the database costs no scan.
func (w *worker) settle(ctx context.Context, l lease, change func(context.Context, pgx.Tx) error) bool {
	for {
		err := shielded(ctx, func(ctx context.Context) error {
			return pgx.BeginFunc(ctx, w.fleet.pool, func(tx pgx.Tx) error {
				// Locks are always taken in this order: run, site, lease.
				var b pgx.Batch
				b.Queue(`SELECT pg_advisory_xact_lock_shared($1, $2)`, lockSpace, l.run)
				b.Queue(`SELECT FROM agentready.site WHERE id = $1 FOR UPDATE`, l.site)
				if err := tx.SendBatch(ctx, &b).Close(); err != nil {
					return err
				}
				if err := l.release(ctx, tx); err != nil {
					return err
				}
				return change(ctx, tx)
			})
		})
		if err == nil {
			return true
		}
		if errors.Is(err, errLeaseLost) || ctx.Err() != nil {
			w.log.Warn("could not record the end of a scan", "site", l.url, "error", err)
			return false
		}
		sleep(ctx, retryPause)
	}
}

// shielded lets do go on for a while after ctx ends, so that a stopping worker
// leaves no lease behind.
func shielded(ctx context.Context, do func(context.Context) error) error {
	late, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopTime/2, cancel) })()
	return do(late)
}

// oneLine makes an error's words fit for a text column and a terminal.
func oneLine(s string) string {
	return strings.Join(strings.FieldsFunc(fmt.Sprintf("%.500s", strings.ToValidUTF8(s, " ")), func(r rune) bool {
		return r == ' ' || !unicode.IsGraphic(r)
	}), " ")
}
