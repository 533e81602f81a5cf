package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/score"
)

// statuses are those that a check or a report can have, in the order shown.
func statuses() []evidence.Status {
	return []evidence.Status{evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail, evidence.StatusError, evidence.StatusNotApplicable}
}

// statusWord returns a status in at most five letters.
func statusWord(s evidence.Status) string {
	switch s {
	case evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail, evidence.StatusError:
		return string(s)
	case evidence.StatusSkipped:
		return "skip"
	case evidence.StatusNotApplicable:
		return "n/a"
	}
	return "?"
}

// statusPhrase returns a status as it reads in a sentence.
func statusPhrase(s evidence.Status) string {
	if s == evidence.StatusError {
		return "could not look"
	}
	return strings.ReplaceAll(string(s), "_", " ")
}

// severityWord reads a severity that it does not know as info, as scoring does.
func severityWord(s evidence.Severity) string {
	if isFault(s) {
		return string(s)
	}
	return string(evidence.SeverityInfo)
}

func outOf100(s score.Score) string {
	if !s.Valid {
		return "no score"
	}
	return s.String() + "/100"
}

// A tally counts findings by severity.
type tally struct{ failures, warnings, notes int }

func (t *tally) add(groups []group) {
	for _, g := range groups {
		switch g.Severity {
		case evidence.SeverityFail:
			t.failures += g.Count()
		case evidence.SeverityWarn:
			t.warnings += g.Count()
		default:
			t.notes += g.Count()
		}
	}
}

func (t tally) String() string {
	return commas(counted(t.failures, "failure"), counted(t.warnings, "warning"), counted(t.notes, "note"))
}

// counted is plain.Count, but "" for none.
func counted(n int, noun string) string { return unless0(n, plain.Count(n, noun)) }

// labelled returns "3 fixed", or "" for none.
func labelled(n int, label string) string { return unless0(n, fmt.Sprintf("%d %s", n, label)) }

func unless0(n int, s string) string {
	if n == 0 {
		return ""
	}
	return s
}

// commas joins the parts that are not empty.
func commas(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, ", ")
}

// headline says in a sentence or two what r found.
func headline(r *Report) string {
	var found tally
	blind := 0
	for _, c := range r.Checks {
		found.add(groupsOf(c.Steps...))
		if c.Status == evidence.StatusError {
			blind++
		}
	}
	var sentences []string
	switch {
	case found.failures+found.warnings > 0:
		sentences = append(sentences, found.String()+".")
	case r.Status == evidence.StatusNotApplicable:
		sentences = append(sentences, "No check applies.")
	case blind == 0:
		sentences = append(sentences, commas("Nothing to fix", found.String())+".")
	}
	switch {
	case blind > 0 && r.Score.Valid:
		sentences = append(sentences, fmt.Sprintf("Incomplete: the score leaves out %s that could not look.", plain.Count(blind, "check")))
	case blind > 0:
		sentences = append(sentences, "The scan could not look, so there is no score.")
	}
	return strings.Join(sentences, " ")
}

// remark says in a few words what c found.
func remark(c Check) string {
	if step, ok := c.failedStep(); ok {
		return fmt.Sprintf("could not look (%s)", cmp.Or(step.Cause, fetch.CauseOther))
	}
	var found tally
	found.add(groupsOf(c.Steps...))
	if l := ladderOf(c); l != nil {
		return commas(l.Reached(), found.String())
	}
	switch {
	case c.Status == evidence.StatusNotApplicable:
		return "does not apply"
	case c.absent():
		return "not published"
	}
	return found.String()
}

// place returns where a finding is, or "".
func place(at evidence.Location) string {
	if at.Line == 0 && at.Pointer != "" {
		return at.Resource + "#" + at.Pointer
	}
	return at.String()
}

func (s Suite) label() string {
	label := cmp.Or(strings.TrimSpace(s.Name+" "+s.Version), "unnamed")
	if s.Modified {
		label += " (modified)"
	}
	return label
}

// provenance says how r was made.
func provenance(r *Report) string {
	var suite, policy string
	if r.Suite.Name != "" {
		suite = "suite " + r.Suite.label()
	}
	if r.Policy.Name != "" && r.Policy != score.DefaultPolicy() {
		policy = "policy " + r.Policy.Name
	}
	return commas(strings.TrimSpace(r.Tool.Name+" "+r.Tool.Version), suite, policy, counted(len(r.Requests), "request"))
}
