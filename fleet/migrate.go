package fleet

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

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
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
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
		if err := apply(ctx, conn, files[i], i+1); err != nil {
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

func apply(ctx context.Context, conn *pgx.Conn, file string, version int) error {
	statements, err := migrations.ReadFile(file)
	if err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, string(statements)); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `INSERT INTO agentready.migration VALUES ($1)`, version)
		return err
	})
}
