package report

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/score"
)

// A reportView is a Report as the page shows it.
type reportView struct {
	*Report
	Headline   string
	Provenance string
	Gains      []gain
	Obstacles  []obstacle
	Ladder     *ladder
	Sections   []checkView
}

type checkView struct {
	Check
	Remark string
	Open   bool
	Groups []groupView
}

// A groupView has the first few findings in sight, and the rest a click away.
type groupView struct {
	group
	First, Rest []findingView
}

type findingView struct {
	evidence.Finding
	// OwnFix is set when the group has no fix in common.
	OwnFix bool
}

func viewOf(r *Report) reportView {
	v := reportView{Report: r, Headline: headline(r), Provenance: provenance(r), Gains: bestGains(r), Obstacles: obstaclesOf(r)}
	for _, c := range r.Checks {
		section := checkView{Check: c, Remark: remark(c), Open: len(r.Checks) == 1}
		for _, g := range groupsOf(c.Steps...) {
			findings, own := make([]findingView, len(g.Findings)), g.SharedFix() == ""
			for i, f := range g.Findings {
				findings[i] = findingView{f, own}
			}
			n := min(len(findings), shownRepeats)
			section.Groups = append(section.Groups, groupView{g, findings[:n], findings[n:]})
			section.Open = section.Open || isFault(g.Severity)
		}
		if l := ladderOf(c); l != nil && c.Status != evidence.StatusError {
			v.Ladder = l
		}
		v.Sections = append(v.Sections, section)
	}
	byUrgency := []evidence.Status{evidence.StatusPass, evidence.StatusError, evidence.StatusWarn, evidence.StatusFail}
	slices.SortStableFunc(v.Sections, func(a, b checkView) int { return slices.Index(byUrgency, b.Status) - slices.Index(byUrgency, a.Status) })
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

// scoreBand names the colour of a score.
func scoreBand(s score.Score) string {
	switch {
	case !s.Valid:
		return "none"
	case s.Points >= 90:
		return "good"
	case s.Points >= 50:
		return "fair"
	}
	return "poor"
}

// An excerptView is a source line with the word at its place picked out.
type excerptView struct{ Before, Mark, After string }

func splitForPage(at evidence.Location) excerptView {
	before, after, placed := splitExcerpt(at)
	if !placed {
		return excerptView{After: after}
	}
	if after == "" {
		return excerptView{Before: before, Mark: " "}
	}
	end := strings.IndexAny(after, ` ,"{}[]<>`)
	switch {
	case after[0] == '"' && strings.Contains(after[1:], `"`):
		end = strings.Index(after[1:], `"`) + len(`""`)
	case end < 0:
		end = len(after)
	}
	end = max(end, 1)
	return excerptView{before, after[:end], after[end:]}
}

// prettyEvidence returns e indented, and cut to a length that a person can use.
func prettyEvidence(e evidence.Evidence) string {
	const maxLength, maxDepth = 20_000, 32
	text := e.String()
	var indented bytes.Buffer
	// Indenting takes space in the square of the depth.
	if !deeperThan(text, maxDepth) && json.Indent(&indented, []byte(text), "", "  ") == nil {
		text = indented.String()
	}
	return strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(plain.Clip(text, maxLength))
}

func deeperThan(object string, limit int) bool {
	if strings.Count(object, "[")+strings.Count(object, "{") <= limit {
		return false
	}
	tokens := json.NewDecoder(strings.NewReader(object))
	tokens.UseNumber()
	for depth := 0; depth <= limit; {
		switch token, err := tokens.Token(); {
		case err != nil:
			return false
		case token == json.Delim('['), token == json.Delim('{'):
			depth++
		case token == json.Delim(']'), token == json.Delim('}'):
			depth--
		}
	}
	return true
}
