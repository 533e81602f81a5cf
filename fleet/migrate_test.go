package fleet_test

import (
	"bytes"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/agentready/agentready/fleet"
	"github.com/agentready/agentready/fleet/internal/pgtest"
)

func TestOpen(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)

	t.Run("many at once", func(t *testing.T) {
		database := server.Database(t)
		var all sync.WaitGroup
		for range 8 {
			all.Go(func() {
				if f, err := fleet.Open(t.Context(), database+"&pool_max_conns=1"); err != nil {
					t.Error(err)
				} else {
					f.Close()
				}
			})
		}
		all.Wait()
		enqueue(t, open(t, database), "r", 1, "a.example")
	})

	for table, insert := range map[string]string{
		"migration":       `INSERT INTO agentready.migration VALUES (999)`,
		"river_migration": `INSERT INTO agentready.river_migration (line, version) VALUES ('main', 999)`,
	} {
		t.Run("newer "+table, func(t *testing.T) {
			database := server.Database(t)
			open(t, database)
			pgtest.Exec(t, database, insert)
			if _, err := fleet.Open(t.Context(), database); err == nil || !strings.Contains(err.Error(), "newer than this program: agentready."+table) {
				t.Errorf("got %v", err)
			}
		})
	}

	t.Run("tables of the first migration", func(t *testing.T) {
		database := server.Database(t)
		pgtest.Exec(t, database, `CREATE SCHEMA agentready`)
		pool, err := pgxpool.New(t.Context(), database)
		must(t, err)
		defer pool.Close()
		river, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Schema: "agentready"})
		must(t, err)
		_, err = river.Migrate(t.Context(), rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{TargetVersion: 8})
		must(t, err)
		dump, err := os.ReadFile("testdata/schema1.sql")
		must(t, err)
		pgtest.Exec(t, database, string(dump))
		f := open(t, database)
		enqueue(t, f, "old", 1, "a.example", "b.example", "c.example")
		must(t, workAll(t, f, "old", stub{}, 2))
		wantReports(t, f, "old", "https://a.example", "https://b.example", "https://www.b.example", "https://c.example")
		if err := f.Work(t.Context(), "old", stub{}, fleet.WorkOptions{Settings: []string{"other"}, UntilDone: true}); err == nil {
			t.Error("the first worker after the migration did not fix the run's options")
		}
		pgtest.Exec(t, database, `UPDATE agentready.run SET suite = 'default@1.0.0', keep_path = false`)
		if err := workAll(t, f, "old", stub{}, 1); err == nil || !strings.Contains(err.Error(), "can be exported") {
			t.Errorf("a run of the first suite: %v", err)
		}
		var out bytes.Buffer
		_, err = f.Export(t.Context(), "old", &out)
		must(t, err)
		if first, _, _ := strings.Cut(out.String(), "\n"); first != `{"format_version":1,"target":"https://a.example","status":"pass","score":null,"incomplete":false,"duration_ms":0,"checks":[],"requests":[]}` {
			t.Errorf("the stored report became %s", first)
		}
	})
}

func TestOpenNeverNamesThePassword(t *testing.T) {
	t.Parallel()
	nowhere := "?host=" + t.TempDir()
	for _, database := range []string{
		"postgres://u:hunter2@/db" + nowhere,
		"postgres://u:a@hunter2@/db" + nowhere,
		"postgres://u:12/hunter2@/db" + nowhere,
		"postgres://u:%hunter2@/db" + nowhere,
		"postgres://u@/db" + nowhere + "&password=hunter2&sslmode=wrong",
		"password = 'hunter2 host=" + t.TempDir(),
	} {
		if _, err := fleet.Open(t.Context(), database); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", database, err)
		}
	}
}
