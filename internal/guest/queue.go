package guest

import (
	"context"
	"slices"
	"time"
)

// A host admits requests in the order they come, a window of them at a time.
type host struct {
	guests       int
	open, window int
	queue        []*turn

	answers   int // since the window last changed
	notBefore time.Time
	told      bool // notBefore is the host's own word
	spacing   int  // retries that call for a gap between requests
	nextStart time.Time
}

// A stay is one guest's dealings with one host.
type stay struct {
	guest         *Guest
	host          *host
	open, waiting int
	connected     chan struct{} // closed once its first TLS request has a connection or has failed

	answers int  // that were no refusals
	heard   bool // anything at all
	silence error
	// Since a retry last got through: the pause under way, and those before it.
	pausing, wasted time.Duration
}

// A turn is one request's place at a host, over all its tries.
type turn struct {
	*stay
	admitted chan struct{} // nil unless it is in the queue
	yielded  bool          // it does not count in host.open
	ended    bool

	lost   bool
	spaced bool // it counts in host.spacing
	mark   int  // the stay's answers when it was last refused, plus one
}

func (g *Guest) join(name string) *turn {
	defer g.lock()()
	if g.stays[name] == nil {
		if g.commons.hosts[name] == nil {
			g.commons.hosts[name] = &host{window: g.commons.perHost}
		}
		g.stays[name] = &stay{guest: g, host: g.commons.hosts[name]}
		g.stays[name].host.guests++
	}
	t := &turn{stay: g.stays[name]}
	t.enqueue(len(t.host.queue))
	return t
}

func (t *turn) enqueue(at int) {
	t.admitted, t.host.queue = make(chan struct{}), slices.Insert(t.host.queue, at, t)
	t.waiting++
	t.host.admit()
	t.guest.pace()
}

func (h *host) admit() {
	for h.open < h.window {
		at := slices.IndexFunc(h.queue, func(t *turn) bool { return t.open < h.window })
		if at < 0 {
			return
		}
		t := h.queue[at]
		h.queue = slices.Delete(h.queue, at, at+1)
		close(t.admitted)
		t.admitted, t.waiting = nil, t.waiting-1
		h.open, t.open = h.open+1, t.open+1
		t.guest.pace()
	}
}

// pace slows g's clock to the share that it has of a host that it waits for. So a
// scan gets as much done in its time beside others as it would alone.
func (g *Guest) pace() {
	rate := 1.0
	for _, s := range g.stays {
		if s.waiting > 0 && s.host.guests > 1 {
			rate = min(rate, float64(s.open)/float64(s.host.window))
		}
	}
	if rate != g.rate { // only pace writes it
		g.adjust(func() { g.rate = rate })
	}
}

// leave gives up t's place in the queue or the window.
func (t *turn) leave() {
	if t.admitted != nil {
		t.host.queue = slices.DeleteFunc(t.host.queue, func(other *turn) bool { return other == t })
		t.waiting--
		return
	}
	if t.open--; !t.yielded {
		t.host.open--
	}
	t.yielded = false
}

// requeue puts a retry before the requests that have not been tried.
func (t *turn) requeue() {
	defer t.guest.lock()()
	t.leave()
	t.enqueue(0)
}

func (t *turn) yield() {
	defer t.guest.lock()()
	if !t.yielded && !t.ended && t.admitted == nil { // a dial can outlive its try
		t.yielded = true
		t.host.open--
		t.host.admit()
	}
}

func (t *turn) end() {
	defer t.guest.lock()()
	if t.ended = true; t.spaced {
		t.host.spacing--
	}
	t.leave()
	t.host.admit()
	t.guest.pace()
}

// await waits until the request may be sent.
func (t *turn) await() error {
	unlock := t.guest.lock()
	admitted := t.admitted
	if unlock(); admitted != nil {
		select {
		case <-admitted:
		case <-t.guest.Done():
		}
	}
	for t.guest.Err() == nil {
		pause, err := t.pause()
		if err != nil || pause <= 0 {
			return err
		}
		_ = Sleep(t.guest, pause) // the loop sees the end
	}
	return context.Cause(t.guest)
}
