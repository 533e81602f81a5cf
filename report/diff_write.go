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
	case anyCheck(func(c CheckDiff) bool { return c.New != nil && (!looked(c.New) || c.New.Incomplete) }):
		return notCompared, evidence.StatusError
	case d.Comparable && fell(d.New, d.Old), anyCheck(CheckDiff.improved):
		return improved, evidence.StatusPass
	case !d.Comparable, len(d.LetIn)+len(d.ShutOut)+len(d.Values) > 0, anyCheck(CheckDiff.changed):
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
		case v.Incomplete:
			return statusWord(v.Status) + " " + v.Score.String() + " (incomplete)"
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
	add := func(title string, tone evidence.Status, findings []evidence.Finding, omitted int) {
		groups := groupsOf(evidence.Step{Findings: findings})
		for i := 0; !o.Verbose && i < len(groups); i++ {
			groups[i] = groups[i].first(shownRepeats)
		}
		if len(groups) > 0 || omitted > 0 {
			changes = append(changes, change{title, tone, groups, omitted})
		}
	}
	add("New", evidence.StatusFail, c.Added, c.OmittedAdded)
	add("Revealed (not comparable with before)", evidence.StatusWarn, c.Revealed, 0)
	add("Fixed", evidence.StatusPass, settled(c.Fixed), c.OmittedFixed)
	add("Hidden (not looked for now)", evidence.StatusSkipped, settled(c.Hidden), 0)
	if o.Verbose {
		add("Unchanged", evidence.StatusSkipped, c.Unchanged, 0)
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

// site is [Report.Site] of the report that d is about.
func (d Diff) site() string { return d.Target + d.Base }

// shifts says which values changed, and who was let in or shut out, in a sentence each.
func (d Diff) shifts() []string {
	sentences := slices.Clone(d.Values)
	if len(d.ShutOut) > 0 {
		sentences = append(sentences, "Shut out: "+commas(d.ShutOut...)+".")
	}
	if len(d.LetIn) > 0 {
		sentences = append(sentences, "Let in: "+commas(d.LetIn...)+".")
	}
	return sentences
}

// A DiffWriter renders any number of diffs as one output, in bounded memory.
// JSON has one diff a line, with the added member "regressed". Of several
// targets, text and Markdown only count those in which nothing changed, unless
// [WriterOptions.Verbose] is set.
//
// It is not safe for concurrent use. After a failed write, every call returns
// that error.
type DiffWriter struct {
	out      output
	format   Format
	opts     WriterOptions
	room     allowance
	count    int
	outcomes map[string]int
	// only is the first diff, if it is shown only when no other follows.
	only *Diff
}

// NewDiffWriter returns a DiffWriter of [Text], [Markdown] or [JSON]. It writes nothing yet.
func NewDiffWriter(w io.Writer, format Format, opts WriterOptions) (*DiffWriter, error) {
	if format != Text && format != Markdown && format != JSON {
		return nil, fmt.Errorf("a diff cannot be written as %q: use text, json or markdown", format)
	}
	return &DiffWriter{out: output{w: w}, format: format, opts: opts, outcomes: map[string]int{}}, nil
}

// Write adds a diff.
func (w *DiffWriter) Write(d Diff) error {
	return w.out.write(func(b *bytes.Buffer) error {
		outcome, _ := d.outcome()
		w.outcomes[outcome]++
		w.count, w.only = w.count+1, nil
		switch {
		case outcome != unchanged, w.opts.Verbose, w.format == JSON:
			return w.render(b, d)
		case w.count == 1:
			w.only = &d
		}
		return nil
	})
}

// Close finishes the output, which is not whole until then. It does not close
// the underlying writer, and does nothing the second time.
func (w *DiffWriter) Close() error {
	return w.out.close(func(b *bytes.Buffer) error {
		if w.only != nil {
			return w.render(b, *w.only)
		}
		m := markdown{b, w.opts}
		if w.room.finish(m); w.count < 2 {
			return nil
		}
		var counts []string
		for _, outcome := range []string{regressed, improved, changed, notCompared, onlyNew, onlyOld, unchanged} {
			counts = append(counts, labelled(w.outcomes[outcome], outcome))
		}
		if total := plain.Count(w.count, "target") + ": " + commas(counts...) + "."; w.format == Text {
			terminal{b, w.opts}.line(0, span{bold, total})
		} else if w.format == Markdown {
			m.printf("**%s**\n", total)
		}
		return nil
	})
}

func (w *DiffWriter) render(b *bytes.Buffer, d Diff) error {
	switch m := (markdown{b, w.opts}); w.format {
	case Text:
		terminal{b, w.opts}.diff(d)
	case Markdown:
		w.room.spend(m, func() { m.diff(d) }, func() { m.printf("- %s\n", outcomeLine(d)) })
	default:
		return writeJSON(b, "", struct {
			Regressed bool `json:"regressed"`
			Diff
		}{d.Regressed(), d}, "\n")
	}
	return nil
}

func (t terminal) diff(d Diff) {
	outcome, tone := d.outcome()
	t.line(0, span{styleOf(tone), strings.ToUpper(outcome) + "  "}, span{bold, d.site()})
	t.line(0, span{normal, d.headline()})
	for _, sentence := range d.shifts() {
		t.line(0, span{bold, sentence})
	}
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

func outcomeLine(d Diff) string {
	outcome, tone := d.outcome()
	return emoji(tone) + " " + code(plain.Clip(d.site(), maxSiteLength)) + ": " + outcome
}

func (m markdown) diff(d Diff) {
	m.printf("## %s\n\n%s\n\n", outcomeLine(d), prose(d.headline()))
	for _, sentence := range d.shifts() {
		m.printf("%s\n\n", prose(sentence))
	}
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
