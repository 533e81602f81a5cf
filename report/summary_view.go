package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/plain"
)

// shownRules is how many of the commonest rules a summary lists.
const shownRules = 10

// A summaryView is a Summary as text, Markdown and HTML show it.
type summaryView struct {
	Title    string
	Headline string
	// Obstacles says why reports are incomplete, or is "".
	Obstacles string
	// Bands is empty if no report has a score. Tallest is its largest count.
	Bands    []band
	Tallest  int
	Adoption []adoptionView
	Rules    []ruleView
}

// A band is one column of the histogram of scores.
type band struct {
	Range   string
	Reports int
}

type adoptionView struct {
	Adoption
	// Percent is of the targets where the check could look.
	Percent int
}

// Share returns Percent as text, or "n/a" if the check could never look.
func (a adoptionView) Share() string {
	if a.Published+a.Absent == 0 {
		return "n/a"
	}
	return fmt.Sprintf("%d%%", a.Percent)
}

type ruleView struct {
	RuleCount
	Percent int
}

func (s *Summary) view() summaryView {
	v := summaryView{Title: "Summary of " + plain.Count(s.Reports, "report")}
	var counts []string
	for _, status := range statuses() {
		counts = append(counts, labelled(s.Statuses[status], statusPhrase(status)))
	}
	if v.Headline = commas(counts...); v.Headline != "" {
		v.Headline += "."
	}
	if s.Mean().Valid {
		v.Headline += fmt.Sprintf(" Mean score %s, median %s.", s.Mean(), s.Median())
		for low := 0; low < 100; low += 10 {
			high := low + 9 + low/90 // the last band takes 100 too
			b := band{Range: fmt.Sprintf("%d–%d", low, high)}
			for _, reports := range s.Scores[low : high+1] {
				b.Reports += reports
			}
			v.Bands, v.Tallest = append(v.Bands, b), max(v.Tallest, b.Reports)
		}
	}
	if s.Incomplete > 0 {
		causes := slices.SortedFunc(maps.Keys(s.Causes), func(a, b fetch.Cause) int {
			return cmp.Or(cmp.Compare(s.Causes[b], s.Causes[a]), cmp.Compare(a, b))
		})
		counts := make([]string, len(causes))
		for i, cause := range causes {
			counts[i] = labelled(s.Causes[cause], string(cause))
		}
		v.Obstacles = fmt.Sprintf("%d incomplete, by cause: %s.", s.Incomplete, cmp.Or(commas(counts...), "not recorded"))
	}
	for _, a := range s.Checks {
		v.Adoption = append(v.Adoption, adoptionView{a, percent(a.Published, a.Published+a.Absent)})
	}
	if s.Files > 0 && s.Files == s.Reports { // a folder is no survey
		v.Title, v.Bands, v.Adoption = "Summary of "+plain.Count(s.Files, "file"), nil, nil
	}
	for _, rule := range s.Rules[:min(len(s.Rules), shownRules)] {
		v.Rules = append(v.Rules, ruleView{rule, percent(rule.Reports, s.Reports)})
	}
	return v
}

// WriteText writes s for a terminal, without colour.
func (s *Summary) WriteText(w io.Writer) error {
	var b bytes.Buffer
	terminal{b: &b}.summary(s)
	_, err := b.WriteTo(w)
	return err
}

func (t terminal) summary(s *Summary) {
	v := s.view()
	t.line(0, span{bold, v.Title})
	for _, sentence := range []string{v.Headline, v.Obstacles} {
		if sentence != "" {
			t.line(0, span{normal, sentence})
		}
	}
	figures := len(fmt.Sprint(s.Reports))
	if len(v.Bands) > 0 {
		t.heading("Scores")
	}
	for _, b := range slices.Backward(v.Bands) {
		t.line(2, span{normal, cell(b.Range, 6) + fmt.Sprintf("%*d ", figures, b.Reports)}, span{cyan, bar(b.Reports, v.Tallest, 40)})
	}
	if len(v.Adoption) > 0 {
		t.heading("Adoption")
	}
	size := columnFor(s.Checks, 30, func(a Adoption) string { return a.Check })
	for _, a := range v.Adoption {
		t.line(2, span{normal, cell(a.Check, size) + fmt.Sprintf("%4s  ", a.Share())}, span{dim, commas(
			unless0(a.Published+a.Absent, fmt.Sprintf("published by %d of %d", a.Published, a.Published+a.Absent)),
			labelled(a.Passed, "passing"), labelled(a.Unknown, "unknown"))})
	}
	if len(v.Rules) > 0 {
		t.heading("Commonest findings")
	}
	for _, rule := range v.Rules {
		t.line(2, span{normal, fmt.Sprintf("%*d %3d%%  ", figures, rule.Reports, rule.Percent)},
			span{styleOf(rule.Severity.Status()), cell(severityWord(rule.Severity), 4)}, span{normal, rule.Check + "/" + rule.Rule})
	}
}
