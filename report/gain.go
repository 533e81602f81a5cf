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
	shownGains = 3
	// maxTried bounds the steps tried in one check, as each try rescores it.
	maxTried = 100
)

// A gain is what fixing every finding of one step adds to the overall score.
type gain struct {
	Check string
	// Points is by how much the score would rise, with nothing else changed.
	Points int
	// UpTo is set when Points assumes that steps which did not run will pass.
	UpTo bool
	// Finding is the step's worst, and Others the number that must go with it.
	Finding evidence.Finding
	Others  int

	exact float64
}

// bestGains returns the few steps of a scan with several checks whose fixing
// gains the most.
func bestGains(r *Report) []gain {
	if len(r.Checks) < 2 || r.Policy.Validate() != nil {
		return nil
	}
	var overall score.Mean
	scores := make([]score.Score, len(r.Checks))
	for i, c := range r.Checks {
		_, scores[i] = r.Policy.Check(c.Steps)
		overall.Add(scores[i], c.Weight)
	}
	var gains []gain
	for i, c := range r.Checks {
		for at, step := range c.Steps[:min(len(c.Steps), maxTried)] {
			groups := groupsOf(step)
			if !scores[i].Valid || len(groups) == 0 || !isFault(groups[0].Severity) {
				continue
			}
			steps, upTo := withFixed(c.Steps, at)
			_, better := r.Policy.Check(steps)
			then := overall
			then.Add(scores[i], -c.Weight)
			then.Add(better, c.Weight)
			var found tally
			found.add(groups)
			if points := then.Score().Points - overall.Score().Points; points > 0 {
				gains = append(gains, gain{
					Check: c.ID, Points: points, UpTo: upTo,
					Finding: groups[0].Findings[0], Others: found.failures + found.warnings - 1,
					exact: float64(better.Points-scores[i].Points) * c.Weight,
				})
			}
		}
	}
	slices.SortStableFunc(gains, func(a, b gain) int { return cmp.Compare(b.exact, a.exact) })
	return gains[:min(len(gains), shownGains)]
}

// withFixed returns steps with one passing, and with those that it cut off
// passing too. It reports whether there were any of those.
func withFixed(steps []evidence.Step, at int) (fixed []evidence.Step, assumed bool) {
	fixed = slices.Clone(steps)
	fixed[at].Status, fixed[at].Stopped = evidence.StatusPass, false
	for i := at + 1; steps[at].Stopped && i < len(fixed); i++ {
		if fixed[i].Status == evidence.StatusSkipped {
			fixed[i].Status, assumed = evidence.StatusPass, true
		}
	}
	return fixed, assumed
}

// Worth returns "+4" or "up to +12".
func (g gain) Worth() string {
	if g.UpTo {
		return fmt.Sprintf("up to +%d", g.Points)
	}
	return fmt.Sprintf("+%d", g.Points)
}

// Problem says what is wrong, and how much more must be fixed to gain the points.
func (g gain) Problem() string {
	if g.Others == 0 {
		return g.Finding.Message
	}
	return fmt.Sprintf("%s (and %d more to fix with it)", g.Finding.Message, g.Others)
}

// Advice is the start of the fix. The finding itself shows all of a long one.
func (g gain) Advice() string { return plain.Clip(g.Finding.Fix, 240) }
