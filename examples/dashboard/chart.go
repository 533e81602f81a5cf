package main

import (
	"fmt"
	"slices"
)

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
