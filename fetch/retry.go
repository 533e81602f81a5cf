package fetch

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

// retrying makes an exchange, and one more if the first met a passing fault.
func (h *HTTP) retrying(ctx context.Context, req Request) (*Response, error) {
	resp, err := h.exchange(ctx, req)
	wait, again := retryAfter(resp, err, time.Now())
	// The answer needs time too, so the wait may take only most of what is left.
	if deadline, _ := ctx.Deadline(); !again || wait > time.Until(deadline)*3/4 {
		return resp, err
	}
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-timer.C:
		return h.exchange(ctx, req)
	case <-ctx.Done():
		return resp, err
	}
}

// retryAfter says whether an exchange is worth repeating, and after how long.
func retryAfter(resp *Response, err error, now time.Time) (time.Duration, bool) {
	if err != nil {
		cause := CauseOf(err)
		return 0, cause == CauseDropped || cause == CauseTruncated
	}
	if resp.Status != http.StatusTooManyRequests && resp.Status != http.StatusServiceUnavailable {
		return 0, false
	}
	value := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	when, err := http.ParseTime(value)
	return max(when.Sub(now), 0), err == nil
}
