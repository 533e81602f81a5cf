package report

import (
	"cmp"
	"slices"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
)

// A group is the findings of one rule in one check.
type group struct {
	Rule     string
	Severity evidence.Severity
	Findings []evidence.Finding
	// Omitted is how many more the scan counted but did not keep.
	Omitted int
}

// Count is the number of findings, kept or not.
func (g group) Count() int { return len(g.Findings) + g.Omitted }

// SharedFix returns the fix that all the findings have, or "".
func (g group) SharedFix() string {
	for _, f := range g.Findings {
		if f.Fix != g.Findings[0].Fix {
			return ""
		}
	}
	return g.Findings[0].Fix
}

// first returns g with at most n findings, and the rest counted as omitted.
func (g group) first(n int) group {
	n = min(n, len(g.Findings))
	g.Findings, g.Omitted = g.Findings[:n], g.Count()-n
	return g
}

// groupsOf returns what the steps found about the target, worst first.
func groupsOf(steps ...evidence.Step) []group {
	type key struct {
		rule     string
		severity evidence.Severity
	}
	var groups []group
	index := map[key]int{}
	for _, step := range steps {
		counted := map[string]bool{}
		for _, f := range step.Findings {
			if explainsError(step, f) {
				continue
			}
			at, ok := index[key{f.Rule, f.Severity}]
			if !ok {
				at, index[key{f.Rule, f.Severity}] = len(groups), len(groups)
				groups = append(groups, group{Rule: f.Rule, Severity: f.Severity})
			}
			groups[at].Findings = append(groups[at].Findings, f)
			if !counted[f.Rule] {
				counted[f.Rule] = true
				groups[at].Omitted += omitted(step, f.Rule)
			}
		}
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(gravity(b.Severity), gravity(a.Severity)) })
	return groups
}

// omitted is Step.Omitted, kept in a range where sums of it cannot overflow.
func omitted(step evidence.Step, rule string) int { return min(max(step.Omitted[rule], 0), 1<<30) }

func gravity(s evidence.Severity) int {
	return slices.Index([]evidence.Severity{evidence.SeverityWarn, evidence.SeverityFail}, s) + 1
}

// isFault reports whether a finding of severity s costs points.
func isFault(s evidence.Severity) bool { return gravity(s) > 0 }

// explainsError reports whether f is the runner's account of why step could not
// look. It has the severity warn, but says nothing about the site's files.
func explainsError(step evidence.Step, f evidence.Finding) bool {
	return step.Status == evidence.StatusError && (f.Rule == "unreadable" || f.Rule == "internal-error")
}

// An obstacle is one reason why checks could not look. A site that is down is
// one obstacle, however many checks met it.
type obstacle struct {
	Cause    fetch.Cause
	Checks   []string
	Messages []string
	Fix      string
}

func obstaclesOf(r *Report) []obstacle {
	var obstacles []obstacle
	index, said := map[[2]string]int{}, map[string]bool{}
	for _, c := range r.Checks {
		step, ok := c.failedStep()
		if !ok {
			continue
		}
		f := explanation(step)
		key := [2]string{string(step.Cause), f.Fix}
		at, known := index[key]
		if !known {
			at, index[key] = len(obstacles), len(obstacles)
			obstacles = append(obstacles, obstacle{Cause: cmp.Or(step.Cause, fetch.CauseOther), Fix: f.Fix})
		}
		o := &obstacles[at]
		o.Checks = append(o.Checks, c.ID)
		if f.Location.Line > 0 {
			f.Message = f.Location.String() + ": " + f.Message
		}
		if f.Message != "" && !said[f.Message] {
			said[f.Message], o.Messages = true, append(o.Messages, f.Message)
		}
	}
	return obstacles
}

// failedStep returns the step that could not look.
func (c Check) failedStep() (evidence.Step, bool) {
	for _, step := range c.Steps {
		if step.Status == evidence.StatusError {
			return step, true
		}
	}
	return evidence.Step{}, false
}

// explanation returns the finding that says why step could not look, if it has one.
func explanation(step evidence.Step) evidence.Finding {
	for _, f := range step.Findings {
		if explainsError(step, f) {
			return f
		}
	}
	return evidence.Finding{}
}

// absent reports whether the target does not publish what c examines.
func (c Check) absent() bool {
	return c.Status == evidence.StatusNotApplicable ||
		len(c.Steps) > 0 && c.Steps[0].Stopped && c.Steps[0].Status == evidence.StatusWarn
}
