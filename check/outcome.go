package check

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/guest"
	"github.com/agentready/agentready/internal/likeness"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/secret"
)

// A Locator is a place to report at: a [*Document], a tree.Node, a
// *tree.SyntaxError or an [evidence.Location].
type Locator interface {
	Locate() evidence.Location
}

// An Outcome collects what one step finds. A step that reports nothing passes.
// Only Report is safe for concurrent use.
type Outcome struct {
	mu            sync.Mutex
	keep          int
	version       string // of the check, if it is being run
	conclusion    string
	absent        bool
	missed        fetch.Cause // why the step is incomplete
	findings      []evidence.Finding
	seen          map[evidence.Finding]bool
	counts        map[string]int
	marks         map[string][]byte
	worst         evidence.Status
	evidence      evidence.Value
	stopped       bool
	notApplicable bool
	untold        bool
	share         *float64
}

// maxMessage is the most characters of a message, a fix, or a string in evidence.
const maxMessage = 2000

// maxMarks is the most omitted findings of a rule that get a mark.
const maxMarks = 2000

// Report raises a finding of rule at a place, which may be nil. The message is
// formatted as by [fmt.Sprintf], except that long string arguments are
// shortened. Secrets and control characters are dealt with later, so a site's
// text can be passed as it is. A finding that was already reported is dropped,
// and those beyond [Limits.Findings] are only counted. A rule that the check's
// version does not have raises nothing.
func (o *Outcome) Report(rule Rule, at Locator, format string, args ...any) {
	if o.version != "" && !rule.in(o.version) {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.counts == nil {
		o.counts, o.marks, o.seen = map[string]int{}, map[string][]byte{}, map[evidence.Finding]bool{}
	}
	if status := rule.Severity.Status(); status.Worse(o.worst) {
		o.worst = status
	}
	omitted := o.counts[rule.ID] - cmp.Or(o.keep, defaultFindings)
	if omitted >= maxMarks {
		o.counts[rule.ID]++
		return
	}
	finding := evidence.Finding{Rule: rule.ID, Severity: rule.Severity, Message: sprintf(format, args...), Fix: rule.Fix}
	finding.Link, finding.Edits = rule.link, rule.edits
	if at != nil {
		finding.Location = at.Locate()
	}
	if omitted >= 0 {
		mark := likeness.Mark(secret.Redact(finding.Location.Resource), finding.Location.Pointer, plain.Line(secret.Redact(finding.Message)))
		o.counts[rule.ID]++
		o.marks[rule.ID] = append(o.marks[rule.ID], mark...)
	} else if !o.isRepeat(finding) {
		o.counts[rule.ID]++
		o.findings = append(o.findings, finding)
	}
}

// isRepeat reports whether f was reported before, and remembers it.
func (o *Outcome) isRepeat(f evidence.Finding) bool {
	if at := &f.Location; at.Line > 0 { // through YAML aliases, one place has many pointers and no end
		at.Pointer, at.EndLine, at.EndColumn, f.Edits = "", 0, 0, evidence.Edits{}
	}
	repeat := o.seen[f]
	o.seen[f] = true
	return repeat
}

// Record sets the step's evidence. The value is encoded when the step returns,
// even with an error, so a pointer can be recorded first and filled in after.
func (o *Outcome) Record(v evidence.Value) { o.evidence = v }

// Stop ends the check when this step returns, because there is nothing more to
// examine. The later steps are skipped, or are not applicable if this one is.
func (o *Outcome) Stop() { o.stopped = true }

// NotApplicable says that the step does not concern this target. A warning or
// failure overrides it.
func (o *Outcome) NotApplicable() { o.notApplicable = true }

// Absent says that the target does not publish the check's subject. The step
// warns and stops as it sees fit. If the check is [Target.Optional] and nothing
// fails, the check does not apply, and keeps only its notes and evidence.
func (o *Outcome) Absent() { o.absent = true }

// Incomplete says that the step goes on without a document, for the reason err.
// If that is [fetch.Transient] or [Exhausted] the report is incomplete, since a
// later scan may find more. The step should also report what it did without.
func (o *Outcome) Incomplete(err error) {
	if err != nil && o.missed == "" && (fetch.Transient(err) || Exhausted(err)) {
		o.missed = fetch.CauseOf(err)
	}
}

// Exhausted reports whether err says that the scan's own time, requests or bytes ran out,
// or that the host asked for a longer pause than a scan waits.
func Exhausted(err error) bool {
	passed, ok := errors.AsType[*fetch.LimitError](err)
	return errors.Is(err, guest.ErrPaused) || ok && slices.Contains([]string{"ScanTimeout", "ScanBytes", "Requests"}, passed.Limit)
}

// CannotTell says that the step could see none of what it judges, for a reason that
// will not pass. It does not apply, and its category's answer is not "yes".
func (o *Outcome) CannotTell() { o.untold, o.notApplicable = true, true }

// Share says how many of the things that the step judged are sound. A warning
// then costs by the rest.
func (o *Outcome) Share(sound, all int) {
	if all > 0 {
		o.share = new(math.Floor(1000*float64(min(max(sound, 0), all))/float64(all)) / 1000)
	}
}

// Conclude says in a few words what the step established, for the top of a
// report: "all 5 pages have text without JavaScript". It formats as
// [Outcome.Report] does.
func (o *Outcome) Conclude(format string, args ...any) { o.conclusion = sprintf(format, args...) }

func sprintf(format string, args ...any) string {
	if false {
		_ = fmt.Sprintf(format, args...) // so that go vet checks the callers' formats
	}
	short := slices.Clone(args)
	for i, arg := range short {
		if s, ok := arg.(string); ok && len(s) > plain.NameLength*2 {
			short[i] = plain.Clip(s, plain.NameLength*2)
		}
	}
	return strings.Clone(plain.Clip(plain.Rejoin(fmt.Sprintf(format, short...)), maxMessage))
}

func (o *Outcome) status() evidence.Status {
	switch {
	case o.worst.Worse(evidence.StatusPass):
		return o.worst
	case o.notApplicable:
		return evidence.StatusNotApplicable
	}
	return evidence.StatusPass
}

// fill copies the outcome into step.
func (o *Outcome) fill(step *evidence.Step) {
	o.mu.Lock()
	defer o.mu.Unlock()
	step.Status, step.Stopped = o.status(), o.stopped
	step.Absent, step.Conclusion, step.Share, step.CannotTell = o.absent, o.conclusion, o.share, o.untold
	step.Incomplete, step.Cause = o.missed != "", o.missed
	step.Findings = append(step.Findings, o.findings...)
	slices.SortStableFunc(step.Findings, func(a, b evidence.Finding) int {
		return cmp.Or(
			cmp.Compare(a.Location.Resource, b.Location.Resource),
			cmp.Compare(a.Location.Line, b.Location.Line),
			cmp.Compare(a.Location.Column, b.Location.Column),
			cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Message, b.Message),
		)
	})
	for rule, count := range o.counts {
		if count > o.keep {
			if step.Omitted == nil {
				step.Omitted, step.Marks = map[string]int{}, map[string]string{}
			}
			step.Omitted[rule], step.Marks[rule] = count-o.keep, string(o.marks[rule])
		}
	}
}
