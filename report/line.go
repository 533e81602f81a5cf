package report

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/agentready/agentready/internal/plain"
)

// writeLines writes what editors read from a compiler. They need a line and a
// column, so a finding about a whole file is at its start.
func (o WriterOptions) writeLines(b *bytes.Buffer, r *Report) {
	for _, c := range r.Checks {
		for _, f := range c.records() {
			if !o.Verbose && !stands(f.Finding) && f.Severity != obstacleSeverity {
				continue
			}
			at := f.Location
			file, _ := o.Repository.path(cmp.Or(at.Resource, r.Site()))
			text := fmt.Sprintf("%s:%d:%d: %s: %s", file, max(at.Line, 1), max(at.Column, 1), f.Severity, f.Message)
			b.WriteString(plain.Line(text+" ("+c.ID+"/"+cmp.Or(f.Rule, f.step)+")") + "\n")
		}
	}
}
