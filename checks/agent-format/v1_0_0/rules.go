package agentformat

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
)

// A rule's clause starts by saying whose it is.
const (
	standard = "Agent Format 1.0: "
	ours     = "Ours: "
)

// Reading a file.
var (
	ruleSyntax = check.Rule{
		ID: "syntax-error", Step: stepRead, Severity: evidence.SeverityFail,
		Summary: "The file is not well-formed YAML.",
		Fix:     "Correct the YAML at this place.",
		Clause:  standard + "an agent is defined in a YAML file.",
	}
	ruleNotAnAgent = check.Rule{
		ID: "not-an-agent", Step: stepRead, Severity: evidence.SeverityFail,
		Summary: "The file is empty, or is some other kind of document.",
		Fix:     "Write a mapping with schema_version, metadata, interface and execution_policy, or give the file another suffix.",
		Clause:  standard + "schema, a file is a mapping with four required sections.",
	}
	ruleRepeatedKey = check.Rule{
		ID: "repeated-key", Step: stepRead, Severity: evidence.SeverityFail,
		Summary: "A mapping has the same key twice.",
		Fix:     "Keep one of the two. Some parsers refuse the file, and the others drop a value.",
		Clause:  "YAML 1.2, section 3.2.1.1: the keys of a mapping are unique.",
	}
	ruleSecondDocument = check.Rule{
		ID: "second-document", Step: stepRead, Severity: evidence.SeverityFail,
		Summary: "The file holds more than one YAML document.",
		Fix:     "Give each agent a file of its own, or remove the --- line.",
		Clause:  ours + "parsers refuse a second document or drop it unread.",
	}
	ruleUnsupportedVersion = check.Rule{
		ID: "unsupported-version", Step: stepRead, Severity: evidence.SeverityFail,
		Summary: "The major version of schema_version is not 1.",
		Fix:     `Declare "1.0.0". It is the version of the standard; the agent's own goes in metadata.version.`,
		Clause:  ours + "a major release may change any rule, so nothing can be judged.",
	}
)

// The structure.
var (
	ruleMissingField = check.Rule{
		ID: "missing-field", Step: stepStructure, Severity: evidence.SeverityFail,
		Summary: "A required field is missing.",
		Fix:     "Add the field.",
		Clause:  standard + "schema, required fields.",
	}
	ruleWrongType = check.Rule{
		ID: "wrong-type", Step: stepStructure, Severity: evidence.SeverityFail,
		Summary: "A value is of the wrong type, or is null.",
		Fix:     "Give it a value of the type that the field takes.",
		Clause:  standard + "schema, types.",
	}
	ruleEmptyValue = check.Rule{
		ID: "empty-value", Step: stepStructure, Severity: evidence.SeverityFail,
		Summary: "A string or list that needs content is empty.",
		Fix:     "Fill it in, or remove it if it is optional.",
		Clause:  standard + "schema, minimum lengths.",
	}
	ruleOutOfRange = check.Rule{
		ID: "out-of-range", Step: stepStructure, Severity: evidence.SeverityFail,
		Summary: "A number is out of range, or is not whole.",
		Fix:     "Use a number within the field's range.",
		Clause:  standard + "schema, numeric bounds.",
	}
	ruleUnknownChoice = check.Rule{
		ID: "unknown-choice", Step: stepStructure, Severity: evidence.SeverityFail,
		Summary: "A value is not one of the field's choices.",
		Fix:     "Use one of the choices.",
		Clause:  standard + "schema, enumerations.",
	}
	ruleMalformedValue = check.Rule{
		ID: "malformed-value", Step: stepStructure, Severity: evidence.SeverityFail,
		Summary: "An id, alias, version, namespace or URL is not spelt as the field demands.",
		Fix:     "Use only the characters that the field allows.",
		Clause:  standard + "schema, patterns and formats.",
	}
	ruleOutputChoice = check.Rule{
		ID: "output-from-choice", Step: stepStructure, Severity: evidence.SeverityFail,
		Summary: "The mapping form of output_from does not choose exactly one source.",
		Fix:     "Set exactly one of agent, strategy and custom_transform.",
		Clause:  standard + "schema, OutputFrom.",
	}
	ruleUnknownOperator = check.Rule{
		ID: "unknown-operator", Step: stepStructure, Severity: evidence.SeverityFail,
		Summary: "A test in args_match uses an operator that does not exist.",
		Fix:     "Use gt, gte, lt, lte, ne, pattern, in or not_in.",
		Clause:  standard + "schema, ConditionGroup. The operators are the one mapping that refuses unknown keys.",
	}
	ruleVersionNotSemver = check.Rule{
		ID: "version-not-semver", Step: stepStructure, Severity: evidence.SeverityFail,
		Summary: "A number in schema_version has a leading zero.",
		Fix:     `Remove the leading zeros, as in "1.0.0".`,
		Clause:  standard + "Schema Registry, schema_version is a semantic version.",
	}
	ruleNewerVersion = check.Rule{
		ID: "newer-version", Step: stepStructure, Severity: evidence.SeverityWarn,
		Summary: "The file declares a later 1.x version than 1.0, or has an operator or a value that only such a version could have.",
		Fix:     `Declare "1.0.0", unless the file needs something from the later version.`,
		Clause:  ours + "a minor release only adds, so the file is checked as 1.0.",
	}
	ruleAgentVersion = check.Rule{
		ID: "agent-version-style", Step: stepStructure, Severity: evidence.SeverityInfo,
		Summary: "The agent's own version is not a semantic version.",
		Fix:     `Use a version such as "1.2.0".`,
		Clause:  standard + "schema, a semantic version is recommended for metadata.version.",
	}
)

// Unknown fields.
var (
	ruleUnknownField = check.Rule{
		ID: "unknown-field", Step: stepUnknown, Severity: evidence.SeverityWarn,
		Summary: "A field is not one that the standard defines there. In strict mode this fails.",
		Fix:     "Correct its name, or remove it.",
		Clause:  standard + "Schema Overview, Forward Compatibility, rules 1 to 3.",
	}
)

// Interface schemas.
var (
	ruleMalformedSchema = check.Rule{
		ID: "malformed-schema", Step: stepInterface, Severity: evidence.SeverityWarn,
		Summary: "An interface schema has a malformed keyword, or a reference that leads nowhere.",
		Fix:     "Correct the schema.",
		Clause:  ours + "the standard's schema checks only the type at the root.",
	}
	ruleSchemaUnreadable = check.Rule{
		ID: "schema-unreadable", Step: stepInterface, Severity: evidence.SeverityWarn,
		Summary: "An interface schema refers to a file that could not be read.",
		Fix:     "Make the file readable, or write the schema in place.",
		Clause:  ours + "what was not read is not passed.",
	}
	ruleSchemaUnchecked = check.Rule{
		ID: "schema-unchecked", Step: stepInterface, Severity: evidence.SeverityInfo,
		Summary: "An interface schema refers to a URL or an anchor, which is not followed.",
		Clause:  ours + "an agent is validated without the network.",
	}
)

// Tools and approvals.
var (
	ruleRepeatedAlias = check.Rule{
		ID: "repeated-alias", Step: stepActions, Severity: evidence.SeverityFail,
		Summary: "An alias is used twice in one list of action_space.",
		Fix:     "Give each entry of the list its own alias.",
		Clause:  standard + "schema, ActionSpace. Runtimes MUST reject duplicate aliases.",
	}
	ruleReservedAlias = check.Rule{
		ID: "reserved-alias", Step: stepActions, Severity: evidence.SeverityWarn,
		Summary: "A sub-agent is called parent.",
		Fix:     "Choose another alias.",
		Clause:  ours + "in a path, parent is the agent that owns the policy.",
	}
	ruleApprovalKey = check.Rule{
		ID: "approval-key", Step: stepActions, Severity: evidence.SeverityWarn,
		Summary: "An approval's condition tests something that is not available there.",
		Fix:     "Test a field of the parent's input, as in parent.input.amount.",
		Clause:  standard + "Condition Matchers. Approval of a tool tests its arguments, and of a delegation the parent's input.",
	}
)

// Execution policies.
var (
	ruleUnknownPolicy = check.Rule{
		ID: "unknown-policy", Step: stepPolicy, Severity: evidence.SeverityFail,
		Summary: "A 1.0 file names an agf.* policy that does not exist.",
		Fix:     "Use agf.react, agf.sequential, agf.parallel, agf.loop, agf.batch or agf.conditional, or name your own x-VENDOR.NAME.",
		Clause:  ours + "agf.* belongs to the standard, so no runtime has such a policy.",
	}
	ruleNewerPolicy = check.Rule{
		ID: "newer-policy", Step: stepPolicy, Severity: evidence.SeverityWarn,
		Summary: "A later 1.x file names an agf.* policy that 1.0 lacks.",
		Fix:     "Check that the declared version defines this policy.",
		Clause:  ours + "a minor release may add policies.",
	}
	rulePolicyName = check.Rule{
		ID: "policy-name", Step: stepPolicy, Severity: evidence.SeverityWarn,
		Summary: "A policy id starts with neither agf. nor x-VENDOR.",
		Fix:     "Use a standard policy such as agf.react, or name your own x-VENDOR.NAME.",
		Clause:  ours + "the standard describes only those two forms.",
	}
	ruleVendorPolicy = check.Rule{
		ID: "vendor-policy", Step: stepPolicy, Severity: evidence.SeverityInfo,
		Summary: "The policy is a vendor's, so its config is not checked.",
		Clause:  standard + "Execution Policies, a vendor's config is defined by its runtime.",
	}
	ruleUndeclaredAgent = check.Rule{
		ID: "undeclared-agent", Step: stepPolicy, Severity: evidence.SeverityFail,
		Summary: "A step, route, path or output_from names an alias that is not in local_agents.",
		Fix:     "Declare the agent in action_space.local_agents, or correct the alias.",
		Clause:  standard + "schema, PolicyStep and BatchConfig. Applying it to routes, paths and output_from is ours.",
	}
	ruleStepNotRun = check.Rule{
		ID: "step-not-run", Step: stepPolicy, Severity: evidence.SeverityFail,
		Summary: "A path or output_from reads an agent that has not run.",
		Fix:     "Reorder the steps, or read an earlier one.",
		Clause:  ours + "there is no value to read.",
	}
	rulePreviousPass = check.Rule{
		ID: "reads-previous-pass", Step: stepPolicy, Severity: evidence.SeverityWarn,
		Summary: "A step of a loop reads itself or a later step.",
		Fix:     "Check that your runtime supplies the previous pass's value, and that the input is optional on the first pass.",
		Clause:  ours + "the standard is not known to define this.",
	}
	ruleAmbiguousOutput = check.Rule{
		ID: "ambiguous-output-from", Step: stepPolicy, Severity: evidence.SeverityWarn,
		Summary: "output_from is a strategy's name that is also a step's alias.",
		Fix:     "Use the mapping form: {agent: NAME} or {strategy: NAME}.",
		Clause:  ours + "the standard reads the word as the strategy, which may not be meant.",
	}
	ruleBatchWithoutIteration = check.Rule{
		ID: "batch-without-iteration", Step: stepPolicy, Severity: evidence.SeverityFail,
		Summary: "No path in a batch's input_mapping uses [].",
		Fix:     "Walk an array of the input, as in parent.input.items.[].name.",
		Clause:  standard + "schema, BatchConfig.",
	}
	ruleUnreachableRoute = check.Rule{
		ID: "unreachable-route", Step: stepPolicy, Severity: evidence.SeverityWarn,
		Summary: "A route follows one that always matches.",
		Fix:     "Move the route that always matches to the end, or make its agent the default_agent.",
		Clause:  ours + "the first route that matches is taken.",
	}
	ruleUnknownInputField = check.Rule{
		ID: "unknown-input-field", Step: stepPolicy, Severity: evidence.SeverityWarn,
		Summary: "A key of input_mapping is not in the sub-agent's input.",
		Fix:     "Correct the key, or declare the field in the sub-agent's interface.input.",
		Clause:  ours + "mappings are compared with both agents' interfaces.",
	}
	ruleUnmappedInput = check.Rule{
		ID: "unmapped-input", Step: stepPolicy, Severity: evidence.SeverityWarn,
		Summary: "A sub-agent is not given an input that it requires.",
		Fix:     "Map each required field, or make it optional in the sub-agent's interface.",
		Clause:  ours + "mappings are compared with both agents' interfaces.",
	}
	ruleUnknownPlaceholder = check.Rule{
		ID: "unknown-placeholder", Step: stepPolicy, Severity: evidence.SeverityWarn,
		Summary: "A placeholder of user_prompt_template is not in the agent's input.",
		Fix:     "Correct the placeholder, or declare the field in interface.input.",
		Clause:  ours + "placeholders are filled from the input.",
	}
)

// Paths, conditions and templates, which both approvals and policies have.
var (
	ruleMalformedPath = check.Rule{
		ID: "malformed-path", Severity: evidence.SeverityFail,
		Summary: "A path expression breaks the grammar.",
		Fix:     "Write parent.input.FIELD or ALIAS.output.FIELD.",
		Clause:  standard + "Path Expressions. That a malformed path fails is ours.",
	}
	ruleParentOutput = check.Rule{
		ID: "reads-parent-output", Severity: evidence.SeverityWarn,
		Summary: "A path reads parent.output.",
		Fix:     "Read parent.input, or the output of a step.",
		Clause:  ours + "an agent has no output while it runs.",
	}
	ruleIterationOutsideBatch = check.Rule{
		ID: "iteration-outside-batch", Severity: evidence.SeverityWarn,
		Summary: "A path uses [] outside a batch.",
		Fix:     "Read the whole array, or use an agf.batch policy.",
		Clause:  ours + "the standard describes [] only for batches.",
	}
	ruleUnknownPathField = check.Rule{
		ID: "unknown-path-field", Severity: evidence.SeverityWarn,
		Summary: "A path reads a field that the interface does not declare.",
		Fix:     "Correct the path, or declare the field in that interface.",
		Clause:  ours + "paths are compared with the interface that they read.",
	}
	ruleTypeMismatch = check.Rule{
		ID: "type-mismatch", Severity: evidence.SeverityWarn,
		Summary: "A value is mapped to, or compared with, one of another type.",
		Fix:     "Map a field of the right type, or correct one of the interfaces.",
		Clause:  ours + "mappings and conditions are compared with the interfaces.",
	}
	ruleEmptyCondition = check.Rule{
		ID: "empty-condition", Severity: evidence.SeverityWarn,
		Summary: "A condition has no args_match, or a test has no operator.",
		Fix:     "Add args_match. To match always, write args_match: {}.",
		Clause:  ours + "the schema allows it, and its meaning is not known.",
	}
	ruleImpossibleCondition = check.Rule{
		ID: "impossible-condition", Severity: evidence.SeverityWarn,
		Summary: "A test can never match.",
		Fix:     "Correct the bounds. For either of two ranges, write a list of two groups.",
		Clause:  ours + "an empty range or list matches nothing.",
	}
	ruleSeveralOperators = check.Rule{
		ID: "several-operators", Severity: evidence.SeverityInfo,
		Summary: "One test has several operators.",
		Fix:     "Check that your runtime applies all of them.",
		Clause:  ours + "the schema allows it, and the text describes one operator.",
	}
	ruleMalformedPattern = check.Rule{
		ID: "malformed-pattern", Severity: evidence.SeverityWarn,
		Summary: "A pattern is not a regular expression.",
		Fix:     "Correct it, and escape literal characters such as ( and * with a backslash.",
		Clause:  ours + "only what the common dialects all refuse is reported.",
	}
	rulePatternUnchecked = check.Rule{
		ID: "pattern-unchecked", Severity: evidence.SeverityInfo,
		Summary: "A pattern is very long, or uses syntax that only some dialects have.",
		Clause:  ours + "the standard's dialect is not known.",
	}
	ruleMalformedTemplate = check.Rule{
		ID: "malformed-template", Severity: evidence.SeverityWarn,
		Summary: "A template has an unclosed or empty placeholder or section.",
		Fix:     "Write each placeholder as {{name}}, and close each section with {{/name}}.",
		Clause:  ours + "the standard's templates follow Mustache.",
	}
)

// Governance.
var (
	ruleMissingGovernance = check.Rule{
		ID: "missing-governance-policy", Step: stepGovernance, Severity: evidence.SeverityFail,
		Summary: "A required governance policy is not in the registry.",
		Fix:     "Correct policy_ref, or add the policy to the registry.",
		Clause:  standard + "schema, GovernancePolicyRef. The agent MUST NOT execute.",
	}
	ruleMissingAdvisory = check.Rule{
		ID: "missing-advisory-policy", Step: stepGovernance, Severity: evidence.SeverityWarn,
		Summary: "An advisory governance policy is not in the registry.",
		Fix:     "Correct policy_ref, add the policy to the registry, or remove the reference.",
		Clause:  ours + "the agent may run, but the reference does nothing.",
	}
	ruleGovernanceUnverified = check.Rule{
		ID: "governance-unverified", Step: stepGovernance, Severity: evidence.SeverityInfo,
		Summary: "A governance policy could not be looked up, as no registry was supplied.",
		Clause:  ours + "the registry is outside the file.",
	}
)

// The tree of sub-agents.
var (
	ruleMissingSubAgent = check.Rule{
		ID: "missing-sub-agent", Step: stepTree, Severity: evidence.SeverityFail,
		Summary: "The file that a sub-agent names does not exist.",
		Fix:     "Correct the path, which starts from the folder of the file that holds it, or create the file.",
		Clause:  ours + "the sub-agent cannot be loaded.",
	}
	ruleCycle = check.Rule{
		ID: "cycle", Step: stepTree, Severity: evidence.SeverityFail,
		Summary: "An agent is its own sub-agent, directly or through others.",
		Fix:     "Remove one reference of the cycle. To repeat work, use agf.loop.",
		Clause:  ours + "a cycle has no finite expansion.",
	}
	ruleSourceNotRelative = check.Rule{
		ID: "source-not-relative", Step: stepTree, Severity: evidence.SeverityWarn,
		Summary: "A file source is an absolute path or a URL, and is not read.",
		Fix:     "Use a path relative to this file, or set the source_type that your runtime resolves.",
		Clause:  standard + "a file source is a relative path.",
	}
	ruleSourceBackslash = check.Rule{
		ID: "source-backslash", Step: stepTree, Severity: evidence.SeverityWarn,
		Summary: "A file source separates folders with a backslash.",
		Fix:     "Use / between folders.",
		Clause:  ours + "such a path works only on Windows.",
	}
	ruleSourceUnresolved = check.Rule{
		ID: "source-unresolved", Step: stepTree, Severity: evidence.SeverityInfo,
		Summary: "A sub-agent comes from a registry, a database or another runtime source.",
		Clause:  standard + "schema, source_type. The runtime resolves it.",
	}
	ruleJudgedEarlier = check.Rule{
		ID: "judged-earlier", Step: stepTree, Severity: evidence.SeverityInfo,
		Summary: "A sub-agent is shared with an agent that came earlier in the folder, whose report has its defects.",
		Clause:  ours + "a defect is reported once in a run.",
	}
	ruleTooDeep = check.Rule{
		ID: "delegation-too-deep", Step: stepTree, Severity: evidence.SeverityWarn,
		Summary: "Sub-agents nest deeper than max_delegation_depth allows.",
		Fix:     "Raise the limit, or flatten the tree.",
		Clause:  ours + "the declaring agent is counted as depth 0.",
	}
	ruleLoosenedLimit = check.Rule{
		ID: "loosened-limit", Step: stepTree, Severity: evidence.SeverityWarn,
		Summary: "A sub-agent sets a budget or limit above an ancestor's.",
		Fix:     "Lower it, or remove it to inherit the limit.",
		Clause:  ours + "tighten_only_invariant forbids it, but a runtime may clamp the value and go on.",
	}
	ruleMemoryDenied = check.Rule{
		ID: "memory-denied", Step: stepTree, Severity: evidence.SeverityWarn,
		Summary: "A sub-agent that requires memory is given none.",
		Fix:     "Use inherit or isolated, or make the memory optional.",
		Clause:  ours + "an agent that requires memory does not run without it.",
	}
)

func unknownFieldRule(opts Options) check.Rule {
	rule := ruleUnknownField
	if opts.Strict {
		rule.Severity = evidence.SeverityFail
	}
	return rule
}

func rules(opts Options) []check.Rule {
	return []check.Rule{
		ruleSyntax, ruleNotAnAgent, ruleRepeatedKey, ruleSecondDocument, ruleUnsupportedVersion,
		ruleMissingField, ruleWrongType, ruleEmptyValue, ruleOutOfRange, ruleUnknownChoice, ruleMalformedValue,
		ruleOutputChoice, ruleUnknownOperator, ruleVersionNotSemver, ruleNewerVersion, ruleAgentVersion,
		unknownFieldRule(opts),
		ruleMalformedSchema, ruleSchemaUnreadable, ruleSchemaUnchecked,
		ruleRepeatedAlias, ruleReservedAlias, ruleApprovalKey,
		ruleUnknownPolicy, ruleNewerPolicy, rulePolicyName, ruleVendorPolicy, ruleUndeclaredAgent, ruleStepNotRun,
		rulePreviousPass, ruleAmbiguousOutput, ruleBatchWithoutIteration, ruleUnreachableRoute, ruleUnknownInputField, ruleUnmappedInput,
		ruleUnknownPlaceholder,
		ruleMalformedPath, ruleParentOutput, ruleIterationOutsideBatch, ruleUnknownPathField, ruleTypeMismatch, ruleEmptyCondition,
		ruleImpossibleCondition, ruleSeveralOperators, ruleMalformedPattern, rulePatternUnchecked, ruleMalformedTemplate,
		ruleMissingGovernance, ruleMissingAdvisory, ruleGovernanceUnverified,
		ruleMissingSubAgent, ruleCycle, ruleSourceNotRelative, ruleSourceBackslash, ruleSourceUnresolved, ruleJudgedEarlier,
		ruleTooDeep, ruleLoosenedLimit, ruleMemoryDenied,
	}
}

func criteria() []check.Criterion {
	criterion := func(id, summary string, rules ...check.Rule) check.Criterion {
		c := check.Criterion{ID: id, Summary: summary}
		for _, rule := range rules {
			c.Rules = append(c.Rules, rule.ID)
		}
		return c
	}
	return []check.Criterion{
		criterion("schema", "The file satisfies the standard's JSON Schema.",
			ruleNotAnAgent, ruleMissingField, ruleWrongType, ruleEmptyValue, ruleOutOfRange,
			ruleUnknownChoice, ruleMalformedValue, ruleOutputChoice, ruleUnknownOperator),
		criterion("versioning", "schema_version is a semantic version, and picks the rules.",
			ruleVersionNotSemver, ruleNewerVersion, ruleUnsupportedVersion),
		criterion("forward-compatibility", "An unknown field warns with its name and place, and fails only in strict mode.", ruleUnknownField),
		criterion("aliases", "Aliases are unique in their list, and policies run only declared sub-agents.", ruleRepeatedAlias, ruleUndeclaredAgent),
		criterion("paths", "Paths follow the grammar, and read the parent or an earlier step.", ruleMalformedPath, ruleStepNotRun),
		criterion("batch", "A batch iterates over an array.", ruleBatchWithoutIteration),
		criterion("governance", "An agent does not run without its required governance policies.", ruleMissingGovernance),
		criterion("constraints", "Sub-agents stay within their ancestors' limits.", ruleLoosenedLimit, ruleTooDeep),
		criterion("memory", "An agent that requires memory does not run without it.", ruleMemoryDenied),
	}
}
