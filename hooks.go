package agentready

import (
	"context"
	"time"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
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

	CheckStarted func(ctx context.Context, meta check.Meta)
	CheckEnded   func(ctx context.Context, meta check.Meta, took time.Duration)

	// RequestStarted and RequestEnded are called once for each hop, however many
	// checks share it and however often it is tried.
	RequestStarted func(ctx context.Context, req fetch.Request)
	RequestEnded   func(ctx context.Context, x check.Exchange)
}

// watched calls scan between the hooks for its start and its end.
func watched(ctx context.Context, hooks []Hooks, site string, scan func(context.Context, []check.Hooks) (*report.Report, error)) (*report.Report, error) {
	var inner []check.Hooks
	for _, h := range hooks {
		if h.ScanStarted != nil {
			ctx = h.ScanStarted(ctx, site)
		}
		inner = append(inner, check.Hooks{CheckStarted: h.CheckStarted, CheckEnded: h.CheckEnded, RequestStarted: h.RequestStarted, RequestEnded: h.RequestEnded})
	}
	rep, err := scan(ctx, inner)
	for _, h := range hooks {
		if h.ScanEnded != nil {
			h.ScanEnded(ctx, rep, err)
		}
	}
	return rep, err
}
