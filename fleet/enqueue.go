package fleet

import (
	"context"
	"fmt"
	"iter"
	"log/slog"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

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
	jobs, err := river.NewClient(riverpgxv5.New(f.pool), &river.Config{Schema: schema, Logger: slog.New(slog.DiscardHandler)})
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
			n, err = b.store(ctx, jobs, tx, run)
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
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1, $2)`, lockSpace, id); err != nil {
		return 0, err
	}
	rows, _ := tx.Query(ctx, `
		INSERT INTO agentready.site (run_id, digest, url, domain)
		SELECT $1, sha256(convert_to(url, 'UTF8')), url, domain FROM unnest($2::text[], $3::text[]) AS given (url, domain)
		ON CONFLICT (digest, run_id) DO UPDATE SET state = 'waiting', attempts = 0, failure = NULL WHERE site.state = 'failed'
		RETURNING domain`, id, b.sites, b.domains)
	domains, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return 0, err
	}
	added = len(domains)
	slices.Sort(domains)
	return added, advance(ctx, jobs, tx, id, slices.Compact(domains))
}
