package check

import (
	"context"
	"runtime"
)

// Prefetch starts fetching resources at once and does not wait for them, so
// that a series of calls to [Target.Get] costs one round trip.
func (t *Target) Prefetch(ctx context.Context, resources ...Resource) {
	for _, r := range resources {
		req, fresh, err := t.admit(ctx, t.request(r), keepBody)
		if err != nil || !fresh {
			continue
		}
		req.NoRedirect = true
		x, first := t.scan.exchange(req, keepBody, t.rank())
		if p := (prefetch{t, x, r}); first {
			p.begin()
		} else {
			t.mu.Lock()
			t.joined = append(t.joined, p)
			t.mu.Unlock()
		}
	}
}

// A prefetch is a resource that a check has been charged for, and its first hop.
type prefetch struct {
	target   *Target
	exchange *exchange
	resource Resource
}

// begin gives p a goroutine only when its turn comes, since each needs a large stack.
func (p prefetch) begin() {
	s, turn := p.target.scan, p.target.scan.turn(p.exchange)
	p.target.prefetches.Add(1)
	turn.Go(func() {
		defer p.target.prefetches.Done()
		growStack(0)
		_ = protect(func() error { s.complete(p.exchange, turn); return nil }) // a hook's panic spoils only this exchange
		p.seeThrough()
	})
}

// growStack makes a new goroutine's stack as large as a request needs while there
// is nothing on it to move. Left alone, it is copied at each of several depths.
//
//go:noinline
func growStack(at int) {
	if at != 0 { // it never is, which spares clearing the frame
		var frame [12 << 10]byte
		runtime.KeepAlive(&frame[at])
	}
}

// seeThrough follows p's redirects. Get reports the error, or the panic, to whoever asks.
func (p prefetch) seeThrough() {
	if x := p.exchange; !x.wait(p.target.scan.ctx) || !x.mayLeadOn() {
		return
	}
	_ = protect(func() error {
		t := p.target
		req, _, err := t.admit(t.scan.ctx, t.request(p.resource), keepBody)
		if err == nil {
			_, err = t.follow(t.scan.ctx, req, keepBody)
		}
		return err
	})
}

// settle ends the check's prefetches. Those that another check began are followed
// too, so that what is requested does not depend on who came first.
func (t *Target) settle() {
	t.prefetches.Wait()
	for _, p := range t.joined {
		p.seeThrough()
	}
}
