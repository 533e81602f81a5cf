// Package report holds the result of a scan: the [Report], its stored JSON form,
// its renderings, the difference of two, and a summary of many.
package report

import (
	"iter"
	"slices"
	"time"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/xslices"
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
	// Base is the folder that the site lies under, such as "/project/", unless
	// that is the root. With Target it identifies the site; see [Report.Site].
	Base string `json:"base,omitempty"`
	// Path is the path that was asked for, where that is not Base.
	Path string `json:"path,omitempty"`
	// Host names the static host that a build folder was served as, or is "none". It is empty on the web.
	Host string `json:"host,omitempty"`
	// Generator is the program that built the site, if the scan walked it and the home page names one.
	Generator string `json:"generator,omitempty"`
	// Status is fail if any check failed, and otherwise that of the worst check.
	Status evidence.Status `json:"status"`
	// Score is the [score.Total] of the checks.
	Score score.Score `json:"score"`
	// CappedBy is the id of the essential check whose failure holds Score down.
	CappedBy string `json:"capped_by,omitempty"`
	// Incomplete is set when a check could not look, or did without a document.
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
	// OmittedRequests counts those for the pages of a large site that Requests leaves out.
	OmittedRequests int `json:"omitted_requests,omitempty"`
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
	// Question is what its checks answer, if the suite says.
	Question string `json:"question,omitempty"`
}

// A Check is the result of one check.
type Check struct {
	ID       string `json:"id"`
	Version  string `json:"version"`
	Title    string `json:"title,omitempty"`
	Category string `json:"category,omitempty"`
	// Weight is relative to the other checks of the report.
	Weight float64 `json:"weight"`
	// Role is empty for [score.RoleExpected].
	Role   score.Role      `json:"role,omitempty"`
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
	parts, statuses := make([]score.Part, len(r.Checks)), make([]evidence.Status, len(r.Checks))
	r.Policy, r.Incomplete = p, false
	for i := range r.Checks {
		c := &r.Checks[i]
		c.Status, c.Score = p.Check(c.Steps)
		parts[i], statuses[i], r.Incomplete = c.part(), c.Status, r.Incomplete || c.Incomplete()
	}
	r.Score, r.CappedBy = score.Total(parts)
	r.Status, r.Categories = score.Overall(statuses...), r.categories()
	return nil
}

func (c Check) part() score.Part {
	return score.Part{ID: c.ID, Role: c.Role, Weight: c.Weight, Status: c.Status, Score: c.Score, Absent: c.isExcused()}
}

// isExcused reports whether c does not apply because the site needs no such subject.
func (c Check) isExcused() bool {
	return c.Status == evidence.StatusNotApplicable && slices.ContainsFunc(c.Steps, func(s evidence.Step) bool { return s.Absent })
}

// cannotTell reports whether a step of c could see none of what it judges.
func (c Check) cannotTell() bool {
	return slices.ContainsFunc(c.Steps, func(s evidence.Step) bool { return s.CannotTell })
}

// categories scores the headings of r's checks, and keeps their questions.
func (r *Report) categories() []Category {
	questions, index := map[string]string{}, map[string]int{}
	for _, old := range r.Categories {
		questions[old.Name] = old.Question
	}
	var categories []Category
	var means []score.Mean
	unknown := map[string]bool{}
	for _, c := range r.Checks {
		if c.Category == "" {
			continue
		}
		at, known := index[c.Category]
		if !known {
			at, index[c.Category] = len(categories), len(categories)
			categories, means = append(categories, Category{Name: c.Category, Question: questions[c.Category]}), append(means, score.Mean{})
		}
		means[at].Add(c.Score, c.Weight)
		categories[at].Score = means[at].Score()
		if unknown[c.Category] = unknown[c.Category] || c.Role == score.RoleEssential && !c.Score.Valid; unknown[c.Category] {
			categories[at].Score = score.Score{}
		}
	}
	return categories
}

// Site returns the target with its base, such as "https://example.com/project/".
// Reports of the same site have the same one.
func (r *Report) Site() string { return r.Target + r.Base }

// Incomplete reports whether a step of c could not look, or did without a document.
func (c Check) Incomplete() bool {
	return slices.ContainsFunc(c.Steps, obstructed)
}

// Absent reports whether the target does not publish what c examines.
func (c Check) Absent() bool {
	return c.Status == evidence.StatusNotApplicable || slices.ContainsFunc(c.Steps, func(s evidence.Step) bool { return s.Absent })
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
	return xslices.First(c.Steps, func(s evidence.Step) bool { return s.ID == id })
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

// EvidenceOf returns the first evidence of type T in any step of r. Where checks
// share a kind of evidence, each has its own type with a method CheckID() string,
// and only that check is asked.
func EvidenceOf[T evidence.Value](r *Report) (T, bool) {
	for i, c := range r.Checks {
		v, ok := EvidenceIn[T](&r.Checks[i])
		if own, named := any(v).(interface{ CheckID() string }); ok && (!named || own.CheckID() == c.ID) {
			return v, true
		}
	}
	return EvidenceIn[T](nil)
}

// EvidenceIn returns the first evidence of type T in a step of c, which may be
// nil, as [Report.Check] returns it.
func EvidenceIn[T evidence.Value](c *Check) (none T, ok bool) {
	for i := 0; c != nil && i < len(c.Steps); i++ {
		if v, ok := evidence.As[T](c.Steps[i].Evidence); ok {
			return v, true
		}
	}
	return none, false
}
