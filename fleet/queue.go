package fleet

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
)

// scanArgs are those of the job that scans one site.
type scanArgs struct {
	Site int64 `json:"site"`
}

func (scanArgs) Kind() string { return "agentready_scan" }

// jobAttempts is so high that River discards no job. Giving up is decided by a
// site's own count, and recorded with the site.
const jobAttempts = 10_000

// advance gives a job to the first waiting site of each domain that has none in
// the run. So a domain takes one place in the queue however many sites it has,
// and each of them starts at the back.
//
// The caller holds the run's advisory lock: alone to add sites, shared to finish
// one. Otherwise a site added just as its domain's last job ends would get none.
func advance(ctx context.Context, jobs *river.Client[pgx.Tx], tx pgx.Tx, run runID, domains []string) error {
	rows, _ := tx.Query(ctx, `
		WITH promoted AS (
			UPDATE agentready.site SET state = 'queued'
			WHERE id = ANY (array(
				SELECT head.id FROM unnest($2::text[]) AS line (domain), LATERAL (
					SELECT id, state FROM agentready.site
					WHERE domain = line.domain AND run_id = $1 AND state IN ('queued', 'waiting')
					ORDER BY state, id LIMIT 1
				) AS head
				WHERE head.state = 'waiting'))
			RETURNING id)
		SELECT id FROM promoted ORDER BY id`, planAnew, run, domains)
	opts := &river.InsertOpts{Queue: run.queue(), MaxAttempts: jobAttempts}
	batch, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (river.InsertManyParams, error) {
		var args scanArgs
		err := row.Scan(&args.Site)
		return river.InsertManyParams{Args: args, InsertOpts: opts}, err
	})
	if err != nil || len(batch) == 0 {
		return err
	}
	_, err = jobs.InsertManyFastTx(ctx, tx, batch)
	return err
}

// planAnew keeps a plan that was made for a small table from being used on a
// million rows.
const planAnew = pgx.QueryExecModeCacheDescribe
