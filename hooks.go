package agentready

import (
	"context"
	"time"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/driver"
	"github.com/agentready/agentready/report"
)

// Hooks watch scans, for progress, metrics and recording. Any may be nil. They
// are called concurrently, and a scan waits for them. What they get must not be
// modified, and only the report is redacted.
type Hooks struct {
	// ScanStarted gets what [Scanner.Site] returns, or a local file's path. The
	// context that it returns, which must derive from ctx, is the one that the
	// scan's other hooks and its fetcher get.
	ScanStarted func(ctx context.Context, site string) context.Context
	// ScanEnded gets the report, or nil and the error that ended the scan.
	ScanEnded func(ctx context.Context, rep *report.Report, err error)

	// CheckContext is to a check what ScanStarted is to a scan, so that spans can nest.
	// Requests are the scan's, since checks share them.
	CheckContext func(ctx context.Context, meta check.Meta) context.Context
	CheckStarted func(ctx context.Context, meta check.Meta)
	CheckEnded   func(ctx context.Context, meta check.Meta, took time.Duration)

	// RequestStarted and RequestEnded are called once for each hop, however many
	// checks share it and however often it is tried.
	RequestStarted func(ctx context.Context, req fetch.Request)
	RequestEnded   func(ctx context.Context, x check.Exchange)
}

// watch calls the hooks for a scan's start, and sets job to call those for its checks and requests.
func (s *Scanner) watch(ctx context.Context, job *driver.Job, chosen []planned) context.Context {
	for _, h := range s.hooks {
		if h.ScanStarted != nil {
			ctx = h.ScanStarted(ctx, job.Target+job.Path)
		}
		job.OnRequest = append(job.OnRequest, h.onRequest)
	}
	job.OnCheck = func(ctx context.Context, index int) (context.Context, func()) {
		meta, start := &chosen[index].meta, time.Now()
		for _, h := range s.hooks {
			if h.CheckContext != nil {
				ctx = h.CheckContext(ctx, *meta)
			}
			if h.CheckStarted != nil {
				h.CheckStarted(ctx, *meta)
			}
		}
		return ctx, func() {
			for _, h := range s.hooks {
				if h.CheckEnded != nil {
					h.CheckEnded(ctx, *meta, time.Since(start))
				}
			}
		}
	}
	return ctx
}

func (h Hooks) onRequest(ctx context.Context, req fetch.Request) (ended func(*fetch.Response, error)) {
	start := time.Now()
	if h.RequestStarted != nil {
		h.RequestStarted(ctx, req)
	}
	return func(resp *fetch.Response, err error) {
		if h.RequestEnded != nil {
			h.RequestEnded(ctx, check.Exchange{Request: req, Response: resp, Err: err, Took: time.Since(start)})
		}
	}
}
