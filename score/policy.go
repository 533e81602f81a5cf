package score

import (
	"fmt"

	"github.com/agentready/agentready/evidence"
)

// A Policy turns the statuses of a check's steps into its score. Start from
// [DefaultPolicy] to make your own, and give it another name.
type Policy struct {
	// Name identifies the policy in reports.
	Name string `json:"name"`
	// Pass, Warn and Fail are the points, 0 to 100, for a step with that status.
	Pass float64 `json:"pass"`
	Warn float64 `json:"warn"`
	Fail float64 `json:"fail"`
	// CountSkipped gives a skipped step no points but keeps its weight.
	// Otherwise it leaves the sum.
	CountSkipped bool `json:"count_skipped"`
	// ZeroOnStop gives 0 to a check that a failure stopped, so that publishing
	// junk never beats publishing nothing.
	ZeroOnStop bool `json:"zero_on_stop"`
}

// DefaultPolicy returns the policy under which a score says how much of a check
// was achieved: an absent file earns little, and an unusable one nothing.
func DefaultPolicy() Policy {
	return Policy{Name: "default", Pass: 100, Warn: 50, CountSkipped: true, ZeroOnStop: true}
}

// JudgedOnlyPolicy returns the policy that averages only the steps that were
// judged. It is the formula of the agents-json specification's publisher.
func JudgedOnlyPolicy() Policy { return Policy{Name: "judged-only", Pass: 100, Warn: 50} }

// Validate reports an error unless 0 ≤ Fail ≤ Warn ≤ Pass ≤ 100 and Pass > 0.
func (p Policy) Validate() error {
	if 0 <= p.Fail && p.Fail <= p.Warn && p.Warn <= p.Pass && p.Pass <= 100 && p.Pass > 0 {
		return nil
	}
	return fmt.Errorf("score: policy %q needs 0 <= Fail <= Warn <= Pass <= 100, and Pass above 0", p.Name)
}

// Check returns the status and score of a check with these steps. The status is
// that of the worst step. There is no score if a step could not look, or if none
// applies.
func (p Policy) Check(steps []evidence.Step) (evidence.Status, Score) {
	status, zeroed := evidence.StatusNotApplicable, false
	var mean Mean
	for _, step := range steps {
		switch step.Status {
		case evidence.StatusPass:
			mean.add(p.Pass, step.Weight)
		case evidence.StatusWarn:
			mean.add(p.warning(step), step.Weight)
			if step.Absent && len(steps) == 1 && p.CountSkipped { // as if the steps that would judge it were skipped
				mean.add(0, 4*step.Weight)
			}
		case evidence.StatusFail:
			mean.add(p.Fail, step.Weight)
			zeroed = zeroed || p.ZeroOnStop && step.Stopped
		case evidence.StatusSkipped:
			if p.CountSkipped {
				mean.add(0, step.Weight)
			}
			continue
		case evidence.StatusError, evidence.StatusNotApplicable:
		}
		if step.Status.Worse(status) {
			status = step.Status
		}
	}
	switch {
	case status == evidence.StatusError, status == evidence.StatusNotApplicable:
		return status, Score{}
	case zeroed:
		return status, Of(0)
	}
	total := mean.Score()
	if status == evidence.StatusWarn && p.Warn < p.Pass { // rounding must not hide a warning
		total.Points = min(total.Points, 99)
	}
	return status, total
}

// warning returns the points of a step that warns, and more by the share that is sound.
func (p Policy) warning(step evidence.Step) float64 {
	if step.Share == nil {
		return p.Warn
	}
	return p.Warn + (p.Pass-p.Warn)*min(max(*step.Share, 0), 1)
}

// Overall returns the status of a report whose checks have these statuses: fail
// if any failed, and otherwise the worst.
func Overall(checks ...evidence.Status) evidence.Status {
	overall := evidence.StatusNotApplicable
	for _, status := range checks {
		if status == evidence.StatusFail {
			return status
		}
		if status.Worse(overall) {
			overall = status
		}
	}
	return overall
}
