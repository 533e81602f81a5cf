package report

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/score"
)

// How many of the commonest rules, and of the most refused agents, a summary lists.
const (
	shownRules  = 10
	shownAgents = 50
)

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
	// Agents are those that some site refuses, the most refused first. Access sums up the rest.
	Agents []agentView
	Access string
}

// A band is one column of the histogram of scores.
type band struct {
	Low     int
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

type agentView struct {
	Name string
	AgentCount
	// Percent is the share of the sites that refuse it.
	Percent int
}

// Share returns "2 of 3".
func (a agentView) Share() string { return fmt.Sprintf("%d of %d", a.Refused, a.Refused+a.Allowed) }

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
			b := band{Low: low, Range: fmt.Sprintf("%d–%d", low, high)}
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
			counts[i] = fmt.Sprintf("%s (%d)", inWords(cause), s.Causes[cause])
		}
		v.Obstacles = fmt.Sprintf("%d incomplete and left out of the scores, by cause: %s.", s.Incomplete, cmp.Or(commas(counts...), "not recorded"))
	}
	for _, a := range s.Checks {
		if !a.Essential {
			v.Adoption = append(v.Adoption, adoptionView{a, percent(a.Published, a.Published+a.Absent)})
		}
	}
	v.Agents, v.Access = s.refusals()
	if s.Files > 0 && s.Files == s.Reports { // a folder is no survey
		v.Title, v.Bands, v.Adoption = "Summary of "+plain.Count(s.Files, "file"), nil, nil
	}
	for _, rule := range s.Rules[:min(len(s.Rules), shownRules)] {
		v.Rules = append(v.Rules, ruleView{rule, percent(rule.Reports, s.Reports)})
	}
	return v
}

func (s *Summary) refusals() (refused []agentView, others string) {
	for name, count := range s.Agents {
		if count.Refused > 0 {
			refused = append(refused, agentView{name, count, percent(count.Refused, count.Refused+count.Allowed)})
		}
	}
	slices.SortFunc(refused, func(a, b agentView) int { return cmp.Or(b.Refused-a.Refused, cmp.Compare(a.Name, b.Name)) })
	allowed := len(s.Agents) - len(refused)
	if len(refused) == 0 {
		return nil, unless0(allowed, "No site refuses any of "+plain.Count(allowed, "known agent")+".")
	}
	return refused[:min(len(refused), shownAgents)], commas(unless0(max(len(refused)-shownAgents, 0), andMore(len(refused)-shownAgents)),
		unless0(allowed, "No site refuses the other "+plain.Count(allowed, "agent")+"."))
}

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

// badge draws the score of one report, or the mean of several. No text of a report goes into it.
func (s *Summary) badge(b *bytes.Buffer) {
	const label, letter, margin = "agentready", 7, 7 // pixels
	text, status := s.verdict()
	left, right := len(label)*letter+2*margin, len(text)*letter+2*margin
	fmt.Fprintf(b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="20" role="img" aria-label="%s: %s">`+"\n", left+right, label, text)
	fmt.Fprintf(b, "<title>%s: %s</title>\n", label, text)
	fmt.Fprintf(b, `<rect width="%d" height="20" rx="3" fill="#3d4450"/>`+"\n", left+right)
	fmt.Fprintf(b, `<path d="M%d 0h%da3 3 0 0 1 3 3v14a3 3 0 0 1-3 3H%[1]dz" fill="%[3]s"/>`+"\n", left, right-3, lookOf(status).colour)
	b.WriteString(`<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11" text-anchor="middle">` + "\n")
	fmt.Fprintf(b, `<text x="%d" y="14">%s</text><text x="%d" y="14">%s</text>`+"\n</g>\n</svg>\n", left/2, label, left+right/2, text)
}

// verdict returns the words of the badge, and the status whose colour it has.
// The score of an incomplete report is never shown.
func (s *Summary) verdict() (string, evidence.Status) {
	status := evidence.StatusNotApplicable
	for seen := range s.Statuses {
		status = score.Overall(status, seen)
	}
	if s.Incomplete > 0 && status != evidence.StatusFail {
		status = evidence.StatusError
	}
	var points string
	if s.Mean().Valid {
		points = unless0(s.Reports-1, "mean ") + s.Mean().String() + "/100"
	} else if s.Incomplete == 0 {
		points = "no score"
	}
	count := func(n int, word string) string {
		if s.Reports == 1 {
			return unless0(n, word)
		}
		return labelled(n, word)
	}
	return commas(points, count(s.Statuses[evidence.StatusFail], "failing"), count(s.Incomplete, "incomplete")), status
}
