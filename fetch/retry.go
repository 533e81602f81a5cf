package fetch

import (
	"context"
	"time"

	"github.com/agentready/agentready/internal/connections"
	"github.com/agentready/agentready/internal/pace"
)

// retrying makes an exchange, and one more if the first met a passing fault. A
// scan does that itself, so that it can count the tries and pace the whole host.
func (h *HTTP) retrying(ctx context.Context, req Request) (*Response, error) {
	inScan := pace.Entrust(ctx)
	resp, err := h.exchange(ctx, req)
	if inScan {
		return resp, err
	}
	wait, again := retryAfter(resp, err, time.Now())
	// The answer needs time too, so the wait may take only most of what is left.
	if deadline, _ := ctx.Deadline(); !again || wait > time.Until(deadline)*3/4 || pace.Sleep(ctx, wait) != nil {
		return resp, err
	}
	return h.exchange(connections.Alone(ctx), req)
}

// retryAfter says whether an exchange is worth repeating, and after how long.
func retryAfter(resp *Response, err error, now time.Time) (time.Duration, bool) {
	if err != nil {
		cause := CauseOf(err)
		return 0, cause == CauseDropped || cause == CauseTruncated
	}
	return pace.RetryAfter(resp.Status, resp.Header, now)
}
