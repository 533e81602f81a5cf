package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/plain"
)

// How many of the commonest rules, and of the most refused agents, a summary lists.
const (
	shownRules  = 10
	shownAgents = 50
)

// A summaryView is a Summary as text, Markdown and HTML show it.
type summaryView struct {
	Title    string
	Headline string
	// Obstacles says why reports are incomplete, or is "".
	Obstacles string
	// Bands is empty if no report has a score. Tallest is its largest count.
	Bands    []band
	Tallest  int
	Adoption []adoptionView
	Rules    []ruleView
	// Agents are those that some site refuses, the most refused first. Access sums up the rest.
	Agents []agentView
	Access string
}

// A band is one column of the histogram of scores.
type band struct {
	Low     int
	Range   string
	Reports int
}

type adoptionView struct {
	Adoption
	// Percent is of the targets where the check could look.
	Percent int
}

// Share returns Percent as text, or "n/a" if the check could never look.
func (a adoptionView) Share() string {
	if a.Published+a.Absent == 0 {
		return "n/a"
	}
	return fmt.Sprintf("%d%%", a.Percent)
}

type agentView struct {
	Name string
	AgentCount
	// Percent is the share of the sites that refuse it.
	Percent int
}

// Share returns "2 of 3".
func (a agentView) Share() string { return fmt.Sprintf("%d of %d", a.Refused, a.Refused+a.Allowed) }

type ruleView struct {
	RuleCount
	Percent int
}

func (s *Summary) view() summaryView {
	v := summaryView{Title: "Summary of " + plain.Count(s.Reports, "report")}
	var counts []string
	for _, status := range statuses() {
		counts = append(counts, labelled(s.Statuses[status], statusPhrase(status)))
	}
	if v.Headline = commas(counts...); v.Headline != "" {
		v.Headline += "."
	}
	if s.Mean().Valid {
		v.Headline += fmt.Sprintf(" Mean score %s, median %s.", s.Mean(), s.Median())
		for low := 0; low < 100; low += 10 {
			high := low + 9 + low/90 // the last band takes 100 too
			b := band{Low: low, Range: fmt.Sprintf("%d–%d", low, high)}
			for _, reports := range s.Scores[low : high+1] {
				b.Reports += reports
			}
			v.Bands, v.Tallest = append(v.Bands, b), max(v.Tallest, b.Reports)
		}
	}
	if s.Incomplete > 0 {
		causes := slices.SortedFunc(maps.Keys(s.Causes), func(a, b fetch.Cause) int {
			return cmp.Or(cmp.Compare(s.Causes[b], s.Causes[a]), cmp.Compare(a, b))
		})
		counts := make([]string, len(causes))
		for i, cause := range causes {
			counts[i] = labelled(s.Causes[cause], string(cause))
		}
		v.Obstacles = fmt.Sprintf("%d incomplete and left out of the scores, by cause: %s.", s.Incomplete, cmp.Or(commas(counts...), "not recorded"))
	}
	for _, a := range s.Checks {
		if !a.Essential {
			v.Adoption = append(v.Adoption, adoptionView{a, percent(a.Published, a.Published+a.Absent)})
		}
	}
	v.Agents, v.Access = s.refusals()
	if s.Files > 0 && s.Files == s.Reports { // a folder is no survey
		v.Title, v.Bands, v.Adoption = "Summary of "+plain.Count(s.Files, "file"), nil, nil
	}
	for _, rule := range s.Rules[:min(len(s.Rules), shownRules)] {
		v.Rules = append(v.Rules, ruleView{rule, percent(rule.Reports, s.Reports)})
	}
	return v
}

func (s *Summary) refusals() (refused []agentView, others string) {
	for name, count := range s.Agents {
		if count.Refused > 0 {
			refused = append(refused, agentView{name, count, percent(count.Refused, count.Refused+count.Allowed)})
		}
	}
	slices.SortFunc(refused, func(a, b agentView) int { return cmp.Or(b.Refused-a.Refused, cmp.Compare(a.Name, b.Name)) })
	allowed := len(s.Agents) - len(refused)
	if len(refused) == 0 {
		return nil, unless0(allowed, "No site refuses any of "+plain.Count(allowed, "known agent")+".")
	}
	return refused[:min(len(refused), shownAgents)], commas(unless0(max(len(refused)-shownAgents, 0), andMore(len(refused)-shownAgents)),
		unless0(allowed, "No site refuses the other "+plain.Count(allowed, "agent")+"."))
}
