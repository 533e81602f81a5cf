package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/guest"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/secret"
)

// An Exchange is a request with what the checks got for it: a response, or else
// a [*fetch.Error].
type Exchange struct {
	Request  fetch.Request
	Response *fetch.Response
	Err      error
	// Took includes the wait for its turn at the host, and any retries.
	Took time.Duration
}

// Requests with the same exchangeKey get one answer.
type exchangeKey struct {
	method, url, accept string
	variant             string // all else that sets a probe or a repeat apart
}

func keyOf(req fetch.Request) exchangeKey {
	key := exchangeKey{method: req.Method, url: req.URL, accept: req.Accept}
	if req.Probe || req.Repeat != 0 {
		key.variant = fmt.Sprintf("%09d %q %q %q", req.Repeat, req.UserAgent, req.Body, req.Header)
	}
	return key
}

// An exchange is one hop of a request, under way or done.
type exchange struct {
	req    fetch.Request
	done   chan struct{}
	askers []*Target // guarded by scan.mu

	resp  *fetch.Response
	err   error
	tries int
}

// hop returns the one answer that the scan has to req. Only a body that an earlier
// request did not read far enough is asked for twice.
func (t *Target) hop(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	s := t.scan
	for {
		x, first, err := t.exchange(req)
		switch {
		case err != nil:
			return nil, &fetch.Error{URL: plain.Name(req.URL), Cause: fetch.CauseLimit, Err: err}
		case first && s.isOwn(ctx):
			t.complete(x)
		case first: // one step's own deadline must not spoil it for another
			s.work.Go(func() { t.complete(x) })
		}
		select {
		case <-x.done:
		case <-ctx.Done():
		}
		switch {
		case !x.finished():
			return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseTimeout, Err: context.Cause(ctx)}
		case x.outgrown(req):
			continue
		case x.tooLarge(), x.err == nil && !req.Partial && (x.resp.Partial || int64(len(x.resp.Body)) > req.MaxBytes):
			return nil, s.tooLarge(req)
		}
		return x.resp, x.err
	}
}

// pass makes an exchange of which the scan keeps only its line in the report.
func (t *Target) pass(_ context.Context, req fetch.Request) (*fetch.Response, error) {
	s, x := t.scan, &exchange{req: req, done: make(chan struct{})}
	if err := t.spend(req.URL); err != nil {
		return nil, &fetch.Error{URL: plain.Name(req.URL), Cause: fetch.CauseLimit, Err: err}
	}
	if t.complete(x); x.err == nil {
		s.guest.Forget(len(x.resp.Body))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.passed = append(s.passed, s.describe(x))
	return x.resp, x.err
}

// exchange returns the exchange for req. If it is the first, the caller must complete it.
func (t *Target) exchange(req fetch.Request) (_ *exchange, first bool, _ error) {
	s, key := t.scan, keyOf(req)
	s.mu.Lock()
	defer s.mu.Unlock()
	earlier := s.exchanges[key]
	if earlier != nil && !earlier.outgrown(req) {
		if !slices.Contains(earlier.askers, t) {
			earlier.askers = append(earlier.askers, t)
		}
		return earlier, false, nil
	}
	if err := t.count(req.URL); err != nil {
		return nil, false, err
	}
	x := &exchange{req: req, done: make(chan struct{}), askers: []*Target{t}}
	if earlier != nil { // so that the second answer serves both
		x.req.Partial, x.req.MaxBytes, x.req.Enough = req.Partial || earlier.req.Partial, max(req.MaxBytes, earlier.req.MaxBytes), nil
		x.tries, x.askers = earlier.tries, append(x.askers, earlier.askers...)
	}
	s.exchanges[key] = x
	return x, true, nil
}

func (x *exchange) finished() bool {
	select {
	case <-x.done:
		return true
	default:
		return false
	}
}

func (x *exchange) tooLarge() bool {
	passed, ok := errors.AsType[*fetch.LimitError](x.err)
	return ok && passed.Limit == "MaxBytes"
}

// outgrown reports whether asking again as req does would bring more of the body.
func (x *exchange) outgrown(req fetch.Request) bool {
	switch {
	case !x.finished():
		return false
	case x.tooLarge():
		return req.MaxBytes > x.req.MaxBytes || req.Partial && !x.req.Partial
	case x.err != nil || !x.resp.Partial:
		return false
	case int64(len(x.resp.Body)) < x.req.MaxBytes:
		return x.req.Enough != nil && req.Enough == nil
	}
	return req.MaxBytes > x.req.MaxBytes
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

// admit completes req, or refuses it.
func (t *Target) admit(req fetch.Request) (fetch.Request, error) {
	limits := &t.scan.limits
	refuse := func(cause fetch.Cause, err error) (fetch.Request, error) {
		return req, &fetch.Error{URL: plain.Name(req.URL), Cause: cause, Err: err}
	}
	req.Method = cmp.Or(req.Method, http.MethodGet)
	req.MaxBytes = min(cmp.Or(req.MaxBytes, limits.DocumentBytes), max(limits.DocumentBytes, limits.LargeDocumentBytes))
	req.MaxRedirects = min(cmp.Or(req.MaxRedirects, limits.Redirects), limits.Redirects)
	req.Probe = t.Probing() && (req.Method != http.MethodGet && req.Method != http.MethodHead || req.UserAgent != "" || len(req.Header) > 0)
	if err := req.Validate(); err != nil {
		return refuse(fetch.CauseBadRequest, err)
	}
	if t.isFile(req.URL) {
		return req, nil
	}
	u, err := t.resolve(req.URL)
	if err != nil {
		return refuse(fetch.CauseBadRequest, err)
	}
	if req.URL = u; t.holdsSecret(u) {
		return refuse(fetch.CauseSecret, errors.New("the URL holds a credential, so it was not requested"))
	}
	return req, nil
}

func (t *Target) isFile(url string) bool { return t.Local() && !weburl.IsAbsolute(url) }

// holdsSecret reports whether u has credentials, or a secret in its query.
func (t *Target) holdsSecret(u string) bool {
	if !strings.ContainsAny(u, "?@") {
		return false
	}
	_, query, _ := strings.Cut(u, "?")
	return t.scan.secrets.Learn(u) || t.scan.secrets.Redact(query) != query
}

func (t *Target) resolve(ref string) (string, error) {
	if path, whole := strings.CutPrefix(ref, t.scan.origin); t.scan.origin != "" && plain.IsPath(path) {
		if whole {
			return ref, nil
		}
		return t.scan.origin + ref, nil
	}
	u, err := weburl.Resolve(t.scan.origin, ref)
	if err != nil {
		return "", err
	}
	if u.User != nil && !secret.Contains(u.String()) {
		u.User = nil
	}
	return u.String(), nil
}

// spend takes one request from the limit.
func (t *Target) spend(url string) error {
	t.scan.mu.Lock()
	defer t.scan.mu.Unlock()
	return t.count(url)
}

// count is spend with scan.mu held. So that a check which
// runs away leaves enough for the others, none may take more than half.
func (t *Target) count(url string) error {
	switch s := t.scan; {
	case t.isFile(url) && t.files >= s.limits.Files:
		return &fetch.LimitError{Limit: "Files", Max: plain.Count(t.files, "file")}
	case t.isFile(url):
		t.files++
	case t.budget > 0 && t.requests >= t.budget:
		return &fetch.LimitError{Limit: "Requests", Max: plain.Count(t.budget, "request")}
	case t.budget > 0:
		t.requests++
	case s.requests >= s.limits.Requests:
		return &fetch.LimitError{Limit: "Requests", Max: plain.Count(s.requests, "request")}
	case t.most > 0 && t.requests >= t.most, len(s.metas) > 1 && 2*t.requests >= s.limits.Requests:
		return &fetch.LimitError{Limit: "Requests", Max: plain.Count(t.requests, "request") + " for one check"}
	default:
		s.requests++
		t.requests++
	}
	return nil
}
