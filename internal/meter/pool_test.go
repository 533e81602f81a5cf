package meter

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestPool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const free = 1 << 20
		pool := NewPool(free, 4)
		fits, overdraws, waits, small := pool.Open(), pool.Open(), pool.Open(), pool.Open()
		tries := func(a *Account, n int64) bool {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			return a.Charge(ctx, n) == nil
		}
		if !tries(fits, 2*free) || !tries(overdraws, 3*free) || !tries(overdraws, free) || !tries(small, free) || tries(waits, free+1) {
			t.Fatal("the wrong account had to wait")
		}
		time.AfterFunc(time.Millisecond, overdraws.Close)
		if !tries(waits, 2*free) {
			t.Fatal("closing an account woke nobody")
		}
		for _, a := range []*Account{fits, waits, small} {
			a.Close()
		}
		if pool.left != free || pool.overdrawn != nil {
			t.Errorf("the pool ends with %d", pool.left)
		}
	})
}
