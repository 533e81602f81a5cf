package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
)

// A group is the findings of one rule in one check. They are copies of the report's.
type group struct {
	Rule     string
	Severity evidence.Severity
	// Ignored is the reason for which they are accepted, if they are.
	Ignored  string
	Findings []evidence.Finding
	// Omitted is how many more the scan counted but did not keep.
	Omitted int
}

// Count is the number of findings, kept or not.
func (g group) Count() int { return len(g.Findings) + g.Omitted }

// stands reports whether g is of faults that the owner has not accepted.
func (g group) stands() bool { return isFault(g.Severity) && g.Ignored == "" }

// Label returns the severity, or "accepted".
func (g group) Label() string {
	if g.Ignored != "" {
		return "accepted"
	}
	return severityWord(g.Severity)
}

// hoistFix takes from g's findings the fix that all of them have, if any, and returns it.
func (g group) hoistFix() string {
	shared := g.Findings[0].Fix
	if slices.ContainsFunc(g.Findings, func(f evidence.Finding) bool { return f.Fix != shared }) {
		return ""
	}
	for i := range g.Findings {
		g.Findings[i].Fix = ""
	}
	return shared
}

// first returns g with at most n findings, and the rest counted as omitted.
func (g group) first(n int) group {
	n = min(n, len(g.Findings))
	g.Findings, g.Omitted = g.Findings[:n], g.Count()-n
	return g
}

// settled returns findings without the fixes and source lines, which only help to act on them.
func settled(findings []evidence.Finding) []evidence.Finding {
	findings = slices.Clone(findings)
	for i := range findings {
		findings[i].Fix, findings[i].Location.Excerpt = "", ""
	}
	return findings
}

// groupsOf returns what the steps found about the target: worst first, and what
// is accepted last.
func groupsOf(steps ...evidence.Step) []group {
	type key struct {
		rule, ignored string
		severity      evidence.Severity
	}
	var groups []group
	index := map[key]int{}
	for _, step := range steps {
		// What was not kept of a rule is accepted only if all that was kept is.
		owners := map[string]int{}
		for _, f := range step.Findings {
			if explainsObstacle(step, f) {
				continue
			}
			k := key{f.Rule, f.Ignored, f.Severity}
			at, ok := index[k]
			if !ok {
				at, index[k] = len(groups), len(groups)
				groups = append(groups, group{Rule: f.Rule, Severity: f.Severity, Ignored: f.Ignored})
			}
			groups[at].Findings = append(groups[at].Findings, f)
			if owner, owned := owners[f.Rule]; !owned || groups[owner].Ignored != "" {
				owners[f.Rule] = at
			}
		}
		for rule, at := range owners {
			groups[at].Omitted += omitted(step, rule)
		}
	}
	slices.SortStableFunc(groups, func(a, b group) int {
		return cmp.Or(min(len(a.Ignored), 1)-min(len(b.Ignored), 1), gravity(b.Severity)-gravity(a.Severity))
	})
	return groups
}

// omitted is Step.Omitted, kept in a range where sums of it cannot overflow.
func omitted(step evidence.Step, rule string) int { return min(max(step.Omitted[rule], 0), 1<<30) }

func gravity(s evidence.Severity) int {
	return slices.Index([]evidence.Severity{evidence.SeverityWarn, evidence.SeverityFail}, s) + 1
}

// isFault reports whether a finding of severity s costs points.
func isFault(s evidence.Severity) bool { return gravity(s) > 0 }

// A record is one line of the flat formats: a finding, a count of those that were not
// kept, or what obstructed a step.
type record struct {
	evidence.Finding
	step  string
	count int
}

// obstacleSeverity is that of a record of what obstructed a step.
const obstacleSeverity = evidence.Severity(evidence.StatusError)

func (c Check) records() (all []record) {
	for _, step := range c.Steps {
		if obstructed(step) {
			f := explanation(step)
			f.Severity = obstacleSeverity
			all = append(all, record{f, step.ID, 1})
		}
		for _, g := range groupsOf(step) {
			for _, f := range g.Findings {
				all = append(all, record{f, step.ID, 1})
			}
			if g.Omitted > 0 {
				rest := evidence.Finding{Rule: g.Rule, Severity: g.Severity, Message: andMore(g.Omitted), Ignored: g.Ignored}
				all = append(all, record{rest, step.ID, g.Omitted})
			}
		}
	}
	return all
}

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

// Obstacle returns the first reason for which r is incomplete, with a sentence that
// may quote the site. Both are empty if there is none.
func (r *Report) Obstacle() (cause fetch.Cause, message string) {
	for _, c := range r.Checks {
		if step, ok := c.obstructedStep(); ok {
			return causeOf(step), explanation(step).Message
		}
	}
	return "", ""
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
		return fmt.Sprintf("could not read everything (%s)", inWords(causeOf(step)))
	}
	return fmt.Sprintf("could not look (%s)", inWords(causeOf(step)))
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
