package check

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/meter"
	"github.com/agentready/agentready/internal/pace"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/secret"
)

// A scan is what the checks of one [Run] share: each exchange, made once.
type scan struct {
	job    Job
	metas  []Meta
	limits Limits
	origin string // empty for a local file
	base   string

	ctx        context.Context
	clock      *pace.Clock     // the same as ctx
	asking     context.Context // ends at lastAnswer, when requests do
	lastAnswer time.Time
	late, over error // a request's time is up; the scan's is

	fetcher    fetch.Fetcher
	hooks      hookList
	guest      *pace.Guest
	memory     meter.Func
	quota      *quota
	secrets    secret.Redactor
	bytes      atomic.Int64 // in bodies
	values     atomic.Int64 // in parsed documents
	background sync.WaitGroup

	mu        sync.Mutex
	entries   map[exchangeKey]*entry
	documents map[*fetch.Response]*Document
	searches  map[resultKey]*search
}

// hopsPerLink is the requests allowed for each link of a sample, as many
// redirect, and other checks read some of the same pages in other ways.
const hopsPerLink = 4

func newScan(ctx context.Context, job Job) (_ *scan, end func()) {
	limits, needs := job.Limits.withDefaults(), make([]int, len(job.Checks))
	job.Sample = min(cmp.Or(job.Sample, DefaultSample), SampleAll)
	s := &scan{
		job: job, metas: make([]Meta, len(job.Checks)), origin: weburl.Origin(job.Target), base: "/",
		fetcher: job.Fetcher, hooks: job.Hooks, memory: meter.From(ctx),
		late:    &fetch.LimitError{Limit: "RequestTimeout", Max: limits.RequestTimeout.String()},
		over:    &fetch.LimitError{Limit: "ScanTimeout", Max: limits.ScanTimeout.String()},
		entries: make(map[exchangeKey]*entry, 3*len(job.Checks)), documents: make(map[*fetch.Response]*Document, 3*len(job.Checks)),
		searches: map[resultKey]*search{},
	}
	for i, c := range job.Checks {
		s.metas[i] = c.Meta()
		sampled := max(s.metas[i].Lists, 0) * hopsPerLink * job.Sample
		if needs[i] = max(cmp.Or(s.metas[i].Requests, 10)-len(s.metas[i].Paths), 1) + sampled/2; job.Limits.Requests == 0 {
			limits.Requests += sampled
		}
	}
	s.secrets.LearnPath(job.Path)
	deadline := time.Now().Add(limits.ScanTimeout)
	s.limits, s.quota, s.lastAnswer = limits, newQuota(limits.Requests, needs), deadline.Add(-limits.ScanTimeout/10)
	s.guest = pace.NewGuest(ctx, limits.RequestTimeout*3/4, s.lastAnswer)
	s.clock = pace.Start(ctx, nil, limits.ScanTimeout, deadline, s.over, s.over)
	asking, stopAsking := context.WithDeadlineCause(s.clock, s.lastAnswer, s.over)
	s.ctx, s.asking = s.clock, asking
	callOffDismissal := context.AfterFunc(asking, s.guest.Dismiss)
	return s, func() {
		callOffDismissal()
		stopAsking()
		s.clock.Stop()
		s.guest.Close()
	}
}

// document returns the one Document of a response.
func (s *scan) document(resp *fetch.Response) *Document {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.documents[resp] == nil {
		s.documents[resp] = &Document{URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body, Partial: resp.Partial, Static: resp.Static, scan: s}
	}
	return s.documents[resp]
}

// requests lists the exchanges, in an order that does not depend on timing.
func (s *scan) requests() []evidence.Request {
	made := make([]*entry, 0, len(s.entries))
	for _, e := range s.entries {
		if e.exchange != nil {
			made = append(made, e)
		}
	}
	slices.SortFunc(made, func(x, y *entry) int {
		a, b := &x.key, &y.key
		if a.url != b.url {
			return strings.Compare(a.url, b.url)
		}
		return cmp.Or(cmp.Compare(a.method, b.method), cmp.Compare(a.accept, b.accept), cmp.Compare(a.variant, b.variant), cmp.Compare(a.keep, b.keep))
	})
	list := make([]evidence.Request, len(made))
	for i, e := range made {
		key, x := &e.key, e.exchange
		record := evidence.Request{Method: key.method, URL: key.url, Accept: key.accept, UserAgent: x.req.UserAgent, Retries: x.retries}
		failed, _ := errors.AsType[*fetch.Error](x.err)
		if x.tooLarge() {
			failed = s.tooLarge(x.req)
		}
		switch {
		case failed == nil:
			record.Status, record.Bytes, record.Partial = x.resp.Status, x.size, x.resp.Partial
			record.ContentType = plain.Name(x.resp.Header.Get("Content-Type"))
			if x.resp.Partial && int64(x.size) < x.req.MaxBytes {
				record.Bytes = 0 // where it was cut depends on timing
			}
		case failed.Err == nil:
			record.Error = string(failed.Cause)
		default:
			record.Error = plain.Clip(failed.Err.Error(), maxMessage)
		}
		list[i] = record
	}
	return list
}
