package main

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentready/agentready/fleet/internal/pgtest"
	"github.com/agentready/agentready/report"
)

// TestMain makes the test binary the command too, so that tests can kill it.
func TestMain(m *testing.M) {
	if os.Getenv("AGENTREADY_FLEET_AS_COMMAND") != "" {
		main()
	}
	os.Exit(m.Run())
}

type process struct {
	*exec.Cmd
	t        testing.TB
	out, err bytes.Buffer
}

func start(t testing.TB, database string, stdin io.Reader, args ...string) *process {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Second)
	t.Cleanup(cancel)
	p := &process{Cmd: exec.CommandContext(ctx, os.Args[0], args...), t: t}
	p.Env = []string{"AGENTREADY_FLEET_AS_COMMAND=1", "DATABASE_URL=" + database, "GORACE=atexit_sleep_ms=0"}
	// A database that is misread must still lead to no server but the test's own.
	query, _ := url.ParseQuery(database)
	p.Env = append(p.Env, "PGHOST="+cmp.Or(query.Get("host"), t.TempDir()))
	p.Stdin, p.Stdout, p.Stderr = stdin, &p.out, &p.err
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

// ends waits for the process to exit with status, having written all of words.
func (p *process) ends(status int, words ...string) *process {
	p.t.Helper()
	_ = p.Wait() // the status says it
	all := p.out.String() + p.err.String()
	missing := slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(all, w) })
	if p.ProcessState.ExitCode() != status || missing || strings.Contains(all, pgtest.Password) {
		p.t.Fatalf("%q: %v, want status %d, %q and no password:\n%.3000s", p.Args[1:], p.ProcessState, status, words, all)
	}
	return p
}

func (p *process) signal(s os.Signal) *process {
	p.t.Helper()
	if err := p.Process.Signal(s); err != nil {
		p.t.Fatal(err)
	}
	return p
}

func enqueue(t testing.TB, database, run string, sites []string) *process {
	t.Helper()
	return start(t, database, strings.NewReader(strings.Join(sites, "\n")), "enqueue", "--run", run, "--input", "-")
}

func work(t testing.TB, database, run string, flags ...string) *process {
	t.Helper()
	return start(t, database, nil, append([]string{"work", "--run", run, "--allow-private"}, flags...)...)
}

// serve starts n sites that have only a robots.txt. Each is a domain of its own,
// as it has its own port.
func serve(t testing.TB, n int, before func(*http.Request)) (sites []string) {
	for range n {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if before(r); r.URL.Path != "/robots.txt" {
				http.NotFound(w, r)
				return
			}
			_, _ = io.WriteString(w, "User-agent: *\nAllow: /\n")
		}))
		t.Cleanup(server.Close)
		sites = append(sites, server.URL)
	}
	return sites
}

// exported returns the run's reports, which have to be one for each site.
func exported(t testing.TB, database, run string, sites []string) (reports []*report.Report) {
	t.Helper()
	var got []string
	for r, err := range report.Read(&start(t, database, nil, "export", "--run", run).ends(exitOK).out) {
		if err != nil {
			t.Fatal(err)
		}
		reports, got = append(reports, r), append(got, r.Site())
	}
	if !slices.Equal(got, sites) {
		t.Fatalf("got reports of %q, want %q", got, sites)
	}
	return reports
}

func wantWhole(t testing.TB, reports []*report.Report) {
	t.Helper()
	for _, r := range reports {
		if r.Incomplete {
			t.Errorf("the report of %s is incomplete", r.Target)
		}
	}
}
