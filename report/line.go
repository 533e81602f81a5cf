package report

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

// A lineRenderer writes what editors read from a compiler. They need a line and a
// column, so a finding about a whole file is at its start.
type lineRenderer struct{ opts WriterOptions }

func (x lineRenderer) add(b *bytes.Buffer, r *Report) error {
	for _, c := range r.Checks {
		line := func(at evidence.Location, severity, message, rule string) {
			file := cmp.Or(at.Resource, r.Site())
			if repository := x.opts.Repository; repository != nil && repository.Path != nil {
				if name, ok := repository.Path(file); ok {
					file = name
				}
			}
			text := fmt.Sprintf("%s:%d:%d: %s: %s (%s/%s)", file, max(at.Line, 1), max(at.Column, 1), severity, message, c.ID, rule)
			b.WriteString(plain.Line(text) + "\n")
		}
		for _, step := range c.Steps {
			if f := explanation(step); obstructed(step) {
				line(f.Location, string(evidence.StatusError), f.Message, cmp.Or(f.Rule, step.ID))
			}
			for _, g := range groupsOf(step) {
				if !x.opts.Verbose && (!isFault(g.Severity) || g.Ignored != "") {
					continue
				}
				for _, f := range g.Findings {
					line(f.Location, string(f.Severity), f.Message, f.Rule)
				}
				if g.Omitted > 0 {
					line(evidence.Location{}, string(g.Severity), andMore(g.Omitted), g.Rule)
				}
			}
		}
	}
	return nil
}

func (lineRenderer) finish(*bytes.Buffer) error { return nil }
