package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
