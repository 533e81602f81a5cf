// Package ruletable lets a check with many rules write each of them once, as a row.
package ruletable

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
)

// A Table holds the rules in the order of their rows, for [check.Meta.Rules].
type Table []check.Rule

// AnyStep is the step of a rule that several steps raise.
const AnyStep = ""

// Fail adds and returns a rule that fails. The arguments are fields of [check.Rule].
func (t *Table) Fail(step, id, clause, summary, fix string) check.Rule {
	return t.add(evidence.SeverityFail, step, id, clause, summary, fix)
}

// Warn is like [Table.Fail] for a warning.
func (t *Table) Warn(step, id, clause, summary, fix string) check.Rule {
	return t.add(evidence.SeverityWarn, step, id, clause, summary, fix)
}

// Info is like [Table.Fail] for a note, whose fix may be empty.
func (t *Table) Info(step, id, clause, summary, fix string) check.Rule {
	return t.add(evidence.SeverityInfo, step, id, clause, summary, fix)
}

func (t *Table) add(severity evidence.Severity, step, id, clause, summary, fix string) check.Rule {
	rule := check.Rule{ID: id, Step: step, Severity: severity, Summary: summary, Fix: fix, Clause: clause}
	*t = append(*t, rule)
	return rule
}
