package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentready/agentready/report"
)

// A form is what was typed into the add form, and what was wrong with it.
type form struct{ Site, Problem string }

// sites is the front page: the latest scan of every site.
type sites struct {
	Form    form
	Summary *report.Summary
	Rows    []history
}

func sitesOf(histories map[string]history, typed form) sites {
	v := sites{Form: typed, Summary: new(report.Summary)}
	for _, h := range histories {
		v.Rows = append(v.Rows, h)
	}
	slices.SortFunc(v.Rows, func(a, b history) int {
		return cmp.Or(cmp.Compare(b.Latest().Score.Points, a.Latest().Score.Points), cmp.Compare(a.Latest().Target, b.Latest().Target))
	})
	for _, h := range v.Rows {
		v.Summary.Add(h.Latest().Report)
	}
	return v
}

// Regressions counts the sites that their latest scan found worse.
func (v sites) Regressions() int {
	n := 0
	for _, h := range v.Rows {
		if h.LastChange().Regressed() {
			n++
		}
	}
	return n
}

// A history is the scans of one site, oldest first. It is never empty.
type history []scan

func (h history) Latest() scan { return h[len(h)-1] }

// A change is a scan and its difference from the one before, if there was one.
type change struct {
	Scan scan
	report.Diff
}

func (h history) LastChange() change {
	c := change{Scan: h.Latest()}
	if len(h) > 1 {
		c.Diff = report.Compare(h[len(h)-2].Report, c.Scan.Report)
	}
	return c
}

// Changes returns them newest first.
func (h history) Changes() []change {
	var changes []change
	for ; len(h) > 0; h = h[:len(h)-1] {
		changes = append(changes, h.LastChange())
	}
	return changes
}

// Points is how far the score moved, or 0 if the two do not compare.
func (c change) Points() int {
	if !c.Comparable {
		return 0
	}
	return c.New.Score.Points - c.Old.Score.Points
}

// A point is a score on a chart, with the point before it. Its coordinates are
// percentages, so one chart fits any size.
type point struct {
	Scan               scan
	X, Y, FromX, FromY string
}

// Chart places the scores by time. An incomplete scan is left out, since its
// score is of fewer checks and would show as a change that never happened.
func (h history) Chart() []point {
	var points []point
	start := h[0].StartedAt
	span := h.Latest().StartedAt.Sub(start)
	for _, s := range h {
		if !s.Score.Valid || s.Incomplete {
			continue
		}
		p := point{Scan: s, X: "100%", Y: fmt.Sprintf("%d%%", 100-s.Score.Points)}
		if span > 0 {
			p.X = fmt.Sprintf("%.1f%%", 100*s.StartedAt.Sub(start).Seconds()/span.Seconds())
		}
		from := p
		if len(points) > 0 {
			from = points[len(points)-1]
		}
		p.FromX, p.FromY = from.X, from.Y
		points = append(points, p)
	}
	return points
}
