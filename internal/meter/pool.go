package meter

import (
	"context"
	"math"
	"sync"

	"github.com/agentready/agentready/internal/pace"
)

// A Pool is a memory budget that scans share. When it is empty, one account at
// a time may overdraw it, since accounts that each hold a part and wait for
// more would otherwise wait for ever.
type Pool struct {
	// free is what each account may hold without asking the pool, so that a scan
	// of small documents never waits for a large one.
	free int64

	mu        sync.Mutex
	left      int64
	overdrawn *Account
	released  chan struct{} // closed and replaced whenever bytes come back
}

// NewPool returns a pool of size bytes, for about so many accounts at once.
func NewPool(size int64, accounts int) *Pool {
	const mostFree, allFree = 1 << 20, 128 << 20
	return &Pool{free: min(mostFree, allFree/int64(accounts)), left: size, released: make(chan struct{})}
}

// An Account is one scan's share of a Pool.
type Account struct {
	pool *Pool
	used int64
}

// Open returns an empty account.
func (p *Pool) Open() *Account { return &Account{pool: p} }

// Charge is a [Func]. It takes n bytes, waiting until they are free or ctx ends,
// with the clocks of ctx stopped.
func (a *Account) Charge(ctx context.Context, n int64) error {
	released := a.try(n)
	if released == nil {
		return nil
	}
	defer pace.Hold(ctx, "memory (Batch.MemoryBytes)")()
	for ; released != nil; released = a.try(n) {
		select {
		case <-released:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// try takes n bytes, or returns a channel that is closed when it is worth trying again.
func (a *Account) try(n int64) <-chan struct{} {
	p := a.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	n = max(n, -a.used)
	need := max(a.used+n-p.free, 0) - max(a.used-p.free, 0)
	if need > 0 && need > p.left {
		if p.overdrawn != nil && p.overdrawn != a {
			return p.released
		}
		p.overdrawn = a
	}
	a.used, p.left = a.used+n, p.left-need
	if need < 0 {
		if p.left >= 0 || p.overdrawn == a && a.used <= p.free {
			p.overdrawn = nil
		}
		close(p.released)
		p.released = make(chan struct{})
	}
	return nil
}

// Close gives back all that the account took.
func (a *Account) Close() { a.try(-math.MaxInt64) }
