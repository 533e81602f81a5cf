package checks_test

import (
	"cmp"
	"flag"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/settings"
)

var update = flag.Bool("update", false, "rewrite the rule reference in docs/rules")

func TestRuleReferenceIsCurrent(t *testing.T) {
	pages := map[string]string{"README.md": indexPage()}
	for _, c := range settings.Registry(nil).All() {
		pages[pageName(c.Meta())] = checkPage(c.Meta(), decisions(t, c.Meta().ID), c.Steps()) + criteria(t, c.Meta())
	}
	stored, _ := filepath.Glob(filepath.Join("..", "docs", "rules", "*"))
	for _, path := range stored {
		if pages[filepath.Base(path)] == "" {
			t.Errorf("%s describes no check; remove it", path)
		}
	}
	for name, want := range pages {
		path := filepath.Join("..", "docs", "rules", name)
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); strings.ReplaceAll(string(got), "\r\n", "\n") != want {
			t.Errorf("%s is out of date; run go test ./checks -update", path)
		}
	}
}

const generated = "<!-- Generated from the rule tables and package comments by `go test ./checks -update`. Do not edit. -->\n\n"

func pageName(meta check.Meta) string { return meta.ID + ".md" }

// decisions returns the comment of a check's package, as Markdown.
func decisions(t *testing.T, id string) string {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join(id, "v*", "*.go"))
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err == nil && file.Doc != nil && !strings.HasSuffix(name, "_test.go") {
			return strings.NewReplacer("<", `\<`, "*", `\*`, "$", `\$`, "[", "`", "]", "`").Replace(file.Doc.Text())
		}
	}
	t.Fatalf("the package of %s has no comment", id)
	return ""
}

// criteria returns the section that traces the criteria of a check's specification to
// its rules, if its folder has such a table.
func criteria(t *testing.T, meta check.Meta) string {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join(meta.ID, "v*", "testdata", "criteria.md"))
	if names == nil {
		return ""
	}
	rows, err := os.ReadFile(names[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, named := range regexp.MustCompile("`(.*?)`").FindAllSubmatch(rows, -1) {
		if !slices.ContainsFunc(meta.Rules, func(r check.Rule) bool { return r.ID == string(named[1]) }) {
			t.Errorf("%s names the unknown rule %s", names[0], named[1])
		}
	}
	return "\n## From the specification's criteria to the rules\n\n" + strings.ReplaceAll(string(rows), "\r\n", "\n")
}

func row(cells ...string) string {
	escape := strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "$", `\$`, "[", `\[`, "\n", " ")
	for i, cell := range cells {
		if !strings.HasPrefix(cell, "`") && !strings.HasPrefix(cell, "[`") {
			cells[i] = escape.Replace(cell)
		}
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

func table(headings ...string) string {
	return row(headings...) + "|" + strings.Repeat("---|", len(headings)) + "\n"
}

func ruleTable(rules []check.Rule, step string) string {
	var rows string
	for _, r := range rules {
		if r.Step == step {
			rows += row("`"+r.ID+"`", string(r.Severity), r.Summary, r.Fix, r.Clause)
		}
	}
	if rows == "" {
		return "This step has no rules of its own.\n"
	}
	return table("Rule", "Severity", "Finds", "Fix", "Source") + rows
}

func indexPage() string {
	page := generated + "# Rule reference\n\n`agentready explain CHECK/RULE` prints the same facts.\n\n" + table("Check", "Version", "Scope", "What it establishes")
	for _, c := range settings.Registry(nil).All() {
		meta := c.Meta()
		page += row(fmt.Sprintf("[`%s`](%s)", meta.ID, pageName(meta)), meta.Version, string(cmp.Or(meta.Scope, check.ScopeSite)), meta.Summary)
	}
	return page + "\n## In every check\n\n" + ruleTable(check.RunnerRules(), "")
}

func checkPage(meta check.Meta, decisions string, steps []check.Step) string {
	page := fmt.Sprintf("%s# %s %s\n\n%s\n\n%s\n", generated, meta.ID, meta.Version, meta.Summary, decisions) + table("Property", "Value")
	for _, fact := range [][2]string{
		{"Specification", meta.Spec}, {"Category", meta.Category}, {"Subcategory", meta.Subcategory}, {"Group", meta.Group},
		{"Maturity", meta.Maturity}, {"Scope", string(cmp.Or(meta.Scope, check.ScopeSite))}, {"Local files", strings.Join(meta.Files, ", ")},
	} {
		if fact[1] != "" {
			page += row(fact[0], fact[1])
		}
	}
	for _, step := range steps {
		page += fmt.Sprintf("\n## %s\n\nStep `%s`, weight %v.\n\n%s", step.Title, step.ID, step.Weight, ruleTable(meta.Rules, step.ID))
	}
	if slices.ContainsFunc(meta.Rules, func(r check.Rule) bool { return r.Step == "" }) {
		page += "\n## In any step\n\n" + ruleTable(meta.Rules, "")
	}
	return page
}

func TestBuiltInsAreDescribed(t *testing.T) {
	for _, c := range settings.Registry(nil).All() {
		meta := c.Meta()
		if meta.Title == "" || meta.Summary == "" || meta.Spec == "" || meta.Category == "" {
			t.Errorf("%s lacks a title, summary, specification or category", meta.ID)
		}
		for _, r := range meta.Rules {
			if r.Summary == "" || r.Clause == "" {
				t.Errorf("%s/%s lacks a summary or a clause", meta.ID, r.ID)
			}
		}
	}
}
