package agentformat_test

import agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"

var governanceCases = []ruleCase{
	{name: "no registry", main: leaf + "constraints: {governance_policies: [{policy_ref: org.any}]}\n", want: "governance-unverified"},
	{
		name: "known policy", main: leaf + "constraints: {governance_policies: [{policy_ref: org.known}]}\n",
		opts: agentformat.Options{Governance: registry{"org.known"}},
	},
	{
		name: "required by default", main: leaf + "constraints: {governance_policies: [{policy_ref: org.gone}]}\n",
		opts: agentformat.Options{Governance: registry{"org.known"}},
		want: "missing-governance-policy /constraints/governance_policies/0/policy_ref",
	},
	{
		name: "advisory policy", main: leaf + "constraints: {governance_policies: [{policy_ref: org.gone, required: false}]}\n",
		opts: agentformat.Options{Governance: registry{"org.known"}},
		want: "missing-advisory-policy",
	},
	{
		name: "malformed reference", main: leaf + "constraints: {governance_policies: [{policy_ref: Org}]}\n",
		opts: agentformat.Options{Governance: registry{"org.known"}},
		want: "malformed-value",
	},
}

var treeCases = []ruleCase{
	{name: "missing file", main: runs("gone.agf.yaml"), want: "missing-sub-agent /action_space/local_agents/0/source"},
	{name: "folder as a source", main: runs("."), want: "missing-sub-agent"},
	{
		name: "source is relative to its file", main: runs("sub/a.agf.yaml"),
		files: files{"sub/a.agf.yaml": runs("b.agf.yaml")},
		want:  "missing-sub-agent", says: "sub/b.agf.yaml",
	},
	{
		name: "odd characters in a file's name", main: runs("100% #1?.agf.yaml", "c:d.agf.yaml"),
		files: files{"100% #1?.agf.yaml": leaf, "c:d.agf.yaml": leaf},
	},
	{name: "path that cleans to a URL", main: runs("./https://example.com/a"), want: "missing-sub-agent"},
	{
		name: "absolute sources", main: runs("/a.agf.yaml", `C:\a.agf.yaml`, "~/a.agf.yaml"),
		want: "source-not-relative, source-not-relative, source-not-relative",
	},
	{name: "URL as a file", main: runs("https://example.com/a.agf.yaml"), want: "source-not-relative"},
	{name: "backslash", main: runs(`.\a.agf.yaml`), want: "source-backslash"},
	{
		name: "registry source", main: actions("{local_agents: [{alias: x, source: org/x@1, source_type: registry}]}"),
		want: "source-unresolved",
	},
	{name: "malformed source type", main: actions("{local_agents: [{alias: x, source: gone, source_type: 1}]}"), want: "wrong-type"},
	{
		name: "shared child is judged once", main: runs("a.agf.yaml", "./x/../b.agf.yaml"),
		files: files{"a.agf.yaml": runs("b.agf.yaml"), "b.agf.yaml": edit(leaf, "id: sample", "id: B")},
		want:  "malformed-value",
	},
	{
		name: "broken child stops nothing", main: twoSteps("agf.sequential", "parent.input.text", "a.outptu.text"),
		files: files{"a.agf.yaml": "a: [\n"},
		want:  "syntax-error, malformed-path",
	},
	{name: "empty child", main: runs("a.agf.yaml"), files: files{"a.agf.yaml": ""}, want: "not-an-agent"},
	{
		name: "child of another major version", main: runs("a.agf.yaml"),
		files: files{"a.agf.yaml": edit(runs("gone"), `"1.0.0"`, "2.0.0")},
		want:  "unsupported-version",
	},
	{name: "own sub-agent", main: runs("./main.agf.yaml"), want: "cycle"},
	{
		name: "cycle below the root", main: runs("a.agf.yaml"),
		files: files{"a.agf.yaml": runs("b.agf.yaml"), "b.agf.yaml": runs("a.agf.yaml")},
		want:  "cycle", says: "a.agf.yaml → b.agf.yaml → a.agf.yaml",
	},
	{
		name: "depth at the limit", main: runs("a.agf.yaml") + "constraints: {limits: {max_delegation_depth: 2}}\n",
		files: files{"a.agf.yaml": runs("b.agf.yaml")},
	},
	{
		name: "depth over the limit", main: runs("b.agf.yaml", "a.agf.yaml") + "constraints: {limits: {max_delegation_depth: 1}}\n",
		files: files{"a.agf.yaml": runs("b.agf.yaml")},
		want:  "delegation-too-deep", says: "2 deep",
	},
	{
		name: "depth counts from the declaring agent", main: runs("a.agf.yaml"),
		files: files{"a.agf.yaml": runs("b.agf.yaml") + "constraints: {limits: {max_delegation_depth: 1}}\n"},
	},
	{name: "no delegation", main: runs("a.agf.yaml") + "constraints: {limits: {max_delegation_depth: 0}}\n", want: "delegation-too-deep"},
	{
		name: "equal limit", main: runs("a.agf.yaml") + "constraints: {budget: {max_token_usage: 10}}\n",
		files: files{"a.agf.yaml": leaf + "constraints: {budget: {max_token_usage: 10}}\n"},
	},
	{
		name: "loosened limit", main: runs("a.agf.yaml") + "constraints: {budget: {max_token_usage: 0}}\n",
		files: files{"a.agf.yaml": leaf + "constraints: {budget: {max_token_usage: 1}}\n"},
		want:  "loosened-limit /constraints/budget/max_token_usage",
	},
	{
		name: "limit inherited through a silent parent", main: runs("a.agf.yaml") + "constraints: {budget: {max_token_usage: 10}}\n",
		files: files{"a.agf.yaml": runs("b.agf.yaml"), "b.agf.yaml": leaf + "constraints: {budget: {max_token_usage: 11}}\n"},
		want:  "loosened-limit", says: "main.agf.yaml",
	},
	{
		name: "tightest of two parents", main: runs("b.agf.yaml", "a.agf.yaml") + "constraints: {budget: {max_token_usage: 30}}\n",
		files: files{"a.agf.yaml": runs("b.agf.yaml") + "constraints: {budget: {max_token_usage: 10}}\n", "b.agf.yaml": leaf + "constraints: {budget: {max_token_usage: 20}}\n"},
		want:  "loosened-limit", says: "the 10 that a.agf.yaml",
	},
	{
		name: "invariant off", main: runs("a.agf.yaml") + "constraints: {tighten_only_invariant: false, budget: {max_token_usage: 10}}\n",
		files: files{"a.agf.yaml": leaf + "constraints: {budget: {max_token_usage: 11}}\n"},
	},
	{
		name: "invariant off below an ancestor", main: runs("a.agf.yaml") + "constraints: {budget: {max_token_usage: 10}}\n",
		files: files{"a.agf.yaml": runs("b.agf.yaml") + "constraints: {tighten_only_invariant: false, budget: {max_token_usage: 5}}\n", "b.agf.yaml": leaf + "constraints: {budget: {max_token_usage: 11}}\n"},
		want:  "loosened-limit", says: "the 10 that main",
	},
	{
		name: "malformed limit binds nobody", main: runs("a.agf.yaml") + "constraints: {budget: {max_token_usage: -1}}\n",
		files: files{"a.agf.yaml": leaf + "constraints: {budget: {max_token_usage: 1}}\n"},
		want:  "out-of-range",
	},
	{
		name: "memory denied", main: actions("{local_agents: [{alias: x, source: a.agf.yaml, memory_scope_strategy: none}]}"),
		files: files{"a.agf.yaml": leaf + "memory: {required: true}\n"},
		want:  "memory-denied",
	},
	{
		name: "memory isolated", main: actions("{local_agents: [{alias: x, source: a.agf.yaml, memory_scope_strategy: isolated}]}"),
		files: files{"a.agf.yaml": leaf + "memory: {required: true}\n"},
	},
	{
		name: "memory denied to an heir", main: actions("{local_agents: [{alias: x, source: a.agf.yaml, memory_scope_strategy: none}]}"),
		files: files{"a.agf.yaml": runs("b.agf.yaml"), "b.agf.yaml": leaf + "memory: {required: true}\n"},
		want:  "memory-denied", says: "b.agf.yaml",
	},
	{
		name: "memory isolated below none", main: actions("{local_agents: [{alias: x, source: a.agf.yaml, memory_scope_strategy: none}]}"),
		files: files{"a.agf.yaml": actions("{local_agents: [{alias: x, source: b.agf.yaml, memory_scope_strategy: isolated}]}"), "b.agf.yaml": leaf + "memory: {required: true}\n"},
	},
}
