package settings

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/report"
)

// A Gate decides whether a report fails a build. The zero Gate closes when a
// check fails. A check that could not look never closes one; see
// [report.Report.Incomplete].
type Gate struct {
	// FailOn is [evidence.StatusWarn] if a warning closes the gate too.
	FailOn evidence.Status
	// MinScore is the lowest score that passes. Ignoring a finding does not
	// raise the score.
	MinScore int
	Ignore   []Ignore
	// Require holds the ids of the checks whose absent subject closes the gate.
	Require []string
}

// Mark sets [evidence.Finding.Ignored] on each finding of r that g accepts, and
// clears it on the others. It returns those of g.Ignore that accepted one.
func (g Gate) Mark(r *report.Report) (used []Ignore) {
	for _, c := range r.Checks {
		for _, step := range c.Steps {
			for i := range step.Findings {
				f := &step.Findings[i]
				f.Ignored = ""
				for _, ignore := range slices.Backward(g.Ignore) {
					if !ignore.covers(c.ID, *f) {
						continue
					}
					if f.Ignored = ignore.Reason; !slices.Contains(used, ignore) {
						used = append(used, ignore)
					}
				}
			}
		}
	}
	return used
}

// Judge returns the reasons for which r closes the gate, each a few words, or
// none if it holds. If baseline is not nil, what that has too is no reason, nor
// is a score that has not fallen; but what was [report.CheckDiff.Lost] since is one.
func (g Gate) Judge(r, baseline *report.Report) (reasons []string) {
	known := map[string]*report.CheckDiff{} // of the checks that the baseline has
	if baseline != nil {
		for _, change := range report.Compare(baseline, r).Checks {
			if change.Old != nil {
				known[change.ID] = &change
			}
		}
	}
	for _, c := range r.Checks {
		change := known[c.ID]
		switch reason := g.judgeCheck(c, change); {
		case reason != "":
			reasons = append(reasons, reason)
		case change != nil && change.Lost:
			reasons = append(reasons, c.ID+" no longer finds, or can no longer read, what it did in the baseline")
		case g.misses(c) && (change == nil || !baseline.Check(c.ID).Absent()):
			reasons = append(reasons, c.ID+" is required, and absent")
		}
	}
	if !r.Score.Valid || r.Score.Points >= g.MinScore {
		return reasons
	}
	reason := fmt.Sprintf("the score %d is below the minimum of %d", r.Score.Points, g.MinScore)
	switch {
	case baseline == nil || !baseline.Score.Valid:
		reasons = append(reasons, reason)
	case r.Score.Points < baseline.Score.Points:
		reasons = append(reasons, fmt.Sprintf("%s and the baseline's %d", reason, baseline.Score.Points))
	}
	return reasons
}

func (g Gate) closesOn(status evidence.Status) bool {
	return status == evidence.StatusFail || status == evidence.StatusWarn && g.FailOn == evidence.StatusWarn
}

// misses reports whether c's subject is required and absent, and that is not accepted.
func (g Gate) misses(c report.Check) bool {
	findings, _ := findingsOf(c)
	open, _ := Gate{FailOn: evidence.StatusWarn, Ignore: g.Ignore}.openRules(c.ID, findings)
	return slices.Contains(g.Require, c.ID) && c.Absent() && !c.Incomplete() && (open != "" || len(findings) == 0)
}

// judgeCheck returns why the status of a check closes the gate, or "". Change is
// nil unless a baseline has the check.
func (g Gate) judgeCheck(c report.Check, change *report.CheckDiff) string {
	if !g.closesOn(c.Status) {
		return ""
	}
	findings, unkept := findingsOf(c)
	explained := slices.ContainsFunc(findings, func(f evidence.Finding) bool { return g.closesOn(f.Severity.Status()) })
	if !explained && (change == nil || change.Old.Status != c.Status) {
		return fmt.Sprintf("%s %ss", c.ID, c.Status)
	}
	adjective := ""
	if change != nil {
		if findings, adjective = news(*change), "new: "; change.OmittedAdded == 0 {
			unkept = nil
		}
	}
	if rules, worst := g.openRules(c.ID, findings); rules != "" {
		return fmt.Sprintf("%s %ss (%s%s)", c.ID, worst, adjective, rules)
	}
	if rules, worst := g.openRules(c.ID, unkept); rules != "" {
		return fmt.Sprintf("%s %ss (%s%s, in more places than a report keeps)", c.ID, worst, adjective, rules)
	}
	return ""
}

// findingsOf returns those of c, and a stand-in for those of each rule that it
// only counted. That has no place, so no pattern accepts it.
func findingsOf(c report.Check) (kept, unkept []evidence.Finding) {
	for _, step := range c.Steps {
		kept = append(kept, step.Findings...)
		for _, f := range step.Findings {
			if step.Omitted[f.Rule] > 0 {
				unkept = append(unkept, evidence.Finding{Rule: f.Rule, Severity: f.Severity})
			}
		}
	}
	return kept, unkept
}

// news returns the findings that a baseline lacks, or had as less severe.
func news(change report.CheckDiff) []evidence.Finding {
	findings := slices.Concat(change.Added, change.Revealed)
	for _, f := range change.Unchanged {
		if f.Severity.Status().Worse(change.Old.Status) {
			findings = append(findings, f)
		}
	}
	return findings
}

// openRules lists the rules of those findings that are bad enough and not accepted.
func (g Gate) openRules(check string, findings []evidence.Finding) (list string, worst evidence.Status) {
	var rules []string
	worst = evidence.StatusWarn
	for _, f := range findings {
		if !g.closesOn(f.Severity.Status()) || slices.ContainsFunc(g.Ignore, func(i Ignore) bool { return i.covers(check, f) }) {
			continue
		}
		if f.Severity == evidence.SeverityFail {
			worst = evidence.StatusFail
		}
		if !slices.Contains(rules, f.Rule) {
			rules = append(rules, f.Rule)
		}
	}
	return strings.Join(rules, ", "), worst
}

// An Ignore accepts the findings of one rule.
type Ignore struct {
	Check, Rule string
	// Resource, if set, limits it to the findings in some URLs or files; "*"
	// stands for any text. A pattern that starts with a slash must fit the whole
	// path, and any other may start after any slash. So "llms.txt" and "/docs/*"
	// both fit https://example.com/docs/llms.txt.
	Resource string
	// Link, if set, limits it to the findings whose [evidence.Finding.Link] fits. It
	// is a pattern like Resource.
	Link string
	// Reason is kept in each finding. An Ignore without one accepts nothing.
	Reason string
	// At is where a settings file has it.
	At evidence.Location
}

func (i Ignore) covers(check string, f evidence.Finding) bool {
	return i.Check == check && i.Rule == f.Rule && i.Reason != "" && fits(i.Resource, f.Location.Resource) && fits(i.Link, f.Link)
}

func fits(pattern, place string) bool {
	if unescaped, err := url.PathUnescape(place); err == nil && !strings.Contains(pattern, "%") {
		place = unescaped
	}
	switch {
	case pattern == "" || place == "":
		return pattern == ""
	case pattern[0] == '/':
		return matches(pattern, "/"+strings.TrimPrefix(weburl.Path(place), "/"))
	}
	return matches("*/"+strings.TrimPrefix(pattern, "./"), "/"+place)
}

// matches reports whether all of s fits pattern.
func matches(pattern, s string) bool {
	parts := strings.Split(pattern, "*")
	if len(parts) == 1 {
		return s == pattern
	}
	s, found := strings.CutPrefix(s, parts[0])
	for i := 1; found && i < len(parts)-1; i++ {
		_, s, found = strings.Cut(s, parts[i])
	}
	return found && strings.HasSuffix(s, parts[len(parts)-1])
}
