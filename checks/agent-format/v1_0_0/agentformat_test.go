package agentformat_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/score"
)

func validateHelpdesk(t *testing.T, f files) *checktest.Result {
	t.Helper()
	return checktest.RunFile(t, agentformat.New(agentformat.Options{Strict: true, Governance: helpdeskRegistry}), f.fs(), helpdeskRoot)
}

func evidenceOf[T evidence.Value](t *testing.T, got *checktest.Result, step string) T {
	t.Helper()
	v, ok := evidence.As[T](got.Step(step).Evidence)
	if !ok {
		t.Fatalf("step %s has no %T", step, v)
	}
	return v
}

func wantEqual[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%T (-want +got):\n%s", want, diff)
	}
}

func TestHelpdeskPassesHoweverItIsSaved(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"as it is":         func(s string) string { return s },
		"on Windows":       func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"no final newline": strings.TrimSpace,
		"indented":         func(s string) string { return "  " + strings.ReplaceAll(s, "\n", "\n  ") },
		"as JSON":          func(s string) string { return mutant(t, parse(t, s), nil) },
		"as UTF-16": func(s string) string {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return wide
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := helpdesk(t)
			for name, text := range f {
				f[name] = save(text)
			}
			got := validateHelpdesk(t, f)
			if got.Want(t); got.Score != score.Of(100) || len(got.Requests) != len(f) {
				t.Errorf("score %v after reading %d of %d files", got.Score, len(got.Requests), len(f))
			}
		})
	}
}

func TestEvidence(t *testing.T) {
	got := validateHelpdesk(t, helpdesk(t))
	wantEqual(t, agentformat.Identity{
		SchemaVersion: "1.0.0", ID: "helpdesk", Name: "Helpdesk", Version: "1.0.0", Namespace: "example.support", DataClassification: "internal",
	}, evidenceOf[agentformat.Identity](t, got, "validate-structure"))
	wantEqual(t, agentformat.Policy{ID: "agf.conditional", Standard: true, Agents: []string{"refunds", "digest", "answer"}},
		evidenceOf[agentformat.Policy](t, got, "validate-policy"))
	wantEqual(t, agentformat.Governance{Verified: true, PolicyCount: 2, Policies: []agentformat.GovernancePolicy{
		{File: helpdeskRoot, Ref: "example.privacy.redact-v2", Required: true, Found: true},
		{File: helpdeskRoot, Ref: "example.brand.tone", Found: true},
	}}, evidenceOf[agentformat.Governance](t, got, "resolve-governance"))

	const refunds = "workers/refunds.agf.yaml"
	approvals := map[string]agentformat.Approval{}
	for _, action := range evidenceOf[agentformat.Actions](t, got, "validate-actions").Actions {
		if action.File == refunds || action.Alias == "answer" {
			approvals[action.Alias+"/"+action.Name] = action.Approval
		}
	}
	wantEqual(t, map[string]agentformat.Approval{
		"answer/": "unset", "pay/": "conditional",
		"orders/": "always", "orders/cancel_order": "always", "orders/get_order": "never",
		"fraud/": "never", "fraud/score_payment": "never", "fraud/block_card": "always",
	}, approvals)

	tree, policies := evidenceOf[agentformat.Tree](t, got, "validate-tree"), map[string]bool{}
	for _, agent := range tree.Agents {
		policies[agent.Policy] = true
	}
	wantEqual(t, []int{9, 3, 6}, []int{tree.AgentCount, tree.Depth, len(policies)})
	wantEqual(t, agentformat.SubAgent{Alias: "refunds", Source: refunds, SourceType: "file", MemoryScopeStrategy: "isolated", File: refunds},
		tree.Agents[0].SubAgents[0])
	wantEqual(t, []agentformat.Limit{
		{Name: "max_token_usage", Value: 200000, File: helpdeskRoot},
		{Name: "max_duration_seconds", Value: 600, File: helpdeskRoot},
		{Name: "max_llm_calls", Value: 60, File: helpdeskRoot},
		{Name: "max_tool_calls", Value: 5, File: refunds},
		{Name: "max_delegation_depth", Value: 0, File: refunds},
	}, tree.Agents[1].Limits)
}

func TestUnknownFieldEvidence(t *testing.T) {
	got := validate(t, agentformat.Options{}, withChildren(runs("a.agf.yaml"), files{"a.agf.yaml": leaf + "memroy: {}\n"}))
	wantEqual(t, agentformat.UnknownFields{FieldCount: 1, Fields: []agentformat.UnknownField{{
		Name: "memroy", Nearest: "memory", Location: evidence.Location{Resource: "a.agf.yaml", Pointer: "/memroy", Line: 15, Column: 1, EndLine: 15, EndColumn: 7},
	}}}, evidenceOf[agentformat.UnknownFields](t, got, "find-unknown-fields"))
}

func TestNothingToJudgeStopsTheCheck(t *testing.T) {
	for _, text := range []string{"", "a: [", "name: build\n", edit(leaf, `"1.0.0"`, "2.0.0")} {
		got := validate(t, agentformat.Options{}, files{mainFile: text})
		if got.Score != score.Of(0) || got.Steps[1].Status != evidence.StatusSkipped {
			t.Errorf("%q: score %v, second step %s", text, got.Score, got.Steps[1].Status)
		}
	}
}

func TestDefectInAnAnchorIsReportedOnce(t *testing.T) {
	main := actions("{local_tools: [&t {alias: x, approvl: true}, {<<: *t, alias: y}, {<<: *t, alias: z}]}")
	validate(t, agentformat.Options{}, files{mainFile: main}).Want(t, "unknown-field")
}

func TestAliasBombIsALimit(t *testing.T) {
	bomb := "a: &a [x, x, x, x, x, x, x, x]\n"
	for c := 'b'; c <= 'l'; c++ {
		bomb += string(c) + ": &" + string(c) + " [" + strings.Repeat("*"+string(c-1)+", ", 8) + "]\n"
	}
	got := validate(t, agentformat.Options{}, files{mainFile: leaf + bomb})
	wantEqual(t, "limit", got.Steps[0].Cause)
}

func TestChildOutsideTheFolderIsNeitherPassedNorFailed(t *testing.T) {
	got := validate(t, agentformat.Options{}, files{mainFile: runs("../a.agf.yaml", "../b.agf.yaml") + "zzz: 1\n"})
	got.Want(t, "unreadable /action_space/local_agents/0/source", "unknown-field")
	wantEqual(t, evidence.StatusError, got.Status)
	wantEqual(t, "outside", got.Step("validate-tree").Cause)
}

type registryFunc func(ref string) (bool, error)

func (f registryFunc) HasPolicy(_ context.Context, ref string) (bool, error) { return f(ref) }

func TestRegistry(t *testing.T) {
	const governed = "constraints: {governance_policies: [{policy_ref: org.a}]}\n"
	f := withChildren(runs("a.agf.yaml")+governed, files{"a.agf.yaml": leaf + governed})

	var asked []string
	validate(t, agentformat.Options{Governance: registryFunc(func(ref string) (bool, error) {
		asked = append(asked, ref)
		return false, nil
	})}, f).Want(t, "missing-governance-policy", "missing-governance-policy")
	wantEqual(t, []string{"org.a"}, asked)

	got := validate(t, agentformat.Options{Governance: registryFunc(func(string) (bool, error) { return false, errors.New("it is down") })}, f)
	got.Want(t, "unreadable /constraints/governance_policies/0/policy_ref")
	wantEqual(t, evidence.StatusError, got.Status)
}

func recognizer() check.Meta { return agentformat.New(agentformat.Options{}).Meta() }

func TestRecognize(t *testing.T) {
	for text, want := range map[string]bool{
		leaf:                             true,
		head:                             true,
		react:                            true,
		edit(leaf, "  name:", "\tname:"): true,
		`{"execution_policy": {}}`:       true,
		`{"schema_version" : "1.0.0", "metadata": {,`: true,
		"":                                  false,
		"kind: Pod\nmetadata: {name: x}\n":  false,
		"a:\n\tmetadata: 1\n\tmetadata: 2":  false,
		"The execution_policy is required.": false,
		`{"agentsJson": "0.1.0", "flows": [{"execution_policy": 1}]}`: false,
	} {
		if got := recognizer().Recognize([]byte(text)); got != want {
			t.Errorf("Recognize(%q) = %v", text, got)
		}
	}
}

func TestLaterVersionMayAddOperatorsAndChoices(t *testing.T) {
	main := actions("{local_tools: [{alias: x, approval: {condition: {args_match: {sum: {between: [1, 2]}}}}}]}")
	main = edit(main, "    model:", "    tool_choice: parallel\n    model:")
	validate(t, agentformat.Options{}, files{mainFile: main}).Want(t, "unknown-operator", "unknown-choice")
	validate(t, agentformat.Options{}, files{mainFile: edit(main, `"1.0.0"`, `"1.1.0"`)}).Want(t, "newer-version", "newer-version", "newer-version")
}

func TestNearMissesHaveEdits(t *testing.T) {
	for want, main := range map[string]string{
		"description":   edit(leaf, "description:", "Description:"),
		"agf.react":     edit(leaf, "agf.react", "agf.raect"),
		"allowed_tools": actions("{mcp_servers: [{alias: x, allow_tools: [a]}]}"),
	} {
		found := validate(t, agentformat.Options{}, withChildren(main, nil)).Findings()
		if len(found) != 1 || len(found[0].Edits.All()) != 1 || found[0].Edits.All()[0].Text != want {
			t.Errorf("found %+v, want one edit to %q", found, want)
		}
	}
}

func TestReferencesAreOnlySuggested(t *testing.T) {
	for want, main := range map[string]string{
		"a":    policy("agf.sequential", "{steps: [{agent: A, input_mapping: {text: parent.input.text}}]}"),
		"size": policy("agf.sequential", "{steps: [{agent: a, input_mapping: {text: parent.input.text, Size: parent.input.size}}]}"),
	} {
		found := validate(t, agentformat.Options{}, withChildren(main, nil)).Findings()
		if len(found) != 1 || len(found[0].Edits.All()) != 0 || found[0].Fix != `Did you mean "`+want+`"?` {
			t.Errorf("found %+v, want only a hint of %q", found, want)
		}
	}
}
