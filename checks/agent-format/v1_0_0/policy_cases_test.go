package agentformat_test

import "strings"

var actionCases = []ruleCase{
	{
		name: "repeated alias", main: actions("{remote_agents: [{alias: x}, {alias: y}, {alias: x}]}"),
		want: "repeated-alias /action_space/remote_agents/2/alias",
	},
	{name: "one alias in two lists", main: actions("{local_tools: [{alias: x}], mcp_servers: [{alias: x}]}")},
	{name: "two missing aliases", main: actions("{local_tools: [{}, {}]}"), want: "missing-field, missing-field"},
	{name: "sub-agent called parent", main: actions("{local_agents: [{alias: parent, source: a.agf.yaml}]}"), want: "reserved-alias"},
	{name: "tool called parent", main: actions("{local_tools: [{alias: parent}]}")},
	{
		name: "path in a tool's approval", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {parent.input.size: 1}}}}]}"),
		want: "approval-key", says: `"size"`,
	},
	{
		name: "template name in a tool's approval", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {tool_args.size: 1}}}}]}"),
		want: "approval-key", says: `"size"`,
	},
	{name: "dotted argument", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {order.input.size: 1}}}}]}")},
	{
		name: "delegation by plain name", main: actions("{local_agents: [{alias: a, source: a.agf.yaml, approval: {condition: {args_match: {size: 1}}}}]}"),
	},
	{
		name: "delegation by path", main: actions("{local_agents: [{alias: a, source: a.agf.yaml, approval: {condition: {args_match: {parent.input.size: 1}}}}]}"),
	},
	{
		name: "delegation by misspelt path", main: actions("{local_agents: [{alias: a, source: a.agf.yaml, approval: {condition: {args_match: {parent.input.szie: 1}}}}]}"),
		want: "unknown-path-field",
	},
	{
		name: "delegation by malformed path", main: actions("{local_agents: [{alias: a, source: a.agf.yaml, approval: {condition: {args_match: {parent.size: 1}}}}]}"),
		want: "malformed-path",
	},
	{
		name: "delegation by another's output", main: actions("{local_agents: [{alias: a, source: a.agf.yaml, approval: {condition: {args_match: {a.output.score: 1}}}}]}"),
		want: "approval-key",
	},
	{
		name: "unclosed approval message", main: actions("{local_tools: [{alias: x, approval: {message_template: 'Pay {{sum}?'}}]}"),
		want: "malformed-template",
	},
}

var policyCases = []ruleCase{
	{
		name: "misspelt policy", main: edit(leaf, "agf.react", "agf.raect"),
		want: "unknown-policy /execution_policy/id", says: `mean "agf.react"`,
	},
	{name: "invented policy", main: edit(leaf, "agf.react", "agf.swarm"), want: "unknown-policy", says: "x-VENDOR"},
	{
		name: "policy of a later version", main: edit(edit(leaf, `"1.0.0"`, "1.1.0"), "agf.react", "agf.swarm"),
		want: "newer-version, newer-policy",
	},
	{name: "policy without a prefix", main: edit(leaf, "agf.react", "react"), want: "policy-name", says: `mean "agf.react"`},
	{name: "vendor without a name", main: edit(leaf, "agf.react", "x-acme"), want: "policy-name"},
	{name: "pipeline", main: twoSteps("agf.sequential", "parent.input.text", "a.output.text")},
	{name: "earlier step's input", main: twoSteps("agf.sequential", "parent.input.text", "a.input.text")},
	{name: "agent run twice", main: policy("agf.sequential", "{steps: [{agent: a}, {agent: a, input_mapping: {text: a.output.text}}]}")},
	{
		name: "undeclared step", main: edit(twoSteps("agf.sequential", "parent.input.text", "a.output.text"), "{agent: a,", "{agent: c,"),
		want: "undeclared-agent /execution_policy/config/steps/0/agent",
	},
	{
		name: "undeclared step that is read", main: edit(twoSteps("agf.sequential", "parent.input.text", "a.output.text"), "alias: a", "alias: c"),
		want: "undeclared-agent /execution_policy/config/steps/0/agent",
	},
	{
		name: "remote agent as a step", main: edit(policy("agf.sequential", "{steps: [{agent: r}], output_from: last}"), "local_agents:", "remote_agents: [{alias: r}], local_agents:"),
		want: "undeclared-agent", says: "remote_agents",
	},
	{
		name: "entry without an alias", main: edit(twoSteps("agf.sequential", "parent.input.text", "a.output.text"), "alias: a, ", ""),
		want: "missing-field",
	},
	{
		name: "alias that no path can spell", main: edit(edit(twoSteps("agf.sequential", "parent.input.text", "a-1.output.text"), "agent: a", "agent: a-1"), "alias: a", "alias: a-1"),
		want: "malformed-value",
	},
	{
		name: "undeclared source", main: twoSteps("agf.sequential", "parnet.input.text", "parent.input.text"),
		want: "undeclared-agent /execution_policy/config/steps/0/input_mapping/text", says: `"parent"`,
	},
	{
		name: "malformed path", main: twoSteps("agf.sequential", "parent.input.text", "a.result"),
		want: "malformed-path /execution_policy/config/steps/1/input_mapping/text",
	},
	{
		name: "later step", main: twoSteps("agf.sequential", "b.output.text", "parent.input.text"),
		want: "step-not-run /execution_policy/config/steps/0/input_mapping/text", says: "step 2",
	},
	{
		name: "own step", main: twoSteps("agf.sequential", "a.output.text", "parent.input.text"),
		want: "step-not-run /execution_policy/config/steps/0/input_mapping/text", says: "itself",
	},
	{
		name: "agent that no step runs", main: policy("agf.sequential", "{steps: [{agent: a, input_mapping: {text: b.output.text}}]}"),
		want: "step-not-run",
	},
	{
		name: "sibling in parallel", main: edit(twoSteps("agf.parallel", "parent.input.text", "a.output.text"), "steps", "agents"),
		want: "step-not-run", says: "agf.parallel",
	},
	{name: "earlier step of a loop", main: twoSteps("agf.loop", "parent.input.text", "a.output.text")},
	{
		name: "later step of a loop", main: twoSteps("agf.loop", "b.output.text", "parent.input.text"),
		want: "reads-previous-pass /execution_policy/config/steps/0/input_mapping/text",
	},
	{name: "parent's output", main: twoSteps("agf.sequential", "parent.output.text", "parent.input.text"), want: "reads-parent-output"},
	{
		name: "iteration in a pipeline", main: twoSteps("agf.sequential", "parent.input.rows.[].cell", "parent.input.text"),
		want: "iteration-outside-batch",
	},
	{
		name: "field not in a child's output", main: twoSteps("agf.sequential", "parent.input.text", "a.output.txet"),
		want: "unknown-path-field /execution_policy/config/steps/1/input_mapping/text", says: `"text"`,
	},
	{
		name: "field of a string", main: twoSteps("agf.sequential", "parent.input.text.x", "parent.input.text"),
		want: "unknown-path-field", says: "type string",
	},
	{
		name: "open output", main: twoSteps("agf.sequential", "parent.input.text", "a.output.anything"),
		files: files{"a.agf.yaml": edit(leaf, "properties: {text: {type: string}, score: {type: number}}", "title: open")},
	},
	{
		name: "number for a string", main: twoSteps("agf.sequential", "parent.input.text", "a.output.score"),
		want: "type-mismatch /execution_policy/config/steps/1/input_mapping/text",
	},
	{
		name: "number for an integer", main: policy("agf.sequential", "{steps: [{agent: a}, {agent: b, input_mapping: {text: a.output.text, size: a.output.score}}], output_from: b}"),
	},
	{
		name: "misspelt input", main: policy("agf.sequential", "{steps: [{agent: a, input_mapping: {txet: parent.input.text}}], output_from: a}"),
		want: "unknown-input-field", says: `"text"`,
	},
	{
		name: "required input left out", main: policy("agf.sequential", "{steps: [{agent: a, input_mapping: {size: parent.input.size}}], output_from: a}"),
		want: "unmapped-input", says: `"text"`,
	},
	{
		name: "mapping into a string", main: twoSteps("agf.sequential", "parent.input.text", "parent.input.text"),
		files: files{"a.agf.yaml": withInput("{type: string}")},
		want:  "unknown-input-field",
	},
	{name: "output by strategy", main: policy("agf.sequential", "{steps: [{agent: a}], output_from: {strategy: merge}}")},
	{
		name: "misspelt strategy", main: policy("agf.sequential", "{steps: [{agent: a}], output_from: lats}"),
		want: "undeclared-agent /execution_policy/config/output_from", says: `"last"`,
	},
	{name: "empty output agent", main: policy("agf.sequential", "{steps: [{agent: a}], output_from: {agent: ''}}"), want: "undeclared-agent"},
	{
		name: "output from an idle agent", main: policy("agf.sequential", "{steps: [{agent: a}], output_from: b}"),
		want: "step-not-run /execution_policy/config/output_from",
	},
	{
		name: "step named as a strategy", main: edit(policy("agf.sequential", "{steps: [{agent: last}, {agent: b}], output_from: last}"), "alias: a", "alias: last"),
		want: "ambiguous-output-from",
	},
	{
		name: "last step named last", main: edit(policy("agf.sequential", "{steps: [{agent: b}, {agent: last}], output_from: last}"), "alias: a", "alias: last"),
	},
	{
		name: "step picked by the mapping form", main: edit(policy("agf.sequential", "{steps: [{agent: merge}], output_from: {agent: merge}}"), "alias: a", "alias: merge"),
	},
	{name: "batch", main: policy("agf.batch", "{agent: a, input_mapping: {text: 'parent.input.rows.[].cell', size: parent.input.size}}")},
	{
		name: "batch of nothing", main: policy("agf.batch", "{agent: a, input_mapping: {text: parent.input.rows}}"),
		want: "batch-without-iteration",
	},
	{
		name: "batch with a malformed path", main: policy("agf.batch", "{agent: a, input_mapping: {text: 'parent.input.rows[].cell'}}"),
		want: "malformed-path", says: "dot before []",
	},
	{
		name: "batch over a string", main: policy("agf.batch", "{agent: a, input_mapping: {text: 'parent.input.text.[]'}}"),
		want: "unknown-path-field", says: "not an array",
	},
	{
		name: "batch that reads its agent", main: policy("agf.batch", "{agent: a, input_mapping: {text: 'a.output.text.[]'}}"),
		want: "step-not-run",
	},
	{
		name: "undeclared default", main: policy("agf.conditional", "{routes: [{agent: a, when: {args_match: {}}}], default_agent: c}"),
		want: "undeclared-agent /execution_policy/config/default_agent",
	},
	{
		name: "route after a catch-all", main: policy("agf.conditional", "{routes: [&r {agent: a, when: {args_match: {}}}, *r, *r]}"),
		want: "unreachable-route /execution_policy/config/routes/1",
	},
	{
		name: "input passed through lacks a field", main: policy("agf.conditional", "{routes: [{agent: a, when: {args_match: {parent.input.size: 1}}}]}"),
		files: files{"a.agf.yaml": withInput("{required: [other]}")},
		want:  "unmapped-input",
	},
	{
		name: "input passed through is no string", main: policy("agf.conditional", "{routes: [{agent: a, when: {args_match: {parent.input.size: 1}}}]}"),
		files: files{"a.agf.yaml": withInput("{type: string}")},
		want:  "type-mismatch",
	},
	{
		name: "placeholders", main: prompt("{{text}} {{{ text }}} {{! note }} {{#rows}}{{cell}}{{/rows}} {{rows.0.cell}} {{rows.length}} {a: {b}}"),
	},
	{name: "misspelt placeholder", main: prompt("{{txet}} and {{txet}}"), want: "unknown-placeholder", says: `"text"`},
	{name: "unclosed section", main: prompt("{{#rows}}{{cell}}"), want: "malformed-template"},
}

var conditionCases = []ruleCase{
	{
		name: "very long pattern", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {n: {pattern: '" + strings.Repeat("(", 3000) + "'}}}}}]}"),
		want: "pattern-unchecked",
	},
	{
		name: "exit on a step's output", main: policy("agf.loop", "{steps: [{agent: a}], exit_condition: {args_match: {a.output.score: {gte: 1}, parent.input.text: stop}}}"),
	},
	{
		name: "exit on an idle agent", main: policy("agf.loop", "{steps: [{agent: a}], exit_condition: {args_match: {b.output.score: 1}}}"),
		want: "step-not-run",
	},
	{
		name: "exit on a plain name", main: policy("agf.loop", "{steps: [{agent: a}], exit_condition: {args_match: {score: 1}}}"),
		want: "malformed-path /execution_policy/config/exit_condition/args_match/score",
	},
	{
		name: "route on a sub-agent", main: policy("agf.conditional", "{routes: [{agent: a, when: {args_match: {a.output.score: 1}}}]}"),
		want: "step-not-run",
	},
	{
		name: "string against a bound", main: policy("agf.conditional", "{routes: [{agent: a, when: {args_match: {parent.input.text: {gt: 1}}}}]}"),
		want: "type-mismatch",
	},
	{
		name: "integer against strings", main: policy("agf.conditional", "{routes: [{agent: a, when: {args_match: {parent.input.size: {in: ['1', '2']}}}}]}"),
		want: "type-mismatch",
	},
	{
		name: "integer against a boolean", main: policy("agf.conditional", "{routes: [{agent: a, when: {args_match: {parent.input.size: true}}}]}"),
		want: "type-mismatch",
	},
	{
		name: "unknown operator", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {n: {eq: 1}}}}}]}"),
		want: "unknown-operator", says: "value itself",
	},
	{
		name: "null to compare with", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {n: null}}}}]}"),
		want: "wrong-type",
	},
	{name: "group without args_match", main: actions("{local_tools: [{alias: x, approval: {condition: {}}}]}"), want: "empty-condition"},
	{
		name: "test outside args_match", main: actions("{local_tools: [{alias: x, approval: {condition: {n: 1}}}]}"),
		want: "unknown-field", says: "under args_match",
	},
	{name: "no groups", main: actions("{local_tools: [{alias: x, approval: {condition: []}}]}"), want: "empty-value"},
	{
		name: "no operator", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {n: {}}}}}]}"),
		want: "empty-condition",
	},
	{
		name: "range of one number", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {n: {gte: 1, lte: 1}}}}}]}"),
		want: "several-operators",
	},
	{
		name: "empty range", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {n: {gt: 1, lte: 1}}}}}]}"),
		want: "impossible-condition",
	},
	{
		name: "in nothing", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {n: {in: []}}}}}]}"),
		want: "impossible-condition",
	},
	{name: "not a choice", main: waitsFor("{enum: [billing, other]}", "biling"), want: "ruled-out-condition", says: `"billing"`},
	{name: "a choice", main: waitsFor("{enum: [billing, other]}", "billing")},
	{name: "one of a list is no choice", main: waitsFor("{enum: [1, 2]}", "{in: [1.0, 3]}"), want: "ruled-out-condition"},
	{name: "not the constant", main: waitsFor("{const: a}", "b"), want: "ruled-out-condition"},
	{name: "above the maximum", main: waitsFor("{maximum: 1}", "{gte: 80}"), want: "ruled-out-condition", says: "maximum is 1"},
	{name: "beyond the maximum", main: waitsFor("{maximum: 1}", "{gt: 1}"), want: "ruled-out-condition"},
	{name: "at the maximum", main: waitsFor("{maximum: 1}", "{gte: 1}")},
	{name: "at an exclusive minimum", main: waitsFor("{exclusiveMinimum: 0}", "0"), want: "ruled-out-condition"},
	{name: "always below", main: waitsFor("{maximum: 1}", "{lt: 80}")},
	{name: "not in nothing", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {n: {not_in: []}}}}}]}")},
	{
		name: "unclosed group in a pattern", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {n: {pattern: '(a'}}}}}]}"),
		want: "malformed-pattern",
	},
	{
		name: "glob as a pattern", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {n: {pattern: '*.txt'}}}}}]}"),
		want: "malformed-pattern",
	},
	{
		name: "reversed class", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {n: {pattern: '[z-a]'}}}}}]}"),
		want: "malformed-pattern",
	},
	{
		name: "lookahead", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {n: {pattern: '^(?!a)'}}}}}]}"),
		want: "pattern-unchecked",
	},
	{
		name: "script class", main: actions("{local_tools: [{alias: x, approval: {condition: {args_match: {n: {pattern: '\\p{Script=Greek}'}}}}}]}"),
		want: "pattern-unchecked",
	},
}

// waitsFor returns an agent with a test of an input that has this schema.
func waitsFor(schema, test string) string {
	return withInput("{type: object, properties: {n: "+schema+"}}") +
		"action_space: {remote_agents: [{alias: x, approval: {condition: {args_match: {parent.input.n: " + test + "}}}}]}\n"
}
