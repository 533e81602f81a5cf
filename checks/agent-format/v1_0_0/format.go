package agentformat

import (
	"net/url"
	"strings"
	"sync"

	"github.com/agentready/agentready/check/tree"
)

// The standard's execution policies.
const (
	policyReact       = "agf.react"
	policySequential  = "agf.sequential"
	policyParallel    = "agf.parallel"
	policyLoop        = "agf.loop"
	policyBatch       = "agf.batch"
	policyConditional = "agf.conditional"
)

var (
	standardPolicies = []string{policyReact, policySequential, policyParallel, policyLoop, policyBatch, policyConditional}
	outputStrategies = []string{"last", "merge", "first"}
)

// format returns the structure of an Agent Format 1.0 file.
var format = sync.OnceValue(func() *form {
	schema := mapping(optional("type", choice("object", "string", "number", "integer", "boolean", "array")))
	schema.want, schema.others = "a JSON Schema", keysFree
	return mapping(
		required("schema_version", spelled(isVersion, `three numbers, such as "1.0.0"`)),
		required("metadata", metadataForm()),
		required("interface", mapping(required("input", schema), required("output", schema))),
		optional("memory", mapping(optional("required", boolean()))),
		optional("constraints", constraintsForm()),
		optional("action_space", actionSpaceForm()),
		required("execution_policy", policyForm()),
	)
})

func text() *form     { return ofKind("a string", tree.String) }
func boolean() *form  { return ofKind("true or false", tree.Bool) }
func count() *form    { return wholeFrom(0, "a whole number, 0 or more") }
func positive() *form { return wholeFrom(1, "a whole number, 1 or more") }

func dottedName() *form {
	return spelled(isDottedName, "lower-case letters, digits, dots, _ and -, starting with a letter or digit")
}

func metadataForm() *form {
	return mapping(
		required("id", spelled(isAgentID, "lower-case letters, digits, _ and -, starting with a letter or digit")),
		required("name", text().filled()),
		required("version", text().filled()),
		required("description", text().filled()),
		optional("authors", listOf(text())),
		optional("license", text()),
		optional("labels", mapOf(text())),
		optional("annotations", mapOf(text())),
		optional("homepage", spelled(isURI, "a whole URL, such as https://example.com")),
		optional("data_classification", text()),
		optional("namespace", dottedName()),
	)
}

func constraintsForm() *form {
	return mapping(
		optional("tighten_only_invariant", boolean()),
		optional("budget", mapping(optional("max_token_usage", count()), optional("max_duration_seconds", positive()))),
		optional("limits", mapping(
			optional("max_llm_calls", count()), optional("max_tool_calls", count()), optional("max_delegation_depth", count()),
		)),
		optional("governance_policies", listOf(mapping(
			required("policy_ref", dottedName()), optional("required", boolean()), optional("description", text()),
		))),
	)
}

func actionSpaceForm() *form {
	approval := optional("approval", mapping(
		optional("message_template", text()), optional("condition", conditionForm()),
	).or("true, false or a mapping", tree.Bool))
	entries := func(own ...field) *form {
		alias := required("alias", spelled(isIdentifier, "letters, digits and _, not starting with a digit"))
		return listOf(mapping(append([]field{alias, optional("description", text()), approval}, own...)...))
	}
	allowList := func(key string) *form {
		return listOf(mapping(required(key, text().filled()), approval).or("a name, or a mapping with "+key, tree.String).filled())
	}
	return mapping(
		optional("local_tools", entries(optional("name", text()))),
		optional("mcp_servers", entries(optional("server_ref", text()), optional("allowed_tools", allowList("name")))),
		optional("local_agents", entries(
			required("source", text().filled()),
			optional("source_type", text()),
			optional("memory_scope_strategy", choice("inherit", "isolated", "none")),
		)),
		optional("remote_agents", entries(
			optional("input_modes", listOf(text())),
			optional("output_modes", listOf(text())),
			optional("allowed_skills", allowList("id")),
		)),
	)
}

func conditionForm() *form {
	number := ofKind("a number", tree.Number)
	scalar := ofKind("a string, number or boolean", tree.String, tree.Number, tree.Bool)
	matcher := mapping(
		optional("gt", number), optional("gte", number), optional("lt", number), optional("lte", number),
		optional("ne", scalar), optional("pattern", text()), optional("in", listOf(scalar)), optional("not_in", listOf(scalar)),
	).or("a string, number or boolean, or an operator such as {in: [a, b]}", scalar.kinds...)
	matcher.others = keysRefused

	group := mapping(optional("args_match", mapOf(matcher)))
	condition := group.or("a mapping with args_match, or a list of them", tree.Array).filled()
	condition.item = group
	return condition
}

func policyForm() *form {
	with := func(config *form) *form { return mapping(required("id", text().filled()), required("config", config)) }
	standard := map[string]*form{}
	for id, config := range configForms() {
		standard[id] = with(config)
	}
	policy := with(mapOf(nil))
	policy.variant = func(n tree.Node) *form { return standard[n.Get("id").Text()] }
	return policy
}

// configForms returns the config of each standard policy.
func configForms() map[string]*form {
	agent, paths := required("agent", text().filled()), mapOf(text())
	steps := listOf(mapping(agent, optional("input_mapping", paths))).filled()

	source := mapping(
		optional("agent", text()), optional("strategy", choice(outputStrategies...)),
		optional("custom_transform", text()), optional("description", text()),
	).or("an alias, a strategy or a mapping", tree.String).filled()
	source.exactlyOne = []string{"agent", "strategy", "custom_transform"}
	outputFrom := optional("output_from", source)

	return map[string]*form{
		policyReact: mapping(
			required("instructions", text().filled()),
			required("model", text().filled()),
			optional("provider", text()),
			optional("temperature", between(0, 2, "a number from 0 to 2")),
			optional("top_p", between(0, 1, "a number from 0 to 1")),
			optional("top_k", positive()),
			optional("max_output_tokens", positive()),
			optional("max_steps", positive()),
			optional("stop_sequences", listOf(text())),
			optional("tool_choice", choice("auto", "required", "none")),
			optional("user_prompt_template", text()),
		),
		policySequential: mapping(required("steps", steps), outputFrom),
		policyParallel:   mapping(required("agents", steps), outputFrom),
		policyLoop: mapping(
			required("steps", steps), optional("max_iterations", positive()), optional("exit_condition", conditionForm()), outputFrom,
		),
		policyBatch: mapping(agent, required("input_mapping", paths), optional("max_batch_count", count())),
		policyConditional: mapping(
			required("routes", listOf(mapping(required("when", conditionForm()), agent, optional("input_mapping", paths))).filled()),
			optional("default_agent", text()),
		),
	}
}

const (
	digits = "0123456789"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// madeOf reports whether s is one character of first, then any of first or later.
func madeOf(s, first, later string) bool {
	for i, r := range s {
		if !strings.ContainsRune(first, r) && (i == 0 || !strings.ContainsRune(later, r)) {
			return false
		}
	}
	return s != ""
}

func isIdentifier(s string) bool { return madeOf(s, lower+upper+"_", digits) }
func isAgentID(s string) bool    { return madeOf(s, lower+digits, "_-") }
func isDottedName(s string) bool { return madeOf(s, lower+digits, "_-.") }
func isDigits(s string) bool     { return madeOf(s, digits, "") }

func isVersion(s string) bool {
	parts := strings.SplitN(s, ".", 3)
	return len(parts) == 3 && isDigits(parts[0]) && isDigits(parts[1]) && isDigits(parts[2])
}

func isURI(s string) bool {
	u, err := url.Parse(s)
	return err == nil && u.Scheme != "" && !strings.Contains(s, `\`)
}
