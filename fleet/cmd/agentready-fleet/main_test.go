package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/agentready/agentready/cli"
	"github.com/agentready/agentready/fleet/internal/pgtest"
)

func TestExportIsWhatScanWrites(t *testing.T) {
	t.Parallel()
	database := pgtest.Start(t).Database(t)
	rude := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer rude.Close()
	site := serve(t, 1, func(*http.Request) {})[0]
	list := strings.NewReader("\ufeffrank,url\r\n1," + site + "/docs/\r\n2,not a site\r\n3," + rude.URL + "\r\n")
	start(t, database, list, "enqueue", "--run=r", "--input=-", "--keep-paths").ends(exitUnfinished, "line 3", "2 added")
	work(t, database, "r", "--until-done").ends(exitOK, "r: done, suite default@", "reported  2", "failed    0")
	work(t, database, "r", "--skip=sitemap").ends(exitUsage, "sitemap@")
	for flag, want := range map[string]string{
		"--offline": "--offline=true", "--allow-private=false": "--allow-private=false", "--timeout=100ms": "100ms",
		"--sample=1": "sample 1", "--user-agent=x": "--user-agent=x", "--header=A: b": "-header",
	} {
		work(t, database, "r", flag).ends(exitUsage, want)
	}

	var direct bytes.Buffer
	cli.Command{Stdout: &direct}.Run(t.Context(), []string{"scan", "--format=json", site + "/docs/"})
	times := regexp.MustCompile(`"started_at":"[^"]*","duration_ms":\d+`)
	got, rest, _ := strings.Cut(start(t, database, nil, "export", "--run=r").ends(exitOK).out.String(), "\n")
	if times.ReplaceAllString(got+"\n", "") != times.ReplaceAllString(direct.String(), "") {
		t.Errorf("export wrote\n%s\nand scan\n%s", got, &direct)
	}
	if !strings.Contains(rest, `"target":"`+rude.URL+`","status":"error"`) {
		t.Errorf("the unreachable site has %.200s", rest)
	}

	start(t, database, nil, "retry", "--run=r").ends(exitOK, "1 queued again")
	work(t, database, "r", "--until-done").ends(exitOK, "reported  2")

	enqueue(t, database, "lost", []string{site}).ends(exitOK)
	pgtest.Exec(t, database, `UPDATE agentready.site SET attempts = 5 WHERE state = 'queued'`)
	work(t, database, "lost", "--until-done").ends(exitUnfinished, "could not scan "+site+": its worker died")
}

func TestMistakes(t *testing.T) {
	t.Parallel()
	database := pgtest.Start(t).Database(t)
	for want, args := range map[string][]string{
		"Usage":                          {},
		"unknown command":                {database},
		"with --run":                     {"status"},
		"with --input":                   {"enqueue", "--run=r"},
		"no-such-file":                   {"enqueue", "--run=r", "--input=no-such-file"},
		"names no site":                  {"enqueue", "--run=r", "--input=-"},
		`no such run: "r"`:               {"work", "--run=r", "--until-done"},
		"takes only flags":               {"export", "--run=r", database},
		"invalid value":                  {"work", "--run=r", "--timeout", "password=" + pgtest.Password},
		"password authentication failed": {"status", "--run=r", "--database", strings.Replace(database, "@", "x@", 1)},
	} {
		start(t, database, nil, args...).ends(exitUsage, want)
	}
	for _, bad := range []string{"jdbc:" + database, "DATABASE_URL=" + database, strings.Replace(database, "@", "@/x@", 1)} {
		start(t, bad, nil, "status", "--run=r").ends(exitUsage, "neither a postgres:// URL nor key=value pairs", "any @, /, ?")
	}
	start(t, "", nil, "status", "--run=r").ends(exitUsage, "DATABASE_URL")
	start(t, database, nil, "help", "work").ends(exitOK, "--until-done", "--allow-private", "--database URL")
	start(t, database, nil, "help", "help").ends(exitOK, "Exit status")
}

// BenchmarkWorkers scans sites that answer in 100 ms with the default suite, by
// one worker process and then by two. The time includes their start and stop.
func BenchmarkWorkers(b *testing.B) {
	const concurrency = "--concurrency=4"
	database := pgtest.Start(b).Database(b)
	sites := serve(b, 320, func(*http.Request) { time.Sleep(100 * time.Millisecond) })
	var took [3]time.Duration
	runs := 0
	for b.Loop() {
		runs++
		for workers := 1; workers <= 2; workers++ {
			run := fmt.Sprint(runs, "-", workers)
			enqueue(b, database, run, sites).ends(exitOK)
			began := time.Now()
			var all []*process
			for range workers {
				all = append(all, work(b, database, run, concurrency, "--until-done"))
			}
			for _, p := range all {
				p.ends(exitOK)
			}
			took[workers] += time.Since(began)
			wantWhole(b, exported(b, database, run, sites))
		}
	}
	b.ReportMetric(float64(runs*len(sites))/took[1].Seconds(), "one-sites/s")
	b.ReportMetric(float64(runs*len(sites))/took[2].Seconds(), "two-sites/s")
	b.ReportMetric(took[1].Seconds()/took[2].Seconds(), "speedup")
}
