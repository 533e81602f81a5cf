package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/driver"
)

// DefaultSample is the number of links of each list that are opened by default.
const DefaultSample = 8

// SampleAll is a sample larger than any list that is read.
const SampleAll = 1_000_000

// Run is the door for this module's drivers, which alone can make a job. To run
// a check, use package agentready, or checktest in a test.
//
// It returns an error only when ctx ends. A panic in a step
// is that step's error. No goroutine outlives the call.
func Run(ctx context.Context, job driver.Job, limits Limits, checks ...Check) (driver.Result, error) {
	s, end := newScan(ctx, job, limits, checks)
	defer end()
	(&Target{scan: s}).findBase()
	result := driver.Result{Steps: make([][]evidence.Step, len(checks)), Base: s.base, Path: job.Path}
	if s.folder != nil {
		result.Host = s.folder.Host
	}
	targets, steps := make([]Target, len(checks)), make([][]running, len(checks))
	for i, meta := range s.metas {
		targets[i] = Target{scan: s, version: meta.Version, required: meta.Required || slices.Contains(job.Required, meta.ID)}
		targets[i].optional = !meta.Required && slices.Contains(job.Optional, meta.ID)
		targets[i].demanded = slices.Contains(job.Demanded, meta.ID)
		if limits.Requests == 0 && meta.Lists == 0 && s.job.Sample != SampleAll {
			targets[i].most = limits.withDefaults().Requests
		}
		steps[i] = targets[i].prepare(checks[i].Steps())
	}
	for i := range checks {
		s.work.Go(func() { result.Steps[i] = targets[i].run(i, steps[i]) })
	}
	if s.work.Wait(); ctx.Err() != nil {
		return driver.Result{}, context.Cause(ctx)
	}
	result.Requests, result.OmittedRequests = s.listRequests()
	s.publish(&result, targets)
	return result, nil
}

// A running step has its outcome from the start, as it may be shown pages before its turn.
type running struct {
	Step
	out   Outcome
	fault error // of Step.Page; guarded by out.mu
}

func (t *Target) prepare(steps []Step) []running {
	all := make([]running, len(steps))
	for i, step := range steps {
		all[i].Step, all[i].out.keep, all[i].out.version = step, t.scan.limits.Findings, t.version
		if step.Page != nil {
			t.scan.viewers = append(t.scan.viewers, &all[i])
		}
	}
	return all
}

// Show calls every [Step.Page] of the scan with doc. It is for package site.
func (t *Target) Show(ctx context.Context, doc *Document) {
	for _, step := range t.scan.viewers {
		if err := protect(func() error { return step.Page(ctx, doc, &step.out) }); err != nil {
			step.out.mu.Lock()
			step.fault = cmp.Or(step.fault, err)
			step.out.mu.Unlock()
		}
	}
}

// BuiltBy gives the report the generator that the home page names. It is for package site.
func (t *Target) BuiltBy(generator string) {
	t.scan.mu.Lock()
	defer t.scan.mu.Unlock()
	t.scan.generator = generator
}

func (t *Target) run(index int, all []running) []evidence.Step {
	ctx := t.scan.ctx
	if begin := t.scan.job.OnCheck; begin != nil {
		var ended func()
		ctx, ended = begin(ctx, index)
		defer ended()
	}
	steps := runSteps(ctx, all, t)
	if t.optional {
		excuse(steps)
	}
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

func runSteps(ctx context.Context, steps []running, target *Target) []evidence.Step {
	results := make([]evidence.Step, len(steps))
	var rest evidence.Status // of the steps after a stop
	for i := range steps {
		step, result := &steps[i], &results[i]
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

func runStep(ctx context.Context, step *running, target *Target, result *evidence.Step) {
	out, err := &step.out, ctx.Err()
	if err == nil {
		err = protect(func() error { return step.Run(ctx, target, out) })
	}
	out.mu.Lock()
	err = cmp.Or(err, step.fault)
	out.mu.Unlock()
	if _, named := errors.AsType[*fetch.Error](err); ctx.Err() != nil && !named {
		// The step may have been cut short, so its silence proves nothing.
		err = failure(ctx, target.URL(), context.Cause(ctx))
	}
	if out.evidence != nil {
		if fault := protect(func() (err error) {
			if result.Evidence, err = evidence.New(out.evidence); err != nil {
				return faultError{err}
			}
			if tabular, ok := out.evidence.(evidence.Tabular); ok {
				for _, table := range tabular.Tables() {
					if strings.Contains(result.Evidence.String(), `"`+table.Rows+`":[{`) {
						result.Tables = append(result.Tables, table)
					}
				}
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
