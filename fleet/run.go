package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/agentready/agentready/score"
)

// ErrNoRun is wrapped by the error for a name under which nothing was enqueued.
var ErrNoRun = errors.New("no such run")

// A runID is the key of a run in the tables.
type runID int32

// queue names the run's River queue, from which only its own workers fetch.
func (id runID) queue() string { return fmt.Sprintf("run-%d", id) }

func checkName(run string) error {
	unprintable := func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) }
	if run == "" || utf8.RuneCountInString(run) > 100 || run != strings.TrimSpace(run) || strings.ContainsFunc(run, unprintable) {
		return errors.New("a run's name is 1 to 100 printable characters, with no space at either end")
	}
	return nil
}

func (f *Fleet) find(ctx context.Context, run string) (id runID, err error) {
	if err := checkName(run); err != nil {
		return 0, err
	}
	err = f.pool.QueryRow(ctx, `SELECT id FROM agentready.run WHERE name = $1`, run).Scan(&id)
	if !errors.Is(err, pgx.ErrNoRows) {
		return id, err
	}
	var latest []string
	if err := f.pool.QueryRow(ctx, `SELECT array(SELECT name FROM agentready.run ORDER BY id DESC LIMIT 10)`).Scan(&latest); err != nil {
		return 0, err
	}
	if len(latest) == 0 {
		return 0, fmt.Errorf("%w: %q; nothing has been enqueued in this database", ErrNoRun, run)
	}
	return 0, fmt.Errorf("%w: %q; the latest runs are %q", ErrNoRun, run, latest)
}

// join makes suite and options those of the run if it has none, and otherwise
// refuses any others, as the scores of one run have to compare.
func (f *Fleet) join(ctx context.Context, id runID, suite score.Suite, options []string) error {
	name, checks := suite.Name+"@"+suite.Version, describeChecks(suite)
	if len(checks) == 0 {
		return errors.New("none of the chosen checks applies to a site")
	}
	return pgx.BeginFunc(ctx, f.pool, func(tx pgx.Tx) error {
		var runSuite string
		var runChecks, runOptions []string
		if err := tx.QueryRow(ctx, `
			UPDATE agentready.run
			SET suite = coalesce(suite, $2), checks = coalesce(checks, $3), keep_path = coalesce(keep_path, true),
				options = coalesce(options, $4)
			WHERE id = $1 RETURNING suite, checks, options`,
			id, name, checks, options).Scan(&runSuite, &runChecks, &runOptions); err != nil {
			return err
		}
		const advice = "choose the same checks and options, or enqueue another run"
		if runSuite != name && runSuite == "default@1.0.0" {
			return errors.New("the run was begun with the suite default@1.0.0, which this release lacks; " +
				"its reports can be exported, but the rest of its sites need another run")
		}
		if runSuite != name {
			return fmt.Errorf("the run is scanned with the suite %s, not %s; %s", runSuite, name, advice)
		}
		theirs, ours := slices.Concat(runChecks, runOptions), slices.Concat(checks, options)
		if lacked, added := firstMissing(theirs, ours), firstMissing(ours, theirs); lacked != added {
			return fmt.Errorf("the run has %s where this worker has %s; %s", lacked, added, advice)
		}
		return nil
	})
}

// describeChecks gives all that decides a score. Runs store its words, so they
// must not change.
func describeChecks(suite score.Suite) (checks []string) {
	for _, e := range suite.Entries {
		if e.Unscored {
			e.Weight = 0
		}
		checks = append(checks, fmt.Sprintf("%s@%s (%s, weight %g)", e.ID, e.Version, cmp.Or(e.Role, score.RoleExpected), e.Weight))
	}
	return checks
}

func firstMissing(wanted, present []string) string {
	for _, s := range wanted {
		if !slices.Contains(present, s) {
			return s
		}
	}
	return "nothing"
}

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
