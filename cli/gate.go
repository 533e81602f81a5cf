package cli

import (
	"errors"
	"strconv"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
)

// A gate turns reports into an exit status.
type gate struct {
	failOnWarn bool
	minScore   int

	failed, unassessed bool
}

func (g *gate) register(flags flagSet) {
	flags.Func("fail-on", "exit 1 on a check with this `STATUS` or worse: warn or fail (default fail)", func(value string) error {
		if g.failOnWarn = value == "warn"; value != "warn" && value != "fail" {
			return errors.New("it is neither warn nor fail")
		}
		return nil
	})
	flags.Func("min-score", "exit 1 on a score below `N`", func(value string) (err error) {
		if g.minScore, err = strconv.Atoi(value); err != nil || g.minScore < 0 || g.minScore > 100 {
			return errors.New("it is not a whole number from 0 to 100")
		}
		return nil
	})
}

func (g *gate) add(r *report.Report) {
	for _, c := range r.Checks {
		g.failed = g.failed || c.Status == evidence.StatusFail || g.failOnWarn && c.Status == evidence.StatusWarn
	}
	g.failed = g.failed || r.Score.Valid && r.Score.Points < g.minScore
	g.unassessed = g.unassessed || r.Incomplete
}

func (g *gate) status() int {
	switch {
	case g.failed:
		return exitFailed
	case g.unassessed:
		return exitUnassessed
	}
	return exitHeld
}
