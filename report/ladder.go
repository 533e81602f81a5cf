package report

import (
	"cmp"
	"strings"

	"github.com/agentready/agentready/evidence"
)

// A ladder is the part of the agent-executability check's evidence that is
// drawn. It is declared again here because this package imports no check.
type ladder struct {
	Level     string   `json:"level"`
	Next      string   `json:"next"`
	Rungs     []rung   `json:"rungs"`
	Manifests []string `json:"manifests"`
}

type rung struct {
	Level     string   `json:"level"`
	Title     string   `json:"title"`
	State     string   `json:"state"`
	Heuristic bool     `json:"heuristic"`
	Seen      []string `json:"seen"`
	Missing   []string `json:"missing"`
}

// Kind implements [evidence.Value].
func (ladder) Kind() string { return "agent-executability/ladder" }

// ladderOf returns the ladder in c's evidence, or nil.
func ladderOf(c Check) *ladder {
	for _, step := range c.Steps {
		if l, ok := evidence.As[ladder](step.Evidence); ok && len(l.Rungs) > 0 {
			return &l
		}
	}
	return nil
}

// Reached returns "reaches L2" or "reaches no level".
func (l *ladder) Reached() string {
	if l.Level == "none" {
		return "reaches no level"
	}
	return "reaches " + cmp.Or(l.Level, "no level")
}

// Obstacle returns the index of the rung at which the climb ends, or -1.
func (l *ladder) Obstacle() int {
	for i, r := range l.Rungs {
		if r.State != "met" && r.State != "not_applicable" {
			return i
		}
	}
	return -1
}

// Status is the status whose colour the rung has.
func (r rung) Status() evidence.Status {
	switch r.State {
	case "met":
		return evidence.StatusPass
	case "not_met":
		return evidence.StatusWarn
	case "not_applicable":
		return evidence.StatusNotApplicable
	}
	return evidence.StatusError
}

// Mark is one character that shows the state.
func (r rung) Mark() string {
	switch r.Status() {
	case evidence.StatusPass:
		return "✓"
	case evidence.StatusWarn:
		return "✗"
	case evidence.StatusNotApplicable:
		return "–"
	}
	return "?"
}

// Verdict is the state in words.
func (r rung) Verdict() string {
	verdict := strings.ReplaceAll(r.State, "_", " ")
	if r.Heuristic && r.State != "not_applicable" {
		verdict += " (heuristic)"
	}
	return verdict
}
