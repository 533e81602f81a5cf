package meter

import (
	"context"
	"sync"
)

// free is what each account may hold without asking the pool, so that a scan of
// small documents never waits for a large one.
const free = 1 << 20

// A Pool is a memory budget that scans share. When it is empty, one account at
// a time may overdraw it, since accounts that each hold a part and wait for
// more would otherwise wait for ever.
type Pool struct {
	mu        sync.Mutex
	left      int64
	overdrawn *Account
	released  chan struct{} // closed and replaced whenever an account closes
}

// NewPool returns a pool of size bytes.
func NewPool(size int64) *Pool { return &Pool{left: size, released: make(chan struct{})} }

// An Account is one scan's share of a Pool.
type Account struct {
	pool *Pool
	used int64
}

// Open returns an empty account.
func (p *Pool) Open() *Account { return &Account{pool: p} }

// Charge takes n bytes, waiting until they are free or ctx ends.
func (a *Account) Charge(ctx context.Context, n int64) error {
	p := a.pool
	for {
		p.mu.Lock()
		need := max(a.used+n-free, 0) - max(a.used-free, 0)
		if need > 0 && need > p.left && p.overdrawn == nil {
			p.overdrawn = a
		}
		if need == 0 || need <= p.left || p.overdrawn == a {
			a.used, p.left = a.used+n, p.left-need
			p.mu.Unlock()
			return nil
		}
		released := p.released
		p.mu.Unlock()
		select {
		case <-released:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Close gives back all that the account took.
func (a *Account) Close() {
	p := a.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if a.used > free {
		p.left += a.used - free
		if p.overdrawn == a {
			p.overdrawn = nil
		}
		close(p.released)
		p.released = make(chan struct{})
	}
	a.used = 0
}
