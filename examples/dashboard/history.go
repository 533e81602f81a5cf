package main

import (
	"slices"
	"sync"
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
