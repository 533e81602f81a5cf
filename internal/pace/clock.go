package pace

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// A Clock is a context that ends when its time is up. The time stands still
// while the work waits for this machine, though never beyond a fixed end.
type Clock struct {
	context.Context
	cancel context.CancelCauseFunc
	outer  *Clock
	end    time.Time
	turn   *Turn // of the request that it times, if any
	live   atomic.Bool

	mu      sync.Mutex
	timer   *time.Timer
	due     time.Time
	expired bool
	holds   int
	since   time.Time // when the holds began
	waited  time.Duration
	limit   string // what was last waited for
}

type clockKey struct{}

// Start returns a clock that ends after the time allowed with the cause late,
// or at end with the cause over. The caller must Stop it.
// Turn may be nil.
func Start(ctx context.Context, turn *Turn, allowed time.Duration, end time.Time, late, over error) *Clock {
	c := &Clock{outer: clockOf(ctx), turn: turn, end: end, due: time.Now().Add(allowed)}
	c.Context, c.cancel = context.WithCancelCause(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timer = time.AfterFunc(c.left(), func() {
		c.mu.Lock()
		c.expired = c.Context.Err() == nil
		c.mu.Unlock()
		if time.Now().Before(end) {
			c.cancel(late)
		}
		c.cancel(over)
	})
	return c
}

func clockOf(ctx context.Context) *Clock {
	c, _ := ctx.Value(clockKey{}).(*Clock)
	return c
}

func (c *Clock) deadline() time.Time {
	if c.holds > 0 || c.end.Before(c.due) {
		return c.end
	}
	return c.due
}

// left is never zero: under synctest and the race detector, Go 1.26 can crash when
// goroutines set timers that are already due.
func (c *Clock) left() time.Duration { return max(time.Until(c.deadline()), 1) }

// Stop ends the context.
func (c *Clock) Stop() {
	c.timer.Stop()
	c.cancel(nil)
}

// Deadline implements [context.Context].
func (c *Clock) Deadline() (time.Time, bool) {
	c.mu.Lock()
	own := c.deadline()
	c.mu.Unlock()
	if outer, ok := c.Context.Deadline(); ok && outer.Before(own) {
		return outer, true
	}
	return own, true
}

// Err implements [context.Context].
func (c *Clock) Err() error {
	err := c.Context.Err()
	if err == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.expired {
		return context.DeadlineExceeded
	}
	return err
}

// Value implements [context.Context].
func (c *Clock) Value(key any) any {
	if key == (clockKey{}) {
		return c
	}
	return c.Context.Value(key)
}

// Hold stops the clocks of ctx until resume is called. Limit names what is
// waited for.
func Hold(ctx context.Context, limit string) (resume func()) {
	change := func(by int) {
		for c := clockOf(ctx); c != nil; c = c.outer {
			c.hold(by, limit)
		}
	}
	if c := clockOf(ctx); c != nil && c.turn != nil && c.Context.Err() == nil {
		c.turn.yield()
	}
	change(+1)
	return func() { change(-1) }
}

func (c *Clock) hold(by int, limit string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if c.holds > 0 {
		c.waited, c.due = c.waited+now.Sub(c.since), c.due.Add(now.Sub(c.since))
	}
	if c.holds, c.since, c.limit = c.holds+by, now, limit; c.Context.Err() == nil {
		c.timer.Reset(c.left())
	}
}

// Waited returns how long the clock has stood still, and last for which limit.
func (c *Clock) Waited() (time.Duration, string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.holds > 0 {
		return c.waited + time.Since(c.since), c.limit
	}
	return c.waited, c.limit
}

// Entrust is for a fetcher of the real network. It leaves retries and pauses to
// the scan that ctx is from, and reports whether there is one. A fake, a folder
// or a recording does not call it, and so is never waited for.
func Entrust(ctx context.Context) bool {
	c := clockOf(ctx)
	if c != nil {
		c.live.Store(true)
	}
	return c != nil
}

// Entrusted reports whether [Entrust] was called with c.
func (c *Clock) Entrusted() bool { return c.live.Load() }
