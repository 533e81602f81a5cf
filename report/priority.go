package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/score"
)

const (
	// shownPriorities is how many are listed before only failures are.
	shownPriorities = 3
	// maxTried bounds the checks, and the steps of each, whose fixing is tried,
	// as each try scores the report again.
	maxTried = 100
)

// A priority is a step with faults that are not accepted, and what fixing them gives.
type priority struct {
	Check string
	// Finding is the step's worst.
	Finding evidence.Finding
	// Points is by how much the score would rise, with nothing else changed.
	Points int
	// UpTo is set when Points assumes that steps which did not run will pass.
	UpTo bool

	faults []group
	// caps is set for a failure that holds the score down.
	caps bool
	// weighted is the check's own gain times its weight, which settles a tie in Points.
	weighted float64
}

// A Task is the faults of one rule in one step, less those that are accepted.
type Task struct {
	Check string
	// Findings are those that the report keeps, of Count. There is at least one.
	Findings []evidence.Finding
	Count    int
	// Gain is by how much the score may rise once all the tasks of its step are done.
	Gain int
}

// Tasks returns all that is to be fixed in r, what does most for an agent first.
func (r *Report) Tasks() (tasks []Task) {
	for _, p := range allPriorities(r) {
		for _, g := range p.faults {
			tasks = append(tasks, Task{p.Check, g.Findings, g.Count(), p.Points})
		}
	}
	return tasks
}

func allPriorities(r *Report) []priority {
	parts, total := scoredAfresh(r)
	var all []priority
	for i, c := range r.Checks {
		for at, step := range c.Steps {
			faults := slices.DeleteFunc(groupsOf(step), func(g group) bool { return !g.stands() })
			if len(faults) == 0 {
				continue
			}
			p := priority{Check: c.ID, Finding: faults[0].Findings[0], faults: faults}
			p.caps = c.Role == score.RoleEssential && p.Finding.Severity == evidence.SeverityFail
			if total.Valid && parts[i].Score.Valid && at < maxTried {
				steps, assumed := withFixed(c.Steps, at)
				fixed := slices.Clone(parts)
				fixed[i].Status, fixed[i].Score = r.Policy.Check(steps)
				after, _ := score.Total(fixed)
				p.Points, p.UpTo = max(after.Points-total.Points, 0), assumed
				p.weighted = float64(fixed[i].Score.Points-parts[i].Score.Points) * c.Weight
			}
			all = append(all, p)
		}
	}
	slices.SortStableFunc(all, func(a, b priority) int {
		if a.caps != b.caps {
			return map[bool]int{true: -1, false: 1}[a.caps]
		}
		return cmp.Or(b.Points-a.Points, gravity(b.Finding.Severity)-gravity(a.Finding.Severity), cmp.Compare(b.weighted, a.weighted))
	})
	return all
}

// prioritiesOf returns what to fix first in a scan with several checks: the few
// steps that do most for an agent, and every other one that fails.
func prioritiesOf(r *Report) []priority {
	if len(r.Checks) < 2 {
		return nil
	}
	all := allPriorities(r)
	// What gains nothing is listed only where nothing does, as when there is no score.
	gains := slices.ContainsFunc(all, func(p priority) bool { return p.Points > 0 })
	var shown []priority
	for i, p := range all {
		if i < shownPriorities && (p.Points > 0 || !gains) || p.Finding.Severity == evidence.SeverityFail {
			shown = append(shown, p)
		}
	}
	return shown
}

// scoredAfresh returns what r's steps come to. The total is not valid if no fix can be tried.
func scoredAfresh(r *Report) (parts []score.Part, total score.Score) {
	if r.Policy.Validate() != nil || len(r.Checks) > maxTried {
		return nil, total
	}
	for _, c := range r.Checks {
		c.Status, c.Score = r.Policy.Check(c.Steps)
		parts = append(parts, c.part())
	}
	total, _ = score.Total(parts)
	return parts, total
}

// withFixed returns steps with only the accepted faults left in one, and with
// those that it cut off passing. It reports whether there were any of those.
func withFixed(steps []evidence.Step, at int) (fixed []evidence.Step, assumed bool) {
	fixed = slices.Clone(steps)
	step := &fixed[at]
	step.Status = evidence.StatusPass
	for _, f := range step.Findings {
		if f.Ignored != "" && f.Severity.Status().Worse(step.Status) {
			step.Status = f.Severity.Status()
		}
	}
	if !step.Stopped || step.Status == steps[at].Status {
		return fixed, false
	}
	step.Stopped = false
	for i := at + 1; i < len(fixed); i++ {
		if fixed[i].Status == evidence.StatusSkipped {
			fixed[i].Status, assumed = evidence.StatusPass, true
		}
	}
	return fixed, assumed
}

// Worth returns "+4", "up to +12", or "" if the fix gains nothing by itself.
func (p priority) Worth() string {
	if p.UpTo {
		return unless0(p.Points, fmt.Sprintf("up to +%d", p.Points))
	}
	return unless0(p.Points, fmt.Sprintf("+%d", p.Points))
}

// Name returns "check/rule".
func (p priority) Name() string { return p.Check + "/" + p.Finding.Rule }

// Problem says what is wrong, and how much more must be fixed to gain the points.
func (p priority) Problem() string {
	var failing []string
	others := p.faults[0].Count() - 1
	for _, g := range p.faults[1:] {
		others += g.Count()
		if g.Severity == evidence.SeverityFail {
			failing = append(failing, g.Rule)
		}
	}
	also := unless0(len(failing), "; also failing: "+commas(failing...))
	return p.Finding.Message + unless0(others, fmt.Sprintf(" (and %d more to fix with it%s)", others, also))
}

// Advice is the start of the fix. The finding itself shows all of a long one.
func (p priority) Advice() string { return plain.Clip(p.Finding.Fix, 240) }
