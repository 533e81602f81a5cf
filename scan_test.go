package agentready_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

const demoOrigin = "https://ferries.example"

func demo() fetch.Fetcher { return fetch.FS(os.DirFS("testdata/demo")) }

// delayed makes each answer of f take some time.
func delayed(f fetch.Fetcher, delay func(url string) time.Duration) fetch.Fetcher {
	return fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
		select {
		case <-time.After(delay(req.URL)):
			return f.Fetch(ctx, req)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	})
}

func newScanner(t testing.TB, opts ...agentready.Option) *agentready.Scanner {
	t.Helper()
	s, err := agentready.New(opts...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func mustScan(t testing.TB, target string, opts ...agentready.Option) *report.Report {
	t.Helper()
	rep, err := agentready.Scan(t.Context(), target, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return rep
}

func TestOrigin(t *testing.T) {
	for target, want := range map[string]string{
		" Example.COM/a?b=http://c ": "https://example.com", "example.com:443": "https://example.com", "example.com:80": "http://example.com",
		"example.com:8443": "https://example.com:8443", "HTTP://ann:pw@example.com/x": "http://example.com", "bücher.example": "https://xn--bcher-kva.example",
		"localhost:3000": "http://localhost:3000", "app.localhost": "http://app.localhost", "192.168.1.5:8080": "http://192.168.1.5:8080", "::1": "http://[::1]",
		"https://localhost": "https://localhost", "//example.com": "https://example.com",
		"": "", "not a host": "", "ftp://example.com": "", "ann@example.com": "", "mailto:x": "", "https://": "", "https:/example.com": "", "./site": "",
	} {
		if got, err := agentready.Origin(target); got != want || (err == nil) != (want != "") {
			t.Errorf("Origin(%q) = %q, %v; want %q", target, got, err, want)
		}
	}
	for _, target := range []string{"https://ann:t1deTable@exa mple.com", "ann:t1deTable@example.com"} {
		if _, err := agentready.Origin(target); err == nil || strings.Contains(err.Error(), "t1deTable") {
			t.Errorf("the error is missing, or holds the password: %v", err)
		}
	}
}

// The bubble also fails the test if a scan leaves a goroutine behind.
func TestSameResponsesGiveTheSameBytes(t *testing.T) {
	var first []byte
	for seed := range uint64(10) {
		synctest.Test(t, func(t *testing.T) {
			var mu sync.Mutex
			rng := rand.New(rand.NewPCG(seed, 0))
			rep := mustScan(t, demoOrigin, agentready.WithFetcher(delayed(demo(), func(string) time.Duration {
				mu.Lock()
				defer mu.Unlock()
				return time.Duration(rng.IntN(100)) * time.Millisecond
			})))
			rep.DurationMS = 0
			stored, err := json.Marshal(rep)
			if seed == 0 {
				first = stored
			}
			if err != nil || !bytes.Equal(first, stored) {
				t.Fatalf("seed %d (%v):\n%s", seed, err, cmp.Diff(string(first), string(stored)))
			}
			for again, err := range report.Read(bytes.NewReader(stored)) {
				if diff := cmp.Diff(rep, again); err != nil || diff != "" {
					t.Errorf("read back (%v):\n%s", err, diff)
				}
			}
		})
	}
}

// Time here is the bubble's, so this counts round trips and measures no speed.
func TestSuiteKeepsItsConnectionsBusy(t *testing.T) {
	const trip = 50 * time.Millisecond
	for name, site := range map[string]fetch.Fetcher{"demo": demo(), "empty": fetchtest.New(nil)} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			rep := mustScan(t, demoOrigin, agentready.WithFetcher(delayed(site, func(string) time.Duration { return trip })))
			if trips, least := int(time.Since(start)/trip), (len(rep.Requests)+7)/8; trips > least+3 {
				t.Errorf("%s: %d round trips for %d requests", name, trips, len(rep.Requests))
			}
		})
	}
}

func TestHTTPScanLeavesNoGoroutine(t *testing.T) {
	server := httptest.NewServer(http.FileServerFS(os.DirFS("testdata/demo")))
	defer server.Close()
	web, err := fetch.NewHTTP(fetch.HTTPOptions{Allow: []string{server.URL}})
	if err != nil {
		t.Fatal(err)
	}
	if rep := mustScan(t, server.URL, agentready.WithFetcher(web)); rep.Incomplete {
		t.Errorf("the scan is incomplete: %+v", rep.Requests)
	}
	var stacks string
	for range 500 { // a closed connection's goroutines need a moment to end
		buf := make([]byte, 1<<20)
		if stacks = string(buf[:runtime.Stack(buf, true)]); !strings.Contains(stacks, "persistConn") && !strings.Contains(stacks, "agentready/check.") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("goroutines are left:\n%s", stacks)
}

// probe is a check that passes.
type probe struct{ version string }

func (p probe) Meta() check.Meta { return check.Meta{ID: "probe", Version: p.version, Category: "Own"} }

func (probe) Steps() []check.Step {
	return []check.Step{{ID: "get", Weight: 1, Run: func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
		_, err := target.Fetch(ctx, fetch.Request{URL: "/"})
		return err
	}}}
}

func TestChoosingChecks(t *testing.T) {
	registry := checks.Registry()
	if err := registry.Register(probe{"1.0.0"}, probe{"2.0.0"}); err != nil {
		t.Fatal(err)
	}
	pinned := agentready.WithSuite(score.Suite{Name: "own", Entries: []score.Entry{{ID: "probe", Version: "1", Weight: 4}, {ID: "sitemap"}}})
	for want, opts := range map[string][]agentready.Option{
		"probe@1.0.0×4 sitemap@2.1.0×1 ":            {pinned},
		"probe@1.0.0×4 modified":                    {pinned, agentready.WithOnly("probe", "probe")},
		"probe@2.0.0×4 modified":                    {pinned, agentready.WithOnly("probe@2")},
		"probe@3.0.0×4 sitemap@2.1.0×1 modified":    {pinned, agentready.WithCheck(probe{"3.0.0"})},
		"probe@2.0.0×1 robots-txt@2.1.0×3 modified": {agentready.WithOnly("probe", "robots-txt", "agent-format")},
		"probe@1.5.0×4 sitemap@2.1.0×1 modified":    {pinned, agentready.WithCheck(probe{"1.5.0"}), agentready.WithCheck(probe{"3.0.0"})},
		"sitemap@2.1.0×0 modified":                  {agentready.WithSuite(checks.SuiteV2().With(score.Entry{ID: "sitemap", Unscored: true})), agentready.WithOnly("sitemap")},
		"sitemap@2.1.0×1 modified":                  {agentready.WithSuite(score.Suite{Name: "default", Version: checks.SuiteV2().Version, Entries: []score.Entry{{ID: "sitemap"}}})},
		"probe@3.0.0×1 modified":                    {agentready.WithCheck(probe{"3.0.0"}), agentready.WithOnly("probe")},
	} {
		rep := mustScan(t, "example.com", append(opts, agentready.WithRegistry(registry), agentready.WithFetcher(fetchtest.New(nil)))...)
		got := ""
		for _, c := range rep.Checks {
			got += fmt.Sprintf("%s@%s×%v ", c.ID, c.Version, c.Weight)
		}
		if rep.Suite.Modified {
			got += "modified"
		}
		if got != want {
			t.Errorf("ran %q, want %q", got, want)
		}
	}
}

func TestCallersMistakes(t *testing.T) {
	for want, opt := range map[string]agentready.Option{
		`did you mean "sitemap"`: agentready.WithOnly("sitemaps"),
		`no version "9"`:         agentready.WithOnly("sitemap@9"),
		"two versions":           agentready.WithOnly("sitemap@2", "sitemap@2.0"),
		"it has 2.":              agentready.WithOnly("sitemap@1"),
		"applies to a site":      agentready.WithOnly("agent-format"),
		`called "ghost"`:         agentready.WithSuite(checks.SuiteV2().With(score.Entry{ID: "ghost"})),
		"is nil":                 agentready.WithCheck(nil),
		"negative":               agentready.WithLimits(check.Limits{Depth: -1}),
		"Batch":                  agentready.WithBatch(agentready.Batch{Concurrency: -1}),
		"policy":                 agentready.WithPolicy(score.Policy{}),
	} {
		if _, err := agentready.Scan(t.Context(), "example.com", opt, agentready.WithFetcher(fetchtest.New(nil))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func TestValidatePicksTheCheck(t *testing.T) {
	files := fstest.MapFS{
		"a/Agents.JSON": {}, "a/x.agf.yml": {}, "a/notes.txt": {Data: []byte("Buy milk.")},
		"a/flows": {Data: []byte(`{"flows": [`)}, "a/bot": {Data: []byte("schema_version: 1.0.0\nmetadata: {}\nexecution_policy: {}\n")},
	}
	s := newScanner(t, agentready.WithFetcher(new(fetch.Mux)))
	for name, want := range map[string]string{
		"a/Agents.JSON": "agents-json", "a/x.agf.yml": "agent-format", "a/flows": "agents-json", "a/bot": "agent-format",
		"a/notes.txt": "cannot tell", "a/gone": "cannot read", "a": "not a regular file", "../x": "cannot validate",
	} {
		rep, err := s.Validate(t.Context(), agentready.File{FS: files, Name: name, Root: "../site"})
		if err == nil && (rep.Checks[0].ID != want || rep.Target != "../site/"+name || rep.Incomplete) || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %+v, %v; want %s", name, rep, err, want)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, name := range []string{"robots.txt", "sitemap.xml", "llms.txt", "openapi.yaml", "index.html", ".well-known/agents.json"} {
		body, err := os.ReadFile("testdata/demo/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(body), "text/plain")
	}
	f.Fuzz(func(t *testing.T, body, contentType string) {
		// The made-up sibling is missing, so that no check can call the body a catch-all.
		site := fetch.Func(func(_ context.Context, req fetch.Request) (*fetch.Response, error) {
			if strings.Contains(req.URL, "no-such-file") {
				return &fetch.Response{Status: http.StatusNotFound}, nil
			}
			return &fetch.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body)}, nil
		})
		rep := mustScan(t, demoOrigin, agentready.WithFetcher(site))
		for c, finding := range rep.Findings() {
			if finding.Rule == "internal-error" || strings.ContainsAny(finding.Message+finding.Fix+finding.Location.Excerpt, "\x1b\r\n") {
				t.Errorf("%s: %+v", c.ID, finding)
			}
		}
		stored, err := json.Marshal(rep)
		var again *report.Report
		if err != nil || json.Unmarshal(stored, &again) != nil || !cmp.Equal(rep, again) {
			t.Errorf("the report does not survive writing and reading (%v):\n%s", err, cmp.Diff(rep, again))
		}
	})
}
