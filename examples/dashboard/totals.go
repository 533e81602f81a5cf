package main

import (
	"slices"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
)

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
