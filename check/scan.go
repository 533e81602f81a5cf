package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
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
	folder   *fetch.Folder // nil unless the site is served from one
	viewers  []*running    // the steps that look at pages
	work     sync.WaitGroup
	searches sync.Map
	secrets  secret.Redactor
	values   atomic.Int64 // in parsed documents

	mu        sync.Mutex
	generator string
	requests  int
	exchanges map[exchangeKey]*exchange
	documents map[*fetch.Response]*Document
	passed    []evidence.Request // the exchanges that were not kept
}

// hopsPerLink is the requests allowed for each link of a sample, as many
// redirect, and other checks read some of the same pages in other ways.
const hopsPerLink = 4

// ownLists is the samples that any walk opens, beside those of the checks' own lists.
const ownLists = 3

func newScan(ctx context.Context, job driver.Job, limits Limits, checks []Check) (_ *scan, end func()) {
	s := &scan{
		job: job, limits: limits.withDefaults(), origin: weburl.Origin(job.Target), base: "/", metas: make([]Meta, len(checks)),
		exchanges: make(map[exchangeKey]*exchange, 3*len(checks)), documents: make(map[*fetch.Response]*Document, 3*len(checks)),
	}
	if server, ok := job.Fetcher.(fetch.FolderServer); ok && s.origin != "" {
		s.folder = server.Folder(job.Target + job.Path)
	}
	if s.folder != nil {
		job.Sample = cmp.Or(job.Sample, SampleAll)
	}
	s.job.Sample = min(cmp.Or(job.Sample, DefaultSample), SampleAll)
	lists := ownLists
	for i, c := range checks {
		s.metas[i] = c.Meta()
		lists += s.metas[i].Lists
	}
	if limits.Requests == 0 {
		s.limits.Requests += lists * hopsPerLink * s.job.Sample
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
		s.documents[resp] = s.passing(resp)
		s.documents[resp].passing = false
	}
	return s.documents[resp]
}

// passing returns a Document that the scan does not keep.
func (s *scan) passing(resp *fetch.Response) *Document {
	return &Document{
		URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body, Partial: resp.Partial, Static: resp.Static,
		scan: s, passing: true,
	}
}

// maxPassed is the most transient requests that a report lists of those that
// succeeded, and again of those that did not.
const maxPassed = 300

// listRequests lists the exchanges, in an order that does not depend on timing.
func (s *scan) listRequests() (list []evidence.Request, omitted int) {
	slices.SortFunc(s.passed, compareRequests)
	listed := map[bool]int{}
	for _, r := range s.passed {
		faulty := r.Status == 0 || r.Status >= http.StatusBadRequest
		if listed[faulty]++; listed[faulty] <= maxPassed {
			list = append(list, r)
		}
	}
	omitted = len(s.passed) - len(list)
	for _, x := range s.exchanges {
		list = append(list, s.describe(x))
	}
	slices.SortFunc(list, compareRequests)
	return list, omitted
}

func compareRequests(a, b evidence.Request) int {
	if a.URL != b.URL {
		return strings.Compare(a.URL, b.URL)
	}
	return cmp.Or(cmp.Compare(a.Method, b.Method), cmp.Compare(a.Accept, b.Accept), cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)))
}

func (s *scan) describe(x *exchange) evidence.Request {
	record := evidence.Request{Method: x.req.Method, URL: x.req.URL, Accept: x.req.Accept, UserAgent: x.req.UserAgent}
	record.Retries = max(x.tries-1, 0)
	switch failed, named := errors.AsType[*fetch.Error](x.err); {
	case x.err == nil:
		record.Status, record.Bytes, record.Partial = x.resp.Status, len(x.resp.Body), x.resp.Partial
		record.ContentType, record.Location = plain.Name(x.resp.Header.Get("Content-Type")), plain.Name(x.resp.Header.Get("Location"))
		if x.resp.Partial && int64(record.Bytes) < x.req.MaxBytes {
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
	return record
}
