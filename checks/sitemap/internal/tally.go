package internal

import (
	"fmt"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/sitemap"
)

// A tally makes one finding of a defect that a generator repeats in many entries.
type tally struct {
	count   int
	at      evidence.Location
	message string
}

// add counts v. Of the first it keeps the place, and what describe says.
func (t *tally) add(f *sitemap.File, v sitemap.Value, describe func() string) {
	if t.count++; t.count == 1 {
		t.at, t.message = f.At(v), describe()
	}
}

func (t *tally) report(rule check.Rule, out *check.Outcome) {
	if t.count > 0 {
		out.Report(rule, t.at, "%v", t)
	}
}

func (t *tally) String() string {
	if t.count == 1 {
		return t.message
	}
	return fmt.Sprintf("%s (and %d more like it)", t.message, t.count-1)
}
