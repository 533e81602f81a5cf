package main

import (
	"cmp"
	"maps"
	"slices"

	"github.com/agentready/agentready/report"
)

// An overview is the front page: the latest scan of every site.
type overview struct {
	Choice choice
	// Standard is a scan by the yardstick that sites are ranked by.
	Standard scan
	// Ranked describes the complete scans by that yardstick.
	Ranked                             *report.Summary
	Sites, Regressed, Unranked, Capped int

	Table    table
	Totals   []categoryTotals
	Totalled int // the sites that count in Totals
	Files    []scan
}

func overviewOf(now *snapshot, chosen choice) overview {
	v := overview{Choice: chosen, Ranked: new(report.Summary), Sites: len(now.sites), Files: now.files}
	if v.Sites == 0 {
		return v
	}
	var rows []row
	for _, site := range slices.Sorted(maps.Keys(now.sites)) {
		h := now.sites[site]
		rows = append(rows, row{history: h, Scan: h.Latest()})
	}
	v.Standard = standardOf(rows)
	by := v.Standard.yardstick()
	var alike []scan
	for i := range rows {
		r := &rows[i]
		r.Unlike = r.Scan.yardstick() != by
		if !r.Unlike && r.Scan.wasSeen() {
			alike = append(alike, r.Scan)
		}
		v.count(*r)
	}
	v.Table, v.Totals = tableOf(rows, v.Standard, chosen), totalsOf(alike)
	v.Totalled = len(alike)
	return v
}

func (v *overview) count(r row) {
	if r.Regression() != nil {
		v.Regressed++
	}
	if !r.IsRanked() {
		v.Unranked++
		return
	}
	v.Ranked.Add(r.Scan.Report)
	if r.Scan.CappedBy != "" {
		v.Capped++
	}
}

// standardOf returns a scan by the commonest yardstick, a whole suite's if any is.
func standardOf(rows []row) scan {
	uses, first := map[yardstick]int{}, []scan{}
	for _, r := range rows {
		by := r.Scan.yardstick()
		if uses[by]++; uses[by] == 1 {
			first = append(first, r.Scan)
		}
	}
	return slices.MaxFunc(first, func(a, b scan) int {
		return cmp.Or(falseFirst(!a.Suite.Modified, !b.Suite.Modified),
			cmp.Compare(uses[a.yardstick()], uses[b.yardstick()]), cmp.Compare(len(a.Checks), len(b.Checks)))
	})
}
