package main

import (
	"cmp"
	"maps"
	"slices"

	"github.com/agentready/agentready/evidence"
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

// categoryTotals are the totals of the checks under one heading.
type categoryTotals struct {
	Name   string
	Checks []checkTotals
}

// checkTotals count the sites by what one check found.
type checkTotals struct {
	ID     string
	Counts []statusCount
}

type statusCount struct {
	Status evidence.Status
	Sites  int
}

// totalsOf takes scans by one yardstick, which have the same checks in the same order.
func totalsOf(scans []scan) []categoryTotals {
	if len(scans) == 0 {
		return nil
	}
	var totals []categoryTotals
	for i, c := range scans[0].Checks {
		sites := map[evidence.Status]int{}
		for _, s := range scans {
			sites[statusOf(s.Checks[i])]++
		}
		t := checkTotals{ID: c.ID}
		for _, status := range worstFirst() {
			if sites[status] > 0 {
				t.Counts = append(t.Counts, statusCount{status, sites[status]})
			}
		}
		at := slices.IndexFunc(totals, func(t categoryTotals) bool { return t.Name == c.Category })
		if at < 0 {
			at, totals = len(totals), append(totals, categoryTotals{Name: c.Category})
		}
		totals[at].Checks = append(totals[at].Checks, t)
	}
	return totals
}

// statusOf takes no pass on trust from a check that did without a document.
func statusOf(c report.Check) evidence.Status {
	if c.Incomplete() && c.Status != evidence.StatusFail && c.Status != evidence.StatusWarn {
		return evidence.StatusError
	}
	return c.Status
}

func worstFirst() []evidence.Status {
	return []evidence.Status{evidence.StatusFail, evidence.StatusWarn, evidence.StatusPass, evidence.StatusNotApplicable, evidence.StatusError}
}
