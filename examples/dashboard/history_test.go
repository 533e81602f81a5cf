package main

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch/fetchtest"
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
		"a first scan that fails":     {reports{empty}, -1},
		"an outage":                   {reports{sound, down}, -1},
		"a document that is lost":     {reports{sound, patchy}, -1},
		"another suite":               {reports{sound, older}, -1},
		"a fall that is made good":    {reports{sound, empty, sound}, -1},
		"a fall":                      {reports{sound, sound, dead}, 1},
		"across an outage":            {reports{sound, down, dead}, 0},
		"found again":                 {reports{sound, dead, dead, dead}, 0},
		"followed by an outage":       {reports{sound, dead, down}, 0},
		"followed by a partial scan":  {reports{sound, dead, partial}, 0},
		"two falls":                   {reports{sound, dead, empty}, 0},
		"partly made good":            {reports{sound, empty, dead}, 0},
		"in an incomplete scan":       {reports{sound, site(shell, flaky)}, 0},
		"better, with a new warning":  {reports{empty, dead}, -1},
		"with no complete scan":       {reports{patchy, site(shell, flaky)}, 0},
		"made good, still incomplete": {reports{patchy, site(shell, flaky), patchy}, -1},
	} {
		since := -1
		if r := must(openStore(fileOf(t, lines(t, c.scans...)))).current().histories["https://a.example"].Fall; r != nil {
			since = r.Before.Number
		}
		if since != c.since {
			t.Errorf("%s: regressed since scan %d, want %d", name, since, c.since)
		}
	}
}

var listedName = regexp.MustCompile(`class="name" href="[^"]*">([^<]*)`)

func listed(page string) (names []string) {
	for _, match := range listedName.FindAllStringSubmatch(page, -1) {
		names = append(names, match[1])
	}
	return names
}

func TestNothingHidesAFailure(t *testing.T) {
	forbidden := func(r fetchtest.Routes) {
		clear(r)
		r["*"] = fetchtest.Reply{Status: http.StatusForbidden}
	}
	server := serve(t, fileOf(t, lines(t,
		scanned(t, "a.example", 1, nil), scanned(t, "closed.example", 1, []edit{forbidden}), scanned(t, "patchy.example", 1, []edit{shell, flaky}),
		scanned(t, "z.example", 1, nil), scanned(t, "z.example", 2, []edit{shell}), scanned(t, "z.example", 3, []edit{shell}),
		scanned(t, "z.example", 4, nil, agentready.WithOnly("robots-txt")),
	)), new(fakeWeb))
	page := get(t, server, http.StatusOK)
	if got := listed(page); !slices.Equal(got[2:], []string{"a.example", "closed.example"}) {
		t.Errorf("the order is %q", got)
	}
	_, totals, _ := strings.Cut(page, `class="totals"`)
	wantIn(t, page, "Of the 3 sites", "Regressed</b> on 2 Mar 2026")
	wantIn(t, strings.SplitN(totals, "</li>", 2)[0], "page-content", "2 fail")
}

func TestPagesFiltersAndSearch(t *testing.T) {
	sound, failing := lines(t, scanned(t, "a.example", 1, nil)), lines(t, scanned(t, "a.example", 1, []edit{shell}))
	var all strings.Builder
	for i := range 120 {
		all.WriteString(strings.ReplaceAll([]string{sound, sound, failing}[i%3], "a.example", fmt.Sprintf("s%03d.example", i)))
	}
	server := serve(t, fileOf(t, all.String()), new(fakeWeb))
	for query, want := range map[string]struct {
		rows        int
		first, says string
	}{
		"":                           {50, "s002", `href="/?page=2"`},
		"page=3":                     {20, "s090", "101 to 120 of 120"},
		"page=99999999999999999999":  {20, "s090", `rel="prev"`},
		"page=-1&reverse=1":          {50, "s000", "1 to 50 of 120"},
		"only=fail":                  {40, "s002", "of 40"},
		"only=pass&q=S11":            {6, "s111", `value="S11"`},
		"sort=site&reverse=1&page=2": {50, "s069", "reverse=1&amp;sort=site"},
		"sort=page-content":          {50, "s002", `data-label="page-content"`},
		"q=nothing":                  {0, "", "No site matches"},
	} {
		page := get(t, server+"/?"+query, http.StatusOK)
		if got := listed(page); len(got) != want.rows || !strings.HasPrefix(strings.Join(got, ""), want.first) {
			t.Errorf("%s: %d rows, want %d from %s: %.3q", query, len(got), want.rows, want.first, got)
		}
		wantIn(t, page, want.says)
	}
}
