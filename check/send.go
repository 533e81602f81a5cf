package check

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/guest"
)

// complete makes the exchange.
func (t *Target) complete(x *exchange) {
	defer close(x.done)
	s := t.scan
	var watchers []func(*fetch.Response, error)
	x.err = protect(func() error {
		for _, begin := range s.job.OnRequest {
			watchers = append(watchers, begin(s.ctx, x.req))
		}
		err := t.send(x)
		for _, ended := range watchers {
			ended(x.resp, err)
		}
		return err
	})
}

// send tries x in its turn at the host, as often as is due.
func (t *Target) send(x *exchange) (err error) {
	s := t.scan
	spare := func() bool { return t.spend(x.req.URL) == nil }
	tries, unsent := s.guest.Send(hostOf(x.req.URL), spare, func(try *guest.Try) {
		if x.resp, err = s.ask(try, x.req); err != nil {
			err = failure(try, x.req.URL, err)
			_ = try.Settle(0) // giving back never fails
		}
	})
	if x.tries += tries; unsent != nil {
		return failure(s.guest, x.req.URL, unsent)
	}
	return err
}

// hostOf returns the host and port of a URL, or "" for a local path.
func hostOf(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}

// ask asks the fetcher, and holds any fetcher to the scan's limits.
func (s *scan) ask(try *guest.Try, req fetch.Request) (*fetch.Response, error) {
	var resp *fetch.Response
	if err := protect(func() (err error) {
		resp, err = s.job.Fetcher.Fetch(try, req)
		return err
	}); err != nil {
		return nil, err
	}
	if resp == nil {
		return nil, faultError{errors.New("the fetcher returned neither a response nor an error")}
	}
	own := *resp
	if own.URL = cmp.Or(own.URL, req.URL); own.Header == nil {
		own.Header = http.Header{}
	}
	if req.Partial && int64(len(own.Body)) > req.MaxBytes {
		own.Body, own.Partial = own.Body[:req.MaxBytes], true
	}
	if err := try.Settle(len(own.Body)); err != nil {
		return nil, err
	}
	return &own, nil
}

// failure returns err as a [*fetch.Error].
func failure(ctx context.Context, url string, err error) error {
	switch _, named := errors.AsType[*fetch.Error](err); {
	case named:
		return err
	case errors.Is(err, guest.ErrPaused):
		return &fetch.Error{URL: url, Cause: fetch.CauseStatus, Status: http.StatusTooManyRequests, Err: err}
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	}
	return &fetch.Error{URL: url, Cause: fetch.CauseOf(err), Err: err}
}
