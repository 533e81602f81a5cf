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
	"github.com/agentready/agentready/internal/driver"
	"github.com/agentready/agentready/internal/guest"
)

func answeringAfter(d time.Duration) fetch.Fetcher {
	return fetch.Func(func(ctx context.Context, _ fetch.Request) (*fetch.Response, error) {
		return &fetch.Response{Status: http.StatusOK}, guest.Sleep(ctx, d)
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

func TestPrefetchesCostOneRoundTrip(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		result := run(t, answeringAfter(time.Second), check.Limits{}, steps{prefetches(8), gets(check.Resource{URL: "/7"}), gets(check.Resource{URL: "/0"})})
		if took := time.Since(start); took != time.Second || len(result.Requests) != 8 {
			t.Errorf("%d requests took %v", len(result.Requests), took)
		}
	})
}

func TestACancelledScanDoesNotWaitForItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		commons := guest.NewCommons(1, 1<<20, 2)
		scan := func(ctx context.Context, checks ...check.Check) {
			_, _ = check.Run(ctx, driver.Job{Target: origin, Fetcher: answeringAfter(5 * time.Second), Commons: commons}, check.Limits{}, checks...)
		}
		other := time.AfterFunc(time.Second, func() { scan(t.Context(), steps{gets(check.Resource{URL: "/other"})}) })
		defer other.Stop()
		ctx, cancel := context.WithTimeout(t.Context(), 6*time.Second) // while the other scan has the host
		defer cancel()
		start := time.Now()
		if scan(ctx, steps{passes}, steps{prefetches(3)}); time.Since(start) != 6*time.Second {
			t.Errorf("returned after %v", time.Since(start))
		}
		time.Sleep(time.Minute)
	})
}
