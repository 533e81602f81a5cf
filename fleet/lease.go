package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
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
