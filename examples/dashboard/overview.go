package main

import (
	"cmp"
	"maps"
	"slices"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/report"
)

// An overview is what the front page says of all the sites together.
type overview struct {
	// Sites are worst first. Files are local ones, which count in nothing else.
	Sites, Files []*report.History
	// Standard is the yardstick that sites are ranked by, and model a report by it.
	Standard report.Yardstick
	model    *report.Report

	// Scored has only the scores of the complete scans by that yardstick.
	Scored                                *report.Summary
	Regressed, Unranked, Capped, Totalled int
	Totals                                []checkTotals
}

// checkTotals count the sites by what one check found, in the order of worstFirst.
type checkTotals struct {
	ID     string
	Counts [5]int
}

var worstFirst = []evidence.Status{
	evidence.StatusFail, evidence.StatusWarn, evidence.StatusPass, evidence.StatusNotApplicable, evidence.StatusError,
}

func (now *snapshot) survey() (v *overview, err error) {
	v = &overview{Scored: new(report.Summary)}
	for _, site := range slices.Sorted(maps.Keys(now.histories)) {
		if h := now.histories[site]; weburl.IsAbsolute(site) {
			v.Sites = append(v.Sites, h)
		} else if len(v.Files) < pageSize {
			v.Files = append(v.Files, h)
		}
	}
	if len(v.Sites) == 0 {
		return v, nil
	}
	standard := standardOf(v.Sites)
	v.Standard = standard.Yardstick
	if v.model, err = now.Report(standard.Entry); err != nil {
		return nil, err
	}
	for _, c := range v.model.Checks {
		v.Totals = append(v.Totals, checkTotals{ID: c.ID})
	}
	for _, h := range v.Sites {
		v.count(h)
	}
	slices.SortStableFunc(v.Totals, func(a, b checkTotals) int { return slices.Compare(b.Counts[:3], a.Counts[:3]) })
	slices.SortStableFunc(v.Sites, func(a, b *report.History) int { return v.rank(a) - v.rank(b) })
	return v, nil
}

func (v *overview) count(h *report.History) {
	s := h.Latest
	if h.Fall != nil {
		v.Regressed++
	}
	if v.rank(h) >= unranked {
		v.Unranked++
	}
	if s.Yardstick != v.Standard || !s.Score.Valid && s.Status != evidence.StatusFail {
		return
	}
	v.Totalled++
	for i := range v.Totals {
		if at := slices.Index(worstFirst, h.Status(v.Totals[i].ID)); at >= 0 {
			v.Totals[i].Counts[at]++
		}
	}
	if s.Complete() {
		v.Scored.Reports++
		if v.Scored.Scores[s.Score.Points]++; s.CappedBy != "" {
			v.Capped++
		}
	}
}

// unranked is above every score.
const unranked = 101

// rank is a site's score, or unranked or more if that does not compare with the others.
func (v *overview) rank(h *report.History) int {
	if h.Latest.Yardstick != v.Standard {
		return unranked
	} else if rank := h.Latest.Rank(); rank < unranked {
		return rank
	}
	return unranked + 1
}

// standardOf returns a scan by the commonest yardstick, a whole suite's if any is.
func standardOf(sites []*report.History) report.Scan {
	uses := map[report.Yardstick]int{}
	for _, h := range sites {
		if uses[h.Latest.Yardstick] == 0 && !h.Latest.Yardstick.Suite.Modified {
			uses[h.Latest.Yardstick] = len(sites) // a start that no modified one makes up
		}
		uses[h.Latest.Yardstick]++
	}
	return slices.MaxFunc(sites, func(a, b *report.History) int {
		x, y := a.Latest.Yardstick, b.Latest.Yardstick
		return cmp.Or(uses[x]-uses[y], x.Checks-y.Checks)
	}).Latest
}
