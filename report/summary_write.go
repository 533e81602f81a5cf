package report

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/agentready/agentready/score"
)

// A summaryRenderer writes nothing of its reports but their summary.
type summaryRenderer struct {
	format  Format
	opts    WriterOptions
	summary Summary
}

func (x *summaryRenderer) add(_ *bytes.Buffer, r *Report) error {
	x.summary.Add(r)
	return nil
}

func (x *summaryRenderer) finish(b *bytes.Buffer) error {
	switch s := &x.summary; x.format {
	case JSON:
		return writeJSON(b, "", struct {
			Mean   score.Score `json:"mean"`
			Median score.Score `json:"median"`
			*Summary
		}{s.Mean(), s.Median(), s}, "\n")
	case CSV:
		return csv.NewWriter(b).WriteAll(s.figures())
	case HTML:
		return writePage(b, pageView{Summary: s.view(), Reports: s.Reports, BackURL: x.opts.BackURL})
	case Badge:
		s.badge(b)
	case Markdown:
		markdown{b, x.opts}.summary(s.view())
	default:
		terminal{b, x.opts}.summary(s)
	}
	return nil
}

// figures returns s as rows of one number each.
func (s *Summary) figures() [][]string {
	rows := [][]string{{"figure", "name", "value"}, {"mean", "", scoreCell(s.Mean())}, {"median", "", scoreCell(s.Median())}}
	add := func(figure, name string, n int) { rows = append(rows, []string{figure, inert(name), strconv.Itoa(n)}) }
	add("reports", "", s.Reports)
	add("incomplete", "", s.Incomplete)
	for _, status := range statuses() {
		add("status", string(status), s.Statuses[status])
	}
	for _, cause := range slices.Sorted(maps.Keys(s.Causes)) {
		add("cause", string(cause), s.Causes[cause])
	}
	for _, a := range s.Checks {
		add("published", a.Check, a.Published)
		add("passed", a.Check, a.Passed)
		add("absent", a.Check, a.Absent)
		add("unknown", a.Check, a.Unknown)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Agents)) {
		add("allowed", name, s.Agents[name].Allowed)
		add("refused", name, s.Agents[name].Refused)
	}
	for _, rule := range s.Rules {
		add(severityWord(rule.Severity), rule.Check+"/"+rule.Rule, rule.Reports)
	}
	return rows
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
	size := columnFor(v.Adoption, 30, func(a adoptionView) string { return a.Check })
	for _, a := range v.Adoption {
		t.line(2, span{normal, cell(a.Check, size) + fmt.Sprintf("%4s  ", a.Share())}, span{dim, commas(
			unless0(a.Published+a.Absent, fmt.Sprintf("published by %d of %d", a.Published, a.Published+a.Absent)),
			labelled(a.Passed, "passing"), labelled(a.Unknown, "unknown"))})
	}
	if len(v.Agents)+len(v.Access) > 0 {
		t.heading("Agents that are refused")
	}
	size = columnFor(v.Agents, 30, func(a agentView) string { return a.Name })
	for _, a := range v.Agents {
		t.line(2, span{normal, cell(a.Name, size) + fmt.Sprintf("%3d%%  ", a.Percent)}, span{dim, "by " + a.Share()})
	}
	if v.Access != "" {
		t.line(2, span{dim, v.Access})
	}
	if len(v.Rules) > 0 {
		t.heading("Commonest findings")
	}
	for _, rule := range v.Rules {
		t.line(2, span{normal, fmt.Sprintf("%*d %3d%%  ", figures, rule.Reports, rule.Percent)},
			span{styleOf(rule.Severity.Status()), cell(severityWord(rule.Severity), 4)}, span{normal, rule.Check + "/" + rule.Rule})
	}
}

func (m markdown) summary(v summaryView) {
	m.printf("## %s\n\n%s\n\n", v.Title, prose(v.Headline+" "+v.Obstacles))
	slices.Reverse(v.Bands)
	tabulate(m, "| Score | Reports | |\n|---|--:|---|", v.Bands, func(b band) {
		m.row(b.Range, fmt.Sprint(b.Reports), bar(b.Reports, v.Tallest, 20))
	})
	tabulate(m, "| Check | Adoption | Published | Passed | Absent | Unknown |\n|---|--:|--:|--:|--:|--:|", v.Adoption, func(a adoptionView) {
		m.row(code(a.Check), a.Share(), fmt.Sprint(a.Published), fmt.Sprint(a.Passed), fmt.Sprint(a.Absent), fmt.Sprint(a.Unknown))
	})
	tabulate(m, "| Agent | Refused by | Allowed by |\n|---|--:|--:|", v.Agents, func(a agentView) {
		m.row(code(a.Name), fmt.Sprintf("%d (%d%%)", a.Refused, a.Percent), fmt.Sprint(a.Allowed))
	})
	if v.Access != "" {
		m.printf("%s\n\n", v.Access)
	}
	tabulate(m, "| Commonest findings | Severity | Reports |\n|---|---|--:|", v.Rules, func(rule ruleView) {
		m.row(code(rule.Check+"/"+rule.Rule), severityWord(rule.Severity), fmt.Sprintf("%d (%d%%)", rule.Reports, rule.Percent))
	})
}
