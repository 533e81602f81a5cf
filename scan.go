package agentready

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/meter"
	"github.com/agentready/agentready/internal/version"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

// Scan examines one site. It is [New] followed by [Scanner.Scan].
func Scan(ctx context.Context, target string, opts ...Option) (*report.Report, error) {
	s, err := New(opts...)
	if err != nil {
		return nil, err
	}
	return s.Scan(ctx, target)
}

// A Scanner examines sites and files with one set of options. It is safe for
// concurrent use, remembers nothing of one scan in the next, and needs no closing.
type Scanner struct {
	lineup  lineup
	fetcher fetch.Fetcher
	policy  score.Policy
	limits  check.Limits
	batch   Batch
	memory  *meter.Pool
}

// New returns a Scanner, or the first mistake in its options.
func New(opts ...Option) (*Scanner, error) {
	c := config{policy: score.DefaultPolicy()}
	for _, opt := range opts {
		if opt != nil {
			opt(&c)
		}
	}
	if err := cmp.Or(c.policy.Validate(), c.limits.Validate(), c.batch.validate()); err != nil {
		return nil, err
	}
	lineup, err := c.lineup()
	if err != nil {
		return nil, err
	}
	s := &Scanner{lineup: lineup, fetcher: c.fetcher, policy: c.policy, limits: c.limits, batch: c.batch.withDefaults()}
	s.memory = meter.NewPool(s.batch.MemoryBytes)
	if s.fetcher == nil {
		if s.fetcher, err = fetch.NewHTTP(fetch.HTTPOptions{}); err != nil {
			return nil, err
		}
	}
	return s, nil
}

var errNoSiteChecks = errors.New("none of the chosen checks applies to a site")

// Scan examines the site at target, which [Origin] reads.
//
// It returns an error only for a target that is no origin, for a choice of
// checks of which none applies to a site, or when ctx ends. A site that is
// unreachable or hostile gives a report, with the status error.
func (s *Scanner) Scan(ctx context.Context, target string) (*report.Report, error) {
	origin, err := Origin(target)
	if err != nil {
		return nil, err
	}
	if len(s.lineup.site) == 0 {
		return nil, errNoSiteChecks
	}
	return s.run(ctx, origin, s.fetcher, s.lineup.site, s.lineup.suite)
}

func (s *Scanner) run(ctx context.Context, target string, f fetch.Fetcher, chosen []planned, suite report.Suite) (*report.Report, error) {
	account := s.memory.Open()
	defer account.Close()

	job := check.Job{Target: target, Fetcher: f, Limits: s.limits, Checks: make([]check.Check, len(chosen))}
	for i, p := range chosen {
		job.Checks[i] = p.check
	}
	start := time.Now()
	result, err := check.Run(meter.With(ctx, account.Charge), job)
	if err != nil {
		return nil, err
	}
	rep := &report.Report{
		FormatVersion: report.FormatVersion, Target: target, Suite: suite,
		Tool:      report.Tool{Name: "agentready", Version: version.Short()},
		StartedAt: start.UTC().Truncate(time.Millisecond), DurationMS: time.Since(start).Milliseconds(),
		Checks: make([]report.Check, len(chosen)), Requests: result.Requests,
	}
	for i, p := range chosen {
		rep.Checks[i] = report.Check{
			ID: p.meta.ID, Version: p.meta.Version, Title: p.meta.Title,
			Category: p.category, Weight: p.weight, Steps: result.Steps[i],
		}
	}
	return rep, rep.Rescore(s.policy)
}
