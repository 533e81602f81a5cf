package main

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/agentready/agentready/evidence"
)

// A choice is how the table is sorted and filtered. It lives in the URL, so it
// survives a reload and can be shared.
type choice struct {
	Sort    string // "site", "score", a category or a check
	Reverse bool
	Only    string // "regressed", "unranked" or ""
}

func choiceOf(query url.Values) choice {
	return choice{cmp.Or(query.Get("sort"), "score"), query.Has("reverse"), query.Get("only")}
}

// SortedBy is the URL that sorts by key, or the other way if the table already is.
func (c choice) SortedBy(key string) string {
	query := url.Values{"sort": {key}}
	if key == c.Sort && !c.Reverse {
		query.Set("reverse", "1")
	}
	if c.Only != "" {
		query.Set("only", c.Only)
	}
	return "/?" + query.Encode()
}

func (c choice) hides(r row) bool {
	return c.Only == "regressed" && r.Regression() == nil || c.Only == "unranked" && r.IsRanked()
}

// A table has a row for each site, and a column for each category. The check
// that it is sorted by has a column too.
type table struct {
	Headings []heading
	Rows     []row
}

type heading struct{ Key, Title, Question, URL, Order string }

type row struct {
	*history
	Scan   scan // the latest
	Unlike bool // it is by another yardstick than most
	Cells  []cell
}

// IsRanked reports whether the row's score compares with the others.
func (r row) IsRanked() bool { return r.Scan.isComplete() && !r.Unlike }

// A cell is an answer, or the status of a check. It has only a Key if the scan lacks it.
type cell struct {
	Key, Verdict, Reason, URL string
	Status                    evidence.Status
}

func tableOf(rows []row, standard scan, chosen choice) table {
	var columns []heading
	for _, a := range standard.Answers() {
		c := a.Category
		columns = append(columns, heading{Key: c.Name, Title: c.Name, Question: c.Question})
	}
	if c := standard.Check(chosen.Sort); c != nil {
		columns = append(columns, heading{Key: c.ID, Title: c.ID})
	}
	t := table{Headings: append([]heading{{Key: "site", Title: "Site"}, {Key: "score", Title: "Score"}}, columns...)}
	for i := range t.Headings {
		h := &t.Headings[i]
		if h.URL = chosen.SortedBy(h.Key); h.Key == chosen.Sort {
			h.Order = map[bool]string{false: "ascending", true: "descending"}[chosen.Reverse]
		}
	}
	for _, r := range slices.DeleteFunc(rows, chosen.hides) {
		r.Cells = cellsOf(r.Scan, columns)
		t.Rows = append(t.Rows, r)
	}
	column := slices.IndexFunc(columns, func(h heading) bool { return h.Key == chosen.Sort })
	slices.SortStableFunc(t.Rows, chosen.order(column))
	return t
}

func cellsOf(s scan, columns []heading) []cell {
	byKey := map[string]cell{}
	for _, c := range s.Checks {
		byKey[c.ID] = cell{Verdict: phrase(statusOf(c)), URL: s.Link(c.ID, ""), Status: statusOf(c)}
	}
	for _, a := range s.Answers() {
		byKey[a.Category.Name] = cell{Verdict: a.Verdict, Reason: a.Reason, URL: s.Link(a.Check, ""), Status: a.Status}
	}
	cells := make([]cell, len(columns))
	for i, h := range columns {
		cells[i] = byKey[h.Key]
		cells[i].Key = h.Key
	}
	return cells
}

// order puts the worst first, by the cells of a column unless that is -1. What is
// not known comes last in both directions, since it is neither good nor bad.
func (c choice) order(column int) func(a, b row) int {
	direction := 1
	if c.Reverse {
		direction = -1
	}
	byScore := func(a, b row) int {
		return cmp.Or(falseFirst(!a.IsRanked(), !b.IsRanked()), falseFirst(!a.Scan.isComplete(), !b.Scan.isComplete()),
			direction*cmp.Compare(a.Scan.Score.Points, b.Scan.Score.Points))
	}
	switch {
	case c.Sort == "site":
		return func(a, b row) int { return direction * cmp.Compare(a.Scan.Name(), b.Scan.Name()) }
	case column < 0:
		return byScore
	}
	statuses := worstFirst()
	return func(a, b row) int {
		x, y := a.Cells[column], b.Cells[column]
		return cmp.Or(falseFirst(!x.isJudged(), !y.isJudged()),
			direction*cmp.Compare(slices.Index(statuses, x.Status), slices.Index(statuses, y.Status)), byScore(a, b))
	}
}

func (c cell) isJudged() bool {
	return c.Status == evidence.StatusFail || c.Status == evidence.StatusWarn || c.Status == evidence.StatusPass
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
