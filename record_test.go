package agentready_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/warc"
	"github.com/agentready/agentready/report"
)

func replaying(t testing.TB, file *bytes.Buffer) agentready.Option {
	t.Helper()
	r, err := warc.NewReader(t.Context(), bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		t.Fatal(err)
	}
	return agentready.WithReplay(r)
}

// serveDemo serves the demo site on loopback, except where mishap takes a request.
func serveDemo(t testing.TB, mishap func(http.ResponseWriter, *http.Request) bool) (*httptest.Server, agentready.Option) {
	files := demo()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if mishap != nil && mishap(w, r) {
			return
		}
		resp, err := files.Fetch(r.Context(), fetch.Request{URL: demoOrigin + r.URL.Path})
		if err != nil {
			panic(err)
		}
		w.Header().Set("Content-Type", resp.Header.Get("Content-Type"))
		w.WriteHeader(resp.Status)
		_, _ = w.Write(bytes.ReplaceAll(resp.Body, []byte(demoOrigin), []byte("http://"+r.Host)))
	}))
	t.Cleanup(server.Close)
	// Only this server is reached, whatever the site links to.
	web, err := fetch.NewHTTP(fetch.HTTPOptions{Allow: []string{server.URL}})
	if err != nil {
		t.Fatal(err)
	}
	return server, agentready.WithFetcher(fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
		if !strings.HasPrefix(req.URL, server.URL+"/") {
			return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseOffline}
		}
		return web.Fetch(ctx, req)
	}))
}

func checksOf(t *testing.T, rep *report.Report) string {
	checks, err := json.MarshalIndent(rep.Checks, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(checks)
}

func TestAReplayGivesTheSameChecks(t *testing.T) {
	for seed := range uint64(12) {
		server, web := serveDemo(t, func(w http.ResponseWriter, r *http.Request) bool {
			switch rand.New(rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(r.URL.Path))))).IntN(18) {
			case 0:
				panic(http.ErrAbortHandler)
			case 1:
				http.Redirect(w, r, r.URL.Path, http.StatusFound)
			case 2:
				http.Error(w, "no", http.StatusForbidden)
			case 3:
				http.Error(w, "down", http.StatusBadGateway)
			case 4:
				w.Header().Set("Content-Type", "application/pdf")
				_, _ = w.Write(make([]byte, 300<<10))
			case 5:
				w.Header().Set("Content-Encoding", "gzip")
				_, _ = io.WriteString(w, "this is not gzip")
			default:
				return false
			}
			return true
		})
		var file bytes.Buffer
		limits := agentready.WithLimits(check.Limits{DocumentBytes: 128 << 10, Requests: 1000})
		opts := []agentready.Option{web, limits, agentready.WithRecording(warc.NewWriter(&file)), agentready.WithSample(int(seed % 3))}
		if seed%2 == 1 {
			opts = append(opts, agentready.WithProbe())
		}
		live := mustScan(t, server.URL, opts...)
		server.Close()
		if diff := cmp.Diff(checksOf(t, live), checksOf(t, mustScan(t, server.URL, limits, replaying(t, &file)))); diff != "" {
			t.Errorf("seed %d (-live +replayed):\n%s", seed, diff)
		}
	}
}

func TestWhatWasNotRecordedIsNotAbsent(t *testing.T) {
	var file bytes.Buffer
	mustScan(t, demoOrigin, agentready.WithFetcher(demo()), agentready.WithOnly("robots-txt"), agentready.WithRecording(warc.NewWriter(&file)))
	rep := mustScan(t, demoOrigin, replaying(t, &file))
	for _, c := range rep.Checks {
		for _, step := range c.Steps {
			if step.Absent || step.Status == evidence.StatusFail {
				t.Errorf("%s/%s is %s, and absent is %v", c.ID, step.ID, step.Status, step.Absent)
			}
		}
	}
	if !rep.Incomplete {
		t.Error("the report is complete")
	}
	if _, err := agentready.Scan(t.Context(), "other.example", replaying(t, &file)); !errors.Is(err, warc.ErrNoScan) {
		t.Errorf("another site gives %v", err)
	}
}

// A smallDisk takes only so many writes.
type smallDisk struct{ writes int }

func (d *smallDisk) Write(p []byte) (int, error) {
	if d.writes--; d.writes < 0 {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestNoReportWithoutItsRecording(t *testing.T) {
	opts := []agentready.Option{agentready.WithFetcher(demo()), agentready.WithOnly("robots-txt")}
	needed := len(mustScan(t, demoOrigin, opts...).Requests) + 2
	for writes := range needed + 1 {
		rep, err := agentready.Scan(t.Context(), demoOrigin, append(opts, agentready.WithRecording(warc.NewWriter(&smallDisk{writes})))...)
		if fits := writes == needed; fits != (rep != nil) || fits == errors.Is(err, io.ErrShortWrite) {
			t.Errorf("with room for %d of %d writes, the error is %v", writes, needed, err)
		}
	}
}

func BenchmarkRecording(b *testing.B) {
	server, web := serveDemo(b, nil)
	var file bytes.Buffer
	mustScan(b, server.URL, web, agentready.WithRecording(warc.NewWriter(&file)))
	for _, c := range []struct {
		name string
		with agentready.Option
	}{{"live", nil}, {"recorded", agentready.WithRecording(warc.NewWriter(io.Discard))}, {"replayed", replaying(b, &file)}} {
		b.Run(c.name, func(b *testing.B) {
			scanner := newScanner(b, web, c.with)
			for b.Loop() {
				rep, err := scanner.Scan(b.Context(), server.URL)
				if err != nil || rep.Incomplete {
					b.Fatalf("the scan is incomplete: %v", err)
				}
				b.ReportMetric(float64(len(rep.Requests)), "requests")
			}
			b.ReportMetric(float64(file.Len()), "file-bytes")
		})
	}
}

func TestAReplayOfAFolderIsJudgedAsOne(t *testing.T) {
	page := func(body string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("<!doctype html><title>Bakery</title><p>We bake bread." + body)}
	}
	folder := fstest.MapFS{
		"index.html":      page(`<a href=/shop>Shop</a><form action=/gone method=post><button>Order</button></form>`),
		"shop/index.html": page(`<a href=rye.html>Rye</a><a href=lost.html>Lost</a>`),
		"shop/rye.html":   page("Rye."),
	}
	for i := range 30 {
		folder[strconv.Itoa(i)+".html"] = page("Unlinked.")
	}
	var file bytes.Buffer
	live := mustScan(t, "bakery.example", agentready.WithFetcher(fetch.FS(folder)), agentready.WithRecording(warc.NewWriter(&file)))
	again := mustScan(t, "bakery.example", replaying(t, &file))
	if live.Check("forms").Status != evidence.StatusWarn || again.Host != live.Host {
		t.Errorf("forms is %s; the hosts are %q and %q", live.Check("forms").Status, live.Host, again.Host)
	}
	want, _ := json.MarshalIndent(live.Checks, "", " ")
	got, _ := json.MarshalIndent(again.Checks, "", " ")
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Errorf("(-live +replay):\n%s", diff)
	}
}
