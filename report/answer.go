package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/xslices"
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
	checks = slices.DeleteFunc(checks, func(c Check) bool { return c.Status == evidence.StatusNotApplicable && !c.cannotTell() })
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
	if len(checks) > 0 {
		a.Reason, a.Check = reasonOf(a.Status, deciding, checks)
	}
	return a
}

// answerStatus is fail only if nothing works, or something essential does not.
func answerStatus(checks []Check) evidence.Status {
	count := map[evidence.Status]int{}
	for _, c := range checks {
		switch {
		case c.Status == evidence.StatusFail && (c.Role == score.RoleEssential || c.Role == score.RoleMajor):
			return evidence.StatusFail
		case !c.Status.Worse(evidence.StatusPass) && (c.Incomplete() || c.cannotTell()):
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

// reasonOf returns the Reason of an answer with this status, and the check to read first.
func reasonOf(status evidence.Status, deciding, all []Check) (reason, check string) {
	flaws := flawsOf(deciding)
	if len(flaws) == 0 {
		flaws = flawsOf(all)
	}
	if len(flaws) == 0 {
		return achievements(deciding), deciding[0].ID
	}
	reason = flaws[0].text
	if len(flaws) > 1 && flaws[1].rank == flaws[0].rank && flaws[1].text != reason {
		reason += "; " + flaws[1].text
	}
	if status != evidence.StatusFail && status != evidence.StatusError {
		reason = joined(", but ", achievements(deciding), reason)
	}
	return reason, flaws[0].check
}

// A flaw is the gravest fault of one check, or else why it could not look.
type flaw struct {
	check, text string
	rank        int
}

// flawsOf returns the flaws of checks, worst first.
func flawsOf(checks []Check) []flaw {
	flaws := xslices.Filter(xslices.Map(checks, flawOf), func(f flaw) bool { return f.text != "" })
	slices.SortStableFunc(flaws, func(a, b flaw) int { return b.rank - a.rank })
	return flaws
}

func flawOf(c Check) flaw {
	const maxLength = 160
	worst := flaw{check: c.ID}
	if step, ok := c.obstructedStep(); ok {
		worst.text = plain.Clip(explanation(step).Message, maxLength)
	} else if c.cannotTell() {
		worst.text = c.conclusion()
	}
	for _, g := range groupsOf(c.Steps...) {
		// A failure outranks any warning, and a fault that stands one that is accepted.
		rank, accepted := 2*gravity(g.Severity), ""
		if g.Ignored != "" {
			rank, accepted = rank-1, " (accepted)"
		}
		if rank > worst.rank {
			worst.rank, worst.text = rank, c.attributed(plain.Clip(mainClause(g.Findings[0].Message), maxLength))+accepted
		}
	}
	return worst
}

// mainClause returns message without the details or consequences that follow
// what it states.
func mainClause(message string) string {
	const fewestWords = 5
	words, quoted := 1, false
	for i, r := range message {
		switch rest := message[i:]; {
		case r == '"':
			quoted = !quoted
		case quoted:
		case r == ' ':
			words++
		case words >= fewestWords && (strings.HasPrefix(rest, ": ") || strings.HasPrefix(rest, ", so ")):
			return message[:i]
		}
	}
	return message
}

// attributed names c before a message that could be taken for another check's.
func (c Check) attributed(message string) string {
	if c.Role == score.RoleEssential || c.Absent() || strings.Contains(strings.ToLower(message), strings.ToLower(cmp.Or(c.Title, c.ID))) {
		return message
	}
	return "in " + plain.Name(c.ID) + ", " + message
}

// achievements returns what the checks that pass have concluded, or else their ids.
func achievements(checks []Check) string {
	const maxConclusions = 3
	var conclusions, ids []string
	for _, c := range checks {
		if c.Status != evidence.StatusPass || c.Incomplete() || c.cannotTell() {
			continue
		}
		if ids = append(ids, c.ID); c.conclusion() != "" {
			conclusions = append(conclusions, c.conclusion())
		}
	}
	if len(conclusions) == 0 {
		return unless0(len(ids), plain.Name(commas(ids...))+" passed")
	}
	more := max(len(conclusions)-maxConclusions, 0)
	return strings.Join(conclusions[:len(conclusions)-more], "; ") + unless0(more, "; "+plain.Count(more, "more check")+" passed")
}

// conclusion returns the last thing that a step of c established, or "".
func (c Check) conclusion() string {
	for _, step := range slices.Backward(c.Steps) {
		if step.Conclusion != "" {
			return plain.Name(step.Conclusion)
		}
	}
	return ""
}
