package main

import (
	"slices"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
)

// A change is a scan and how it differs from an earlier one.
type change struct {
	Before scan // without a report if there was none to compare with
	Scan   scan
	report.Diff
}

func compare(before, after scan) change {
	c := change{Before: before, Scan: after}
	if before.Report != nil {
		c.Diff = report.Compare(before.Report, after.Report)
	}
	return c
}

// Points is how far the score moved, or 0 if the two do not compare.
func (c change) Points() int {
	if !c.Comparable {
		return 0
	}
	return c.New.Score.Points - c.Old.Score.Points
}

// A checkChange is what is worth telling of one check.
type checkChange struct {
	ID, URL  string
	Old, New report.Verdict
	Findings []findingChange
	More     int // findings that are not listed
}

// A findingChange is a fault that came or went.
type findingChange struct {
	Label        string
	Status       evidence.Status
	Message, URL string
}

const maxFindingsListed = 4

// Causes returns the checks that changed. One that could not look has not.
func (c change) Causes() []checkChange {
	var causes []checkChange
	for _, d := range c.Checks {
		if d.Old == nil || d.New == nil || d.New.Status == evidence.StatusError {
			continue
		}
		findings := slices.Concat(faults(c.Scan, d.ID, "new", d.Added), faults(c.Scan, d.ID, "found", d.Revealed))
		more := d.OmittedAdded
		if d.New.Status != evidence.StatusNotApplicable { // to withdraw a file fixes nothing
			findings, more = append(findings, faults(c.Before, d.ID, "fixed", d.Fixed)...), more+d.OmittedFixed
		}
		if len(findings)+more == 0 && (*d.Old == *d.New || d.New.Incomplete) {
			continue
		}
		listed := min(len(findings), maxFindingsListed)
		causes = append(causes, checkChange{
			ID: d.ID, URL: c.Scan.Link(d.ID, ""), Old: *d.Old, New: *d.New,
			Findings: findings[:listed], More: more + len(findings) - listed,
		})
	}
	return causes
}

// faults returns the failures among the findings of a check of s, then the warnings.
func faults(s scan, check, event string, findings []evidence.Finding) []findingChange {
	var found []findingChange
	for _, severity := range []evidence.Severity{evidence.SeverityFail, evidence.SeverityWarn} {
		label, status := event+" failure", evidence.StatusFail
		if severity == evidence.SeverityWarn {
			label, status = event+" warning", evidence.StatusWarn
		}
		if event == "fixed" {
			label, status = event, evidence.StatusPass
		}
		for _, f := range findings {
			if f.Severity == severity && f.Ignored == "" && f.Rule != "unreadable" {
				found = append(found, findingChange{label, status, f.Message, s.Link(check, f.Rule)})
			}
		}
	}
	return found
}

// Culprits returns the ids of the checks that got worse.
func (c change) Culprits() []string {
	var ids []string
	for _, d := range c.Checks {
		alone := report.Diff{Old: c.Old, New: c.New, Checks: []report.CheckDiff{d}}
		withdrawn := d.Comparable && d.Old.Status == evidence.StatusPass && d.New.Status == evidence.StatusNotApplicable
		if alone.Regressed() || withdrawn {
			ids = append(ids, d.ID)
		}
	}
	return ids
}
