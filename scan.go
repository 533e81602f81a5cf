package agentready

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/driver"
	"github.com/agentready/agentready/internal/formats/generator"
	"github.com/agentready/agentready/internal/guest"
	"github.com/agentready/agentready/internal/version"
	"github.com/agentready/agentready/internal/xslices"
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
	config
	lineup  lineup
	commons *guest.Commons
}

// New returns a Scanner, or the first mistake in its options.
func New(opts ...Option) (*Scanner, error) { return assemble(checks.Registry, nil, opts) }

// NewOf is like [New] for a Scanner that knows only the given checks. A program that
// calls none of New, Scan and Validate is linked without the others.
func NewOf(known []check.Check, opts ...Option) (*Scanner, error) {
	return assemble(func() *check.Registry { return new(check.Registry) }, known, opts)
}

func assemble(registry func() *check.Registry, given []check.Check, opts []Option) (*Scanner, error) {
	c := config{policy: score.DefaultPolicy(), given: slices.Clone(given)}
	for _, opt := range opts {
		if opt != nil {
			opt(&c)
		}
	}
	if c.registry == nil {
		c.registry = registry()
	}
	if err := cmp.Or(c.policy.Validate(), c.limits.Validate(), c.batch.validate()); err != nil {
		return nil, err
	}
	if c.sample < 0 {
		return nil, errors.New("the sample is negative")
	}
	lineup, err := c.choose()
	if err == nil && c.fetcher == nil {
		c.fetcher, err = fetch.NewHTTP(fetch.HTTPOptions{})
	}
	if err != nil {
		return nil, err
	}
	c.batch = c.batch.withDefaults()
	return &Scanner{c, lineup, guest.NewCommons(c.batch.PerHost, c.batch.MemoryBytes, c.batch.Concurrency)}, nil
}

// Suite returns the checks that a scan of a site runs, after all options, each
// with its exact version, category and weight.
func (s *Scanner) Suite() score.Suite {
	suite := s.lineup.suite
	suite.Entries = xslices.Map(s.lineup.site, func(p planned) score.Entry { return p.Entry })
	suite.Questions = maps.Clone(suite.Questions)
	return suite
}

// Settings describes the options, beside the checks and the fetcher, that can
// change a report. The fleet stores the words, so they do not change.
func (s *Scanner) Settings() []string {
	p := s.policy
	settings := []string{
		fmt.Sprint("sample ", cmp.Or(s.sample, check.DefaultSample)), fmt.Sprint("probe ", s.probe),
		fmt.Sprint("policy ", p.Name, " ", p.Pass, p.Warn, p.Fail, p.CountSkipped, p.ZeroOnStop),
	}
	for limit, value := range reflect.ValueOf(s.limits).Fields() {
		if !value.IsZero() { // so a limit that a later release adds changes nothing
			settings = append(settings, fmt.Sprintf("the limit %s at %v", limit.Name, value))
		}
	}
	return settings
}

var errNoSiteChecks = errors.New("none of the chosen checks applies to a site")

// Scan examines the site at target, which [Scanner.Site] reads. With a path, such
// as "example.com/project/", it is the site under that path. The path's own
// redirects are followed first, and a page then stands for its folder.
//
// It returns an error only for a target that is no origin, for a choice of
// checks of which none applies to a site, or when ctx ends. A site that is
// unreachable or hostile gives a report, with the status error.
func (s *Scanner) Scan(ctx context.Context, target string) (*report.Report, error) {
	site, err := s.Site(target)
	if err != nil {
		return nil, err
	}
	if len(s.lineup.site) == 0 {
		return nil, errNoSiteChecks
	}
	return s.scan(ctx, site)
}

func (s *Scanner) scan(ctx context.Context, site string) (*report.Report, error) {
	origin := weburl.Origin(site)
	job := driver.Job{Target: origin, Path: site[len(origin):], Fetcher: s.fetcher, Paths: s.lineup.paths}
	return s.run(ctx, job, s.lineup.site, s.lineup.suite)
}

// run completes job with the chosen checks, and scores what they find.
func (s *Scanner) run(ctx context.Context, job driver.Job, chosen []planned, suite score.Suite) (rep *report.Report, err error) {
	job.Probe, job.Sample, job.Commons, job.Demanded = s.probe, s.sample, s.commons, s.required
	checks := make([]check.Check, len(chosen))
	for i, p := range chosen {
		if checks[i] = p.check; p.Role == score.RoleOptional {
			job.Optional = append(job.Optional, p.ID)
		} else if p.demanded {
			job.Required = append(job.Required, p.ID)
		}
	}
	ctx, start := s.watch(ctx, &job, chosen), time.Now()
	result, err := s.recording.run(ctx, job, s.limits, checks)
	if err == nil {
		rep = newReport(job, result, chosen, suite)
		rep.StartedAt, rep.DurationMS = start.UTC().Truncate(time.Millisecond), time.Since(start).Milliseconds()
		err = rep.Rescore(s.policy)
	}
	for _, h := range s.hooks {
		if h.ScanEnded != nil {
			h.ScanEnded(ctx, rep, err)
		}
	}
	return rep, err
}

func newReport(job driver.Job, result driver.Result, chosen []planned, suite score.Suite) *report.Report {
	rep := &report.Report{
		FormatVersion: report.FormatVersion, Target: job.Target, Generator: result.Generator,
		Suite:  report.Suite{Name: suite.Name, Version: suite.Version, Modified: suite.Modified},
		Tool:   report.Tool{Name: "agentready", Version: version.Short()},
		Checks: make([]report.Check, len(chosen)), Requests: result.Requests, OmittedRequests: result.OmittedRequests, Host: result.Host,
	}
	if result.Base != "/" {
		rep.Base = result.Base
	}
	if result.Path != rep.Base {
		rep.Path = result.Path
	}
	for i, p := range chosen {
		rep.Checks[i] = report.Check{
			ID: p.ID, Version: p.Version, Title: p.meta.Title,
			Category: p.Category, Weight: p.Weight, Role: p.Role, Steps: result.Steps[i],
		}
		for _, step := range result.Steps[i] {
			for j, f := range step.Findings {
				if advice := generator.Advice(rep.Generator, p.ID, f.Rule); advice != "" {
					step.Findings[j].Fix += " " + advice
				}
			}
		}
	}
	for name, question := range suite.Questions { // Rescore puts them in order
		rep.Categories = append(rep.Categories, report.Category{Name: name, Question: question})
	}
	return rep
}
