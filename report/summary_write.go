package report

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/xslices"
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
	Adoption []share
	Rules    []RuleCount
	Reports  int
	// Agents are those that some site refuses, the most refused first. Access sums up the rest.
	Agents []share
	Access string
}

// A band is one column of the histogram of scores.
type band struct {
	Low     int
	Range   string
	Reports int
}

// A share is a part of a whole: of the targets where a check could look, or of the sites that know an agent.
type share struct {
	Name        string
	Part, Whole int
	Words       string
}

// Percent returns "67%", or "n/a" if there is no whole.
func (s share) Percent() string {
	return cmp.Or(unless0(s.Whole, fmt.Sprintf("%d%%", percent(s.Part, s.Whole))), "n/a")
}

func (s *Summary) view() summaryView {
	v := summaryView{Title: "Summary of " + plain.Count(s.Reports, "report"), Reports: s.Reports}
	v.Rules = s.Rules[:min(len(s.Rules), shownRules)]
	counts := xslices.Map(statuses(), func(status evidence.Status) string { return labelled(s.Statuses[status], statusPhrase(status)) })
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
		counts := xslices.Map(causes, func(cause fetch.Cause) string { return fmt.Sprintf("%s (%d)", inWords(cause), s.Causes[cause]) })
		v.Obstacles = fmt.Sprintf("%d incomplete and left out of the scores, by cause: %s.", s.Incomplete, cmp.Or(commas(counts...), "not recorded"))
	}
	for _, a := range s.Checks {
		if whole := a.Published + a.Absent; !a.Essential {
			published := unless0(whole, fmt.Sprintf("published by %d of %d", a.Published, whole))
			words := commas(published, labelled(a.Passed, "passing"), labelled(a.Unknown, "unknown"))
			v.Adoption = append(v.Adoption, share{a.Check, a.Published, whole, words})
		}
	}
	v.Agents, v.Access = s.refusals()
	if s.Files > 0 && s.Files == s.Reports { // a folder is no survey
		v.Title, v.Bands, v.Adoption = "Summary of "+plain.Count(s.Files, "file"), nil, nil
	}

	return v
}

func (s *Summary) refusals() (refused []share, others string) {
	for name, count := range s.Agents {
		if whole := count.Refused + count.Allowed; count.Refused > 0 {
			refused = append(refused, share{name, count.Refused, whole, fmt.Sprintf("%d of %d", count.Refused, whole)})
		}
	}
	slices.SortFunc(refused, func(a, b share) int { return cmp.Or(b.Part-a.Part, cmp.Compare(a.Name, b.Name)) })
	allowed := len(s.Agents) - len(refused)
	if len(refused) == 0 {
		return nil, unless0(allowed, "No site refuses any of "+plain.Count(allowed, "known agent")+".")
	}
	return refused[:min(len(refused), shownAgents)], commas(unless0(max(len(refused)-shownAgents, 0), andMore(len(refused)-shownAgents)),
		unless0(allowed, "No site refuses the other "+plain.Count(allowed, "agent")+"."))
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

func (d *document) summary(v summaryView) {
	d.line(chapter, span{heading, v.Title})
	d.say(flush, span{normal, v.Headline})
	d.say(flush, span{normal, v.Obstacles})
	figure := func(n int) span { return span{normal, fmt.Sprintf("%*d", len(strconv.Itoa(v.Reports)), n)} }
	percentage := func(s share) span { return span{normal, fmt.Sprintf("%4s", s.Percent())} }
	var scores, adoption, agents, rules [][]span
	for _, b := range slices.Backward(v.Bands) {
		scores = append(scores, []span{{normal, b.Range}, figure(b.Reports), {cyan, bar(b.Reports, v.Tallest, 40)}})
	}
	for _, s := range v.Adoption {
		adoption = append(adoption, []span{{literal, s.Name}, percentage(s), {dim, s.Words}})
	}
	for _, s := range v.Agents {
		agents = append(agents, []span{{literal, s.Name}, percentage(s), {dim, "by " + s.Words}})
	}
	if v.Access != "" {
		agents = append(agents, []span{{dim, v.Access}})
	}
	for _, r := range v.Rules {
		of := share{Name: r.Check + "/" + r.Rule, Part: r.Reports, Whole: v.Reports}
		rules = append(rules, []span{figure(r.Reports), percentage(of), severitySpan(r.Severity), {literal, of.Name}})
	}
	d.listed("Scores", scores, "Score", "Reports", "")
	d.listed("Adoption", adoption, "Check", "Share", "Targets")
	d.listed("Agents that are refused", agents, "Agent", "Share", "Sites")
	d.listed("Commonest findings", rules, "Reports", "Share", "Severity", "Rule")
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
