package pace

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"
)

const (
	// patience is how long a scan goes on pausing when no pause has helped.
	patience = 5 * time.Second
	// guessedPause follows a 429 or 503 that names no time.
	guessedPause = time.Second
)

// ErrPaused says that a request was not made, because its host asked for a
// pause that the scan cannot wait out.
var ErrPaused = errors.New("it was not requested, as the host asked for a longer pause (Retry-After) than a scan waits")

// A Guest is one scan's dealings with hosts. It is safe for concurrent use.
type Guest struct {
	shared   *Hosts
	maxPause time.Duration
	end      time.Time

	// These are guarded by Hosts.mu.
	stays     map[string]*Stay
	dismissed bool
}

// NewGuest returns a guest of the Hosts in ctx, or of its own. It waits out no
// pause that is longer than maxPause, or that leaves too little time before end.
func NewGuest(ctx context.Context, maxPause time.Duration, end time.Time) *Guest {
	shared, ok := ctx.Value(hostsKey{}).(*Hosts)
	if !ok {
		shared = NewHosts(PerHost)
	}
	return &Guest{shared: shared, maxPause: maxPause, end: end, stays: map[string]*Stay{}}
}

// Dismiss starts every function of [Turn.Go] that still waits, and any later one
// at once, so that each can see that the scan is over.
func (g *Guest) Dismiss() {
	g.shared.mu.Lock()
	defer g.shared.mu.Unlock()
	g.dismissed = true
	for _, s := range g.stays {
		for _, w := range s.host.queue {
			if w.guest == g {
				w.wake()
			}
		}
	}
}

// Close ends the scan's dealings, once it has no request open.
func (g *Guest) Close() {
	g.shared.mu.Lock()
	defer g.shared.mu.Unlock()
	for name, s := range g.stays {
		if s.host.guests--; s.host.guests == 0 {
			delete(g.shared.hosts, name)
		}
	}
}

// A Stay is one scan's dealings with one host.
type Stay struct {
	guest   *Guest
	host    *host
	answers int  // that were no refusals
	heard   bool // anything at all
	// Since a retry last got through: the pause under way, and those before it.
	pausing, wasted time.Duration
	silence         error
}

// At returns the stay at a host.
func (g *Guest) At(name string) *Stay {
	g.shared.mu.Lock()
	defer g.shared.mu.Unlock()
	if s := g.stays[name]; s != nil {
		return s
	}
	if g.shared.hosts[name] == nil {
		g.shared.hosts[name] = &host{window: g.shared.perHost}
	}
	s := &Stay{guest: g, host: g.shared.hosts[name]}
	g.stays[name] = s
	s.host.guests++
	return s
}

func (s *Stay) lock() (unlock func()) {
	s.guest.shared.mu.Lock()
	return s.guest.shared.mu.Unlock
}

func (s *Stay) willWait() bool {
	pause := time.Until(s.host.notBefore)
	return pause <= min(s.guest.maxPause, time.Until(s.guest.end)*3/4) && s.wasted < patience
}

// Unreached takes note of a request that got no answer in time, or found that the
// host has no address. While the host has answered nothing, later requests fail
// with err at once.
func (s *Stay) Unreached(err error) {
	defer s.lock()()
	s.silence = err
}

// RetryAfter returns the pause that a 429 or 503 asks for, if it names one.
func RetryAfter(status int, header http.Header, now time.Time) (time.Duration, bool) {
	if status != http.StatusTooManyRequests && status != http.StatusServiceUnavailable {
		return 0, false
	}
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	when, err := http.ParseTime(value)
	return max(when.Sub(now), 0), err == nil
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
