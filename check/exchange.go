package check

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/meter"
	"github.com/agentready/agentready/internal/plain"
)

type exchangeKey struct{ method, url, accept string }

// An exchange is one hop of a request, under way or done.
type exchange struct {
	maxBytes int64
	done     chan struct{}
	resp     *fetch.Response
	err      error
}

// Fetch returns the one answer that this scan has to a hop. Only a body that was
// too large for an earlier, lower limit is asked for twice.
func (s *scan) Fetch(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	key := exchangeKey{req.Method, req.URL, req.Accept}
	for {
		s.mu.Lock()
		x := s.exchanges[key]
		first := x == nil || x.outgrown(req)
		if first {
			x = &exchange{maxBytes: req.MaxBytes, done: make(chan struct{})}
			s.exchanges[key] = x
		}
		s.mu.Unlock()

		// The exchange runs on the scan's context, so that one step's own
		// deadline cannot spoil it for another.
		if first && ctx == s.ctx {
			s.complete(x, req)
		} else if first {
			s.background.Go(func() { s.complete(x, req) })
		}
		if !x.wait(ctx) {
			return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseTimeout, Err: context.Cause(ctx)}
		}
		switch {
		case x.outgrown(req):
			continue
		case x.tooLarge(), x.err == nil && int64(len(x.resp.Body)) > req.MaxBytes:
			return nil, s.tooLarge(req)
		}
		return x.resp, x.err
	}
}

func (x *exchange) finished() bool {
	select {
	case <-x.done:
		return true
	default:
		return false
	}
}

func (x *exchange) wait(ctx context.Context) bool {
	select {
	case <-x.done:
	case <-ctx.Done():
	}
	return x.finished()
}

func (x *exchange) tooLarge() bool {
	passed, ok := errors.AsType[*fetch.LimitError](x.err)
	return ok && passed.Limit == "MaxBytes"
}

func (x *exchange) outgrown(req fetch.Request) bool {
	return req.MaxBytes > x.maxBytes && x.finished() && x.tooLarge()
}

func (s *scan) tooLarge(req fetch.Request) *fetch.Error {
	name := "MaxBytes"
	switch req.MaxBytes {
	case s.limits.DocumentBytes:
		name = "DocumentBytes"
	case s.limits.LargeDocumentBytes:
		name = "LargeDocumentBytes"
	}
	return &fetch.Error{URL: req.URL, Cause: fetch.CauseLimit, Err: &fetch.LimitError{Limit: name, Max: plain.Bytes(req.MaxBytes)}}
}

// complete makes the exchange, and holds any fetcher to the scan's limits.
func (s *scan) complete(x *exchange, req fetch.Request) {
	defer close(x.done)
	s.inFlight <- struct{}{}
	defer func() { <-s.inFlight }()

	deadline, late := s.lastAnswer, s.outOfTime
	if own := time.Now().Add(s.limits.RequestTimeout); own.Before(deadline) {
		deadline, late = own, func() error {
			return &fetch.LimitError{Limit: "RequestTimeout", Max: s.limits.RequestTimeout.String()}
		}
	}
	ctx, cancel := context.WithDeadlineCause(s.ctx, deadline, late())
	defer cancel()
	var charged int64
	charge := func(ctx context.Context, n int64) error {
		if charged += n; s.bytes.Add(n) > s.limits.ScanBytes {
			return &fetch.LimitError{Limit: "ScanBytes", Max: plain.Bytes(s.limits.ScanBytes) + " in one scan"}
		}
		return meter.From(s.ctx)(ctx, n)
	}

	var resp *fetch.Response
	err := protect(func() (err error) {
		if err = context.Cause(ctx); err == nil {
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
		s.bytes.Add(-charged)
		x.err = asFetchError(ctx, req.URL, err)
		return
	}
	s.bytes.Add(int64(len(resp.Body)) - charged)
	own := *resp
	if own.URL = cmp.Or(own.URL, req.URL); own.Header == nil {
		own.Header = http.Header{}
	}
	x.resp = &own
}

func asFetchError(ctx context.Context, url string, err error) error {
	if _, ok := errors.AsType[*fetch.Error](err); ok {
		return err
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return &fetch.Error{URL: url, Cause: fetch.CauseOf(err), Err: err}
}
