package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

func listChecks(_ context.Context, c console, flags flagSet, args []string) (int, error) {
	chosen := ScannerFlags{Registry: c.registry, offline: true}
	flags.StringVar(&chosen.suite, "suite", "", "show the weights of the suite `NAME`, such as default@2 (default: the newest)")
	if _, err := flags.between(c, args, 0, 0, "it takes no arguments"); err != nil {
		return 0, err
	}
	scanner, err := chosen.Scanner()
	if err != nil {
		return 0, err
	}
	suite := scanner.Suite()
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CHECK\tVERSION\tSCOPE\tWEIGHT\tCATEGORY\tTITLE")
	for _, ch := range c.registry.All() {
		meta, weight := ch.Meta(), "-"
		if i := slices.IndexFunc(suite.Entries, func(e score.Entry) bool { return e.ID == meta.ID && e.Version == meta.Version }); i >= 0 {
			e := suite.Entries[i]
			weight, meta.Category = fmt.Sprint(cmp.Or(e.Weight, meta.Weight, 1)), cmp.Or(e.Category, meta.Category)
			if e.Role != "" && e.Role != score.RoleExpected {
				weight += ", " + string(e.Role)
			}
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", meta.ID, meta.Version, cmp.Or(meta.Scope, check.ScopeSite), weight, meta.Category, meta.Title)
	}
	fmt.Fprintf(table, "\nWeights are those of suite %s %s. Run \"agentready explain CHECK\" for steps and rules.\n", suite.Name, suite.Version)
	return exitHeld, table.Flush()
}

func explain(_ context.Context, c console, flags flagSet, args []string) (int, error) {
	rest, err := flags.between(c, args, 1, 1, "name one check or rule")
	if err != nil {
		return 0, err
	}

	ref, id, _ := strings.Cut(rest[0], "/")
	ch, err := c.registry.Lookup(ref)
	switch {
	case err != nil:
		return 0, cmp.Or(ownerOf(c.registry, ref), err)
	case id == "":
		return exitHeld, explainCheck(c.out, ch.Meta(), ch.Steps())
	}
	meta := ch.Meta()
	if !strings.Contains(ref, "@") { // a stored report may name a rule that only an older version has
		for _, other := range slices.Backward(c.registry.All()) {
			if other.Meta().ID == meta.ID {
				meta.Rules = slices.Concat(meta.Rules, other.Meta().Rules)
			}
		}
	}
	return exitHeld, explainRule(c.out, meta, id)
}

func explainRule(w io.Writer, meta check.Meta, id string) error {
	var ids []string
	for _, rule := range slices.Concat(meta.Rules, check.RunnerRules()) {
		if ids = append(ids, rule.ID); rule.ID == id {
			_, err := fmt.Fprintf(w, "%s/%s (%s)\n\n%s\n\nFix:     %s\nStep:    %s\nSource:  %s\n",
				meta.ID, rule.ID, rule.Severity, rule.Summary, cmp.Or(rule.Fix, "None is needed."), cmp.Or(rule.Step, "any"), rule.Clause)
			return err
		}
	}
	hint := new(prose.Speller).Hint(id, slices.Values(ids), fmt.Sprintf(`Run "agentready explain %s" for its rules.`, meta.ID))
	return fmt.Errorf("check %s has no rule %q. %s", meta.ID, id, hint)
}

// ruleHelp describes a rule for a format that has room for more than a report holds.
func (c console) ruleHelp(id, version, ruleID string) (report.RuleHelp, bool) {
	rules := check.RunnerRules()
	if ch, err := c.registry.Lookup(id + "@" + version); err == nil {
		rules = slices.Concat(ch.Meta().Rules, rules)
	}
	for _, rule := range rules {
		if rule.ID == ruleID {
			return report.RuleHelp{Summary: rule.Summary, Fix: rule.Fix, Clause: rule.Clause}, true
		}
	}
	return report.RuleHelp{}, false
}

// ownerOf helps someone who typed a rule without its check.
func ownerOf(registry *check.Registry, id string) error {
	for _, ch := range registry.All() {
		if meta := ch.Meta(); slices.ContainsFunc(meta.Rules, func(r check.Rule) bool { return r.ID == id }) {
			return fmt.Errorf(`%q is a rule, not a check; run "agentready explain %s/%[1]s"`, id, meta.ID)
		}
	}
	return nil
}

func explainCheck(w io.Writer, meta check.Meta, steps []check.Step) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s %s: %s\n\n%s\n\nSpecification: %s\nCategory: %s\n", meta.ID, meta.Version, meta.Title, meta.Summary, meta.Spec, meta.Category)
	list := func(heading, step string) {
		if step != "" || slices.ContainsFunc(meta.Rules, func(r check.Rule) bool { return r.Step == "" }) {
			fmt.Fprintf(table, "\n%s\n", heading)
		}
		for _, rule := range meta.Rules {
			if rule.Step == step {
				fmt.Fprintf(table, "  %s\t%s\t%s\n", rule.Severity, rule.ID, rule.Summary)
			}
		}
	}
	for _, step := range steps {
		list(fmt.Sprintf("%s (%s, weight %v)", step.Title, step.ID, step.Weight), step.ID)
	}
	list("In any step", "")
	return table.Flush()
}
