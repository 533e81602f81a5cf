package check

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/plain"
)

// Requests with the same exchangeKey get one answer.
type exchangeKey struct {
	method, url, accept string
	variant             string // all else that sets a probe or a repeat apart
	keep                keeping
}

// A keeping is what a scan holds on to of a body.
type keeping uint8

const (
	keepBody keeping = iota
	keepOutline
	keepNothing
)

func keyOf(req fetch.Request, keep keeping) exchangeKey {
	key := exchangeKey{method: req.Method, url: req.URL, accept: req.Accept, keep: keep}
	if req.Probe || req.Repeat != 0 {
		key.variant = fmt.Sprintf("%09d %q %q %q", req.Repeat, req.UserAgent, req.Body, req.Header)
	}
	return key
}

// An entry is all that a scan knows of one exchangeKey.
type entry struct {
	key      exchangeKey
	number   int       // in the order made, from 0
	exchange *exchange // nil until it is begun; guarded by scan.mu

	// These are guarded by quota.mu.
	asked  bool
	round  int  // in which it was first asked for
	common bool // set aside in the first round, and so free
}

func (s *scan) entry(key exchangeKey) *entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.entries[key]
	if e == nil {
		e = &entry{key: key, number: len(s.entries)}
		s.entries[key] = e
	}
	return e
}

// An exchange is one hop of a request, under way or done.
type exchange struct {
	req   fetch.Request
	keep  keeping
	rank  atomic.Int32 // of the first check that wants it, as those are served first
	begun time.Time
	done  chan struct{}

	resp    *fetch.Response
	err     error
	size    int // of the body, kept or not
	retries int
	lost    bool // a try was
}

// answer returns the one answer that this scan has to a hop. Only a body that
// an earlier request did not read far enough is asked for twice.
func (s *scan) answer(ctx context.Context, req fetch.Request, keep keeping, rank int) (*fetch.Response, error) {
	for {
		x, first := s.exchange(req, keep, rank)
		// The exchange runs on the scan's context, so that one step's own
		// deadline cannot spoil it for another.
		if first && ctx == s.ctx {
			s.complete(x, s.turn(x))
		} else if first {
			s.background.Go(func() { s.complete(x, s.turn(x)) })
		}
		switch {
		case !x.wait(ctx):
			return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseTimeout, Err: context.Cause(ctx)}
		case x.outgrown(req):
			continue
		case x.tooLarge(), x.err == nil && !req.Partial && (x.resp.Partial || int64(x.size) > req.MaxBytes):
			return nil, s.tooLarge(req)
		}
		return x.resp, x.err
	}
}

// exchange returns the exchange for req. If it is the first, the caller must complete it.
func (s *scan) exchange(req fetch.Request, keep keeping, rank int) (x *exchange, first bool) {
	e := s.entry(keyOf(req, keep))
	s.mu.Lock()
	defer s.mu.Unlock()
	if x = e.exchange; x != nil && !x.outgrown(req) {
		x.hurry(rank)
		return x, false
	}
	if x != nil { // so that the second answer serves both
		req.Partial, req.MaxBytes, req.Enough = req.Partial || x.req.Partial, max(req.MaxBytes, x.req.MaxBytes), nil
	}
	x = &exchange{req: req, keep: keep, begun: time.Now(), done: make(chan struct{})}
	x.rank.Store(int32(rank))
	e.exchange = x
	return x, true
}

func (x *exchange) hurry(rank int) { x.rank.Store(min(x.rank.Load(), int32(rank))) }

func (x *exchange) finished() bool { return isClosed(x.done) }

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func (x *exchange) wait(ctx context.Context) bool {
	if x.finished() {
		return true
	}
	select {
	case <-x.done:
	case <-ctx.Done():
	}
	return x.finished()
}

// mayLeadOn reports whether a finished exchange may call for another: it is a
// redirect, or its body was cut.
func (x *exchange) mayLeadOn() bool {
	return x.tooLarge() || x.resp != nil && (x.resp.Status/100 == 3 || x.resp.Partial)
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
	case int64(x.size) < x.req.MaxBytes:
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

// forget drops the body of a visit, unless a refusal or a challenge is to be
// judged by it, and returns how many bytes that frees.
func (s *scan) forget(x *exchange) int {
	if x.keep == keepBody || x.resp.Status == http.StatusForbidden || Challenger(x.resp) != "" {
		return 0
	}
	whole := x.resp
	x.resp = &fetch.Response{URL: whole.URL, Status: whole.Status, Partial: whole.Partial, Static: whole.Static, Header: http.Header{}}
	for _, name := range [...]string{"Content-Type", "Location"} {
		if values := whole.Header[name]; values != nil {
			x.resp.Header[name] = values
		}
	}
	if x.keep == keepOutline && whole.Status/100 == 2 {
		s.document(x.resp).outline = outline(whole.Body)
	}
	return len(whole.Body)
}
