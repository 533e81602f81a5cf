// Package guest sends a scan's requests as a polite guest would. It holds each
// host to a limit, waits out a host that is busy, tries a lost request once more,
// and keeps the time spent waiting for this machine from counting against a site.
package guest

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// PerHost is the default for the most requests that a host has open at once.
const PerHost = 8

// Commons is what the scans of one program share: the hosts, and memory.
type Commons struct {
	perHost int
	memory  pool

	mu    sync.Mutex // also guards every guest, stay and turn
	hosts map[string]*host
}

// NewCommons returns commons for about so many scans at once.
func NewCommons(perHost int, memoryBytes int64, scans int) *Commons {
	const mostFree, allFree = 1 << 20, 128 << 20
	return &Commons{
		perHost: perHost, hosts: map[string]*host{},
		memory: pool{free: min(mostFree, allFree/int64(scans)), left: memoryBytes, released: make(chan struct{})},
	}
}

// Terms are the limits of one guest, each with the error for passing it.
type Terms struct {
	Time, TimePerTry time.Duration
	Over, Late       error
	Bytes            int64
	Full             error
	// OwnConnections gives the guest connections that end with it.
	OwnConnections bool
}

// A Guest is one scan's dealings with hosts. As a context, it ends when its time
// for requests is up. It is safe for concurrent use.
type Guest struct {
	*clock
	terms   Terms
	commons *Commons
	stays   map[string]*stay
	lent    map[*Transport]*http.Transport

	bytes atomic.Int64 // in bodies
	held  int64        // in bodies and in parsing them; guarded by the pool
}

// Admit returns a new guest, which the caller must Close. Nil commons are the
// guest's alone, with no limit on memory.
func (c *Commons) Admit(ctx context.Context, terms Terms) *Guest {
	if c == nil {
		c = NewCommons(PerHost, 1<<62, 1)
	}
	return &Guest{
		clock: startClock(ctx, terms.Time, terms.Over), terms: terms, commons: c,
		stays: map[string]*stay{}, lent: map[*Transport]*http.Transport{},
	}
}

// Close gives back all that g holds, once it has no request open.
func (g *Guest) Close() {
	g.stop()
	g.Release(1 << 62)
	for from, transport := range g.lent {
		transport.CloseIdleConnections()
		from.spare.Put(transport)
	}
	defer g.lock()()
	for name, s := range g.stays {
		if s.host.guests--; s.host.guests == 0 {
			delete(g.commons.hosts, name)
		}
	}
}

func (g *Guest) lock() (unlock func()) {
	g.commons.mu.Lock()
	return g.commons.mu.Unlock
}

// maxRetries is the most times that a host which names its pauses is asked again.
const maxRetries = 4

// Send makes one request to a host, in its turn. It calls send for each try, and
// tries again if that calls for it and spare agrees. It returns the number of
// tries, and an error only if there was none.
func (g *Guest) Send(host string, spare func() bool, send func(*Try)) (tries int, _ error) {
	t := g.join(host)
	defer t.end()
	for {
		if err := t.await(); err != nil && tries == 0 {
			return 0, err
		} else if err != nil {
			return tries, nil // the last answer stands
		}
		try := &Try{clock: startClock(g.clock, g.terms.TimePerTry, g.terms.Late), turn: t}
		send(try)
		try.stop()
		if tries++; !try.again || tries > maxRetries || !spare() {
			return tries, nil
		}
		t.requeue()
	}
}

// A Try is the context of one attempt at a request. A fetcher of the real network
// tells it what came of that. A fake, a folder or a recording does not, and so is
// never tried again or waited for.
type Try struct {
	*clock
	*turn
	again   bool
	charged atomic.Int64
}

type tryKey struct{}

// TryOf returns the try that ctx is or derives from, or nil.
func TryOf(ctx context.Context) *Try {
	t, _ := ctx.Value(tryKey{}).(*Try)
	return t
}

// Value implements [context.Context].
func (t *Try) Value(key any) any {
	if key == (tryKey{}) {
		return t
	}
	return t.clock.Value(key)
}

// Hold stops the clocks of the try and its guest, for a wait that is this
// machine's doing. Another guest may have its place at the host meanwhile, as that
// may be the one that must finish first. T may be nil.
func (t *Try) Hold() (resume func()) {
	if t == nil {
		return func() {}
	}
	t.yield()
	own, guests := t.hold(), t.guest.hold()
	return func() {
		own()
		guests()
	}
}

// Sleep waits for d, or returns the cause of ctx's end.
func Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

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
