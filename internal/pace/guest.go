package pace

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"
)

const (
	// patience is how long a scan goes on pausing when no pause has helped.
	patience = 5 * time.Second
	// guessedPause follows a 429 that names no time.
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
	stays    map[string]*Stay // guarded by Hosts.mu
}

// NewGuest returns a guest of the Hosts in ctx, or of its own. It waits out no
// pause that is longer than maxPause, or that leaves too little time before end.
func NewGuest(ctx context.Context, maxPause time.Duration, end time.Time) *Guest {
	shared, ok := ctx.Value(hostsKey{}).(*Hosts)
	if !ok {
		shared = NewHosts(PerHost)
	}
	return &Guest{shared, maxPause, end, map[string]*Stay{}}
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

// Enter waits for the turn of a request, lower ranks first; a rank may fall
// while it waits. Unless it fails, the caller must Leave.
func (s *Stay) Enter(ctx context.Context, rank *atomic.Int32) error {
	if err := s.queue(ctx, rank); err != nil {
		return err
	}
	for {
		pause, err := s.pause()
		if err == nil && pause <= 0 {
			return nil
		}
		if err == nil {
			err = Sleep(ctx, pause)
		}
		if err != nil {
			s.Leave()
			return err
		}
	}
}

func (s *Stay) queue(ctx context.Context, rank *atomic.Int32) error {
	unlock := s.lock()
	if s.host.open < s.host.window && len(s.host.queue) == 0 {
		s.host.open++
		unlock()
		return nil
	}
	w := &waiter{rank, make(chan struct{})}
	s.host.queue = append(s.host.queue, w)
	unlock()
	select {
	case <-w.admitted:
		return nil
	case <-ctx.Done():
		defer s.lock()()
		s.host.withdraw(w)
		return context.Cause(ctx)
	}
}

// pause returns how long the next request must wait, or why it cannot be made.
func (s *Stay) pause() (time.Duration, error) {
	defer s.lock()()
	switch pause := time.Until(s.host.notBefore); {
	case s.silence != nil && !s.heard:
		return 0, s.silence
	case pause <= 0, s.willWait():
		return pause, nil
	case s.host.told:
		return 0, ErrPaused
	}
	return 0, nil
}

func (s *Stay) willWait() bool {
	pause := time.Until(s.host.notBefore)
	return pause <= min(s.guest.maxPause, time.Until(s.guest.end)*3/4) && s.wasted < patience
}

// Leave ends the turn of a request.
func (s *Stay) Leave() {
	defer s.lock()()
	s.host.release()
}

// Answered takes note of a response. If it is a refusal the host slows down,
// and again says whether to repeat the request: once, and after a Retry-After
// for as long as other requests get through. Mark is the request's own, and
// starts as zero.
func (s *Stay) Answered(status int, header http.Header, mark *int) (again bool) {
	now := time.Now()
	pause, told := RetryAfter(status, header, now)
	defer s.lock()()
	if s.heard = true; !told && status != http.StatusTooManyRequests {
		if s.answers++; *mark != 0 {
			s.pausing, s.wasted = 0, 0
		}
		s.host.quicken(s.guest.shared.perHost)
		return false
	}
	if !told {
		pause = guessedPause
	}
	if !now.Before(s.host.notBefore) {
		s.pausing, s.wasted = pause, s.wasted+s.pausing
	}
	s.host.slow(now, pause, told)
	again = *mark == 0 || told && s.answers >= *mark
	*mark = s.answers + 1
	return again && s.willWait()
}

// TimedOut takes note of a request that got no answer in time. While the host
// has answered nothing, later requests fail with err at once.
func (s *Stay) TimedOut(err error) {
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
