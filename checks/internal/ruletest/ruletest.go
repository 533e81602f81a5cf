// Package ruletest runs a site check's cases, and proves that they cover its rules.
package ruletest

import (
	"testing"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

// A Table runs cases on one check, and remembers the rules that they raise.
type Table struct {
	check  check.Check
	raised map[string]bool
}

// New returns a Table for c.
func New(c check.Check) *Table { return &Table{c, map[string]bool{}} }

// Run scans routes in a subtest. Findings are as for [checktest.Result.Want].
func (table *Table) Run(t *testing.T, name string, routes fetchtest.Routes, status evidence.Status, findings ...string) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		got := checktest.Run(t, table.check, fetchtest.New(routes))
		if got.Want(t, findings...); got.Status != status {
			t.Errorf("status %s, want %s", got.Status, status)
		}
		for _, finding := range got.Findings() {
			table.raised[finding.Rule] = true
		}
	})
}

// WantEveryRule fails for each rule of the check that no case has raised.
func (table *Table) WantEveryRule(t *testing.T) {
	t.Helper()
	for _, rule := range table.check.Meta().Rules {
		if !table.raised[rule.ID] {
			t.Errorf("no case raises %s", rule.ID)
		}
	}
}
