package agentready_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

// These tests run in a bubble, whose clock is fake and which fails them if a
// goroutine is left behind.

func prober(t *testing.T, f fetch.Fetcher, batch agentready.Batch) *agentready.Scanner {
	return newScanner(t, agentready.WithCheck(probe{"1.0.0"}), agentready.WithOnly("probe"), agentready.WithFetcher(f), agentready.WithBatch(batch))
}

func takes(d time.Duration) fetch.Fetcher {
	return delayed(fetchtest.New(nil), func(string) time.Duration { return d })
}

func endless(taken *atomic.Int32) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := true; more; {
			more = yield(fmt.Sprintf("site%d.example", taken.Add(1)))
		}
	}
}

func TestScanAllIsPoliteAndBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		now, peak := map[string]int{}, map[string]int{}
		count := func(url string, by int) {
			mu.Lock()
			defer mu.Unlock()
			for _, key := range []string{"", "slow.co.uk"} {
				if strings.Contains(url, key) {
					now[key] += by
					peak[key] = max(peak[key], now[key])
				}
			}
		}
		site := fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
			count(req.URL, 1)
			defer count(req.URL, -1)
			if strings.Contains(req.URL, "slow") {
				return takes(10*time.Second).Fetch(ctx, req)
			}
			return takes(time.Millisecond).Fetch(ctx, req)
		})
		targets := []string{"not a site"}
		for _, form := range []string{"s%d.slow.co.uk", "quick%d.co.uk"} {
			for i := range 50 {
				targets = append(targets, fmt.Sprintf(form, i))
			}
		}
		var order []string
		for rep, err := range prober(t, site, agentready.Batch{Concurrency: 4}).ScanAll(t.Context(), slices.Values(targets)) {
			if err != nil {
				order = append(order, "error")
			} else {
				order = append(order, rep.Target)
			}
		}
		if len(order) != 101 || order[0] != "error" || strings.Contains(strings.Join(order[:51], ""), "slow") || peak[""] != 4 || peak["slow.co.uk"] != 1 {
			t.Errorf("peaks %v, order %v", peak, order)
		}
	})
}

func TestScanAllTakesNoMoreThanItCanUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var taken atomic.Int32
		for _, err := range prober(t, takes(time.Second), agentready.Batch{Concurrency: 3}).ScanAll(t.Context(), endless(&taken)) {
			if err != nil {
				t.Error(err)
			}
			time.Sleep(time.Hour)
			break
		}
		if taken.Load() > 3+1 {
			t.Errorf("took %d targets", taken.Load())
		}
	})
}

func TestScanAllEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 2500*time.Millisecond)
		defer cancel()
		var errs []error
		for _, err := range prober(t, takes(time.Second), agentready.Batch{Concurrency: 2}).ScanAll(ctx, endless(new(atomic.Int32))) {
			errs = append(errs, err)
		}
		if len(errs) != 5 || errors.Join(errs[:4]...) != nil || !errors.Is(errs[4], context.DeadlineExceeded) {
			t.Errorf("yielded %v", errs)
		}
	})
}

func TestScanAllDoesNotWaitForABlockedSource(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pipe := make(chan struct{})
		defer close(pipe)
		reports := 0
		for _, err := range prober(t, takes(time.Second), agentready.Batch{}).ScanAll(t.Context(), func(yield func(string) bool) {
			if yield("a.example") {
				<-pipe
			}
		}) {
			if err == nil {
				reports++
			}
			break
		}
		if reports != 1 {
			t.Errorf("%d reports", reports)
		}
	})
}

// holds is a check that keeps the home page for a second.
type holds struct{ probe }

func (h holds) Steps() []check.Step {
	return append(h.probe.Steps(), check.Step{ID: "hold", Run: func(context.Context, *check.Target, *check.Outcome) error {
		time.Sleep(time.Second)
		return nil
	}})
}

func TestLargeDocumentsShareTheMemoryBudget(t *testing.T) {
	// The budget has room for one of these, and one more scan may overdraw it.
	for size, waits := range map[int]bool{3 << 20: true, 1 << 20: false} {
		synctest.Test(t, func(t *testing.T) {
			s := newScanner(t, agentready.WithCheck(holds{probe{"1.0.0"}}), agentready.WithOnly("probe"),
				agentready.WithFetcher(fetchtest.New(fetchtest.Routes{"/": fetchtest.Text(strings.Repeat("#", size))})),
				agentready.WithBatch(agentready.Batch{MemoryBytes: 2 << 20}))
			start := time.Now()
			for rep, err := range s.ScanAll(t.Context(), slices.Values([]string{"a.example", "b.example", "c.example", "d.example"})) {
				if err != nil || rep.Incomplete {
					t.Fatalf("%+v, %v", rep, err)
				}
			}
			if took := time.Since(start); (took > time.Second) != waits {
				t.Errorf("four scans of %d bytes took %v", size, took)
			}
		})
	}
}
