package cli

import (
	"strings"
	"testing"
)

func TestValidateInLines(t *testing.T) {
	const pipeline = `schema_version: 1.0.0
metadata: {id: p, name: P, version: 1.0.0, description: Runs one.}
interface: {input: {type: object}, output: {type: object}}
action_space: {local_agents: [{alias: child, source: ../a.agf.yaml}]}
execution_policy: {id: agf.sequential, config: {steps: [{agent: child, input_mapping: {text: parent.input.text}}]}}
`
	renamed := strings.Replace(agent, "input: {type: object}", "input: {type: object, properties: {words: {}}}", 1)
	const broken = `team/main.agf.yaml:5:88: warn: the input of "child" declares no field "text" (agent-format/unknown-input-field)` + "\n"
	for _, c := range []struct{ saved, stdin, line, want string }{
		{renamed, "", "a.agf.yaml", ""},
		{renamed, "", "--affected a.agf.yaml", broken},
		{agent, renamed, "--affected --stdin-name a.agf.yaml -", broken},
		{renamed, pipeline, "--stdin-name team/new.agf.yaml -", strings.Replace(broken, "main", "new", 1)},
		{agent + "colour: red\n", "", "a.agf.yaml team/main.agf.yaml team ./a.agf.yaml",
			`a.agf.yaml:5:1: warn: unknown field "colour" has no effect (agent-format/unknown-field)` + "\n"},
	} {
		t.Run(c.line, func(t *testing.T) {
			inFolder(t, map[string]string{"a.agf.yaml": c.saved, "team/main.agf.yaml": pipeline})
			if got := executeIn(t.Context(), c.stdin, strings.Fields("validate --format line "+c.line)...); got != (result{exitHeld, c.want, ""}) {
				t.Errorf("got %+v, want %q", got, c.want)
			}
		})
	}
}

func TestDiffTellsApprovalsAndLimits(t *testing.T) {
	guarded := agent + "constraints: {limits: {max_tool_calls: 5, max_llm_calls: 9}}\n" +
		"action_space: {mcp_servers: [{alias: orders, allowed_tools: [list, {name: refund, approval: true}]}]}\n"
	loose := strings.NewReplacer("5, max_llm_calls: 9", "50", "true", "false").Replace(guarded)
	inFolder(t, map[string]string{"old/a.agf.yaml": guarded, "a.agf.yaml": loose})
	execute(t, "validate --format json --output old.json old/a.agf.yaml")
	execute(t, "validate --format json --output new.json a.agf.yaml")
	got := execute(t, "diff old.json new.json")
	for _, want := range []string{"CHANGED", "refund, mcp_servers, a.agf.yaml: always → never", "tool_calls, a.agf.yaml: 5 → 50", "9 → none"} {
		if !strings.Contains(got.out, want) || strings.Contains(got.out, "list") {
			t.Errorf("want %q, and no word of what stayed, in\n%s", want, got.out)
		}
	}
}

func TestDraft(t *testing.T) {
	inFolder(t, nil)
	const url = "https://ferries.example/openapi.yaml"
	write(t, "agents.json", execute(t, "draft agents-json --source "+url+" demo/openapi.yaml").out)
	got := execute(t, "validate --offline --fail-on warn --format json --map "+url+"=demo/openapi.yaml agents.json")
	if got.status != exitHeld || !strings.Contains(got.out, `"id":"agents-json-client"`) {
		t.Errorf("validating the draft: %+v", got)
	}
	if got := executeIn(t.Context(), read(t, "demo/openapi.yaml"), "draft", "uaix", "-"); !strings.Contains(got.out, `"route"`) || !strings.Contains(got.err, "limits") {
		t.Errorf("from standard input: %+v", got)
	}
	for line, want := range map[string]string{
		"draft uaix": "usage", "draft agents-json demo/openapi.yaml": "--source", "draft uaix demo": "not a file",
		"draft uaix --operations nope demo/openapi.yaml": `"nope"`, "validate --stdin-name a.agf.yaml agents.json": "needs -",
	} {
		if got := execute(t, line); got.status != exitUsage || got.out != "" || !strings.Contains(got.err, want) {
			t.Errorf("%s: %+v, want %s", line, got, want)
		}
	}
}
