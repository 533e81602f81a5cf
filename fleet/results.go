package fleet

import (
	"context"
	"io"
	"iter"

	"github.com/jackc/pgx/v5"
)

// Status counts the sites of a run, at one moment.
type Status struct {
	// Suite is such as "default@2.0.0", or empty until a worker has started.
	Suite string
	// Sites is the sum of the four counts that follow.
	Sites int
	// Reported sites have a report, which may say that they are unreachable.
	Reported int
	// Scanning includes the sites of a dead worker, until their timeout.
	Scanning int
	Waiting  int
	// Failed sites were given up for faults of their workers; see [Fleet.Failures].
	Failed int
}

// Done reports whether every site has a report or has failed.
func (s Status) Done() bool { return s.Scanning+s.Waiting == 0 }

// Status returns how far a run is.
func (f *Fleet) Status(ctx context.Context, run string) (Status, error) {
	id, err := f.find(ctx, run)
	if err != nil {
		return Status{}, err
	}
	var s Status
	err = f.pool.QueryRow(ctx, `
		SELECT (SELECT coalesce(suite, '') FROM agentready.run WHERE id = $1),
			count(*), count(*) FILTER (WHERE state = 'done'), count(*) FILTER (WHERE state = 'failed'),
			(SELECT count(*) FROM agentready.lease WHERE run_id = $1 AND token IS NOT NULL AND expires_at > now())
		FROM agentready.site WHERE run_id = $1`, id).Scan(&s.Suite, &s.Sites, &s.Reported, &s.Failed, &s.Scanning)
	s.Waiting = s.Sites - s.Reported - s.Failed - s.Scanning
	return s, err
}

// A Failure is a site without a report, as five tries in a row met a fault of
// the worker. Enqueuing it again gives it five more.
type Failure struct {
	Site string
	// Reason is one line on the last fault.
	Reason string
}

// Failures yields the failed sites of a run, in the order in which they were
// enqueued. An error is the last thing yielded.
func (f *Fleet) Failures(ctx context.Context, run string) iter.Seq2[Failure, error] {
	return stream(ctx, f, run, pgx.RowToStructByPos[Failure],
		`SELECT url, failure FROM agentready.site WHERE run_id = $1 AND state = 'failed' ORDER BY id`)
}

// Export writes the reports that a run has so far, in the order in which their
// sites were enqueued, and counts them. Each is one write of one line, as
// [report.JSON] was when it was scanned. It holds one report at a time.
func (f *Fleet) Export(ctx context.Context, run string, w io.Writer) (reports int, err error) {
	for line, err := range stream(ctx, f, run, pgx.RowTo[[]byte], `SELECT line FROM agentready.report WHERE run_id = $1 ORDER BY site_id`) {
		if err == nil {
			_, err = w.Write(line)
		}
		if err != nil {
			return reports, err
		}
		reports++
	}
	return reports, nil
}

// stream yields the rows of a query that takes the run's id.
func stream[T any](ctx context.Context, f *Fleet, run string, read pgx.RowToFunc[T], query string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var none T
		id, err := f.find(ctx, run)
		if err != nil {
			yield(none, err)
			return
		}
		ctx, cancel := context.WithCancel(ctx)
		rows, _ := f.pool.Query(ctx, query, id)
		defer rows.Close()
		defer cancel() // first, or Close would read all that is left
		for rows.Next() {
			if row, err := read(rows); !yield(row, err) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(none, err)
		}
	}
}
