package guest

import (
	"context"
	"sync"
)

// A pool is a budget of memory that guests share. When it is empty, one guest at a
// time may overdraw it, since guests that each hold a part and wait for more would
// otherwise wait for ever.
type pool struct {
	// free is what each guest may hold without asking, so that a scan of small
	// documents never waits for a large one.
	free int64

	mu        sync.Mutex
	left      int64
	overdrawn *Guest
	released  chan struct{} // closed and replaced whenever bytes come back
}

// Reserve takes n bytes of memory. It waits, with g's clock stopped, until they
// are free or ctx ends.
func (g *Guest) Reserve(ctx context.Context, n int64) error { return g.reserve(ctx, n, g.hold) }

func (g *Guest) reserve(ctx context.Context, n int64, hold func() (resume func())) error {
	released := g.take(n)
	if released != nil {
		defer hold()()
	}
	for ; released != nil; released = g.take(n) {
		select {
		case <-released:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// Release gives back n bytes of memory.
func (g *Guest) Release(n int64) { g.take(-n) }

// take takes n bytes, or returns a channel that is closed when it is worth trying again.
func (g *Guest) take(n int64) <-chan struct{} {
	p := &g.commons.memory
	p.mu.Lock()
	defer p.mu.Unlock()
	n = max(n, -g.held)
	need := max(g.held+n-p.free, 0) - max(g.held-p.free, 0)
	if need > 0 && need > p.left {
		if p.overdrawn != nil && p.overdrawn != g {
			return p.released
		}
		p.overdrawn = g
	}
	g.held, p.left = g.held+n, p.left-need
	if need < 0 {
		if p.left >= 0 || p.overdrawn == g && g.held <= p.free {
			p.overdrawn = nil
		}
		close(p.released)
		p.released = make(chan struct{})
	}
	return nil
}

// Charge accounts for n more bytes of the body, before they are read, so that many
// bodies in flight cannot pass a limit together. An error ends the read. T may be nil.
func (t *Try) Charge(n int64) (err error) {
	if t == nil {
		return nil
	}
	g := t.guest
	if err = g.terms.Full; g.bytes.Add(n) <= g.terms.Bytes || n <= 0 {
		err = g.reserve(t, n, t.Hold)
	}
	if err != nil {
		g.bytes.Add(-n)
		return err
	}
	t.charged.Add(n)
	return nil
}

// Settle makes all the try's charges come to the size of the body that is kept.
func (t *Try) Settle(size int) error { return t.Charge(int64(size) - t.charged.Load()) }

// Forget gives back what a body was charged.
func (g *Guest) Forget(size int) {
	g.bytes.Add(-int64(size))
	g.Release(int64(size))
}
