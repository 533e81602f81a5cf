package main

import (
	"fmt"
	"slices"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
)

// A sitePage is the scans of one site.
type sitePage struct {
	*report.History
	// Changes has one for each scan, newest first, and Standing that of the latest.
	Changes  []change
	Standing change
	// Regression compares the site with what it was before its Fall.
	Regression change
}

func (now *snapshot) sitePage(h *report.History) (page sitePage, err error) {
	page.History = h
	for _, s := range slices.Backward(h.Scans) {
		before, _ := h.Before(s)
		c, err := now.compare(before, s)
		if err != nil {
			return page, err
		}
		if page.Changes = append(page.Changes, c); s == h.Latest {
			page.Standing = c
		}
	}
	if h.Fall != nil {
		page.Regression, err = now.compare(h.Fall.Before, h.Fall.Last)
	}
	return page, err
}

// A change is a scan and how it differs from an earlier one.
type change struct {
	Before scan // without a report if there was none to compare with
	Scan   scan
	report.Diff
}

// compare takes the zero Scan for none before.
func (now *snapshot) compare(before, after report.Scan) (c change, err error) {
	if c.Scan, err = now.scan(after); err != nil || before.Site == "" {
		return c, err
	}
	if c.Before, err = now.scan(before); err == nil {
		c.Diff = report.Compare(c.Before.Report, c.Scan.Report)
	}
	return c, err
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

// A chart is a site's score over time. Its coordinates are percentages, so one
// chart fits any size.
type chart struct {
	First, Last report.Scan
	Points      []point
	// Gaps are the incomplete scans. Their scores are of fewer checks, and would
	// show as changes that never happened.
	Gaps []point
}

// A point is a scan on a chart, with the point before it.
type point struct {
	Scan               report.Scan
	X, Y, FromX, FromY string
}

// chartOf returns nil if there is no line to draw.
func chartOf(h *report.History) *chart {
	series := slices.DeleteFunc(slices.Clone(h.Scans), func(s report.Scan) bool { return s.Yardstick != h.Latest.Yardstick })
	c := &chart{First: series[0], Last: series[len(series)-1]}
	span := c.Last.StartedAt.Sub(c.First.StartedAt).Seconds()
	for _, s := range series {
		p := point{Scan: s, X: "100%", Y: fmt.Sprintf("%d%%", 100-s.Score.Points)}
		if span > 0 {
			p.X = fmt.Sprintf("%.1f%%", 100*s.StartedAt.Sub(c.First.StartedAt).Seconds()/span)
		}
		if !s.Complete() {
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
