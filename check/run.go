package check

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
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
}

// A Result is what a [Job] found, not yet scored. It holds no secret that the
// scan detected.
type Result struct {
	// Steps holds the steps of each of the job's checks, in the same order.
	Steps [][]evidence.Step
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
	if err := job.Limits.Validate(); err != nil {
		return Result{}, err
	}
	ctx, hangUp := connections.Open(ctx)
	defer hangUp()
	s, cancel := newScan(ctx, job)
	defer cancel()

	result := Result{Steps: make([][]evidence.Step, len(job.Checks))}
	run := func(i int) {
		target := &Target{scan: s, check: i}
		result.Steps[i] = runSteps(s.ctx, job.Checks[i].Steps(), target)
		target.prefetches.Wait()
		s.quota.finish(i)
	}
	var others sync.WaitGroup
	for i := 1; i < len(job.Checks); i++ {
		others.Go(func() { run(i) })
	}
	if len(job.Checks) > 0 {
		run(0)
	}
	others.Wait()
	s.background.Wait()
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	result.Requests = s.requests()
	s.publish(&result)
	return result, nil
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
	out := &Outcome{keep: target.scan.limits.Findings}
	err := ctx.Err()
	if err == nil {
		err = protect(func() error { return step.Run(ctx, target, out) })
	}
	if _, named := errors.AsType[*fetch.Error](err); ctx.Err() != nil && !named {
		// The step may have been cut short, so its silence proves nothing.
		err = &fetch.Error{URL: target.URL(), Cause: fetch.CauseTimeout, Err: context.Cause(ctx)}
	}
	if out.evidence != nil {
		if fault := protect(func() (err error) {
			if result.Evidence, err = evidence.New(out.evidence); err != nil {
				return faultError{err}
			}
			return nil
		}); fault != nil {
			err = fault
		}
	}
	if err != nil {
		result.Cause = reportError(out, target, err)
	}
	out.fill(result)
	if err != nil {
		result.Status, result.Stopped = evidence.StatusError, true
	}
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
	rule.Fix = cause.Advice()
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
