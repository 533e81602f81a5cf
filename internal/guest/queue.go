package guest

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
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

const (
	// patience is how long a guest goes on pausing when no pause has helped.
	patience = 5 * time.Second
	// guessedPause follows a refusal that names no time.
	guessedPause = time.Second
	// retryGap is the least time between two requests while a host has retries due
	// that it named no time for. Each has only one chance.
	retryGap = 250 * time.Millisecond
	// recovery is how many answers in a row widen a host's window by one.
	recovery = 16
)

// ErrPaused says that a request was not made, because its host asked for a
// pause that the guest cannot wait out.
var ErrPaused = errors.New("it was not requested, as the host asked for a longer pause (Retry-After) than a scan waits")

// Answered takes note of a response. After a 429 or a 503 the host is asked more
// slowly, and the request is tried again: once, and after a Retry-After for as long
// as other requests get through.
func (t *Try) Answered(status int, header http.Header) {
	defer t.guest.lock()()
	h, first, now := t.host, t.mark == 0, time.Now()
	if t.heard = true; status != http.StatusTooManyRequests && status != http.StatusServiceUnavailable {
		if t.answers++; !first {
			t.pausing, t.wasted = 0, 0
		}
		if h.answers++; h.answers >= recovery {
			h.window, h.answers = min(h.window+1, t.guest.commons.perHost), 0
		}
		return
	}
	pause, told := retryAfter(header.Get("Retry-After"), now)
	if status == http.StatusServiceUnavailable && told && (!first || pause > t.guest.longestPause()) {
		return // one resource may be down while the host is not
	}
	if !now.Before(h.notBefore) { // once for all the refusals of one burst
		t.pausing, t.wasted = pause, t.wasted+t.pausing
		h.window, h.answers = max(h.window/2, 1), 0
	}
	if until := now.Add(pause); until.After(h.notBefore) {
		h.notBefore, h.told = until, told
	}
	t.again = t.willWait() && (first || told && t.answers >= t.mark && t.wasted+pause < patience)
	if t.mark = t.answers + 1; t.again && !told && !t.spaced {
		t.spaced = true
		h.spacing++
	}
}

func retryAfter(value string, now time.Time) (pause time.Duration, told bool) {
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if when, err := http.ParseTime(value); err == nil {
		return max(when.Sub(now), 0), true
	}
	return guessedPause, false
}

// Lost takes note that the connection was dropped. The request is tried once
// more, on a connection of its own, so that it cannot be lost with another.
func (t *Try) Lost() {
	defer t.guest.lock()()
	t.again, t.lost = !t.lost, true
}

// Unreached takes note that no answer came in time, or that the host has no
// address. While the host has answered nothing, later requests fail with err at once.
func (t *Try) Unreached(err error) {
	defer t.guest.lock()()
	t.silence = err
}

// longestPause leaves time for the answer that comes after it.
func (g *Guest) longestPause() time.Duration {
	return min(g.terms.TimePerTry, g.adjust(func() {})) * 3 / 4
}

func (s *stay) willWait() bool {
	return time.Until(s.host.notBefore) <= s.guest.longestPause() && s.wasted < patience
}

// pause returns how long the request must still wait, or why it cannot be made.
func (t *turn) pause() (time.Duration, error) {
	defer t.guest.lock()()
	h, now := t.host, time.Now()
	switch pause := h.notBefore.Sub(now); {
	case t.silence != nil && !t.heard:
		return 0, t.silence
	case pause > 0 && t.willWait():
		return pause, nil
	case pause > 0 && h.told:
		return 0, ErrPaused
	case h.spacing == 0 || t.wasted >= patience:
	case now.Before(h.nextStart):
		return h.nextStart.Sub(now), nil
	default:
		h.nextStart = now.Add(retryGap)
	}
	return 0, nil
}
