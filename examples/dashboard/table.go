package main

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/report"
)

const pageSize = 50

// A choice is how the table is sorted, filtered and paged. It lives in the URL, so it
// survives a reload and can be shared. Its keys are sort ("site", a category or a check;
// by default the score), reverse, only (a status, "regressed" or "unranked"), q (a part of the name) and page.
type choice struct{ url.Values }

// With returns the URL of the first page of c, changed by pairs of a key and a value.
func (c choice) With(pairs ...string) string {
	query := maps.Clone(c.Values)
	query.Del("page")
	for pair := range slices.Chunk(pairs, 2) {
		if query.Set(pair[0], pair[1]); pair[1] == "" {
			query.Del(pair[0])
		}
	}
	return "/?" + query.Encode()
}

func (c choice) sort() string { return cmp.Or(c.Get("sort"), "score") }

// pick returns the sites that c keeps, in its order.
func (c choice) pick(v *overview) []*report.History {
	only, text := c.Get("only"), strings.ToLower(strings.TrimSpace(c.Get("q")))
	if only == "" && text == "" && c.sort() == "score" && !c.Has("reverse") {
		return v.Sites
	}
	var byKey [unranked + 2][]*report.History // from unranked up, a site is neither good nor bad, and comes last in both directions
	for _, h := range v.Sites {
		keeps := only == "" || only == string(h.Latest.Status) ||
			only == "regressed" && h.Fall != nil || only == "unranked" && v.rank(h) >= unranked
		if keeps && strings.Contains(strings.ToLower(h.Latest.Site), text) {
			key := c.keyOf(v, h)
			byKey[key] = append(byKey[key], h)
		}
	}
	direction := 1
	if c.Has("reverse") {
		direction = -1
		slices.Reverse(byKey[:unranked])
	}
	sites := slices.Concat(byKey[:]...)
	if c.sort() == "site" {
		slices.SortFunc(sites, func(a, b *report.History) int {
			return direction * cmp.Compare(nameOf(a.Latest.Site), nameOf(b.Latest.Site))
		})
	}
	return sites
}

func (c choice) keyOf(v *overview, h *report.History) int {
	if c.sort() == "score" {
		return v.rank(h)
	} else if at := slices.Index(worstFirst[:3], h.Status(c.sort())); at >= 0 {
		return at
	}
	return unranked
}

// A table is one page of sites, with a column for each category. The check that it
// is sorted by has a column too.
type table struct {
	Headings []heading
	Rows     []row
	// From and To count from 1, among the Matches.
	From, To, Matches int
	Previous, Next    string // URLs, or ""
}

type heading struct{ Key, Title, Question, URL, Order string }

type row struct {
	*report.History
	Scan   scan // the latest
	Unlike bool // it is by another yardstick than most
	Cells  []cell
}

// A cell is an answer, or the status of a check. It has only a Key if the scan lacks it.
type cell struct {
	Key, Verdict, Reason, URL string
	Status                    evidence.Status
}

// table reads only the reports of its own page, so it takes as long for any number of sites.
func (now *snapshot) table(v *overview, c choice) (t table, err error) {
	if v.model == nil {
		return t, nil
	}
	t.Headings = headingsOf(v.model, c)
	sites := c.pick(v)
	page, _ := strconv.Atoi(c.Get("page")) // anything else is the first
	page = max(min(page, (len(sites)+pageSize-1)/pageSize), 1)
	t.From, t.To, t.Matches = (page-1)*pageSize+1, min(page*pageSize, len(sites)), len(sites)
	if page > 1 {
		t.Previous = c.With("page", strconv.Itoa(page-1))
	}
	if t.To < len(sites) {
		t.Next = c.With("page", strconv.Itoa(page+1))
	}
	for _, h := range sites[t.From-1 : t.To] {
		r := row{History: h, Unlike: h.Latest.Yardstick != v.Standard}
		if r.Scan, err = now.scan(h.Latest); err != nil {
			return t, err
		}
		answers := r.Scan.Answers()
		for _, column := range t.Headings[2:] {
			r.Cells = append(r.Cells, r.cell(column.Key, answers))
		}
		t.Rows = append(t.Rows, r)
	}
	return t, nil
}

func headingsOf(model *report.Report, c choice) []heading {
	all := []heading{{Key: "site", Title: "Site"}, {Key: "score", Title: "Score"}}
	for _, a := range model.Answers() {
		all = append(all, heading{Key: a.Category.Name, Title: a.Category.Name, Question: a.Category.Question})
	}
	if model.Check(c.sort()) != nil {
		all = append(all, heading{Key: c.sort(), Title: c.sort()})
	}
	for i := range all {
		h := &all[i]
		if h.URL = c.With("sort", h.Key, "reverse", ""); h.Key == c.sort() && c.Has("reverse") {
			h.Order = "descending"
		} else if h.Key == c.sort() {
			h.URL, h.Order = c.With("sort", h.Key, "reverse", "1"), "ascending"
		}
	}
	return all
}

func (r row) cell(key string, answers []report.Answer) cell {
	for _, a := range answers {
		if a.Category.Name == key {
			return cell{key, a.Verdict, a.Reason, r.Scan.Link(a.Check, ""), a.Status}
		}
	}
	if status := r.Status(key); status != "" {
		return cell{Key: key, Verdict: phrase(status), URL: r.Scan.Link(key, ""), Status: status}
	}
	return cell{Key: key}
}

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
