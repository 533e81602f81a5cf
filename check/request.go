package check

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/connections"
	"github.com/agentready/agentready/internal/meter"
	"github.com/agentready/agentready/internal/pace"
	"github.com/agentready/agentready/internal/plain"
)

// maxRetries is the most times that a host which names its pauses is asked again.
const maxRetries = 4

func (s *scan) turn(x *exchange) *pace.Turn { return s.guest.At(hostOf(x.req.URL)).Turn(&x.rank) }

// complete makes the exchange, and ends its turn.
func (s *scan) complete(x *exchange, turn *pace.Turn) {
	defer close(x.done)
	s.try(x, turn)
	s.hooks.requestEnded(s.ctx, Exchange{x.req, x.resp, x.err, time.Since(x.begun)})
	if x.err == nil {
		x.size = len(x.resp.Body)
		s.refund(int64(s.forget(x)))
	}
}

func (s *scan) try(x *exchange, turn *pace.Turn) {
	defer turn.End()
	s.hooks.requestStarted(s.ctx, x.req)
	for s.take(turn, x) && x.retries < maxRetries && s.quota.retry() {
		x.retries++
	}
}

// hostOf returns the host and port of a URL, or "" for a local path.
func hostOf(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}

// take makes one try in its turn at the host, and reports whether another is due.
func (s *scan) take(turn *pace.Turn, x *exchange) (again bool) {
	if err := turn.Await(s.asking); err != nil {
		if x.retries == 0 { // else the last answer stands
			x.err = s.failure(s.asking, x.req.URL, err)
		}
		return false
	}
	clock := pace.Start(s.ctx, turn, s.limits.RequestTimeout, s.lastAnswer, s.late, s.over)
	defer clock.Stop()
	ctx := context.Context(clock)
	if x.lost {
		ctx = connections.Alone(ctx)
	}
	x.resp, x.err = s.send(ctx, x.req)
	switch cause := fetch.CauseOf(x.err); {
	case !clock.Entrusted():
		return false
	case x.err == nil:
		return turn.Answered(x.resp.Status, x.resp.Header)
	case errors.Is(x.err, s.late), cause == fetch.CauseDNS && !fetch.Transient(x.err):
		turn.Unreached(errors.Unwrap(x.err))
	case cause == fetch.CauseDropped, cause == fetch.CauseTruncated:
		again, x.lost = !x.lost, true
		return again
	}
	return false
}

// send asks the fetcher, and holds any fetcher to the scan's limits.
func (s *scan) send(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	var charged int64
	charge := func(ctx context.Context, n int64) error {
		if s.bytes.Add(n) > s.limits.ScanBytes {
			s.bytes.Add(-n)
			return &fetch.LimitError{Limit: "ScanBytes", Max: plain.Bytes(s.limits.ScanBytes) + " in one scan"}
		}
		if err := s.memory(ctx, n); err != nil {
			s.bytes.Add(-n)
			return err
		}
		charged += n
		return nil
	}
	var resp *fetch.Response
	err := protect(func() (err error) {
		if err = context.Cause(s.asking); err == nil {
			resp, err = s.fetcher.Fetch(meter.With(ctx, charge), req)
		}
		return err
	})
	if err == nil && resp == nil {
		err = faultError{errors.New("the fetcher returned neither a response nor an error")}
	}
	if err == nil && int64(len(resp.Body)) > charged {
		err = charge(ctx, int64(len(resp.Body))-charged)
	}
	if err != nil {
		s.refund(charged)
		return nil, s.failure(ctx, req.URL, err)
	}
	own := *resp
	if own.URL = cmp.Or(own.URL, req.URL); own.Header == nil {
		own.Header = http.Header{}
	}
	if req.Partial && int64(len(own.Body)) > req.MaxBytes {
		own.Body, own.Partial = own.Body[:req.MaxBytes], true
	}
	s.refund(charged - int64(len(own.Body)))
	return &own, nil
}

func (s *scan) refund(n int64) {
	if n > 0 {
		s.bytes.Add(-n)
		_ = s.memory(s.ctx, -n) // giving back never fails
	}
}

// failure returns err as a [*fetch.Error]. Running out of time is not the site's
// fault if much of it went in waiting for this machine.
func (s *scan) failure(ctx context.Context, url string, err error) error {
	_, named := errors.AsType[*fetch.Error](err)
	if !named && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	waited, limit := s.clock.Waited()
	switch {
	case errors.Is(err, s.over) && waited > s.limits.ScanTimeout/10:
		return &fetch.Error{URL: url, Cause: fetch.CauseLocal, Err: errors.New("the scan's time ran out after waiting for the scanning machine's " + limit)}
	case named:
		return err
	case errors.Is(err, pace.ErrPaused):
		return &fetch.Error{URL: url, Cause: fetch.CauseStatus, Status: http.StatusTooManyRequests, Err: err}
	}
	return &fetch.Error{URL: url, Cause: fetch.CauseOf(err), Err: err}
}
