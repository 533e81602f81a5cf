package agentformat_test

import (
	"slices"
	"strings"
	"testing"

	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
)

// A ruleCase is a tree and exactly the findings that it must give.
type ruleCase struct {
	name  string
	main  string
	want  string // findings as checktest spells them, separated by ", "
	says  string // in a message or fix
	files files
	opts  agentformat.Options
}

func (c ruleCase) findings() []string {
	if c.want == "" {
		return nil
	}
	return strings.Split(c.want, ", ")
}

func allCases() []ruleCase {
	return slices.Concat(readCases, structureCases, unknownCases, interfaceCases, actionCases, policyCases, conditionCases, governanceCases, treeCases)
}

func TestRules(t *testing.T) {
	for _, c := range allCases() {
		t.Run(c.name, func(t *testing.T) {
			got := validate(t, c.opts, withChildren(c.main, c.files))
			got.Want(t, c.findings()...)
			var said strings.Builder
			for _, f := range got.Findings() {
				said.WriteString(f.Message + " | " + f.Fix + "\n")
				t.Logf("%s: %s | %s", f.Location, f.Message, f.Fix)
				if f.Location.Line == 0 || f.Location.Column == 0 {
					t.Errorf("%s has no line and column", f.Rule)
				}
			}
			if !strings.Contains(said.String(), c.says) {
				t.Errorf("no finding says %q", c.says)
			}
		})
	}
}

func TestCasesCoverEveryRule(t *testing.T) {
	fired := map[string]bool{"judged-earlier": true} // by TestLedgerJudgesEachFileOnce
	for _, c := range allCases() {
		for _, finding := range c.findings() {
			id, _, _ := strings.Cut(finding, " ")
			fired[id] = true
		}
	}
	for _, rule := range agentformat.New(agentformat.Options{}).Meta().Rules {
		if !fired[rule.ID] {
			t.Errorf("no case fires %s", rule.ID)
		}
		if rule.Summary == "" || rule.Clause == "" {
			t.Errorf("%s has no summary or no clause", rule.ID)
		}
	}
}
