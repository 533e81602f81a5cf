package check

import (
	"context"
	"slices"
)

// Prefetch starts fetching resources at once and does not wait for them, so
// that a series of calls to [Target.Get] costs one round trip.
func (t *Target) Prefetch(ctx context.Context, resources ...Resource) {
	for _, r := range resources {
		req, fresh, err := t.admit(ctx, t.request(r), keepBody)
		if err != nil || !fresh {
			continue
		}
		hop := req
		hop.NoRedirect = true
		x, first := t.scan.exchange(hop, keepBody, t.check)
		if p := (prefetch{t, x, r}); first {
			t.prefetches.Add(1)
			t.scan.line(p)
		} else if !x.finished() || x.redirects() {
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

// A lane is the prefetches that wait for one host. They get only as many
// goroutines as the host may have requests open, since each needs a large stack.
type lane struct {
	waiting []prefetch
	workers int
}

// line puts p in the lane of its host.
func (s *scan) line(p prefetch) {
	host := hostOf(p.exchange.req.URL)
	s.mu.Lock()
	defer s.mu.Unlock()
	l := s.lanes[host]
	if l == nil {
		l = new(lane)
		s.lanes[host] = l
	}
	if l.waiting = append(l.waiting, p); l.workers < s.guest.PerHost() {
		l.workers++
		s.background.Go(func() { s.drain(l) })
	}
}

func (s *scan) drain(l *lane) {
	growStack(0)
	for p, ok := s.next(l); ok; p, ok = s.next(l) {
		_ = protect(func() error { s.complete(p.exchange); return nil }) // a hook's panic spoils only this exchange
		if p.exchange.redirects() {
			p.target.prefetches.Go(p.seeThrough) // not here, as a hop may wait for the quota
		}
		p.target.prefetches.Done()
	}
}

// next takes the prefetch that the earliest check wants, or dismisses the worker.
func (s *scan) next(l *lane) (_ prefetch, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(l.waiting) == 0 {
		l.workers--
		return prefetch{}, false
	}
	first := 0
	for i, p := range l.waiting {
		if p.exchange.rank.Load() < l.waiting[first].exchange.rank.Load() {
			first = i
		}
	}
	p := l.waiting[first]
	l.waiting = slices.Delete(l.waiting, first, first+1)
	return p, true
}

// growStack makes a new goroutine's stack as large as a request needs while there
// is nothing on it to move. Left alone, it is copied at each of several depths.
//
//go:noinline
func growStack(at int) byte {
	if at == 0 {
		return 0
	}
	var frame [12 << 10]byte
	return frame[at]
}

// seeThrough follows p's redirects. Get reports the error, or the panic, to whoever asks.
func (p prefetch) seeThrough() {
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
		if x := p.exchange; x.wait(t.scan.ctx) && (x.redirects() || x.tooLarge() || x.resp != nil && x.resp.Partial) {
			p.seeThrough()
		}
	}
}
