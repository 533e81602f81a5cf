package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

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
