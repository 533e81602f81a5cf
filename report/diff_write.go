package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

// WriteDiffs writes diffs as [Text], [Markdown] or [JSON]. JSON has one diff a
// line, with the added member "regressed". Of several targets, the others only
// count those in which nothing changed, unless opts.Verbose is set.
func WriteDiffs(w io.Writer, format Format, opts WriterOptions, diffs []Diff) error {
	var b bytes.Buffer
	var one func(Diff) error
	var last func(string)
	switch t, m := (terminal{&b, opts}), (markdown{&b, opts}); format {
	case JSON:
		opts.Verbose, last = true, func(string) {}
		one = func(d Diff) error {
			return writeJSON(&b, "", struct {
				Regressed bool `json:"regressed"`
				Diff
			}{d.Regressed(), d}, "\n")
		}
	case Text:
		one, last = func(d Diff) error { t.diff(d); return nil }, func(s string) { t.line(0, span{bold, s}) }
	case Markdown:
		one, last = func(d Diff) error { m.diff(d); return nil }, func(s string) { m.printf("**%s**\n", s) }
	default:
		return fmt.Errorf("a diff cannot be written as %q: use text, json or markdown", format)
	}
	outcomes := map[string]int{}
	for _, d := range diffs {
		outcome, _ := d.outcome()
		if outcomes[outcome]++; outcome == unchanged && len(diffs) > 1 && !opts.Verbose {
			continue
		}
		if err := one(d); err != nil {
			return err
		}
		if _, err := b.WriteTo(w); err != nil {
			return err
		}
	}
	if len(diffs) > 1 {
		var counts []string
		for _, outcome := range []string{regressed, improved, changed, notCompared, onlyNew, onlyOld, unchanged} {
			counts = append(counts, labelled(outcomes[outcome], outcome))
		}
		last(plain.Count(len(diffs), "target") + ": " + commas(counts...) + ".")
	}
	_, err := b.WriteTo(w)
	return err
}

// What a diff comes to.
const (
	regressed   = "regressed"
	improved    = "improved"
	changed     = "changed"
	notCompared = "incomplete"
	onlyNew     = "new"
	onlyOld     = "gone"
	unchanged   = "unchanged"
)

// outcome returns a word for d, and the status whose colour it has.
func (d Diff) outcome() (string, evidence.Status) {
	anyCheck := func(is func(CheckDiff) bool) bool { return slices.ContainsFunc(d.Checks, is) }
	switch {
	case d.Regressed():
		return regressed, evidence.StatusFail
	case d.New == nil:
		return onlyOld, evidence.StatusNotApplicable
	case d.Old == nil:
		return onlyNew, evidence.StatusNotApplicable
	case anyCheck(func(c CheckDiff) bool { return c.New != nil && !looked(c.New) }):
		return notCompared, evidence.StatusError
	case d.Comparable && fell(d.New, d.Old), anyCheck(CheckDiff.improved):
		return improved, evidence.StatusPass
	case !d.Comparable, anyCheck(CheckDiff.changed):
		return changed, evidence.StatusWarn
	}
	return unchanged, evidence.StatusNotApplicable
}

func (c CheckDiff) improved() bool {
	return c.OmittedFixed > 0 || slices.ContainsFunc(c.Fixed, func(f evidence.Finding) bool { return isFault(f.Severity) })
}

func (c CheckDiff) changed() bool {
	return c.Old == nil || c.New == nil || *c.Old != *c.New ||
		len(c.Added)+len(c.Fixed)+len(c.Revealed)+len(c.Hidden)+c.OmittedAdded+c.OmittedFixed > 0
}

// movement returns "pass 100 → fail 80 (-20)".
func movement(before, after *Verdict, alike bool) string {
	say := func(v *Verdict) string {
		switch {
		case v == nil:
			return "none"
		case !v.Score.Valid:
			return statusPhrase(v.Status)
		case v.Status == evidence.StatusError:
			return "incomplete " + v.Score.String()
		}
		return statusWord(v.Status) + " " + v.Score.String()
	}
	switch text := say(before) + " → " + say(after); {
	case before == nil || after == nil:
		return text
	case *before == *after:
		return say(after)
	case !before.Score.Valid || !after.Score.Valid || before.Score == after.Score:
		return text
	case !alike:
		return text + " (not comparable)"
	default:
		return fmt.Sprintf("%s (%+d)", text, after.Score.Points-before.Score.Points)
	}
}

// headline says how the verdict moved, and counts the findings.
func (d Diff) headline() string {
	var added, fixed, same, revealed, hidden int
	for _, c := range d.Checks {
		added, fixed = added+len(c.Added)+c.OmittedAdded, fixed+len(c.Fixed)+c.OmittedFixed
		same, revealed, hidden = same+len(c.Unchanged), revealed+len(c.Revealed), hidden+len(c.Hidden)
	}
	counts := commas(labelled(added, "new"), labelled(fixed, "fixed"), labelled(same, "unchanged"),
		labelled(revealed, "revealed"), labelled(hidden, "hidden"))
	return movement(d.Old, d.New, d.Comparable) + ". Findings: " + cmp.Or(counts, "none") + "."
}

// A change is the findings of one check that changed in one way.
type change struct {
	title  string
	tone   evidence.Status
	groups []group
	// omitted is how many more there are, of rules unknown.
	omitted int
}

func (o WriterOptions) changes(c CheckDiff) []change {
	var changes []change
	add := func(title string, tone evidence.Status, findings []evidence.Finding, omitted int, actionable bool) {
		groups := groupsOf(evidence.Step{Findings: findings})
		for i := range groups {
			g := &groups[i]
			for j := 0; !actionable && j < len(g.Findings); j++ {
				g.Findings[j].Fix, g.Findings[j].Location.Excerpt = "", ""
			}
			if !o.Verbose {
				*g = g.first(shownRepeats)
			}
		}
		if len(groups) > 0 || omitted > 0 {
			changes = append(changes, change{title, tone, groups, omitted})
		}
	}
	add("New", evidence.StatusFail, c.Added, c.OmittedAdded, true)
	add("Revealed (not comparable with before)", evidence.StatusWarn, c.Revealed, 0, true)
	add("Fixed", evidence.StatusPass, c.Fixed, c.OmittedFixed, false)
	add("Hidden (not looked for now)", evidence.StatusSkipped, c.Hidden, 0, false)
	if o.Verbose {
		add("Unchanged", evidence.StatusSkipped, c.Unchanged, 0, true)
	}
	return changes
}

// shownChecks returns the checks of d that are spelt out. A target that is gone
// or new has none, unless it fails.
func (o WriterOptions) shownChecks(d Diff) []CheckDiff {
	if !o.Verbose && (d.Old == nil || d.New == nil) && !d.Regressed() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.Checks), func(c CheckDiff) bool { return !o.Verbose && !c.changed() })
}

func (c change) rest() string {
	return fmt.Sprintf("%s beyond those that the reports keep", plain.Count(c.omitted, "finding"))
}

func (t terminal) diff(d Diff) {
	outcome, tone := d.outcome()
	t.line(0, span{styleOf(tone), strings.ToUpper(outcome) + "  "}, span{bold, d.Target})
	t.line(0, span{normal, d.headline()})
	for _, note := range d.Notes {
		t.line(0, span{yellow, "Note: "}, span{normal, note})
	}
	for _, c := range t.shownChecks(d) {
		t.blank()
		t.line(0, span{bold, shorten(c.ID, 40) + "  "}, span{normal, movement(c.Old, c.New, c.Comparable)})
		for _, change := range t.changes(c) {
			t.line(1, span{styleOf(change.tone), change.title})
			for _, g := range change.groups {
				t.group(g)
			}
			if change.omitted > 0 {
				t.line(2, span{dim, change.rest()})
			}
		}
	}
	t.blank()
}

func (m markdown) diff(d Diff) {
	outcome, tone := d.outcome()
	m.printf("## %s %s: %s\n\n%s\n\n", emoji(tone), code(d.Target), outcome, prose(d.headline()))
	for _, note := range d.Notes {
		m.printf("> Note: %s\n\n", prose(note))
	}
	for _, c := range m.shownChecks(d) {
		m.printf("### %s: %s\n\n", code(c.ID), prose(movement(c.Old, c.New, c.Comparable)))
		for _, change := range m.changes(c) {
			m.printf("#### %s\n\n", change.title)
			for _, g := range change.groups {
				m.group(g)
			}
			if change.omitted > 0 {
				m.printf("%s.\n\n", change.rest())
			}
		}
	}
}
