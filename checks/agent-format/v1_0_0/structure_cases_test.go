package agentformat_test

import agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"

var readCases = []ruleCase{
	{name: "plain agent", main: leaf},
	{name: "document markers", main: "%YAML 1.1\n---\n" + leaf + "...\n---\n"},
	{name: "YAML 1.2 directive", main: "%YAML 1.2\n---\n" + leaf},
	{name: "dates and no stay strings", main: edit(leaf, "  name:", "  labels: {since: 2026-01-15, on: no, at: 12:30}\n  name:")},
	{name: "merge keys", main: actions("{local_tools: [&t {alias: x, approval: true}, {<<: *t, alias: y}]}")},
	{name: "tab", main: edit(leaf, "  name:", "\tname:"), want: "syntax-error :4:1", says: "tab"},
	{name: "unquoted colon", main: edit(leaf, "Be brief.", "Note: be brief."), want: "syntax-error :14", says: "quote"},
	{name: "code fence", main: "```yaml\n" + leaf + "```\n", want: "syntax-error :1:1", says: "code fence"},
	{name: "Latin-1", main: edit(leaf, "Sample", "Caf\xe9"), want: "syntax-error :4", says: "UTF-8"},
	{name: "only comments", main: "# to do\n", want: "syntax-error", says: "empty"},
	{name: "empty file", main: "", want: "not-an-agent :1:1", says: "empty"},
	{name: "empty document", main: "---\n", want: "not-an-agent", says: "empty"},
	{name: "web page", main: "<!doctype html>\n<html><body>a: b</body></html>", want: "not-an-agent :1:1", says: "HTML"},
	{name: "markup before an agent", main: "<p>\n" + leaf, want: "not-an-agent :1:1", says: "HTML"},
	{name: "markup as a key", main: "<b>: x\n" + leaf, want: "unknown-field :1:1"},
	{name: "a list", main: "- a\n- b\n", want: "not-an-agent", says: "a list"},
	{name: "prose", main: "Hello there.\n", want: "not-an-agent", says: "plain text"},
	{name: "another format", main: "apiVersion: v1\nkind: Pod\nmetadata: {name: x}\n", want: "not-an-agent", says: "apiVersion"},
	{name: "barely begun", main: "schema_version: 1.0.0\n", want: "missing-field, missing-field, missing-field"},
	{name: "repeated key", main: leaf + "    model: other\n", want: "repeated-key :15:5", says: "line 13"},
	{
		name: "overridden value is not judged", main: edit(leaf, "    model: small\n", "    model: 7\n    model: small\n"),
		want: "repeated-key :14",
	},
	{name: "second document", main: leaf + "---\n" + leaf, want: "second-document :15"},
	{name: "agent after front matter", main: "title: x\n---\n" + leaf, want: "second-document :2"},
	{name: "major version 2", main: edit(leaf, `"1.0.0"`, "2.0.0") + "new: 1\n", want: "unsupported-version /schema_version"},
	{name: "major version 0", main: edit(leaf, `"1.0.0"`, "0.9.0"), want: "unsupported-version"},
}

var structureCases = []ruleCase{
	{name: "patch version", main: edit(leaf, `"1.0.0"`, "1.0.7")},
	{name: "later minor version", main: edit(leaf, `"1.0.0"`, "1.10.0"), want: "newer-version /schema_version"},
	{name: "leading zero", main: edit(leaf, `"1.0.0"`, "01.0.0"), want: "version-not-semver"},
	{name: "version as a number", main: edit(leaf, `"1.0.0"`, "1.0"), want: "wrong-type /schema_version", says: `"1.0.0"`},
	{name: "pre-release schema version", main: edit(leaf, `"1.0.0"`, "1.0.0-rc1"), want: "malformed-value /schema_version"},
	{name: "pre-release agent version", main: edit(leaf, "  version: 1.0.0", "  version: 1.0.0-rc.1+7")},
	{name: "dated agent version", main: edit(leaf, "  version: 1.0.0", "  version: 2026-01-15"), want: "agent-version-style"},
	{
		name: "agent version as a number", main: edit(leaf, "  version: 1.0.0", "  version: 1.0"),
		want: "wrong-type /metadata/version", says: "quotes",
	},
	{name: "no policy", main: head, want: "missing-field", says: "id and config"},
	{
		name: "misspelt required field", main: edit(leaf, "instructions", "instrutions"),
		want: "missing-field :14:5", says: `to "instructions"`,
	},
	{name: "steps for agents", main: policy("agf.parallel", "{steps: [{agent: a}]}"), want: "missing-field", says: `to "agents"`},
	{name: "null section", main: leaf + "memory:\n", want: "wrong-type /memory"},
	{name: "empty name", main: edit(leaf, "name: Sample", `name: ""`), want: "empty-value /metadata/name"},
	{name: "upper-case id", main: edit(leaf, "id: sample", "id: Sample"), want: "malformed-value /metadata/id", says: `Write "sample"`},
	{
		name: "bare host as homepage", main: edit(leaf, "  name:", "  homepage: example.com\n  name:"),
		want: "malformed-value /metadata/homepage",
	},
	{
		name: "one author", main: edit(leaf, "  name:", "  authors: Support\n  name:"),
		want: "wrong-type /metadata/authors", says: "Write a list",
	},
	{name: "yes for true", main: leaf + "memory: {required: yes}\n", want: "wrong-type /memory/required", says: "true or false"},
	{name: "quoted number", main: leaf + "    top_k: \"4\"\n", want: "wrong-type", says: "Remove the quotes"},
	{name: "bounds are inclusive", main: leaf + "    temperature: 2\n    top_p: 0\n    max_steps: 1.0\n"},
	{name: "too hot", main: leaf + "    temperature: 2.1\n", want: "out-of-range /execution_policy/config/temperature"},
	{name: "beyond float64", main: leaf + "    temperature: 1e999\n", want: "out-of-range"},
	{name: "fractional count", main: leaf + "    max_steps: 1.5\n", want: "out-of-range"},
	{name: "unknown choice", main: leaf + "    tool_choice: Auto\n", want: "unknown-choice", says: `"auto"`},
	{
		name: "approval as a word", main: actions("{local_tools: [{alias: x, approval: always}]}"),
		want: "wrong-type /action_space/local_tools/0/approval",
	},
	{
		name: "allowed tool without a name", main: actions("{mcp_servers: [{alias: x, allowed_tools: [ok, {approval: true}]}]}"),
		want: "missing-field /action_space/mcp_servers/0/allowed_tools/1",
	},
	{
		name: "vendor policy without config", main: head + "execution_policy: {id: x-acme.swarm}\n",
		want: "missing-field /execution_policy, vendor-policy",
	},
	{name: "no steps", main: policy("agf.sequential", "{steps: [], output_from: a}"), want: "empty-value /execution_policy/config/steps"},
	{
		name: "steps as names", main: policy("agf.sequential", "{steps: [a], output_from: a}"),
		want: "wrong-type /execution_policy/config/steps/0", says: "a mapping with agent",
	},
	{
		name: "two output sources", main: policy("agf.parallel", "{agents: [{agent: a}], output_from: {agent: a, strategy: last}}"),
		want: "output-from-choice",
	},
	{name: "no output source", main: policy("agf.parallel", "{agents: [{agent: a}], output_from: {}}"), want: "output-from-choice"},
	{
		name: "misspelt output source", main: policy("agf.parallel", "{agents: [{agent: a}], output_from: {agnet: a}}"),
		want: "missing-field /execution_policy/config/output_from/agnet",
	},
}

var unknownCases = []ruleCase{
	{
		name: "misspelt field", main: actions("\n  local_tools:\n    - alias: x\n      approvl: true"),
		want: "unknown-field :18:7", says: `"approval"`,
	},
	{
		name: "misspelt field in strict mode", main: leaf + "memroy: {}\n",
		opts: agentformat.Options{Strict: true},
		want: "unknown-field /memroy", says: `"memory"`,
	},
	{name: "nothing unknown in strict mode", main: leaf, opts: agentformat.Options{Strict: true}},
	{
		name: "each unknown field once", main: leaf + "    seed: 1\nextra: {inner: 1}\n",
		want: "unknown-field /extra, unknown-field /execution_policy/config/seed",
	},
	{name: "extension key", main: leaf + "x-acme: {a: 1}\n", want: "unknown-field /x-acme", says: "annotations"},
	{
		name: "old allow-list name", main: actions("{mcp_servers: [{alias: x, allow_tools: [y]}]}"),
		want: "unknown-field", says: "restricts nothing",
	},
	{
		name: "field in the wrong section", main: leaf + "constraints: {budget: {max_tool_calls: 1}}\n",
		want: "unknown-field", says: "constraints.limits",
	},
	{name: "field of another policy", main: leaf + "    max_iterations: 3\n", want: "unknown-field", says: "agf.loop"},
	{
		name: "free-form maps", main: edit(edit(leaf, "{type: object,", "{anything: 1, type: object,"), "  name:", "  labels: {a: b}\n  annotations: {c: d}\n  name:"),
		opts: agentformat.Options{Strict: true},
	},
	{
		name: "vendor config is free", main: policy("x-acme.swarm", "{steps: 3, anything: {goes: 1}}"),
		opts: agentformat.Options{Strict: true},
		want: "vendor-policy",
	},
}

var interfaceCases = []ruleCase{
	{name: "bare type name", main: withInput("string"), want: "wrong-type /interface/input", says: "{type: string}"},
	{name: "bad root type", main: withInput("{type: text}"), want: "unknown-choice /interface/input/type"},
	{name: "list of root types", main: withInput("{type: [string, text]}"), want: "wrong-type /interface/input/type"},
	{name: "no root type", main: withInput("{anyOf: [{type: string}, {enum: [1]}]}")},
	{
		name: "bad nested type", main: withInput("{properties: {a: {type: int}}}"),
		want: "malformed-schema /interface/input/properties/a/type", says: `"integer"`,
	},
	{name: "dangling reference", main: withInput(`{$ref: '#/$defs/gone'}`), want: "malformed-schema /interface/input/$ref"},
	{name: "reference to itself", main: withInput(`{$ref: '#'}`), want: "malformed-schema"},
	{name: "recursive schema", main: withInput(`{properties: {next: {$ref: '#'}}}`)},
	{name: "reference to a URL", main: withInput("{$ref: https://example.com/s.json}"), want: "schema-unchecked"},
	{name: "reference to a missing file", main: withInput("{$ref: gone.json}"), want: "malformed-schema"},
	{name: "reference out of the folder", main: withInput("{$ref: ../s.json}"), want: "schema-unreadable"},
}
