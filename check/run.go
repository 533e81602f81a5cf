package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/connections"
)

// A Job says what [Run] examines, and how.
type Job struct {
	// Target is an origin such as "https://example.com", or the slash-separated
	// path of a local file, which Fetcher must then serve.
	Target  string
	Fetcher fetch.Fetcher
	Limits  Limits
	Checks  []Check

	// Path is the escaped path of the URL that was asked for, from which the base
	// is found. The default is "/".
	Path string
	// Optional holds the ids of the checks whose subjects nobody demands.
	Optional []string
	// Paths adds to [Target.Paths] those of checks that do not run.
	Paths []string
	// Probe lets the checks probe; see [Target.Probing].
	Probe bool
	// Sample is [Target.Sample]. The default is 8.
	Sample int
	Hooks  []Hooks
}

// DefaultSample is the number of links of each list that are opened by default.
const DefaultSample = 8

// SampleAll is a sample larger than any list that is read.
const SampleAll = 1_000_000

// A Result is what a [Job] found, not yet scored. It holds no secret that the
// scan detected.
type Result struct {
	// Steps holds the steps of each of the job's checks, in the same order.
	Steps [][]evidence.Step
	// Base is [Target.Base].
	Base string
	// Path is that of the job.
	Path string
	// Requests are sorted by URL.
	Requests []evidence.Request
}

// Run runs checks concurrently against one target, sharing fetches and parses
// among them. It is the layer beneath agentready.Scan, which most programs
// should call instead.
//
// It returns an error only for a faulty job or when ctx ends. A panic in a step
// is that step's error. No goroutine outlives the call.
func Run(ctx context.Context, job Job) (Result, error) {
	if job.Fetcher == nil || job.Target == "" {
		return Result{}, errors.New("check: a job needs a target and a fetcher")
	}
	if job.Sample < 0 || job.Path != "" && job.Path[0] != '/' {
		return Result{}, errors.New("check: a job's sample is negative, or its path does not start with a slash")
	}
	if err := job.Limits.Validate(); err != nil {
		return Result{}, err
	}
	ctx, hangUp := connections.Open(ctx)
	defer hangUp()
	s, end := newScan(ctx, job)
	defer end()

	result := Result{Steps: make([][]evidence.Step, len(job.Checks))}
	targets := make([]*Target, len(job.Checks))
	for i := range targets {
		targets[i] = newTarget(s, i)
	}
	var others sync.WaitGroup
	if len(targets) > 0 {
		targets[0].begin()
		for _, t := range targets[1:] {
			others.Go(func() { result.Steps[t.check] = t.run() })
		}
		result.Steps[0] = targets[0].run()
	}
	others.Wait()
	s.background.Wait()
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	result.Base, result.Requests = s.base, s.requests()
	s.publish(&result, targets)
	return result, nil
}

func (t *Target) run() []evidence.Step {
	growStack(0)
	s, start := t.scan, time.Now()
	s.hooks.checkStarted(s.ctx, s.metas[t.check])
	steps := runSteps(s.ctx, s.job.Checks[t.check].Steps(), t)
	t.settle()
	if s.quota.finish(t.check); t.Optional() {
		excuse(steps)
	}
	s.hooks.checkEnded(s.ctx, s.metas[t.check], time.Since(start))
	return steps
}

// excuse makes the steps of an optional check not apply, if its subject is absent.
func excuse(steps []evidence.Step) {
	if !slices.ContainsFunc(steps, func(s evidence.Step) bool { return s.Absent }) ||
		slices.ContainsFunc(steps, func(s evidence.Step) bool { return s.Status.Worse(evidence.StatusWarn) }) {
		return
	}
	for i := range steps {
		step := &steps[i]
		step.Status = evidence.StatusNotApplicable
		step.Findings = slices.DeleteFunc(step.Findings, func(f evidence.Finding) bool {
			if f.Severity == evidence.SeverityWarn {
				delete(step.Omitted, f.Rule)
			}
			return f.Severity == evidence.SeverityWarn
		})
	}
}

func runSteps(ctx context.Context, steps []Step, target *Target) []evidence.Step {
	results := make([]evidence.Step, len(steps))
	var rest evidence.Status // of the steps after a stop
	for i, step := range steps {
		result := &results[i]
		*result = evidence.Step{ID: step.ID, Title: step.Title, Weight: step.Weight, Status: rest, Findings: []evidence.Finding{}}
		if rest != "" {
			continue
		}
		runStep(ctx, step, target, result)
		if result.Stopped {
			if rest = evidence.StatusSkipped; result.Status == evidence.StatusNotApplicable {
				rest = evidence.StatusNotApplicable
			}
		}
	}
	return results
}

func runStep(ctx context.Context, step Step, target *Target, result *evidence.Step) {
	out := &Outcome{keep: target.scan.limits.Findings, version: target.version()}
	err := ctx.Err()
	if err == nil {
		err = protect(func() error { return step.Run(ctx, target, out) })
	}
	if _, named := errors.AsType[*fetch.Error](err); ctx.Err() != nil && !named {
		// The step may have been cut short, so its silence proves nothing.
		err = target.scan.failure(ctx, target.URL(), context.Cause(ctx))
	}
	if out.evidence != nil {
		if fault := protect(func() (err error) {
			if result.Evidence, err = evidence.New(out.evidence); err != nil {
				return faultError{err}
			}
			if tabular, ok := out.evidence.(evidence.Tabular); ok {
				result.Tables = tabular.Tables()
			}
			return nil
		}); fault != nil {
			err = fault
		}
	}
	if err == nil {
		out.fill(result)
		return
	}
	cause := reportError(out, target, err)
	out.Stop()
	out.NotApplicable()
	if out.fill(result); !target.beyondSight(err) {
		result.Status, result.Cause, result.Incomplete = evidence.StatusError, cause, false
	}
}

// beyondSight reports whether err is no more than is to be expected of a scan of
// a folder: code may answer, or an optional subject lies on another host.
func (t *Target) beyondSight(err error) bool {
	failed, ok := errors.AsType[*fetch.Error](err)
	return ok && (failed.Cause == fetch.CauseDynamic ||
		failed.Cause == fetch.CauseOffline && t.Optional() && !weburl.SameOrigin(failed.URL, t.URL()))
}

// reportError raises the finding that explains err, and returns its cause.
func reportError(out *Outcome, target *Target, err error) fetch.Cause {
	at := evidence.Location{Resource: target.URL()}
	if fault, ok := errors.AsType[faultError](err); ok {
		out.Report(ruleInternal, at, "the check failed: %v", fault.error)
		return fetch.CauseInternal
	}
	if failed, ok := errors.AsType[*fetch.Error](err); ok && failed.URL != "" {
		at.Resource = failed.URL
	}
	if placed, ok := errors.AsType[placedError](err); ok {
		at = placed.Locate()
	}
	rule, cause := ruleUnreadable, fetch.CauseOf(err)
	rule.Fix = fetch.AdviceOn(err)
	out.Report(rule, at, "%v", err)
	return cause
}

type placedError interface {
	error
	Locator
}

// A faultError is a fault of the check's or fetcher's code, not of the site.
type faultError struct{ error }

func protect(f func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = faultError{fmt.Errorf("panic: %v", r)}
		}
	}()
	return f()
}
