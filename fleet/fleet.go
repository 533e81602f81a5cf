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
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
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
