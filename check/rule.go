package check

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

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
	// Since is the first version of the check that has the rule, and Until the
	// first that no longer does. Empty means no bound. See [New].
	Since, Until string

	edits evidence.Edits
	link  string
}

// Equal reports whether r and other are the same, edits included.
func (r Rule) Equal(other Rule) bool { return r == other }

func (r Rule) in(version string) bool {
	return (r.Since == "" || compareVersions(version, r.Since) >= 0) && (r.Until == "" || compareVersions(version, r.Until) < 0)
}

// compareVersions takes a pre-release to have the rules of its release.
func compareVersions(version, bound string) int {
	release, _, _ := strings.Cut(version, "-")
	return semver.Compare("v"+release, "v"+bound)
}

// WithEdit returns r with one more edit for one finding: text in place of what
// stands at a place. Give only edits that are certainly right, as programs apply
// them unseen. A place whose end is not known adds nothing.
func (r Rule) WithEdit(at Locator, text string) Rule {
	return r.WithEdits(evidence.Edit{At: at.Locate(), Text: text})
}

// WithEdits is like [Rule.WithEdit] for several edits, and adds all or none.
func (r Rule) WithEdits(edits ...evidence.Edit) Rule {
	edits = slices.Clone(edits)
	for i, e := range edits {
		if e.At.EndLine == 0 {
			return r
		}
		edits[i].At = evidence.Location{Resource: e.At.Resource, Line: e.At.Line, Column: e.At.Column, EndLine: e.At.EndLine, EndColumn: e.At.EndColumn}
	}
	r.edits = r.edits.With(edits...)
	return r
}

// WithFix returns r with advice for one finding in place of its general fix.
// It formats as [Outcome.Report] does.
func (r Rule) WithFix(format string, args ...any) Rule {
	r.Fix = sprintf(format, args...)
	return r
}

// WithLink returns r for one finding about the link to url, so that an owner can
// accept that link alone.
func (r Rule) WithLink(url string) Rule {
	r.link = url
	return r
}

var (
	ruleUnreadable = Rule{
		ID: "unreadable", Severity: evidence.SeverityInfo,
		Summary: "A step could not look, so its status is error and its check has no score. Where code may answer for a build folder, the step does not apply instead.",
		Fix:     "Follow the advice for the cause, then scan again.",
		Clause:  "Common to all checks.",
	}
	ruleInternal = Rule{
		ID: "internal-error", Severity: evidence.SeverityInfo,
		Summary: "The check itself failed. This says nothing about the site.",
		Fix:     fetch.CauseInternal.Advice(),
		Clause:  "Common to all checks.",
	}
)

// RunnerRules returns the rules that [Run] itself raises, in any check, on a
// step that could not look. They are notes, as they say nothing of the site.
func RunnerRules() []Rule { return []Rule{ruleUnreadable, ruleInternal} }

func validateRules(meta Meta, steps map[string]bool) error {
	ids := map[string]bool{ruleUnreadable.ID: true, ruleInternal.ID: true}
	for _, rule := range meta.Rules {
		switch {
		case rule.ID == "" || ids[rule.ID]:
			return fmt.Errorf("rule id %q is empty, repeated or reserved", rule.ID)
		case slices.ContainsFunc([]string{rule.Since, rule.Until}, func(v string) bool { return v != "" && !semver.IsValid("v"+v) }):
			return fmt.Errorf("rule %q has a Since or Until that is not like 1.0.0", rule.ID)
		case !rule.in(meta.Version):
			return fmt.Errorf("rule %q is not in version %s; check.New leaves such rules out", rule.ID, meta.Version)
		case rule.Step != "" && !steps[rule.Step]:
			return fmt.Errorf("rule %q names the unknown step %q", rule.ID, rule.Step)
		case rule.Severity != evidence.SeverityInfo && rule.Severity != evidence.SeverityWarn && rule.Severity != evidence.SeverityFail:
			return fmt.Errorf("rule %q has the unknown severity %q", rule.ID, rule.Severity)
		case rule.Severity != evidence.SeverityInfo && rule.Fix == "":
			return fmt.Errorf("rule %q has no fix", rule.ID)
		}
		ids[rule.ID] = true
	}
	return nil
}
