// Package report holds the result of a scan: the [Report], its stored JSON form,
// its renderings, the difference of two, and a summary of many.
package report

import (
	"iter"
	"slices"
	"time"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/score"
)

// FormatVersion is the version of the JSON form that this release writes. Every
// release reads the versions before its own.
const FormatVersion = 1

// A Report is all that one scan of one target found. It encodes with
// encoding/json. The same responses give the same report, apart from StartedAt
// and DurationMS.
type Report struct {
	FormatVersion int `json:"format_version"`
	// Target is the origin, or the path of the local file.
	Target string `json:"target"`
	// Status is fail if any check failed, and otherwise that of the worst check.
	Status evidence.Status `json:"status"`
	// Score is the weighted mean of the checks that have a score.
	Score score.Score `json:"score"`
	// Incomplete is set when a check could not look.
	Incomplete bool `json:"incomplete"`

	Tool       Tool         `json:"tool,omitzero"`
	Suite      Suite        `json:"suite,omitzero"`
	Policy     score.Policy `json:"policy,omitzero"`
	StartedAt  time.Time    `json:"started_at,omitzero"`
	DurationMS int64        `json:"duration_ms"`

	// Categories are in the order of their first checks.
	Categories []Category         `json:"categories,omitempty"`
	Checks     []Check            `json:"checks"`
	Requests   []evidence.Request `json:"requests"`
}

// Tool names the program that made a report.
type Tool struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// Suite names the suite that a report was scored by. The report of a local file
// has none.
type Suite struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Modified is set when checks were added, dropped, reweighed or configured.
	Modified bool `json:"modified,omitempty"`
}

// A Category is the weighted mean of the checks under one heading.
type Category struct {
	Name  string      `json:"name"`
	Score score.Score `json:"score"`
}

// A Check is the result of one check.
type Check struct {
	ID       string `json:"id"`
	Version  string `json:"version"`
	Title    string `json:"title,omitempty"`
	Category string `json:"category,omitempty"`
	// Weight is relative to the other checks of the report.
	Weight float64         `json:"weight"`
	Status evidence.Status `json:"status"`
	Score  score.Score     `json:"score"`
	Steps  []evidence.Step `json:"steps"`
}

// Rescore computes every status and score in r from its steps, under p. A scan
// has already done so; call it to see a stored report under another policy.
// It fails, and changes nothing, only if p is not valid.
func (r *Report) Rescore(p score.Policy) error {
	if err := p.Validate(); err != nil {
		return err
	}
	var overall score.Mean
	var categories []score.Mean
	statuses := make([]evidence.Status, len(r.Checks))
	r.Policy, r.Incomplete, r.Categories = p, false, nil
	for i := range r.Checks {
		c := &r.Checks[i]
		c.Status, c.Score = p.Check(c.Steps)
		statuses[i], r.Incomplete = c.Status, r.Incomplete || c.Status == evidence.StatusError
		overall.Add(c.Score, c.Weight)
		if c.Category == "" {
			continue
		}
		at := 0
		for at < len(r.Categories) && r.Categories[at].Name != c.Category {
			at++
		}
		if at == len(r.Categories) {
			r.Categories, categories = append(r.Categories, Category{Name: c.Category}), append(categories, score.Mean{})
		}
		categories[at].Add(c.Score, c.Weight)
		r.Categories[at].Score = categories[at].Score()
	}
	r.Status, r.Score = score.Overall(statuses...), overall.Score()
	return nil
}

// Check returns the result of the check with the given id, or nil.
func (r *Report) Check(id string) *Check {
	if i := slices.IndexFunc(r.Checks, func(c Check) bool { return c.ID == id }); i >= 0 {
		return &r.Checks[i]
	}
	return nil
}

// Step returns the step with the given id, or the zero Step.
func (c Check) Step(id string) evidence.Step {
	if i := slices.IndexFunc(c.Steps, func(s evidence.Step) bool { return s.ID == id }); i >= 0 {
		return c.Steps[i]
	}
	return evidence.Step{}
}

// Findings yields every finding, with the check that raised it.
func (r *Report) Findings() iter.Seq2[Check, evidence.Finding] {
	return func(yield func(Check, evidence.Finding) bool) {
		for _, c := range r.Checks {
			for _, step := range c.Steps {
				for _, f := range step.Findings {
					if !yield(c, f) {
						return
					}
				}
			}
		}
	}
}

// EvidenceOf returns the first evidence of type T in any step of r.
func EvidenceOf[T evidence.Value](r *Report) (T, bool) {
	for _, c := range r.Checks {
		for _, step := range c.Steps {
			if v, ok := evidence.As[T](step.Evidence); ok {
				return v, true
			}
		}
	}
	var none T
	return none, false
}
