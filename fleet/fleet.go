// Package fleet spreads the scanning of many sites over many machines, through
// one PostgreSQL database.
//
// A run is a named set of sites. [Fleet.Enqueue] adds to it, any number of
// processes call [Fleet.Work] on it, and [Fleet.Export] writes its reports: one
// for each site, whichever worker dies. A registrable domain is scanned by one
// worker at a time, across all runs.
package fleet

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

// A Fleet is the runs in one database. It is safe for concurrent use.
type Fleet struct {
	pool *pgxpool.Pool
	jobs *river.Client[pgx.Tx] // only adds them
}

// Open connects to a database, given as a URL or in libpq's key=value form, and
// creates or migrates the tables in its schema "agentready". Any number of
// processes may do so at once. It refuses tables that a later release has
// migrated. Its errors never hold the password.
func Open(ctx context.Context, database string) (*Fleet, error) {
	config, err := parseDatabase(database)
	if err != nil {
		return nil, err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	jobs, err := river.NewClient(riverpgxv5.New(pool), &river.Config{Schema: schema, Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		err = migrate(ctx, pool)
	}
	if err != nil {
		pool.Close()
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	return &Fleet{pool, jobs}, nil
}

// Close closes the connections, once they are no longer in use.
func (f *Fleet) Close() { f.pool.Close() }

func parseDatabase(database string) (*pgxpool.Config, error) {
	database = strings.TrimSpace(database)
	config, err := pgxpool.ParseConfig(database)
	// pgx reads any other text with an "=", such as a JDBC URL, as a parameter for the default local server.
	known := regexp.MustCompile(`^($|postgres(ql)?://|[a-z_]+\s*=)`).MatchString(database)
	if err != nil || !known || hasStrayAt(database) { // err quotes what it could not read
		return nil, errors.New("the database is neither a postgres:// URL nor key=value pairs, with valid parameters; " +
			"percent-encode any @, /, ?, # or % in the parts of a URL")
	}
	conn := config.ConnConfig
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, 10*time.Second)
	conn.RuntimeParams["application_name"] = cmp.Or(conn.RuntimeParams["application_name"], "agentready-fleet")
	// A statement that follows a lock has to see what the lock's last holder wrote.
	conn.RuntimeParams["default_transaction_isolation"] = "read committed"
	// A machine that vanishes within a transaction must not keep its locks.
	conn.RuntimeParams["idle_in_transaction_session_timeout"] = "30s"
	return config, nil
}

// hasStrayAt reports whether a part of a URL's password could be taken for a
// host or a database, which errors name.
func hasStrayAt(database string) bool {
	_, rest, _ := strings.Cut(database, "://")
	at := strings.LastIndexByte(rest, '@')
	return at >= 0 && strings.Contains(rest[:at], ":") && strings.ContainsAny(rest[:at], "@/?#")
}

// schema holds River's tables too. In tables shared with another user of River,
// each would discard the other's stuck jobs as being of an unknown kind.
const schema = "agentready"

// lockSpace is the first half of every advisory lock. The second is a run's id,
// or 0 for migrating.
const lockSpace int32 = 0x61726479

// migrations are applied in the order of their names. A released one never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

func migrate(ctx context.Context, pool *pgxpool.Pool) error {
	pooled, err := pool.Acquire(ctx)
	if err != nil {
		return err
	}
	conn := pooled.Hijack()
	defer conn.Close(ctx) //nolint:errcheck // the lock ends with the connection, however that ends
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock($1, 0)`, lockSpace); err != nil {
		return err
	}
	files, _ := fs.Glob(migrations, "migrations/*.sql") // the pattern is sound
	river, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Schema: schema, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	applied, err := schemaVersion(ctx, conn, "migration", len(files))
	if err != nil {
		return err
	}
	if _, err := schemaVersion(ctx, conn, "river_migration", len(river.AllVersions())); err != nil {
		return err
	}
	if applied == 0 {
		if _, err := conn.Exec(ctx, `
			CREATE SCHEMA IF NOT EXISTS agentready;
			CREATE TABLE IF NOT EXISTS agentready.migration (version integer PRIMARY KEY)`); err != nil {
			return err
		}
	}
	if _, err := river.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	for i := applied; i < len(files); i++ {
		statements, _ := migrations.ReadFile(files[i]) // it is embedded
		// The statements of one Exec are one transaction.
		if _, err := conn.Exec(ctx, fmt.Sprintf("%s;\nINSERT INTO agentready.migration VALUES (%d)", statements, i+1)); err != nil {
			return fmt.Errorf("%s: %w", files[i], err)
		}
	}
	return nil
}

// schemaVersion returns the last migration that table lists. One past known is an error.
func schemaVersion(ctx context.Context, conn *pgx.Conn, table string, known int) (version int, err error) {
	table = schema + "." + table
	var exists bool
	if err := conn.QueryRow(ctx, `SELECT to_regclass($1) IS NOT NULL`, table).Scan(&exists); err != nil || !exists {
		return 0, err
	}
	if err := conn.QueryRow(ctx, `SELECT coalesce(max(version), 0) FROM `+table).Scan(&version); err != nil {
		return 0, err
	}
	if version > known {
		return 0, fmt.Errorf("its tables are newer than this program: %s is at version %d, and this program knows %d; upgrade it", table, version, known)
	}
	return version, nil
}
