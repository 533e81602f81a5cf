package report

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/evidence"
)

// shownRepeats is how many findings of one rule text and Markdown spell out.
const shownRepeats = 3

type textRenderer struct {
	opts    WriterOptions
	summary Summary
	// abridged is set once a finding has been counted but not shown.
	abridged bool
}

func (x *textRenderer) add(b *bytes.Buffer, r *Report) error {
	t := terminal{b, x.opts}
	if x.summary.Reports > 0 {
		t.blank()
	}
	x.summary.Add(r)
	t.report(r)
	x.abridged = x.abridged || !x.opts.Verbose && slices.ContainsFunc(r.Checks, func(c Check) bool {
		return slices.ContainsFunc(groupsOf(c.Steps...), func(g group) bool { return !isFault(g.Severity) || len(g.Findings) > shownRepeats })
	})
	return nil
}

func (x *textRenderer) finish(b *bytes.Buffer) error {
	t := terminal{b, x.opts}
	if x.summary.Reports > 1 {
		t.blank()
		t.summary(&x.summary)
	}
	if x.abridged {
		t.blank()
		t.line(0, span{dim, "Notes and further repeats are shown with --verbose."})
	}
	return nil
}

func (t terminal) report(r *Report) {
	t.line(0, span{styleOf(r.Status), strings.ToUpper(statusWord(r.Status)) + "  "}, span{bold, outOf100(r.Score) + "  "}, span{bold, r.Target})
	t.line(0, span{normal, headline(r)})
	t.gains(bestGains(r))
	if len(r.Checks) > 1 && r.Score.Valid || t.Verbose {
		t.checks(r)
	}
	t.obstacles(obstaclesOf(r))
	for _, c := range r.Checks {
		groups, l := t.shown(groupsOf(c.Steps...)), ladderOf(c)
		if len(groups) > 0 {
			t.blank()
			t.line(0, span{bold, shorten(c.ID, 40) + "  "}, span{dim, c.Title})
		}
		for _, g := range groups {
			t.blank()
			t.group(g)
		}
		if l != nil && c.Status != evidence.StatusError {
			t.ladder(l)
		}
	}
	if made := provenance(r); made != "" && (len(r.Checks) > 1 || t.Verbose) {
		t.blank()
		t.line(0, span{dim, made})
	}
}

// shown returns the part of groups that is spelt out.
func (o WriterOptions) shown(groups []group) []group {
	if o.Verbose {
		return groups
	}
	var kept []group
	for _, g := range groups {
		if isFault(g.Severity) {
			kept = append(kept, g.first(shownRepeats))
		}
	}
	return kept
}

func (t terminal) gains(gains []gain) {
	if len(gains) == 0 {
		return
	}
	t.heading("Fix these first")
	size := columnFor(gains, 12, gain.Worth)
	for _, g := range gains {
		t.line(2, span{green, fmt.Sprintf("%*s  ", size, g.Worth())}, span{normal, g.Check + ": " + g.Problem()})
		if g.Advice() != "" {
			t.line(size+4, span{cyan, g.Advice()})
		}
	}
}

func (t terminal) checks(r *Report) {
	t.heading("Checks")
	size := columnFor(r.Checks, 30, func(c Check) string { return c.ID })
	for _, c := range r.Checks {
		const barSize = 10
		filled := bar(c.Score.Points, 100, barSize)
		track := strings.Repeat("·", barSize-cells(filled))
		t.line(2, span{styleOf(c.Status), cell(statusWord(c.Status), 5)}, span{normal, cell(c.ID, size) + fmt.Sprintf("%3s ", c.Score)},
			span{styleOf(c.Status), filled}, span{dim, track + "  "}, span{normal, remark(c)})
		if t.Verbose {
			for _, step := range c.Steps {
				t.line(9, span{styleOf(step.Status), cell(statusWord(step.Status), 5)}, span{dim, stepName(step)})
			}
		}
	}
	if len(r.Categories) > 1 {
		var scores []string
		for _, c := range r.Categories {
			scores = append(scores, c.Name+" "+c.Score.String())
		}
		t.line(2, span{dim, "By category: " + commas(scores...)})
	}
}

func stepName(step evidence.Step) string {
	if step.Title == "" {
		return step.ID
	}
	return step.Title
}

func (t terminal) obstacles(obstacles []obstacle) {
	for _, o := range obstacles {
		t.blank()
		t.line(0, span{magenta, "Could not look  "}, span{dim, commas(o.Checks...)})
		for _, message := range t.reasons(o) {
			t.line(2, span{normal, message})
		}
		t.fix(2, o.Fix)
	}
}

// reasons returns the messages of an obstacle that are spelt out. They differ
// in little but their URLs.
func (o WriterOptions) reasons(of obstacle) []string {
	if o.Verbose || len(of.Messages) <= 2 {
		return of.Messages
	}
	return []string{of.Messages[0], andMore(len(of.Messages) - 1)}
}

func andMore(n int) string { return fmt.Sprintf("… and %d more like this", n) }

// times returns " ×3", or "" for a rule that fired once.
func (g group) times() string { return unless0(g.Count()-1, " ×"+strconv.Itoa(g.Count())) }

func (t terminal) group(g group) {
	const indent = 8
	tone := styleOf(g.Severity.Status())
	if !isFault(g.Severity) {
		tone = cyan
	}
	t.line(2, span{tone, cell(severityWord(g.Severity), 4)}, span{bold, g.Rule + g.times()})
	shared := g.SharedFix()
	for i, f := range g.Findings {
		if i == 0 || f.Message != g.Findings[i-1].Message {
			t.line(indent, span{normal, f.Message})
		}
		t.source(indent+2, f.Location, tone)
		if shared == "" {
			t.fix(indent+2, f.Fix)
		}
	}
	if g.Omitted > 0 {
		t.line(indent, span{dim, andMore(g.Omitted)})
	}
	t.fix(indent, shared)
}

func (t terminal) source(indent int, at evidence.Location, tone style) {
	if where := place(at); where != "" {
		t.line(indent, span{dim, where})
	}
	if at.Excerpt == "" {
		return
	}
	number := unless0(at.Line, strconv.Itoa(at.Line))
	text, caret := quote(at, columns-indent-len(number)-cells(" │ "))
	t.line(indent, span{dim, number + " │ "}, span{normal, text})
	if caret != "" {
		t.line(indent+len(number), span{dim, " │ "}, span{tone, caret})
	}
}

func (t terminal) fix(indent int, fix string) {
	if fix != "" {
		t.line(indent, span{cyan, "Fix: "}, span{normal, fix})
	}
}

func (t terminal) ladder(l *ladder) {
	t.heading("Which agents can finish the job: the site " + l.Reached())
	size, obstacle := columnFor(l.Rungs, 44, func(r rung) string { return r.Title }), l.Obstacle()
	for i, r := range slices.Backward(l.Rungs) {
		tone, title, pointer := styleOf(r.Status()), normal, ""
		switch {
		case i == obstacle:
			title, pointer = bold, "  ← next"
		case r.Level == l.Level:
			title, pointer = bold, "  ← you are here"
		case obstacle >= 0 && i > obstacle:
			tone, title = dim, dim
		}
		t.line(2, span{dim, "├─"}, span{title, shorten(r.Level, 4)}, span{dim, "─┤ "}, span{tone, r.Mark() + " "},
			span{title, cell(r.Title, size)}, span{tone, r.Verdict() + pointer})
		if t.Verbose {
			t.rungFacts("seen: ", r.Seen)
		}
		if t.Verbose || i == obstacle {
			t.rungFacts("missing: ", r.Missing)
		}
	}
	if l.Next != "" {
		t.line(2, span{cyan, "Next: "}, span{normal, l.Next})
	}
}

func (t terminal) rungFacts(label string, facts []string) {
	for _, fact := range facts {
		t.line(2, span{dim, "│    │   " + label}, span{normal, fact})
	}
}
