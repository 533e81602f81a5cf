package guest

import (
	"errors"
	"net/http"
	"strconv"
	"time"
)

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
