package fleet

import (
	"context"
	"fmt"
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
	var b batch
	flush := func() error {
		if len(b.sites) == 0 {
			return ctx.Err()
		}
		var n int
		if err := pgx.BeginFunc(ctx, f.pool, func(tx pgx.Tx) (err error) {
			n, err = b.store(ctx, f.jobs, tx, run)
			return err
		}); err != nil {
			return err
		}
		added, b = added+n, batch{}
		return nil
	}
	for target := range targets {
		site, err := speller.Site(target)
		if err != nil {
			return added, err
		}
		if b.add(site); len(b.sites) == batchSize || ctx.Err() != nil {
			if err := flush(); err != nil {
				return added, err
			}
		}
	}
	err = flush()
	return added, err
}

// A batch is distinct sites, in the order given, each with its domain.
type batch struct {
	sites, domains []string
	seen           map[string]bool
	hasPaths       bool
}

func (b *batch) add(site string) {
	if b.seen[site] {
		return
	}
	if b.seen == nil {
		b.seen = map[string]bool{}
	}
	b.seen[site] = true
	b.sites, b.domains = append(b.sites, site), append(b.domains, weburl.Site(site))
	b.hasPaths = b.hasPaths || site != weburl.Origin(site)
}

func (b *batch) store(ctx context.Context, jobs *river.Client[pgx.Tx], tx pgx.Tx, run string) (added int, err error) {
	var id runID
	var dropsPaths bool
	if err := tx.QueryRow(ctx, `
		INSERT INTO agentready.run (name, has_paths) VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET has_paths = run.has_paths OR $2
		RETURNING id, keep_path IS FALSE`, run, b.hasPaths).Scan(&id, &dropsPaths); err != nil {
		return 0, err
	}
	if b.hasPaths && dropsPaths {
		return 0, fmt.Errorf("the suite of the run %q drops paths, so it takes no site that has one", run)
	}
	return lineUp(ctx, jobs, tx, id, `
		INSERT INTO agentready.site (run_id, digest, url, domain)
		SELECT $1, sha256(convert_to(url, 'UTF8')), url, domain FROM unnest($2::text[], $3::text[]) AS given (url, domain)
		ON CONFLICT (digest, run_id) DO UPDATE SET state = 'waiting', attempts = 0, failure = NULL WHERE site.state = 'failed'
		RETURNING domain`, b.sites, b.domains)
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
		var n int
		if err := pgx.BeginFunc(ctx, f.pool, func(tx pgx.Tx) (err error) {
			n, err = lineUp(ctx, f.jobs, tx, id, `
				UPDATE agentready.site SET state = 'waiting', attempts = 0, failure = NULL
				WHERE run_id = $1 AND id = ANY ($2) AND state IN ('done', 'failed') RETURNING domain`, some)
			return err
		}); err != nil {
			return queued, err
		}
		queued += n
	}
	return queued, err
}

// lineUp runs a statement that makes sites wait and returns their domains, and
// counts them. Its first argument is the run.
func lineUp(ctx context.Context, jobs *river.Client[pgx.Tx], tx pgx.Tx, run runID, statement string, args ...any) (int, error) {
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1, $2)`, lockSpace, run); err != nil {
		return 0, err
	}
	rows, _ := tx.Query(ctx, statement, append([]any{run}, args...)...)
	domains, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return 0, err
	}
	slices.Sort(domains)
	return len(domains), advance(ctx, jobs, tx, run, slices.Compact(domains))
}
