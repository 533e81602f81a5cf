package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/report"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// scanned returns the report of an invented site on a day of March 2026.
func scanned(t *testing.T, host string, day int, edits []edit, opts ...agentready.Option) *report.Report {
	t.Helper()
	r := must(agentready.Scan(t.Context(), host, append(opts, agentready.WithFetcher(shop(host, edits...)))...))
	r.StartedAt = time.Date(2026, time.March, day, 12, 0, 0, 0, time.UTC)
	return r
}

// lines returns reports as the command stores them.
func lines(t *testing.T, reports ...*report.Report) string {
	t.Helper()
	var text strings.Builder
	for _, r := range reports {
		if err := render(&text, report.JSON, report.WriterOptions{}, r); err != nil {
			t.Fatal(err)
		}
	}
	return text.String()
}

// fileOf returns the path of a new data file.
func fileOf(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "reports.jsonl")
	appendTo(t, path, content)
	return path
}

func appendTo(t *testing.T, path, content string) {
	t.Helper()
	f := must(os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
	must(f.WriteString(content))
	if err := f.Close(); err != nil {
		t.Fatal(err)
	}
}

// wantStored reads a data file as the command would.
func wantStored(t *testing.T, path string, hosts ...string) {
	t.Helper()
	var got []string
	for r, err := range report.Read(bytes.NewReader(must(os.ReadFile(path)))) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, nameOf(r.Site()))
	}
	if !slices.Equal(got, hosts) {
		t.Fatalf("the file has %q, want %q", got, hosts)
	}
}

// A fakeWeb has a shop at every host, and no host under .invalid.
type fakeWeb struct {
	editsFile string
	asked     atomic.Int64
}

func (w *fakeWeb) Fetch(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	w.asked.Add(1)
	host := must(url.Parse(req.URL)).Host
	if strings.HasSuffix(host, ".invalid") {
		return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseDNS, Err: errors.New("no such host")}
	}
	known := map[string]edit{
		"api": api, "flows": flows, "shell": shell, "deadLinks": deadLinks, "outage": outage, "flaky": flaky,
		"markup": func(r fetchtest.Routes) {
			replace(r, `"sourceId": "shop"`, `"sourceId": "<img src=/stolen onerror=alert(1)>"`)
		},
	}
	var edits []edit
	names, _ := os.ReadFile(w.editsFile) // without one, the sites are sound
	for name := range strings.FieldsSeq(string(names)) {
		edits = append(edits, known[name])
	}
	return shop(host, edits...).Fetch(ctx, req)
}

// flaky leaves a site with a score, but of fewer checks.
func flaky(r fetchtest.Routes) {
	r["/llms.txt"] = fetchtest.Reply{Status: http.StatusInternalServerError}
}

// serve starts the dashboard of a data file, and returns its URL.
func serve(t *testing.T, data string, web fetch.Fetcher) string {
	t.Helper()
	server := httptest.NewServer(must(open(data, agentready.WithFetcher(web))).handler())
	t.Cleanup(server.Close)
	return server.URL
}

// get and post return the page that a request ends at, which must have the status.
func get(t *testing.T, url string, status int) string {
	t.Helper()
	return send(t, must(http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)), status)
}

func post(t *testing.T, server, site string, status int) string {
	t.Helper()
	return send(t, adding(t, server, site), status)
}

func adding(t *testing.T, server, site string) *http.Request {
	t.Helper()
	r := must(http.NewRequestWithContext(t.Context(), http.MethodPost, server+"/sites", strings.NewReader("site="+url.QueryEscape(site))))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return r
}

func send(t *testing.T, r *http.Request, status int) string {
	t.Helper()
	resp, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	body := string(must(io.ReadAll(resp.Body)))
	if resp.StatusCode != status {
		t.Fatalf("%s %s: status %d, want %d\n%.1500s", r.Method, r.URL, resp.StatusCode, status, body)
	}
	return body
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.3000s", part, text)
		}
	}
}
