package main

import (
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/agentready/agentready/fleet/internal/pgtest"
)

// A gate holds requests until it is opened.
type gate struct {
	held   atomic.Int32
	opened chan struct{}
}

func newGate() *gate { return &gate{opened: make(chan struct{})} }

func (g *gate) hold(r *http.Request) {
	g.held.Add(1)
	select {
	case <-g.opened:
	case <-r.Context().Done():
	}
}

func (g *gate) await(t *testing.T, requests int32) {
	t.Helper()
	pgtest.Await(t, "the scans", func() bool { return g.held.Load() >= requests })
}

func TestKilledWorker(t *testing.T) {
	t.Parallel()
	database, g := pgtest.Start(t).Database(t), newGate()
	sites := serve(t, 12, g.hold)
	enqueue(t, database, "r", sites).ends(exitOK, "12 added")
	victim := work(t, database, "r", "--checks=robots-txt", "--concurrency=4", "--timeout=3s")
	g.await(t, 4)
	victim.signal(os.Kill).ends(-1)
	killed := time.Now()
	close(g.opened)
	enqueue(t, database, "r", sites).ends(exitOK, "0 added, 12 already there")
	// A worker of another run may lead the rescue, and its longer timeout must not delay it.
	enqueue(t, database, "other", serve(t, 1, g.hold)).ends(exitOK)
	leader := work(t, database, "other", "--checks=robots-txt", "--timeout=1h")
	pgtest.Await(t, "the rescue", func() bool {
		return pgtest.Count(t, database, `SELECT count(*) FROM agentready.river_job WHERE errors IS NOT NULL`) == 4
	})
	leader.signal(syscall.SIGTERM).ends(exitOK)
	work(t, database, "r", "--checks=robots-txt", "--timeout=3s", "--until-done").ends(exitOK, "reported  12")
	t.Logf("done %v after the kill", time.Since(killed).Round(time.Second))
	wantWhole(t, exported(t, database, "r", sites))
	if n := pgtest.Count(t, database, fmt.Sprintf(
		`SELECT count(*) FROM agentready.river_job WHERE errors IS NOT NULL AND scheduled_at < to_timestamp(%d + 1)`, killed.Unix())); n != 4 {
		t.Errorf("%d of 4 rescued jobs kept their place in the queue", n)
	}
}

func TestDatabaseCrash(t *testing.T) {
	t.Parallel()
	server, g := pgtest.Start(t), newGate()
	database, sites := server.Database(t), serve(t, 40, g.hold)
	enqueue(t, database, "r", sites).ends(exitOK)
	flags := []string{"--checks=robots-txt", "--concurrency=4", "--timeout=20s", "--until-done"}
	first, second := work(t, database, "r", flags...), work(t, database, "r", flags...)
	g.await(t, 8)
	server.Crash()
	close(g.opened) // eight scans end with nowhere to put their reports
	time.Sleep(time.Second)
	server.Resume()
	first.ends(exitOK, "reported  40")
	second.ends(exitOK, "reported  40")
	wantWhole(t, exported(t, database, "r", sites))
	if n := pgtest.Count(t, database, `SELECT sum(attempts) FROM agentready.site`); n != 40 {
		t.Errorf("40 sites took %d scans", n)
	}
}

func TestOneSignalStops(t *testing.T) {
	t.Parallel()
	server, g := pgtest.Start(t), newGate()
	database, sites := server.Database(t), serve(t, 2, g.hold)
	enqueue(t, database, "r", sites).ends(exitOK)

	p := work(t, database, "r", "--checks=robots-txt")
	g.await(t, 2)
	if p.signal(syscall.SIGTERM).ends(exitOK); p.err.Len() > 0 {
		t.Errorf("a clean stop wrote %s", &p.err)
	}
	p = work(t, database, "r", "--checks=robots-txt", "--until-done")
	g.await(t, 4)
	p.signal(os.Interrupt).ends(exitUnfinished, "interrupted")
	start(t, database, nil, "status", "--run=r").ends(exitOK, "not done", "waiting   2")
	start(t, database, nil, "export", "--run=r").ends(exitOK, "only 0 of the run's 2 sites")

	silent, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = silent.Close(), writer.Close() })
	p = start(t, database+"&application_name=piped", silent, "enqueue", "--run=r", "--input=-")
	pgtest.Await(t, "enqueue", func() bool {
		return pgtest.Count(t, database, `SELECT count(*) FROM pg_stat_activity WHERE application_name = 'piped'`) > 0
	})
	p.signal(os.Interrupt).ends(exitUnfinished, "interrupted")

	p = work(t, database, "r", "--checks=robots-txt")
	g.await(t, 6)
	server.Crash()
	p.signal(syscall.SIGTERM).ends(exitOK)
}
