package fleet_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fleet"
	"github.com/agentready/agentready/fleet/internal/pgtest"
)

func TestEnqueue(t *testing.T) {
	t.Parallel()
	f, database := fresh(t)

	t.Run("nothing twice, even without River's jobs", func(t *testing.T) {
		long := "https://b.example/"
		for range 200 {
			long += rand.Text()
		}
		enqueue(t, f, "twice", 2, "a.example", "HTTPS://A.example:443/", long, "a.example")
		enqueue(t, f, "twice", 0, "a.example", long)
		must(t, workAll(t, f, "twice", stub{}, 2))
		pgtest.Exec(t, database, `DELETE FROM agentready.river_job`)
		enqueue(t, f, "twice", 1, "a.example", "www.a.example", long)
		must(t, workAll(t, f, "twice", stub{}, 2))
		wantReports(t, f, "twice", "https://a.example", long, "https://www.a.example")
	})

	t.Run("several at once, in opposite orders", func(t *testing.T) {
		var all sync.WaitGroup
		var added atomic.Int64
		for i := range 4 {
			all.Go(func() {
				sites := numbered("www%d.big.example", 4500)
				if i%2 == 1 {
					slices.Reverse(sites)
				}
				n, err := f.Enqueue(t.Context(), "race", slices.Values(sites))
				if added.Add(int64(n)); err != nil {
					t.Error(err)
				}
			})
		}
		all.Wait()
		jobs := pgtest.Count(t, database, `SELECT count(*) FROM agentready.river_job WHERE state = 'available'`)
		if s := status(t, f, "race"); added.Load() != 4500 || s.Waiting != 4500 || jobs != 1 {
			t.Errorf("added %d, with %d jobs; status %+v", added.Load(), jobs, s)
		}
	})

	t.Run("bad input", func(t *testing.T) {
		_, err := f.Enqueue(t.Context(), "bad", slices.Values([]string{"ftp://a.example"}))
		if _, ok := errors.AsType[*agentready.TargetError](err); !ok {
			t.Errorf("a target that is no site: got %v", err)
		}
		for _, name := range []string{"", " r", "a\x00b", "\xff", strings.Repeat("r", 101)} {
			if _, err := f.Enqueue(t.Context(), name, slices.Values([]string{"a.example"})); err == nil || !strings.Contains(err.Error(), "run's name") {
				t.Errorf("run %q: got %v", name, err)
			}
		}
	})

	t.Run("a mistyped run", func(t *testing.T) {
		enqueue(t, f, "Décembre 2026", 1, "a.example")
		_, statusErr := f.Status(t.Context(), "december")
		_, exportErr := f.Export(t.Context(), "december", io.Discard)
		for _, err := range []error{statusErr, exportErr, workAll(t, f, "december", stub{}, 1)} {
			if !errors.Is(err, fleet.ErrNoRun) || !strings.Contains(err.Error(), "Décembre 2026") {
				t.Errorf("got %v", err)
			}
		}
	})
}

// BenchmarkEnqueueMillion reports the most live heap seen in the first and the
// last tenth of a million sites.
func BenchmarkEnqueueMillion(b *testing.B) {
	const sites = 1_000_000
	f, database := fresh(b)
	var heap [10]uint64
	runs := 0
	for b.Loop() {
		runs++
		added, err := f.Enqueue(b.Context(), fmt.Sprint(runs), func(yield func(string) bool) {
			for i := 0; i < sites && yield(fmt.Sprintf("site%d.example", i)); i++ {
				if i%10_000 == 9_999 {
					var m runtime.MemStats
					runtime.GC()
					runtime.ReadMemStats(&m)
					heap[i*10/sites] = max(heap[i*10/sites], m.HeapAlloc)
				}
			}
		})
		if err != nil || added != sites {
			b.Fatal(added, err)
		}
	}
	b.ReportMetric(float64(runs*sites)/b.Elapsed().Seconds(), "sites/s")
	b.ReportMetric(float64(heap[0])/(1<<20), "first-MiB")
	b.ReportMetric(float64(heap[9])/(1<<20), "last-MiB")
	b.ReportMetric(float64(pgtest.Count(b, database, `SELECT pg_database_size(current_database())`)/runs/sites), "stored-B/site")
}
