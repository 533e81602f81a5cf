package check

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/secret"
)

// maxInFlight is the most exchanges that one scan has open at once.
const maxInFlight = 32

// A scan is what the checks of one [Run] share: each exchange, made once.
type scan struct {
	ctx        context.Context
	target     string
	origin     string // empty for a local file
	fetcher    fetch.Fetcher
	limits     Limits
	lastAnswer time.Time // when requests end
	quota      *quota
	secrets    secret.Redactor
	bytes      atomic.Int64 // in bodies
	values     atomic.Int64 // in parsed documents
	inFlight   chan struct{}
	background sync.WaitGroup

	mu        sync.Mutex
	exchanges map[exchangeKey]*exchange
	documents map[*fetch.Response]*Document
}

func newScan(ctx context.Context, job Job) (*scan, context.CancelFunc) {
	limits := job.Limits.withDefaults()
	s := &scan{
		target: job.Target, origin: weburl.Origin(job.Target), fetcher: job.Fetcher, limits: limits,
		lastAnswer: time.Now().Add(limits.ScanTimeout - limits.ScanTimeout/10),
		quota:      newQuota(limits.Requests, job.Checks),
		inFlight:   make(chan struct{}, maxInFlight),
		exchanges:  map[exchangeKey]*exchange{},
	}
	var cancel context.CancelFunc
	s.ctx, cancel = context.WithTimeoutCause(ctx, limits.ScanTimeout, s.outOfTime())
	return s, cancel
}

func (s *scan) outOfTime() error {
	return &fetch.LimitError{Limit: "ScanTimeout", Max: s.limits.ScanTimeout.String()}
}

// document returns the one Document of a response.
func (s *scan) document(resp *fetch.Response) *Document {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.documents == nil {
		s.documents = map[*fetch.Response]*Document{}
	}
	if s.documents[resp] == nil {
		s.documents[resp] = &Document{URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body, scan: s}
	}
	return s.documents[resp]
}

// requests lists the exchanges, in an order that does not depend on timing.
func (s *scan) requests() []evidence.Request {
	list := make([]evidence.Request, 0, len(s.exchanges))
	for key, x := range s.exchanges {
		record := evidence.Request{Method: key.method, URL: key.url, Accept: key.accept}
		failed, _ := errors.AsType[*fetch.Error](x.err)
		if x.tooLarge() {
			failed = s.tooLarge(fetch.Request{MaxBytes: x.maxBytes})
		}
		switch {
		case failed == nil:
			record.Status, record.Bytes = x.resp.Status, len(x.resp.Body)
			record.ContentType = plain.Name(x.resp.Header.Get("Content-Type"))
		case failed.Err == nil:
			record.Error = string(failed.Cause)
		default:
			record.Error = plain.Clip(failed.Err.Error(), maxMessage)
		}
		list = append(list, record)
	}
	slices.SortFunc(list, func(a, b evidence.Request) int {
		return cmp.Or(cmp.Compare(a.URL, b.URL), cmp.Compare(a.Method, b.Method), cmp.Compare(a.Accept, b.Accept))
	})
	return list
}
