package fetch

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/guest"
)

// try makes one exchange, and tells the guest that sent it what came of that.
func (h *HTTP) try(ctx context.Context, req Request) (*Response, error) {
	try := guest.TryOf(ctx)
	if try == nil {
		return h.visit(ctx, req)
	}
	resp, err := h.exchange(ctx, req)
	passed, _ := errors.AsType[*LimitError](err)
	switch cause := CauseOf(err); {
	case err == nil:
		try.Answered(resp.Status, resp.Header)
	case cause == CauseDropped, cause == CauseTruncated:
		try.Lost()
	case passed != nil && passed.Limit == "RequestTimeout", cause == CauseDNS && !Transient(err):
		try.Unreached(errors.Unwrap(err))
	}
	return resp, err
}

// visit makes a request that is no scan's, as a guest of its own. Ctx has a deadline.
func (h *HTTP) visit(ctx context.Context, req Request) (resp *Response, err error) {
	deadline, _ := ctx.Deadline()
	left := time.Until(deadline) + time.Millisecond // so that ctx ends first, with its own cause
	g := (*guest.Commons)(nil).Admit(ctx, guest.Terms{Time: left, TimePerTry: left, Bytes: math.MaxInt64})
	defer g.Close()
	if _, unsent := g.Send(weburl.Origin(req.URL), func() bool { return true }, func(try *guest.Try) { resp, err = h.try(try, req) }); unsent != nil {
		return nil, failure(ctx, req.URL, unsent)
	}
	return resp, err
}
