package check_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/pace"
)

func answeringAfter(d time.Duration) fetch.Fetcher {
	return fetch.Func(func(ctx context.Context, _ fetch.Request) (*fetch.Response, error) {
		return &fetch.Response{Status: http.StatusOK}, pace.Sleep(ctx, d)
	})
}

func prefetches(n int) stepFunc {
	return func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
		for i := range n {
			target.Prefetch(ctx, check.Resource{URL: fmt.Sprint("/", i)})
		}
		return nil
	}
}

func TestAnEarlierChecksPrefetchGoesFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		comesLate := func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
			time.Sleep(time.Millisecond)
			target.Prefetch(ctx, check.Resource{URL: "/first"})
			_, err := target.Get(ctx, check.Resource{URL: "/first"})
			if took := time.Since(start); took != 2*time.Second {
				t.Errorf("answered after %v", took)
			}
			return err
		}
		if result := run(t, answeringAfter(time.Second), check.Limits{}, steps{comesLate}, steps{prefetches(40)}); len(result.Requests) != 41 {
			t.Errorf("%d requests", len(result.Requests))
		}
	})
}

func TestACancelledScanDoesNotWaitForItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := pace.With(t.Context(), pace.NewHosts(1))
		scan := func(ctx context.Context, checks ...check.Check) {
			_, _ = check.Run(ctx, check.Job{Target: origin, Fetcher: answeringAfter(5 * time.Second), Checks: checks})
		}
		other := time.AfterFunc(time.Second, func() { scan(shared, steps{gets(check.Resource{URL: "/other"})}) })
		defer other.Stop()
		ctx, cancel := context.WithTimeout(shared, 6*time.Second) // while the other scan has the host
		defer cancel()
		start := time.Now()
		if scan(ctx, steps{passes}, steps{prefetches(3)}); time.Since(start) != 6*time.Second {
			t.Errorf("returned after %v", time.Since(start))
		}
		time.Sleep(time.Minute)
	})
}
