package fleet

import (
	"context"
	"iter"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch/weburl"
)

// batchSize is the sites added in one transaction, for which the run's workers
// wait before they store a report.
const batchSize = 2000

// Enqueue adds targets to a run, which its first site creates, and returns how
// many it added. A target is read as by [agentready.Scanner.Site], so it keeps
// its path. A site that the run has is not added again, unless it has failed.
//
// Memory does not grow with the targets. They are committed in batches, so after
// an error, such as an [*agentready.TargetError], call it again with all of them.
func (f *Fleet) Enqueue(ctx context.Context, run string, targets iter.Seq[string]) (added int, err error) {
	if err := checkName(run); err != nil {
		return 0, err
	}
	speller, err := agentready.New()
	if err != nil {
		return 0, err
	}
	sites := make([]string, 0, batchSize)
	flush := func() error {
		if len(sites) == 0 {
			return ctx.Err()
		}
		n, err := f.add(ctx, run, sites)
		added, sites = added+n, sites[:0]
		return err
	}
	for target := range targets {
		site, err := speller.Site(target)
		if err != nil {
			return added, err
		}
		if sites = append(sites, site); len(sites) == batchSize || ctx.Err() != nil {
			if err := flush(); err != nil {
				return added, err
			}
		}
	}
	err = flush()
	return added, err
}

func (f *Fleet) add(ctx context.Context, run string, sites []string) (added int, err error) {
	var id runID
	if err := f.pool.QueryRow(ctx, `
		INSERT INTO agentready.run (name) VALUES ($1) ON CONFLICT (name) DO UPDATE SET name = $1 RETURNING id`, run).Scan(&id); err != nil {
		return 0, err
	}
	domains := make([]string, len(sites))
	for i, site := range sites {
		domains[i] = weburl.Site(site)
	}
	return f.lineUp(ctx, id, `
		INSERT INTO agentready.site (run_id, digest, url, domain)
		SELECT $1, sha256(convert_to(url, 'UTF8')), url, domain FROM unnest($2::text[], $3::text[]) WITH ORDINALITY AS given (url, domain, n)
		GROUP BY url, domain ORDER BY min(n)
		ON CONFLICT (digest, run_id) DO UPDATE SET state = 'waiting', attempts = 0, failure = NULL WHERE site.state = 'failed'
		RETURNING domain`, sites, domains)
}

// Retry queues again the sites of a run that have failed or whose report is
// incomplete, and counts them. A report stays until its successor is stored.
func (f *Fleet) Retry(ctx context.Context, run string) (queued int, err error) {
	id, err := f.find(ctx, run)
	if err != nil {
		return 0, err
	}
	// The first member of that name is the report's own. Not every line can be cast to json.
	rows, _ := f.pool.Query(ctx, `
		SELECT site_id FROM agentready.report
		WHERE run_id = $1 AND position('"incomplete":true' IN line) = nullif(position('"incomplete":' IN line), 0)
		UNION SELECT id FROM agentready.site WHERE run_id = $1 AND state = 'failed' ORDER BY 1`, id)
	sites, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	for some := range slices.Chunk(sites, batchSize) {
		n, err := f.lineUp(ctx, id, `
			UPDATE agentready.site SET state = 'waiting', attempts = 0, failure = NULL
			WHERE run_id = $1 AND id = ANY ($2) AND state IN ('done', 'failed') RETURNING domain`, some)
		if queued += n; err != nil {
			return queued, err
		}
	}
	return queued, err
}

// lineUp runs a statement that makes sites wait and returns their domains, and
// counts them. Its first argument is the run.
func (f *Fleet) lineUp(ctx context.Context, run runID, statement string, args ...any) (int, error) {
	var domains []string
	if err := pgx.BeginFunc(ctx, f.pool, func(tx pgx.Tx) (err error) {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1, $2)`, lockSpace, run); err != nil {
			return err
		}
		rows, _ := tx.Query(ctx, statement, append([]any{run}, args...)...)
		if domains, err = pgx.CollectRows(rows, pgx.RowTo[string]); err != nil {
			return err
		}
		return advance(ctx, f.jobs, tx, run, slices.Compact(slices.Sorted(slices.Values(domains))))
	}); err != nil {
		return 0, err
	}
	return len(domains), nil
}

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
