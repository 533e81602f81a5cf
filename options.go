package agentready

import (
	"context"
	"slices"
	"time"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/driver"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

// An Option configures a [Scanner]. A mistake in one is reported by [New].
type Option func(*config)

type config struct {
	fetcher  fetch.Fetcher
	registry *check.Registry
	suite    *score.Suite
	given    []check.Check
	only     []string
	required []string
	probe    bool
	sample   int
	hooks    []Hooks
	policy   score.Policy
	limits   check.Limits
	batch    Batch

	recording recording
}

// WithFetcher makes f the only way to the outside. The default is
// [fetch.NewHTTP] with no options; call that yourself to lend an http.Client or
// to permit private addresses.
func WithFetcher(f fetch.Fetcher) Option { return func(c *config) { c.fetcher = f } }

// WithSuite chooses the checks, their versions and their weights. The default
// is checks.SuiteV2, less any checks that the registry lacks.
func WithSuite(s score.Suite) Option {
	s.Entries = slices.Clone(s.Entries)
	return func(c *config) { c.suite = &s }
}

// WithRegistry says where the ids of the suite and of [WithOnly] are looked up.
// The default is checks.Registry.
func WithRegistry(r *check.Registry) Option { return func(c *config) { c.registry = r } }

// WithCheck adds a check of your own, or configures a built-in one. If the
// suite has its id, c takes that place, with its weight and category; otherwise
// c runs after the suite's checks. Of several versions given, the one that the
// suite or [WithOnly] pins runs, or else the last.
func WithCheck(c check.Check) Option { return func(cfg *config) { cfg.given = append(cfg.given, c) } }

// WithOnly runs just the named checks: "id", "id@1" or "id@1.0.0". A bare id
// means the version that the suite pins, if it has the check. A check that is
// named is not optional.
func WithOnly(refs ...string) Option { return func(c *config) { c.only = append(c.only, refs...) } }

// WithRequired demands the subjects of optional checks, so that a site without
// one gets a warning. A check that the suite lacks is added.
func WithRequired(ids ...string) Option {
	return func(c *config) { c.required = append(c.required, ids...) }
}

// WithSample sets how many links of each list are opened: 8 by default, or up to
// [check.SampleAll]. The default limit on requests grows with it.
func WithSample(n int) Option { return func(c *config) { c.sample = n } }

// WithProbe is for sites that you answer for. It adds read-only POSTs to the
// endpoints that a site names, requests under AI agents' names, and links to other
// sites. The fetcher then gets requests with [fetch.Request.Probe] set.
func WithProbe() Option { return func(c *config) { c.probe = true } }

// WithHooks adds hooks, after any that were given before.
func WithHooks(h Hooks) Option { return func(c *config) { c.hooks = append(c.hooks, h) } }

// WithPolicy chooses how statuses become scores. The default is [score.DefaultPolicy].
func WithPolicy(p score.Policy) Option { return func(c *config) { c.policy = p } }

// WithLimits bounds each scan. Fields that are zero keep their defaults.
func WithLimits(l check.Limits) Option { return func(c *config) { c.limits = l } }

// WithBatch paces [Scanner.ScanAll]. Fields that are zero keep their defaults.
func WithBatch(b Batch) Option { return func(c *config) { c.batch = b } }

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
