package main

import (
	"fmt"
	"slices"
	"sync"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
)

// A history is the scans of one site, oldest first. It is never empty.
type history struct {
	scans []scan
	// They are worked out when a page first asks.
	changes    func() []change
	regression func() *change
}

func historyOf(scans []scan) *history {
	slices.SortStableFunc(scans, func(a, b scan) int { return a.StartedAt.Compare(b.StartedAt) })
	h := &history{scans: scans}
	h.changes, h.regression = sync.OnceValue(h.compareAll), sync.OnceValue(h.findRegression)
	return h
}

func (h *history) Latest() scan { return h.scans[len(h.scans)-1] }

// Changes returns one for each scan, newest first.
func (h *history) Changes() []change { return h.changes() }

func (h *history) LastChange() change { return h.changes()[0] }

// Regression compares the site with what it was before a fall that it has not
// made good. It is nil if there is none.
func (h *history) Regression() *change { return h.regression() }

// compareAll holds each scan against the last complete one by the same
// yardstick, so that an outage or a partial scan in between hides nothing.
func (h *history) compareAll() []change {
	var changes []change
	complete := map[yardstick]scan{}
	for _, s := range h.scans {
		by := s.yardstick()
		changes = append(changes, compare(complete[by], s))
		if s.isComplete() {
			complete[by] = s
		}
	}
	slices.Reverse(changes)
	return changes
}

// series returns the changes that tell the site's story, newest first: those by
// the yardstick of its last scan with a whole suite, or else of its last scan.
func (h *history) series() []change {
	all := h.Changes()
	last := max(0, slices.IndexFunc(all, func(c change) bool { return !c.Scan.Suite.Modified }))
	by := all[last].Scan.yardstick()
	return slices.DeleteFunc(slices.Clone(all), func(c change) bool { return c.Scan.yardstick() != by })
}

// findRegression looks at every fall, since a scan that finds the same again
// mends nothing. Of those that still stand it takes the one from the best score.
func (h *history) findRegression() *change {
	series := h.series()
	last := slices.IndexFunc(series, func(c change) bool { return c.Scan.isComplete() || c.Regressed() })
	if last < 0 {
		return nil
	}
	var worst *change
	for _, c := range series[last:] {
		if !c.Regressed() || worst != nil && c.Before.Score.Points < worst.Before.Score.Points {
			continue
		}
		if since := compare(c.Before, series[last].Scan); since.Regressed() {
			worst = &since
		}
	}
	return worst
}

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

// A chart is a site's score over time. Its coordinates are percentages, so one
// chart fits any size.
type chart struct {
	First, Last scan
	Points      []point
	// Gaps are the incomplete scans. Their scores are of fewer checks, and would
	// show as changes that never happened.
	Gaps []point
}

// A point is a scan on a chart, with the point before it.
type point struct {
	Scan               scan
	X, Y, FromX, FromY string
}

// Chart returns nil if there is no line to draw.
func (h *history) Chart() *chart {
	series := h.series()
	c := &chart{First: series[len(series)-1].Scan, Last: series[0].Scan}
	span := c.Last.StartedAt.Sub(c.First.StartedAt).Seconds()
	for _, change := range slices.Backward(series) {
		s := change.Scan
		p := point{Scan: s, X: "100%", Y: fmt.Sprintf("%d%%", 100-s.Score.Points)}
		if span > 0 {
			p.X = fmt.Sprintf("%.1f%%", 100*s.StartedAt.Sub(c.First.StartedAt).Seconds()/span)
		}
		if !s.isComplete() {
			c.Gaps = append(c.Gaps, p)
			continue
		}
		from := p
		if len(c.Points) > 0 {
			from = c.Points[len(c.Points)-1]
		}
		p.FromX, p.FromY = from.X, from.Y
		c.Points = append(c.Points, p)
	}
	if len(series) < 2 || len(c.Points) == 0 {
		return nil
	}
	return c
}
