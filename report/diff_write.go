package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/agentready/agentready/internal/plain"
)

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
	for _, sentence := range d.access() {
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
	for _, sentence := range d.access() {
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
