package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/score"
)

// What a Summary tells apart, so that reports full of invented names cannot
// make it grow.
const (
	maxSummaryChecks = 200
	maxSummaryRules  = 2000
	maxSummaryCauses = 50
)

// A Summary describes many reports without keeping them. The zero Summary is
// empty and ready. It counts the first 200 checks, 200 agents and 2,000 rules that it meets.
type Summary struct {
	Reports int `json:"reports"`
	// Files counts the reports that are of local files, not of sites.
	Files int `json:"files"`
	// Statuses counts the reports by status.
	Statuses map[evidence.Status]int `json:"statuses,omitempty"`
	// Incomplete counts the reports in which a check could not look or did without
	// a document, and Causes counts them by cause.
	Incomplete int                 `json:"incomplete"`
	Causes     map[fetch.Cause]int `json:"causes,omitempty"`
	// Scores[n] is the number of complete reports that scored n.
	Scores [101]int `json:"scores"`
	// Checks are in the order first met.
	Checks []Adoption `json:"checks,omitempty"`
	// Rules holds those that warned or failed and were not accepted, the commonest first.
	Rules []RuleCount `json:"rules,omitempty"`
	// Agents counts, by name, what the reports with [evidence.Access] say.
	Agents map[string]AgentCount `json:"agents,omitempty"`
}

// Adoption counts the targets that publish what one check examines.
type Adoption struct {
	Check     string `json:"check"`
	Published int    `json:"published"`
	// Absent counts those where a step found it not published, or the check did not apply.
	Absent int `json:"absent"`
	// Unknown counts those where the check could not look for it.
	Unknown int `json:"unknown"`
	// Passed counts those of the published where the check passed.
	Passed int `json:"passed"`
	// Essential is set for a check of what every site has, which is no format to adopt.
	Essential bool `json:"essential,omitempty"`
}

// An AgentCount counts the sites that allow one agent, and those that refuse it.
type AgentCount struct {
	Allowed int `json:"allowed"`
	Refused int `json:"refused"`
}

// A RuleCount says how often one rule fired.
type RuleCount struct {
	Check    string            `json:"check"`
	Rule     string            `json:"rule"`
	Severity evidence.Severity `json:"severity"`
	// Reports is the number of reports that it fired in.
	Reports  int `json:"reports"`
	Findings int `json:"findings"`
}

// Add counts r, unless it is nil.
func (s *Summary) Add(r *Report) {
	if r == nil {
		return
	}
	s.Reports++
	if !weburl.IsAbsolute(r.Target) {
		s.Files++
	}
	if slices.Contains(statuses(), r.Status) {
		increment(&s.Statuses, r.Status)
	}
	switch {
	case r.Incomplete:
		s.Incomplete++
	case r.Score.Valid:
		s.Scores[min(max(r.Score.Points, 0), 100)]++
	}
	for _, a := range r.agents() {
		s.addAgent(a)
	}
	causes := map[fetch.Cause]bool{}
	for _, o := range obstaclesOf(r) {
		if cause := fetch.Cause(keptName(string(o.Cause))); !causes[cause] && (len(s.Causes) < maxSummaryCauses || s.Causes[cause] > 0) {
			causes[cause] = true
			increment(&s.Causes, cause)
		}
	}
	for _, c := range r.Checks {
		id := keptName(c.ID)
		s.addCheck(id, c)
		for _, g := range groupsOf(c.Steps...) {
			if g.stands() {
				s.addRule(RuleCount{Check: id, Rule: keptName(g.Rule), Severity: g.Severity}, g.Count())
			}
		}
	}
}

func increment[K comparable](counts *map[K]int, key K) {
	if *counts == nil {
		*counts = map[K]int{}
	}
	(*counts)[key]++
}

// keptName bounds a name that outlives its report.
func keptName(name string) string { return strings.Clone(plain.Name(name)) }

func (s *Summary) addAgent(a evidence.AgentAccess) {
	name := keptName(a.Name)
	count, known := s.Agents[name]
	if !known && len(s.Agents) >= maxAgents {
		return
	}
	if a.Allowed {
		count.Allowed++
	} else {
		count.Refused++
	}
	if s.Agents == nil {
		s.Agents = map[string]AgentCount{}
	}
	s.Agents[name] = count
}

func (s *Summary) addCheck(id string, c Check) {
	at := slices.IndexFunc(s.Checks, func(a Adoption) bool { return a.Check == id })
	if at < 0 {
		if at = len(s.Checks); at >= maxSummaryChecks {
			return
		}
		s.Checks = append(s.Checks, Adoption{Check: id, Essential: c.Role == score.RoleEssential})
	}
	switch a := &s.Checks[at]; {
	case len(c.Steps) > 0 && c.Steps[0].Status == evidence.StatusError, c.Absent() && c.Incomplete():
		a.Unknown++
	case c.Absent():
		a.Absent++
	case c.Status == evidence.StatusPass:
		a.Published, a.Passed = a.Published+1, a.Passed+1
	default:
		a.Published++
	}
}

func (s *Summary) addRule(rule RuleCount, findings int) {
	at := slices.IndexFunc(s.Rules, func(other RuleCount) bool {
		return other.Rule == rule.Rule && other.Check == rule.Check && other.Severity == rule.Severity
	})
	if at < 0 {
		if at = len(s.Rules); at >= maxSummaryRules {
			return
		}
		s.Rules = append(s.Rules, rule)
	}
	s.Rules[at].Reports++
	s.Rules[at].Findings += findings
	for ; at > 0 && commoner(s.Rules[at], s.Rules[at-1]); at-- {
		s.Rules[at], s.Rules[at-1] = s.Rules[at-1], s.Rules[at]
	}
}

func commoner(a, b RuleCount) bool {
	return cmp.Or(cmp.Compare(b.Reports, a.Reports), cmp.Compare(a.Check, b.Check), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Severity, b.Severity)) < 0
}

// Mean returns the mean of the scores. Reports without one, and incomplete
// ones, do not count.
func (s *Summary) Mean() score.Score {
	var mean score.Mean
	for points, reports := range s.Scores {
		mean.Add(score.Of(points), float64(reports))
	}
	return mean.Score()
}

// Median returns the middle score, or the mean of the middle two.
func (s *Summary) Median() score.Score {
	scored := 0
	for _, reports := range s.Scores {
		scored += reports
	}
	var middle score.Mean
	below := 0
	for points, reports := range s.Scores {
		for _, rank := range [...]int{(scored - 1) / 2, scored / 2} {
			if below <= rank && rank < below+reports {
				middle.Add(score.Of(points), 1)
			}
		}
		below += reports
	}
	return middle.Score()
}

// percent never rounds some down to none, nor most up to all.
func percent(part, whole int) int {
	switch {
	case part <= 0:
		return 0
	case part >= whole:
		return 100
	}
	return min(max(int(math.Round(100*float64(part)/float64(whole))), 1), 99)
}
