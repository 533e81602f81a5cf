// Package pace keeps scans polite to each host, and keeps the time that a
// request waits on this machine from being counted against the site.
package pace

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// PerHost is the default for the most requests that a host has open at once.
const PerHost = 8

// recovery is how many answers in a row win back one request at a time.
const recovery = 16

// Hosts holds what scans share of the hosts that they are asking. It forgets a
// host when the last of those scans ends.
type Hosts struct {
	perHost int

	mu    sync.Mutex
	hosts map[string]*host
}

// NewHosts returns a Hosts that lets each have perHost requests open.
func NewHosts(perHost int) *Hosts { return &Hosts{perHost: perHost, hosts: map[string]*host{}} }

type hostsKey struct{}

// With returns a context whose scans share hosts.
func With(ctx context.Context, hosts *Hosts) context.Context {
	return context.WithValue(ctx, hostsKey{}, hosts)
}

// A host is guarded by Hosts.mu.
type host struct {
	guests       int
	open, window int
	answers      int // since the window last changed
	queue        []*waiter
	notBefore    time.Time
	spacing      int // retries that call for a gap between requests
	nextStart    time.Time
	told         bool // notBefore is the host's own word
}

type waiter struct {
	rank     *atomic.Int32
	admitted chan struct{}

	// These are set while it has no goroutine.
	guest *Guest
	start func()
}

func (w *waiter) wake() {
	if w.start != nil {
		go w.start()
		w.start = nil
	}
}

func (h *host) enqueue(rank *atomic.Int32) *waiter {
	w := &waiter{rank: rank, admitted: make(chan struct{})}
	h.queue = append(h.queue, w)
	return w
}

// withdraw gives up w's place in the queue, or the one that it was just given.
func (h *host) withdraw(w *waiter) {
	if at := slices.Index(h.queue, w); at >= 0 {
		h.queue = slices.Delete(h.queue, at, at+1)
	} else {
		h.release()
	}
}

func (h *host) release() {
	for h.open--; h.open < h.window && len(h.queue) > 0; h.open++ {
		next := 0
		for i, w := range h.queue {
			if w.rank.Load() < h.queue[next].rank.Load() {
				next = i
			}
		}
		close(h.queue[next].admitted)
		h.queue[next].wake()
		h.queue = slices.Delete(h.queue, next, next+1)
	}
}

// slow halves the window, once for all the refusals of one burst.
func (h *host) slow(now time.Time, pause time.Duration, told bool) {
	if !now.Before(h.notBefore) {
		h.window, h.answers = max(h.window/2, 1), 0
	}
	if until := now.Add(pause); until.After(h.notBefore) {
		h.notBefore, h.told = until, told
	}
}

func (h *host) quicken(most int) {
	if h.answers++; h.answers >= recovery {
		h.window, h.answers = min(h.window+1, most), 0
	}
}
