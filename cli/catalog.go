package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks"
	"github.com/agentready/agentready/score"
)

func noArguments(c console, command string, args []string) error {
	flags := newFlagSet(command, "")
	rest, err := flags.parse(c, args)
	if err == nil && len(rest) > 0 {
		return flags.misused("it takes no arguments")
	}
	return err
}

func listChecks(c console, args []string) error {
	if err := noArguments(c, "checks", args); err != nil {
		return err
	}
	suite := checks.SuiteV1()
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CHECK\tVERSION\tSCOPE\tWEIGHT\tCATEGORY\tTITLE")
	for _, ch := range checks.Registry().All() {
		meta, weight := ch.Meta(), "-"
		if i := slices.IndexFunc(suite.Entries, func(e score.Entry) bool { return e.ID == meta.ID && e.Version == meta.Version }); i >= 0 {
			weight = fmt.Sprint(suite.Entries[i].Weight)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", meta.ID, meta.Version, cmp.Or(meta.Scope, check.ScopeSite), weight, meta.Category, meta.Title)
	}
	fmt.Fprintf(table, "\nWeights are those of suite %s %s. Run \"agentready explain CHECK\" for steps and rules.\n", suite.Name, suite.Version)
	return table.Flush()
}

func explain(c console, args []string) error {
	flags := newFlagSet("explain", "CHECK[/RULE]")
	rest, err := flags.parse(c, args)
	if err != nil {
		return err
	}
	if len(rest) != 1 {
		return flags.misused("name one check or rule")
	}
	ref, id, _ := strings.Cut(rest[0], "/")
	ch, err := checks.Registry().Lookup(ref)
	if err != nil {
		return cmp.Or(ownerOf(ref), err)
	}
	meta := ch.Meta()
	if id == "" {
		return explainCheck(c.out, meta, ch.Steps())
	}
	for _, rule := range slices.Concat(meta.Rules, check.RunnerRules()) {
		if rule.ID == id {
			_, err := fmt.Fprintf(c.out, "%s/%s (%s)\n\n%s\n\nFix:     %s\nStep:    %s\nSource:  %s\n",
				meta.ID, rule.ID, rule.Severity, rule.Summary, cmp.Or(rule.Fix, "None is needed."), cmp.Or(rule.Step, "any"), rule.Clause)
			return err
		}
	}
	return fmt.Errorf(`check %s has no rule %q; run "agentready explain %[1]s" for its rules`, meta.ID, id)
}

// ownerOf helps someone who typed a rule without its check.
func ownerOf(id string) error {
	for _, ch := range checks.Registry().All() {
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
