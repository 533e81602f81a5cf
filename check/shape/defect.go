package shape

import (
	"context"
	"iter"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
)

// A Fault is a way in which a value can depart from its shape.
type Fault uint8

// The faults.
const (
	Missing    Fault = iota // a required member is absent, or misspelt
	Null                    // an optional member is null
	WrongType               // any other value of the wrong kind
	Empty                   // see [Shape.NonEmpty]
	OutOfRange              // see [Between] and [Whole]
	NotAChoice              // see [Enum]
	Malformed               // see [Matching]
	Conflict                // see [Shape.ExactlyOne]
	Misspelt                // an unknown name that is certainly meant as an optional member's
	Unknown                 // any other unknown name

	faultCount
)

// A Defect is one fault at one place.
type Defect struct {
	Fault Fault
	// Rule is the rule that the fault raises, with a fix for this defect, and an
	// edit if the fix is certain.
	Rule check.Rule
	// At is the value, the name of an unknown or misspelt member, or the object
	// that lacks one.
	At      tree.Node
	Message string
	// Nearest is the member's name or the choice that At may stand for, or "".
	Nearest string
}

// Report raises the defect's finding.
func (d Defect) Report(out *check.Outcome) { out.Report(d.Rule, d.At, "%v", message(d.Message)) }

// A message is not shortened as a site's string would be.
type message string

// Check reports each defect of n. It fails only if ctx ends.
func (s Shape) Check(ctx context.Context, out *check.Outcome, n tree.Node) error {
	for defect := range s.Defects(ctx, n) {
		defect.Report(out)
	}
	return context.Cause(ctx)
}

// Defects yields the defects of n that have a rule, for a check that wants to
// count or sort them. A value of the wrong kind is one defect, whatever it holds.
// The work is linear in the size of n, and stops early if ctx ends.
func (s Shape) Defects(ctx context.Context, n tree.Node) iter.Seq[Defect] {
	return func(yield func(Defect) bool) {
		w := walk{top: &s, ended: func() bool { return ctx.Err() != nil }, yield: yield}
		w.value(n, &place{shape: &s})
	}
}
