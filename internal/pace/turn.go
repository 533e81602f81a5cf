package pace

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"
)

// retryGap is the least time between two requests while a host has retries due
// that it named no time for. Each has only one chance.
const retryGap = 250 * time.Millisecond

// A Turn is one request's place at a host, over all its tries.
type Turn struct {
	*Stay
	rank *atomic.Int32

	// All are guarded by Hosts.mu.
	held    bool
	queued  *waiter
	spacing bool // it counts in host.spacing
	mark    int  // the stay's answers when it was last refused, plus one
}

// Turn returns the turn of a request. Lower ranks go first, and a rank may fall
// while it waits. The caller must End it.
func (s *Stay) Turn(rank *atomic.Int32) *Turn { return &Turn{Stay: s, rank: rank} }

// Await waits until the request may be sent.
func (t *Turn) Await(ctx context.Context) error {
	if err := t.queue(ctx); err != nil {
		return err
	}
	for {
		pause, err := t.pause()
		if err != nil || pause <= 0 {
			return err
		}
		if err := Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// Go takes the request's place in the queue, and calls f in a new goroutine when
// the wait is over, or must be timed. F must still Await the turn.
func (t *Turn) Go(f func()) {
	defer t.lock()()
	if t.join(); t.held || t.host.guests > 1 || t.guest.dismissed {
		go f()
		return
	}
	t.queued.guest, t.queued.start = t.guest, f
}

func (t *Turn) join() {
	if h := t.host; !t.held && t.queued == nil {
		if t.held = h.open < h.window && len(h.queue) == 0; t.held {
			h.open++
		} else {
			t.queued = h.enqueue(t.rank)
		}
	}
}

func (t *Turn) queue(ctx context.Context) error {
	unlock := t.lock()
	t.join()
	w, shared := t.queued, t.host.guests > 1
	if unlock(); w == nil {
		return nil
	}
	if shared {
		defer Hold(ctx, "share of one host (Batch.PerHost)")()
	}
	select {
	case <-w.admitted:
		defer t.lock()()
		t.held, t.queued = true, nil
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// pause returns how long the request must still wait, or why it cannot be made.
func (t *Turn) pause() (time.Duration, error) {
	defer t.lock()()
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

// End gives up the request's place.
func (t *Turn) End() {
	defer t.lock()()
	if t.queued != nil {
		t.host.withdraw(t.queued)
	}
	if t.spacing {
		t.host.spacing--
	}
	t.leave()
}

func (t *Turn) leave() {
	if t.held {
		t.held = false
		t.host.release()
	}
}

// yield lets another scan have the place of a request that waits for memory, as
// that scan may be the one that must finish to free it.
func (t *Turn) yield() {
	defer t.lock()()
	if t.host.guests > 1 {
		t.leave()
	}
}

// Answered takes note of a response. If it is a refusal the host slows down, and
// again says whether to Await another try: once, and after a Retry-After for as
// long as other requests get through.
func (t *Turn) Answered(status int, header http.Header) (again bool) {
	now := time.Now()
	pause, told := RetryAfter(status, header, now)
	defer t.lock()()
	h, first := t.host, t.mark == 0
	t.heard = true
	switch {
	case (status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable) && !told:
		pause = guessedPause
	case !told:
		if t.answers++; !first {
			t.pausing, t.wasted = 0, 0
		}
		h.quicken(t.guest.shared.perHost)
		return false
	case status == http.StatusServiceUnavailable && (!first || pause > t.guest.maxPause):
		return false // one resource may be down while the host is not
	}
	if !now.Before(h.notBefore) {
		t.pausing, t.wasted = pause, t.wasted+t.pausing
	}
	h.slow(now, pause, told)
	again = t.willWait() && (first || told && t.answers >= t.mark && t.wasted+pause < patience)
	if t.mark = t.answers + 1; again {
		t.requeue(!told)
	}
	return again
}

// requeue puts a retry before the requests that have not been tried.
func (t *Turn) requeue(spaced bool) {
	if spaced && !t.spacing {
		t.spacing = true
		t.host.spacing++
	}
	if t.rank.Store(-1); t.held {
		t.queued = t.host.enqueue(t.rank)
		t.leave()
	}
}
