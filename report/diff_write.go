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
	"github.com/agentready/agentready/internal/xslices"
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

func (d *document) diff(diff Diff) {
	d.line(flush, span{normal, diff.headline()})
	for _, sentence := range diff.Values {
		d.line(flush, span{bold, sentence})
	}
	d.say(flush, span{bold, unless0(len(diff.ShutOut), "Shut out: "+commas(diff.ShutOut...)+".")})
	d.say(flush, span{bold, unless0(len(diff.LetIn), "Let in: "+commas(diff.LetIn...)+".")})
	for _, note := range diff.Notes {
		d.line(block{marker: "> "}, span{colour(evidence.StatusWarn), "Note: "}, span{normal, note})
	}
	// The checks of a target that is gone or new are not spelt out, unless it fails.
	spelt := diff.Old != nil && diff.New != nil || diff.Regressed()
	for _, c := range diff.Checks {
		if !d.Verbose && (!spelt || !c.changed()) {
			continue
		}
		d.line(section, span{boldCode, shorten(c.ID, 40) + "  "}, span{normal, movement(c.Old, c.New, c.Comparable)})
		d.change("New", evidence.StatusFail, c.Added, c.OmittedAdded)
		d.change("Revealed (not comparable with before)", evidence.StatusWarn, c.Revealed, 0)
		d.change("Fixed", evidence.StatusPass, settled(c.Fixed), c.OmittedFixed)
		d.change("Hidden (not looked for now)", evidence.StatusSkipped, settled(c.Hidden), 0)
		if d.Verbose {
			d.change("Unchanged", evidence.StatusSkipped, c.Unchanged, 0)
		}
	}
}

// change writes the findings of one check that changed in one way. Omitted is how many more there are, of rules unknown.
func (d *document) change(title string, tone evidence.Status, findings []evidence.Finding, omitted int) {
	if len(findings)+omitted > 0 {
		d.line(subhead, span{colour(tone), title})
	}
	for _, g := range groupsOf(evidence.Step{Findings: findings}) {
		if !d.Verbose {
			g = g.first(shownRepeats)
		}
		d.group(inset, g)
	}
	d.say(inset, span{dim, unless0(omitted, plain.Count(omitted, "finding")+" beyond those that the reports keep")})
}

// A DiffWriter renders any number of diffs as one output, in bounded memory.
// JSON has one diff a line, with the added member "regressed". Of several
// targets, text and Markdown only count those in which nothing changed, unless
// [WriterOptions.Verbose] is set.
//
// It is not safe for concurrent use. After a failed write, every call returns
// that error.
type DiffWriter struct {
	out      *output
	format   Format
	doc      document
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
	out := &output{w: w}
	return &DiffWriter{out: out, format: format, doc: newDocument(&out.buffer, format, opts), outcomes: map[string]int{}}, nil
}

// Write adds a diff.
func (w *DiffWriter) Write(d Diff) error {
	return w.out.write(func(b *bytes.Buffer) error {
		outcome, _ := d.outcome()
		w.outcomes[outcome]++
		w.count, w.only = w.count+1, nil
		switch {
		case outcome != unchanged, w.doc.Verbose, w.format == JSON:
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
		w.doc.end()
		if w.count < 2 || w.format == JSON {
			return nil
		}
		outcomes := []string{regressed, improved, changed, notCompared, onlyNew, onlyOld, unchanged}
		counts := xslices.Map(outcomes, func(outcome string) string { return labelled(w.outcomes[outcome], outcome) })
		w.doc.line(apart, span{bold, plain.Count(w.count, "target") + ": " + commas(counts...) + "."})
		return nil
	})
}

func (w *DiffWriter) render(b *bytes.Buffer, d Diff) error {
	if w.format == JSON {
		return writeJSON(b, "", struct {
			Regressed bool `json:"regressed"`
			Diff
		}{d.Regressed(), d}, "\n")
	}
	outcome, tone := d.outcome()
	w.doc.entry(func() { w.doc.diff(d) }, span{styleOf(tone), strings.ToUpper(outcome) + "  "}, siteSpan(d.Target+d.Base))
	return nil
}
