package report

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/plain"
)

// A reportView is a Report as the page shows it.
type reportView struct {
	*Report
	// Prefix goes before each [Anchor].
	Prefix     string
	Headline   string
	Provenance string
	Answers    []Answer
	Priorities []priority
	Obstacles  []obstacle
	Access     []table
	// Sections are the checks, the most urgent first, but for the Folded, which have
	// nothing to show.
	Sections, Folded []checkView
}

type checkView struct {
	Check
	Verdict Verdict
	Anchor  string
	Remark  string
	Open    bool
	Groups  []groupView
	Tables  []table
}

// A groupView has the first few findings in sight, and the rest a click away.
type groupView struct {
	group
	// Anchor is set on the first group of its rule.
	Anchor      string
	First, Rest []findingView
}

type findingView struct {
	evidence.Finding
	// OwnFix is set when the group has no fix in common.
	OwnFix bool
}

func viewOf(r *Report, prefix string) reportView {
	v := reportView{
		Report: r, Prefix: prefix, Headline: headline(r), Provenance: provenance(r),
		Answers: shownAnswers(r), Priorities: prioritiesOf(r), Obstacles: obstaclesOf(r),
	}
	// One obstacle says all there is to say of a site that could not be seen.
	unseen := !r.judged()
	for _, c := range slices.SortedStableFunc(slices.Values(r.Checks), byUrgency) {
		section := checkViewOf(c, r.Target, prefix)
		switch v.Access = append(v.Access, c.accessTables()...); {
		case len(r.Checks) == 1:
			section.Open = true
		case c.Status == evidence.StatusNotApplicable, unseen && !section.Open:
			v.Folded = append(v.Folded, section)
			continue
		}
		v.Sections = append(v.Sections, section)
	}
	return v
}

func checkViewOf(c Check, origin, prefix string) checkView {
	v := checkView{Check: c, Verdict: *c.verdict(), Anchor: prefix + Anchor(c.ID, ""), Remark: remark(c), Tables: c.tables(origin)}
	v.Open = len(v.Tables) > 0 && c.Status != evidence.StatusNotApplicable && c.Status != evidence.StatusError
	anchored := map[string]bool{}
	for _, g := range groupsOf(c.Steps...) {
		findings, own := make([]findingView, len(g.Findings)), g.SharedFix() == ""
		for i, f := range g.Findings {
			findings[i] = findingView{f, own}
		}
		n := min(len(findings), shownRepeats)
		view := groupView{group: g, First: findings[:n], Rest: findings[n:]}
		if !anchored[g.Rule] {
			anchored[g.Rule], view.Anchor = true, prefix+Anchor(c.ID, g.Rule)
		}
		v.Groups, v.Open = append(v.Groups, view), v.Open || isFault(g.Severity)
	}
	return v
}

// link returns resource if it is fit for an href, or "".
func link(resource string) string {
	u, err := weburl.Parse(resource)
	if err != nil || u.User != nil {
		return ""
	}
	return u.String()
}

// prettyEvidence returns e indented, and cut to a length that a person can use.
func prettyEvidence(e evidence.Evidence) string {
	const maxLength, maxDepth = 20_000, 32
	text := e.String()
	var indented bytes.Buffer
	// Indenting takes space in the square of the depth.
	if depthOf(text) <= maxDepth && json.Indent(&indented, []byte(text), "", "  ") == nil {
		text = indented.String()
	}
	return strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(plain.Clip(text, maxLength))
}

func depthOf(object string) (depth int) {
	for in := newDecoder(strings.NewReader(object)); ; depth = max(depth, in.StackDepth()) {
		if _, err := in.ReadToken(); err != nil {
			return depth
		}
	}
}
