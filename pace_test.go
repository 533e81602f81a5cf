package agentready_test

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/report"
)

// inMemory lets the real HTTP fetcher run on a test's clock.
type inMemory http.HandlerFunc

func (h inMemory) RoundTrip(req *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	if h(w, req); req.Context().Err() != nil {
		return nil, req.Context().Err()
	}
	return w.Result(), nil
}

func over(t *testing.T, transport http.RoundTripper) agentready.Option {
	web, err := fetch.NewHTTP(fetch.HTTPOptions{Client: &http.Client{Transport: transport}, AllowPrivate: true})
	if err != nil {
		t.Fatal(err)
	}
	return agentready.WithFetcher(web)
}

func causes(rep *report.Report) string {
	var all []string
	for _, c := range rep.Checks {
		for _, step := range c.Steps {
			if step.Cause != "" {
				all = append(all, string(step.Cause))
			}
		}
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " ")
}

func TestAllScansShareAHostsLimit(t *testing.T) {
	for _, perHost := range []int{0, 2} {
		synctest.Test(t, func(t *testing.T) {
			var mu sync.Mutex
			open, most := 0, 0
			s := newScanner(t, agentready.WithBatch(agentready.Batch{PerHost: perHost}), over(t, inMemory(func(w http.ResponseWriter, r *http.Request) {
				if r.Host != "shared.example" {
					http.Redirect(w, r, "https://shared.example"+r.URL.Path, http.StatusFound)
					return
				}
				mu.Lock()
				open++
				most = max(most, open)
				mu.Unlock()
				time.Sleep(10 * time.Millisecond)
				mu.Lock()
				open--
				mu.Unlock()
				http.NotFound(w, r)
			})))
			for _, err := range s.ScanAll(t.Context(), slices.Values([]string{"a.example", "b.example", "c.example"})) {
				if err != nil {
					t.Fatal(err)
				}
			}
			if want := cmp.Or(perHost, 8); most != want {
				t.Errorf("%d requests at once, want %d", most, want)
			}
		})
	}
}

func TestARefusalSlowsTheWholeHost(t *testing.T) {
	for name, c := range map[string]struct {
		perSecond  int
		retryAfter string
		status     int
		incomplete bool
		within     time.Duration
		requests   int
	}{
		"five a second":              {5, "1", 429, false, 30 * time.Second, 90},
		"five a second, and no hint": {5, "", 429, false, 30 * time.Second, 90},
		"never":                      {0, "", 429, true, 7 * time.Second, 90},
		"not for an hour":            {0, "3600", 429, true, time.Second, 8},
		"at once, but never":         {0, "0", 503, true, time.Second, 60},
	} {
		synctest.Test(t, func(t *testing.T) {
			var mu sync.Mutex
			start, counts, total := time.Now(), map[time.Duration]int{}, 0
			limits := check.Limits{}
			if c.retryAfter == "0" {
				limits.Requests = c.requests
			}
			rep := mustScan(t, "example.com", agentready.WithLimits(limits), over(t, inMemory(func(w http.ResponseWriter, r *http.Request) {
				mu.Lock()
				defer mu.Unlock()
				second := time.Since(start) / time.Second
				if counts[second], total = counts[second]+1, total+1; counts[second] <= c.perSecond {
					http.NotFound(w, r)
					return
				}
				w.Header().Set("Retry-After", c.retryAfter)
				w.WriteHeader(c.status)
			})))
			if took := time.Since(start); strings.Contains(causes(rep), "status") != c.incomplete || took > c.within || total > c.requests {
				t.Errorf("%s: causes %q after %v and %d requests", name, causes(rep), took, total)
			}
		})
	}
}

func TestASilentHostIsWaitedForOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		rep := mustScan(t, "example.com", over(t, inMemory(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })))
		if took := time.Since(start); took != 15*time.Second || causes(rep) != "timeout" || rep.Status != evidence.StatusError {
			t.Errorf("%s (%s) after %v", rep.Status, causes(rep), took)
		}
	})
}

type unresolved struct{ lookups atomic.Int32 }

func (u *unresolved) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	u.lookups.Add(1)
	return nil, &net.DNSError{Name: host, IsNotFound: true}
}

func TestAHostWithNoAddressIsLookedUpOnce(t *testing.T) {
	resolver := new(unresolved)
	web, err := fetch.NewHTTP(fetch.HTTPOptions{Resolver: resolver})
	if err != nil {
		t.Fatal(err)
	}
	rep := mustScan(t, "example.test", agentready.WithFetcher(web), agentready.WithBatch(agentready.Batch{PerHost: 1}))
	if causes(rep) != "dns" || resolver.lookups.Load() != 1 {
		t.Errorf("%s after %d lookups", causes(rep), resolver.lookups.Load())
	}
	for _, r := range rep.Requests {
		if r.Error != "DNS has no address for example.test" {
			t.Errorf("%s: %s", r.URL, r.Error)
		}
	}
}

func TestAnHTTP2SiteGetsOneConnection(t *testing.T) {
	var opened atomic.Int32
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.EnableHTTP2, server.Config.ConnState = true, func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			opened.Add(1)
		}
	}
	server.StartTLS()
	defer server.Close()
	if rep := mustScan(t, server.URL, over(t, server.Client().Transport)); len(rep.Requests) < 30 || causes(rep) != "" || opened.Load() != 1 {
		t.Errorf("%d requests on %d connections (%s)", len(rep.Requests), opened.Load(), causes(rep))
	}
}

func TestALackOfDescriptorsIsNotTheSites(t *testing.T) {
	for shortage, want := range map[time.Duration]string{20 * time.Second: "", time.Hour: "local"} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			var serving sync.WaitGroup
			transport := &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
				if time.Since(start) < shortage {
					return nil, &net.OpError{Op: "dial", Err: os.NewSyscallError("socket", syscall.EMFILE)}
				}
				client, server := net.Pipe()
				serving.Go(func() {
					defer io.Closer(server).Close()
					if _, err := http.ReadRequest(bufio.NewReader(server)); err == nil {
						fmt.Fprint(server, "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
					}
				})
				return client, nil
			}}
			if got := causes(mustScan(t, "http://example.com", over(t, transport), agentready.WithOnly("robots-txt"))); got != want {
				t.Errorf("after %v: causes %q, want %q", shortage, got, want)
			}
			serving.Wait()
		})
	}
}

func scanBoth(t *testing.T, s *agentready.Scanner) (reports []*report.Report) {
	for rep, err := range s.ScanAll(t.Context(), slices.Values([]string{"a.example", "b.example"})) {
		if err != nil {
			t.Fatal(err)
		}
		reports = append(reports, rep)
	}
	return reports
}

// holding is a check that reads a large file, and keeps it for a while.
func holding(d time.Duration) check.Check {
	return check.New(check.Meta{ID: "holding", Version: "1.0.0"}, func() []check.Step {
		return []check.Step{{ID: "read", Weight: 1, Run: func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
			_, err := target.Get(ctx, check.Resource{URL: "/large"})
			if err == nil {
				time.Sleep(d)
			}
			return err
		}}}
	})
}

func TestWaitingForMemoryIsNotTheSites(t *testing.T) {
	for _, held := range []time.Duration{20 * time.Second, 58 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			s := newScanner(t, agentready.WithCheck(holding(held)), agentready.WithOnly("holding"), agentready.WithBatch(agentready.Batch{MemoryBytes: 1}),
				over(t, inMemory(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("x", 2<<20)) })))
			for _, rep := range scanBoth(t, s) {
				if causes(rep) != "" {
					t.Errorf("held for %v: causes %q", held, causes(rep))
				}
			}
		})
	}
}

func TestPausesThatNeverHelpAreGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		rep := mustScan(t, "example.com", over(t, inMemory(func(w http.ResponseWriter, r *http.Request) {
			if !slices.Contains([]string{"/robots.txt", "/llms.txt", "/sitemap.xml", "/openapi.json", "/agents.json"}, r.URL.Path) {
				w.WriteHeader(http.StatusTooManyRequests)
			}
			fmt.Fprint(w, `{"message": "Welcome"}`)
		})))
		if took := time.Since(start); took > 6*time.Second || rep.Status != evidence.StatusError {
			t.Errorf("%s after %v", rep.Status, took)
		}
	})
}

// serving answers as the demo site does, unless special has.
func serving(special func(w http.ResponseWriter, r *http.Request) bool) inMemory {
	files := http.FileServerFS(os.DirFS("testdata/demo"))
	return func(w http.ResponseWriter, r *http.Request) {
		if !special(w, r) {
			files.ServeHTTP(w, r)
		}
	}
}

func TestOneResourceThatIsDownStopsNoOther(t *testing.T) {
	for _, retryAfter := range []string{"1", "10", "120"} {
		synctest.Test(t, func(t *testing.T) {
			rep := mustScan(t, demoOrigin, over(t, serving(func(w http.ResponseWriter, r *http.Request) bool {
				if r.URL.Path == "/.well-known/ucp" {
					w.Header().Set("Retry-After", retryAfter)
					w.WriteHeader(http.StatusServiceUnavailable)
				}
				return r.URL.Path == "/.well-known/ucp"
			})))
			for _, c := range rep.Checks {
				if c.Incomplete() != (c.ID == "ucp") {
					t.Errorf("Retry-After %s: %s is %s", retryAfter, c.ID, c.Status)
				}
			}
		})
	}
}

func TestALimitWithNoHintIsKeptTo(t *testing.T) {
	for range 5 {
		synctest.Test(t, func(t *testing.T) {
			var mu sync.Mutex
			start, counts := time.Now(), map[time.Duration]int{}
			rep := mustScan(t, demoOrigin, over(t, serving(func(w http.ResponseWriter, _ *http.Request) bool {
				time.Sleep(20 * time.Millisecond)
				mu.Lock()
				defer mu.Unlock()
				second := time.Since(start) / time.Second
				if counts[second]++; counts[second] > 5 {
					w.WriteHeader(http.StatusTooManyRequests)
				}
				return counts[second] > 5
			})))
			if rep.Incomplete {
				t.Errorf("incomplete after %v, for %s", time.Since(start), causes(rep))
			}
		})
	}
}

func TestALargeSampleStarvesNoCheck(t *testing.T) {
	var guide strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&guide, "- [Page](/page/%d)\n", i)
	}
	synctest.Test(t, func(t *testing.T) {
		rep := mustScan(t, demoOrigin, agentready.WithSample(check.SampleAll), over(t, serving(func(w http.ResponseWriter, r *http.Request) bool {
			if time.Sleep(time.Second); r.URL.Path == "/llms.txt" {
				fmt.Fprint(w, "# Pages\n\n", guide.String())
			}
			return r.URL.Path == "/llms.txt"
		})))
		if got := rep.Check("agents-json").Status; got != evidence.StatusFail {
			t.Errorf("agents-json is %s", got)
		}
	})
}

func TestScansOfOneHostShareMemoryWithoutDeadlock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, page := time.Now(), "<html><p>"+strings.Repeat("word ", 100_000)
		s := newScanner(t, agentready.WithBatch(agentready.Batch{MemoryBytes: 4 << 20}), over(t, inMemory(func(w http.ResponseWriter, r *http.Request) {
			if time.Sleep(time.Millisecond); r.Host != "shared.example" {
				http.Redirect(w, r, "https://shared.example"+r.URL.Path, http.StatusFound)
				return
			}
			fmt.Fprint(w, page)
		})))
		for _, rep := range scanBoth(t, s) {
			if time.Since(start) > time.Second {
				t.Errorf("%s took %v, with causes %q", rep.Target, time.Since(start), causes(rep))
			}
		}
	})
}

func TestScansOfOneSlowHostEachGetTheirTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sites []string
		for i := range 16 {
			sites = append(sites, fmt.Sprintf("site%d.example", i))
		}
		s := newScanner(t, over(t, serving(func(w http.ResponseWriter, r *http.Request) bool {
			if "https://"+r.Host != demoOrigin {
				http.Redirect(w, r, demoOrigin+r.URL.RequestURI(), http.StatusFound)
				return true
			}
			time.Sleep(time.Second)
			return false
		})))
		for rep, err := range s.ScanAll(t.Context(), slices.Values(sites)) {
			if err != nil || rep.Incomplete || causes(rep) != "" {
				t.Fatalf("%v, with causes %q", err, causes(rep))
			}
		}
	})
}

func TestAHostThatStallsEveryScanEndsEachInItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		scanBoth(t, newScanner(t, over(t, inMemory(func(w http.ResponseWriter, r *http.Request) {
			if r.Host != "shared.example" {
				http.Redirect(w, r, "https://shared.example"+r.URL.Path, http.StatusFound)
				return
			}
			select {
			case <-time.After(14 * time.Second):
			case <-r.Context().Done():
			}
		}))))
		if took := time.Since(start); took > 2*time.Minute {
			t.Errorf("two scans took %v", took)
		}
	})
}
