package check

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/driver"
	"github.com/agentready/agentready/internal/guest"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/secret"
)

// A scan is what the checks of one [Run] share: a counter of requests, each
// exchange and search made once, and their dealings with hosts.
type scan struct {
	job    driver.Job
	metas  []Meta
	limits Limits
	origin string // empty for a local file
	base   string

	ctx      context.Context
	guest    *guest.Guest
	work     sync.WaitGroup
	searches sync.Map
	secrets  secret.Redactor
	values   atomic.Int64 // in parsed documents

	mu        sync.Mutex
	requests  int
	exchanges map[exchangeKey]*exchange
	documents map[*fetch.Response]*Document
}

// hopsPerLink is the requests allowed for each link of a sample, as many
// redirect, and other checks read some of the same pages in other ways.
const hopsPerLink = 4

func newScan(ctx context.Context, job driver.Job, limits Limits, checks []Check) (_ *scan, end func()) {
	job.Sample = min(cmp.Or(job.Sample, DefaultSample), SampleAll)
	s := &scan{
		job: job, limits: limits.withDefaults(), origin: weburl.Origin(job.Target), base: "/", metas: make([]Meta, len(checks)),
		exchanges: make(map[exchangeKey]*exchange, 3*len(checks)), documents: make(map[*fetch.Response]*Document, 3*len(checks)),
	}
	for i, c := range checks {
		if s.metas[i] = c.Meta(); limits.Requests == 0 {
			s.limits.Requests += s.metas[i].Lists * hopsPerLink * job.Sample
		}
	}
	s.secrets.LearnPath(job.Path)

	limits = s.limits
	over, judging := &fetch.LimitError{Limit: "ScanTimeout", Max: limits.ScanTimeout.String()}, limits.ScanTimeout/10
	ctx, cancel := context.WithCancelCause(ctx)
	s.guest = job.Commons.Admit(ctx, guest.Terms{
		Time: limits.ScanTimeout - judging, Over: over,
		TimePerTry: limits.RequestTimeout, Late: &fetch.LimitError{Limit: "RequestTimeout", Max: limits.RequestTimeout.String()},
		Bytes: limits.ScanBytes, Full: &fetch.LimitError{Limit: "ScanBytes", Max: plain.Bytes(limits.ScanBytes) + " in one scan"},
		OwnConnections: true,
	})
	s.ctx = scanContext{ctx, s.guest}
	callOff := context.AfterFunc(s.guest, func() {
		_ = guest.Sleep(ctx, judging) // it ends early only if the scan does
		cancel(over)
	})
	return s, func() {
		callOff()
		cancel(nil)
		s.guest.Close()
	}
}

// A scanContext gives steps the time at which requests end as their deadline.
type scanContext struct {
	context.Context
	guest *guest.Guest
}

func (c scanContext) Deadline() (time.Time, bool) { return c.guest.Deadline() }

// isOwn reports whether ctx ends only when the scan does.
func (s *scan) isOwn(ctx context.Context) bool { return ctx.Done() == s.ctx.Done() }

// document returns the one Document of a response.
func (s *scan) document(resp *fetch.Response) *Document {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.documents[resp] == nil {
		s.documents[resp] = &Document{URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body, Partial: resp.Partial, Static: resp.Static, scan: s}
	}
	return s.documents[resp]
}

// listRequests lists the exchanges, in an order that does not depend on timing.
func (s *scan) listRequests() []evidence.Request {
	keys := slices.AppendSeq(make([]exchangeKey, 0, len(s.exchanges)), maps.Keys(s.exchanges))
	slices.SortFunc(keys, func(a, b exchangeKey) int {
		if a.url != b.url {
			return strings.Compare(a.url, b.url)
		}
		return cmp.Or(cmp.Compare(a.method, b.method), cmp.Compare(a.accept, b.accept), cmp.Compare(a.variant, b.variant), cmp.Compare(a.keep, b.keep))
	})
	list := make([]evidence.Request, len(keys))
	for i, key := range keys {
		x := s.exchanges[key]
		record := evidence.Request{Method: key.method, URL: key.url, Accept: key.accept, UserAgent: x.req.UserAgent, Retries: max(x.tries-1, 0)}
		failed, named := errors.AsType[*fetch.Error](x.err)
		switch {
		case x.err == nil:
			record.Status, record.Bytes, record.Partial = x.resp.Status, x.size, x.resp.Partial
			record.ContentType = plain.Name(x.resp.Header.Get("Content-Type"))
			if x.resp.Partial && int64(x.size) < x.req.MaxBytes {
				record.Bytes = 0 // where it was cut depends on timing
			}
		case x.tooLarge():
			record.Error = s.tooLarge(x.req).Err.Error()
		case !named:
			record.Error = x.err.Error()
		case failed.Err == nil:
			record.Error = string(failed.Cause)
		default:
			record.Error = plain.Clip(failed.Err.Error(), maxMessage)
		}
		list[i] = record
	}
	return list
}
