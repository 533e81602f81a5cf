package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
)

// An obstacle is one reason why checks could not look, at all or at one
// document. A site that is down is one obstacle, however many checks met it.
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
		step, ok := c.obstructedStep()
		if !ok {
			continue
		}
		f := explanation(step)
		key := [2]string{string(step.Cause), f.Fix}
		at, known := index[key]
		if !known {
			at, index[key] = len(obstacles), len(obstacles)
			obstacles = append(obstacles, obstacle{Cause: causeOf(step), Fix: f.Fix})
		}
		o := &obstacles[at]
		o.Checks = append(o.Checks, c.ID)
		if f.Location.Line > 0 {
			f.Message = f.Location.String() + ": " + f.Message
		}
		if !said[f.Message] {
			said[f.Message], o.Messages = true, append(o.Messages, f.Message)
		}
	}
	return obstacles
}

func obstructed(step evidence.Step) bool {
	return step.Status == evidence.StatusError || step.Incomplete
}

// obstructedStep returns the step that could not look, or else the first that
// did without a document.
func (c Check) obstructedStep() (evidence.Step, bool) {
	at := slices.IndexFunc(c.Steps, func(s evidence.Step) bool { return s.Status == evidence.StatusError })
	if at < 0 {
		at = slices.IndexFunc(c.Steps, obstructed)
	}
	if at < 0 {
		return evidence.Step{}, false
	}
	return c.Steps[at], true
}

func causeOf(step evidence.Step) fetch.Cause { return cmp.Or(step.Cause, fetch.CauseOther) }

// couldNotLook says what an obstructed step could not do, and why.
func couldNotLook(step evidence.Step) string {
	if step.Incomplete && step.Status != evidence.StatusError {
		return fmt.Sprintf("could not read everything (%s)", causeOf(step))
	}
	return fmt.Sprintf("could not look (%s)", causeOf(step))
}

// explainsObstacle reports whether f is the runner's account of what obstructed
// step. It says nothing about the site, though older reports store it as a warning.
func explainsObstacle(step evidence.Step, f evidence.Finding) bool {
	return obstructed(step) && (f.Rule == "unreadable" || f.Rule == "internal-error")
}

// explanation returns the finding that says what obstructed step, or makes one.
func explanation(step evidence.Step) evidence.Finding {
	for _, f := range step.Findings {
		if explainsObstacle(step, f) {
			return f
		}
	}
	return evidence.Finding{Message: fmt.Sprintf("the step %q %s", stepName(step), couldNotLook(step)), Fix: causeOf(step).Advice()}
}
