package guest

import (
	"context"
	"sync"
	"time"
)

// A clock is a context that ends when its time is up. That time can be slowed and stopped.
type clock struct {
	context.Context
	cancel context.CancelCauseFunc

	mu    sync.Mutex
	timer *time.Timer // fires no later than the time can be up
	left  time.Duration
	since time.Time
	rate  float64
	holds int
}

func startClock(ctx context.Context, allowed time.Duration, cause error) *clock {
	c := &clock{left: allowed, since: time.Now(), rate: 1}
	c.Context, c.cancel = context.WithCancelCause(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timer = time.AfterFunc(max(allowed, 1), func() {
		if left := c.adjust(func() {}); left <= 0 {
			c.cancel(cause)
		} else if c.Err() == nil {
			c.timer.Reset(max(left, 10*time.Millisecond))
		}
	})
	return c
}

// adjust takes off the time that has passed, calls change, and returns what is left.
func (c *clock) adjust(change func()) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if c.holds == 0 {
		c.left -= time.Duration(float64(now.Sub(c.since)) * c.rate)
	}
	c.since = now
	change()
	return c.left
}

// Deadline is when the time is up, unless it is slowed or stopped from now on.
func (c *clock) Deadline() (time.Time, bool) {
	own := time.Now().Add(c.adjust(func() {}))
	if outer, ok := c.Context.Deadline(); ok && outer.Before(own) {
		return outer, true
	}
	return own, true
}

func (c *clock) hold() (resume func()) {
	c.adjust(func() { c.holds++ })
	return func() { c.adjust(func() { c.holds-- }) }
}

func (c *clock) stop() {
	c.cancel(nil)
	c.timer.Stop()
}
