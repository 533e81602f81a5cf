package report

import (
	"slices"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/score"
)

// An Answer is what the checks of one [Category] come to, in words. The wording
// may change between releases.
type Answer struct {
	// Category has no score here if one of its checks is incomplete.
	Category Category
	// Status is pass for "yes", warn for "partly", fail for "no", error for
	// "cannot tell" and not applicable for "not offered".
	Status evidence.Status
	// Verdict is one of those phrases, or the status itself if the category asks
	// no question.
	Verdict string
	// Reason is what the checks concluded, and the worst that they found. It may
	// quote the site.
	Reason string
	// Check is the id of the check to read first.
	Check string
}

// Answers returns an Answer for each of r's categories, and one called "Other" for
// the checks that have none. Where a category has essential checks they alone
// decide the verdict, since a flaw elsewhere stops no agent.
func (r *Report) Answers() []Answer {
	checks := map[string][]Check{}
	for _, c := range r.Checks {
		checks[c.Category] = append(checks[c.Category], c)
	}
	var answers []Answer
	for _, category := range r.Categories {
		if members := checks[category.Name]; len(members) > 0 {
			answers = append(answers, answerOf(category, members))
			delete(checks, category.Name)
		}
	}
	var mean score.Mean
	for _, c := range checks[""] {
		mean.Add(c.Score, c.Weight)
	}
	if len(checks[""]) > 0 {
		answers = append(answers, answerOf(Category{Name: "Other", Score: mean.Score()}, checks[""]))
	}
	return answers
}

func answerOf(category Category, checks []Check) Answer {
	a := Answer{Category: category, Check: checks[0].ID}
	checks = slices.DeleteFunc(checks, func(c Check) bool { return c.Status == evidence.StatusNotApplicable })
	if slices.ContainsFunc(checks, Check.Incomplete) {
		a.Category.Score = score.Score{}
	}
	deciding := slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return c.Role != score.RoleEssential })
	if len(deciding) == 0 {
		deciding = checks
	}
	a.Status = answerStatus(deciding)
	a.Verdict = map[evidence.Status]string{
		evidence.StatusPass: "yes", evidence.StatusWarn: "partly", evidence.StatusFail: "no",
		evidence.StatusError: "cannot tell", evidence.StatusNotApplicable: "not offered",
	}[a.Status]
	if category.Question == "" && len(checks) > 0 {
		a.Status = slices.MinFunc(checks, byUrgency).Status
		a.Verdict = statusPhrase(a.Status)
	}
	if len(checks) == 0 {
		return a
	}
	a.Reason, a.Check = reasonOf(a.Status, deciding, checks)
	return a
}

// answerStatus is fail only if nothing works, or something essential does not.
func answerStatus(checks []Check) evidence.Status {
	count := map[evidence.Status]int{}
	for _, c := range checks {
		switch {
		case c.Status == evidence.StatusFail && c.Role == score.RoleEssential:
			return evidence.StatusFail
		case c.Status == evidence.StatusPass && c.Incomplete() && c.Role != score.RoleEssential:
			count[evidence.StatusError]++
		default:
			count[c.Status]++
		}
	}
	switch {
	case len(checks) == 0:
		return evidence.StatusNotApplicable
	case count[evidence.StatusPass] == len(checks):
		return evidence.StatusPass
	case count[evidence.StatusFail] == len(checks):
		return evidence.StatusFail
	case count[evidence.StatusWarn]+count[evidence.StatusFail] == 0:
		return evidence.StatusError
	}
	return evidence.StatusWarn
}

// shownAnswers returns the answers that open a report. One category needs no
// overview, and nor does a site that could not be seen.
func shownAnswers(r *Report) []Answer {
	if answers := r.Answers(); len(answers) > 1 && r.judged() {
		return answers
	}
	return nil
}

// judged reports whether any check of r reached a verdict.
func (r *Report) judged() bool {
	return slices.ContainsFunc(r.Checks, func(c Check) bool {
		return c.Status != evidence.StatusError && c.Status != evidence.StatusNotApplicable
	})
}
