package report

import (
	"slices"

	"github.com/agentready/agentready/evidence"
)

// Absent reports whether the target does not publish what c examines.
func (c Check) Absent() bool {
	return c.Status == evidence.StatusNotApplicable || slices.ContainsFunc(c.Steps, func(s evidence.Step) bool {
		return s.Absent || c.Status != evidence.StatusFail && absentAsFirstStored(s)
	})
}

// absentAsFirstStored reads absence in the two ways in which it was stored before
// there was [evidence.Step.Absent]. They are fixed facts of format 1: no check
// is added here.
func absentAsFirstStored(s evidence.Step) bool {
	if survey, ok := evidence.As[storedSurvey](s.Evidence); ok && len(s.Tables) == 0 {
		return len(survey.Manifests) == 0
	}
	return s.Stopped && slices.ContainsFunc(s.Findings, func(f evidence.Finding) bool { return f.Rule == "absent" })
}

type storedSurvey struct {
	Manifests []string `json:"manifests"`
}

func (storedSurvey) Kind() string { return "agent-executability/ladder" }
