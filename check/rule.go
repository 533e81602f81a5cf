package check

import (
	"fmt"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
)

// A Rule is one entry in a check's table.
type Rule struct {
	// ID is unique in its check, and stable: people filter and diff by it.
	ID string
	// Step is the id of the step that raises it. Empty means any step.
	Step     string
	Severity evidence.Severity
	// Summary says in a line what the rule finds.
	Summary string
	// Fix says what to change. A warning or failure must have one.
	Fix string
	// Clause cites what the rule comes from, or says that it is the check's own.
	Clause string
}

// WithFix returns r with advice for one finding in place of its general fix.
// It formats as [Outcome.Report] does.
func (r Rule) WithFix(format string, args ...any) Rule {
	r.Fix = sprintf(format, args...)
	return r
}

// A Criterion is one requirement of a specification.
type Criterion struct {
	ID      string
	Summary string
	// Rules holds the ids of the rules that enforce it.
	Rules []string
}

var (
	ruleUnreadable = Rule{
		ID: "unreadable", Severity: evidence.SeverityWarn,
		Summary: "A step could not look, so its status is error and its check has no score.",
		Fix:     "Follow the advice for the cause, then scan again.",
		Clause:  "Common to all checks.",
	}
	ruleInternal = Rule{
		ID: "internal-error", Severity: evidence.SeverityWarn,
		Summary: "The check itself failed. This says nothing about the site.",
		Fix:     fetch.CauseInternal.Advice(),
		Clause:  "Common to all checks.",
	}
)

// RunnerRules returns the rules that [Run] itself raises, in any check, on a
// step whose status is error.
func RunnerRules() []Rule { return []Rule{ruleUnreadable, ruleInternal} }

func validateRules(meta Meta, steps map[string]bool) error {
	ids := map[string]bool{ruleUnreadable.ID: true, ruleInternal.ID: true}
	for _, rule := range meta.Rules {
		switch {
		case rule.ID == "" || ids[rule.ID]:
			return fmt.Errorf("rule id %q is empty, repeated or reserved", rule.ID)
		case rule.Step != "" && !steps[rule.Step]:
			return fmt.Errorf("rule %q names the unknown step %q", rule.ID, rule.Step)
		case rule.Severity != evidence.SeverityInfo && rule.Severity != evidence.SeverityWarn && rule.Severity != evidence.SeverityFail:
			return fmt.Errorf("rule %q has the unknown severity %q", rule.ID, rule.Severity)
		case rule.Severity != evidence.SeverityInfo && rule.Fix == "":
			return fmt.Errorf("rule %q has no fix", rule.ID)
		}
		ids[rule.ID] = true
	}
	for _, criterion := range meta.Criteria {
		for _, id := range criterion.Rules {
			if !ids[id] {
				return fmt.Errorf("criterion %q names the unknown rule %q", criterion.ID, id)
			}
		}
	}
	return nil
}
