package guest

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestOneGuestAtATimeOverdrawsMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const free = 1 << 20
		commons := NewCommons(PerHost, free, 4)
		admit := func() *Guest { return commons.Admit(t.Context(), Terms{Time: time.Minute}) }
		fits, overdraws, waits, small := admit(), admit(), admit(), admit()
		tries := func(g *Guest, n int64) bool {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			return g.Reserve(ctx, n) == nil
		}
		if !tries(fits, 2*free) || !tries(overdraws, 3*free) || !tries(overdraws, free) || !tries(small, free) || tries(waits, free+1) {
			t.Fatal("the wrong guest had to wait")
		}
		time.AfterFunc(time.Millisecond, overdraws.Close)
		if !tries(waits, 2*free) {
			t.Fatal("a guest's leaving woke nobody")
		}
		for _, g := range []*Guest{fits, waits, small} {
			g.Close()
		}
		if pool := &commons.memory; pool.left != free || pool.overdrawn != nil {
			t.Errorf("the pool ends with %d", pool.left)
		}
	})
}
