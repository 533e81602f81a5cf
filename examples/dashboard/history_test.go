package main

import (
	"testing"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

func TestRegressions(t *testing.T) {
	type reports = []*report.Report
	site := func(edits ...edit) *report.Report { return scanned(t, "a.example", 1, edits) }
	var (
		sound, dead, empty, down, patchy = site(), site(deadLinks), site(shell), site(outage), site(flaky)

		partial = scanned(t, "a.example", 1, nil, agentready.WithOnly("robots-txt"))
		older   = scanned(t, "a.example", 1, nil, agentready.WithSuite(score.Suite{Name: "house", Entries: []score.Entry{{ID: "agents-json"}}}))
	)
	for name, c := range map[string]struct {
		scans reports
		since int // the scan before the fall, or -1
	}{
		"a first scan that fails":    {reports{empty}, -1},
		"an outage":                  {reports{sound, down}, -1},
		"a document that is lost":    {reports{sound, patchy}, -1},
		"another suite":              {reports{sound, older}, -1},
		"a fall that is made good":   {reports{sound, empty, sound}, -1},
		"a fall":                     {reports{sound, sound, dead}, 1},
		"across an outage":           {reports{sound, down, dead}, 0},
		"found again":                {reports{sound, dead, dead, dead}, 0},
		"followed by an outage":      {reports{sound, dead, down}, 0},
		"followed by a partial scan": {reports{sound, dead, partial}, 0},
		"two falls":                  {reports{sound, dead, empty}, 0},
		"partly made good":           {reports{sound, empty, dead}, 0},
		"in an incomplete scan":      {reports{sound, site(shell, flaky)}, 0},
	} {
		since := -1
		if r := snapshotOf(contents{reports: c.scans}).sites["https://a.example"].Regression(); r != nil {
			since = r.Before.ID
		}
		if since != c.since {
			t.Errorf("%s: regressed since scan %d, want %d", name, since, c.since)
		}
	}
}
