package agentformat

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/internal/ruletable"
	"github.com/agentready/agentready/evidence"
)

var rules ruletable.Table

// A rule's clause starts by saying whose it is.
const (
	standard = "Agent Format 1.0: "
	ours     = "Ours: "
)

// Reading a file.
var (
	ruleSyntax = rules.Fail(stepRead, "syntax-error", standard+"an agent is defined in a YAML file.",
		"The file is not well-formed YAML.",
		"Correct the YAML at this place.")
	ruleNotAnAgent = rules.Fail(stepRead, "not-an-agent", standard+"schema, a file is a mapping with four required sections.",
		"The file is empty, or is some other kind of document.",
		"Write a mapping with schema_version, metadata, interface and execution_policy, or give the file another suffix.")
	ruleRepeatedKey = rules.Fail(stepRead, "repeated-key", "YAML 1.2, section 3.2.1.1: the keys of a mapping are unique.",
		"A mapping has the same key twice.",
		"Keep one of the two. Some parsers refuse the file, and the others drop a value.")
	ruleSecondDocument = rules.Fail(stepRead, "second-document", ours+"parsers refuse a second document or drop it unread.",
		"The file holds more than one YAML document.",
		"Give each agent a file of its own, or remove the --- line.")
	ruleUnsupportedVersion = rules.Fail(stepRead, "unsupported-version",
		ours+"a major release may change any rule, so nothing can be judged.",
		"The major version of schema_version is not 1.",
		`Declare "1.0.0". It is the version of the standard; the agent's own goes in metadata.version.`)
)

// The structure.
var (
	ruleMissingField = rules.Fail(stepStructure, "missing-field", standard+"schema, required fields.",
		"A required field is missing.",
		"Add the field.")
	ruleWrongType = rules.Fail(stepStructure, "wrong-type", standard+"schema, types.",
		"A value is of the wrong type, or is null.",
		"Give it a value of the type that the field takes.")
	ruleEmptyValue = rules.Fail(stepStructure, "empty-value", standard+"schema, minimum lengths.",
		"A string or list that needs content is empty.",
		"Fill it in, or remove it if it is optional.")
	ruleOutOfRange = rules.Fail(stepStructure, "out-of-range", standard+"schema, numeric bounds.",
		"A number is out of range, or is not whole.",
		"Use a number within the field's range.")
	ruleUnknownChoice = rules.Fail(stepStructure, "unknown-choice", standard+"schema, enumerations.",
		"A value is not one of the field's choices.",
		"Use one of the choices.")
	ruleMalformedValue = rules.Fail(stepStructure, "malformed-value", standard+"schema, patterns and formats.",
		"An id, alias, version, namespace or URL is not spelt as the field demands.",
		"Use only the characters that the field allows.")
	ruleOutputChoice = rules.Fail(stepStructure, "output-from-choice", standard+"schema, OutputFrom.",
		"The mapping form of output_from does not choose exactly one source.",
		"Set exactly one of agent, strategy and custom_transform.")
	ruleUnknownOperator = rules.Fail(stepStructure, "unknown-operator",
		standard+"schema, ConditionGroup. The operators are the one mapping that refuses unknown keys.",
		"A test in args_match uses an operator that does not exist.",
		"Use gt, gte, lt, lte, ne, pattern, in or not_in.")
	ruleVersionNotSemver = rules.Fail(stepStructure, "version-not-semver", standard+"Schema Registry, schema_version is a semantic version.",
		"A number in schema_version has a leading zero.",
		`Remove the leading zeros, as in "1.0.0".`)
	ruleNewerVersion = rules.Warn(stepStructure, "newer-version", ours+"a minor release only adds, so the file is checked as 1.0.",
		"The file declares a later 1.x version than 1.0, or has an operator or a value that only such a version could have.",
		`Declare "1.0.0", unless the file needs something from the later version.`)
	ruleAgentVersion = rules.Info(stepStructure, "agent-version-style",
		standard+"schema, a semantic version is recommended for metadata.version.",
		"The agent's own version is not a semantic version.",
		`Use a version such as "1.2.0".`)
)

// Unknown fields.
var ruleUnknownField = rules.Warn(stepUnknown, "unknown-field", standard+"Schema Overview, Forward Compatibility, rules 1 to 3.",
	"A field is not one that the standard defines there. In strict mode this fails.",
	"Correct its name, or remove it.")

// Interface schemas.
var (
	ruleMalformedSchema = rules.Warn(stepInterface, "malformed-schema", ours+"the standard's schema checks only the type at the root.",
		"An interface schema has a malformed keyword, or a reference that leads nowhere.",
		"Correct the schema.")
	ruleSchemaUnreadable = rules.Warn(stepInterface, "schema-unreadable", ours+"what was not read is not passed.",
		"An interface schema refers to a file that could not be read.",
		"Make the file readable, or write the schema in place.")
	ruleSchemaUnchecked = rules.Info(stepInterface, "schema-unchecked", ours+"an agent is validated without the network.",
		"An interface schema refers to a URL or an anchor, which is not followed.", "")
)

// Tools and approvals.
var (
	ruleRepeatedAlias = rules.Fail(stepActions, "repeated-alias", standard+"schema, ActionSpace. Runtimes MUST reject duplicate aliases.",
		"An alias is used twice in one list of action_space.",
		"Give each entry of the list its own alias.")
	ruleReservedAlias = rules.Warn(stepActions, "reserved-alias", ours+"in a path, parent is the agent that owns the policy.",
		"A sub-agent is called parent.",
		"Choose another alias.")
	ruleApprovalKey = rules.Warn(stepActions, "approval-key",
		standard+"Condition Matchers. Approval of a tool tests its arguments, and of a delegation the parent's input.",
		"An approval's condition tests something that is not available there.",
		"Test a field of the parent's input, as in parent.input.amount.")
)

// Execution policies.
var (
	ruleUnknownPolicy = rules.Fail(stepPolicy, "unknown-policy", ours+"agf.* belongs to the standard, so no runtime has such a policy.",
		"A 1.0 file names an agf.* policy that does not exist.",
		"Use agf.react, agf.sequential, agf.parallel, agf.loop, agf.batch or agf.conditional, or name your own x-VENDOR.NAME.")
	ruleNewerPolicy = rules.Warn(stepPolicy, "newer-policy", ours+"a minor release may add policies.",
		"A later 1.x file names an agf.* policy that 1.0 lacks.",
		"Check that the declared version defines this policy.")
	rulePolicyName = rules.Warn(stepPolicy, "policy-name", ours+"the standard describes only those two forms.",
		"A policy id starts with neither agf. nor x-VENDOR.",
		"Use a standard policy such as agf.react, or name your own x-VENDOR.NAME.")
	ruleVendorPolicy = rules.Info(stepPolicy, "vendor-policy", standard+"Execution Policies, a vendor's config is defined by its runtime.",
		"The policy is a vendor's, so its config is not checked.", "")
	ruleUndeclaredAgent = rules.Fail(stepPolicy, "undeclared-agent",
		standard+"schema, PolicyStep and BatchConfig. Applying it to routes, paths and output_from is ours.",
		"A step, route, path or output_from names an alias that is not in local_agents.",
		"Declare the agent in action_space.local_agents, or correct the alias.")
	ruleStepNotRun = rules.Fail(stepPolicy, "step-not-run", ours+"there is no value to read.",
		"A path or output_from reads an agent that has not run.",
		"Reorder the steps, or read an earlier one.")
	rulePreviousPass = rules.Warn(stepPolicy, "reads-previous-pass", ours+"the standard is not known to define this.",
		"A step of a loop reads itself or a later step.",
		"Check that your runtime supplies the previous pass's value, and that the input is optional on the first pass.")
	ruleAmbiguousOutput = rules.Warn(stepPolicy, "ambiguous-output-from",
		ours+"the standard reads the word as the strategy, which may not be meant.",
		"output_from is a strategy's name that is also a step's alias.",
		"Use the mapping form: {agent: NAME} or {strategy: NAME}.")
	ruleBatchWithoutIteration = rules.Fail(stepPolicy, "batch-without-iteration", standard+"schema, BatchConfig.",
		"No path in a batch's input_mapping uses [].",
		"Walk an array of the input, as in parent.input.items.[].name.")
	ruleUnreachableRoute = rules.Warn(stepPolicy, "unreachable-route", ours+"the first route that matches is taken.",
		"A route follows one that always matches.",
		"Move the route that always matches to the end, or make its agent the default_agent.")
	ruleUnknownInputField = rules.Warn(stepPolicy, "unknown-input-field", ours+"mappings are compared with both agents' interfaces.",
		"A key of input_mapping is not in the sub-agent's input.",
		"Correct the key, or declare the field in the sub-agent's interface.input.")
	ruleUnmappedInput = rules.Warn(stepPolicy, "unmapped-input", ours+"mappings are compared with both agents' interfaces.",
		"A sub-agent is not given an input that it requires.",
		"Map each required field, or make it optional in the sub-agent's interface.")
	ruleUnknownPlaceholder = rules.Warn(stepPolicy, "unknown-placeholder", ours+"placeholders are filled from the input.",
		"A placeholder of user_prompt_template is not in the agent's input.",
		"Correct the placeholder, or declare the field in interface.input.")
)

// Paths, conditions and templates, which both approvals and policies have.
var (
	ruleMalformedPath = rules.Fail(ruletable.AnyStep, "malformed-path", standard+"Path Expressions. That a malformed path fails is ours.",
		"A path expression breaks the grammar.",
		"Write parent.input.FIELD or ALIAS.output.FIELD.")
	ruleParentOutput = rules.Warn(ruletable.AnyStep, "reads-parent-output", ours+"an agent has no output while it runs.",
		"A path reads parent.output.",
		"Read parent.input, or the output of a step.")
	ruleIterationOutsideBatch = rules.Warn(ruletable.AnyStep, "iteration-outside-batch", ours+"the standard describes [] only for batches.",
		"A path uses [] outside a batch.",
		"Read the whole array, or use an agf.batch policy.")
	ruleUnknownPathField = rules.Warn(ruletable.AnyStep, "unknown-path-field", ours+"paths are compared with the interface that they read.",
		"A path reads a field that the interface does not declare.",
		"Correct the path, or declare the field in that interface.")
	ruleTypeMismatch = rules.Warn(ruletable.AnyStep, "type-mismatch", ours+"mappings and conditions are compared with the interfaces.",
		"A value is mapped to, or compared with, one of another type.",
		"Map a field of the right type, or correct one of the interfaces.")
	ruleEmptyCondition = rules.Warn(ruletable.AnyStep, "empty-condition", ours+"the schema allows it, and its meaning is not known.",
		"A condition has no args_match, or a test has no operator.",
		"Add args_match. To match always, write args_match: {}.")
	ruleImpossibleCondition = rules.Warn(ruletable.AnyStep, "impossible-condition", ours+"an empty range or list matches nothing.",
		"A test can never match.",
		"Correct the bounds. For either of two ranges, write a list of two groups.")
	ruleRuledOut = rules.Warn(ruletable.AnyStep, "ruled-out-condition", ours+"conditions are compared with the interfaces.",
		"A test waits for a value that the field's enum or range rules out.",
		"Correct the test, or allow the value in the interface.")
	ruleSeveralOperators = rules.Info(ruletable.AnyStep, "several-operators",
		ours+"the schema allows it, and the text describes one operator.",
		"One test has several operators.",
		"Check that your runtime applies all of them.")
	ruleMalformedPattern = rules.Warn(ruletable.AnyStep, "malformed-pattern", ours+"only what the common dialects all refuse is reported.",
		"A pattern is not a regular expression.",
		"Correct it, and escape literal characters such as ( and * with a backslash.")
	rulePatternUnchecked = rules.Info(ruletable.AnyStep, "pattern-unchecked", ours+"the standard's dialect is not known.",
		"A pattern is very long, or uses syntax that only some dialects have.", "")
	ruleMalformedTemplate = rules.Warn(ruletable.AnyStep, "malformed-template", ours+"the standard's templates follow Mustache.",
		"A template has an unclosed or empty placeholder or section.",
		"Write each placeholder as {{name}}, and close each section with {{/name}}.")
)

// Governance.
var (
	ruleMissingGovernance = rules.Fail(stepGovernance, "missing-governance-policy",
		standard+"schema, GovernancePolicyRef. The agent MUST NOT execute.",
		"A required governance policy is not in the registry.",
		"Correct policy_ref, or add the policy to the registry.")
	ruleMissingAdvisory = rules.Warn(stepGovernance, "missing-advisory-policy", ours+"the agent may run, but the reference does nothing.",
		"An advisory governance policy is not in the registry.",
		"Correct policy_ref, add the policy to the registry, or remove the reference.")
	ruleGovernanceUnverified = rules.Info(stepGovernance, "governance-unverified", ours+"the registry is outside the file.",
		"A governance policy could not be looked up, as no registry was supplied.", "")
)

// The tree of sub-agents.
var (
	ruleMissingSubAgent = rules.Fail(stepTree, "missing-sub-agent", ours+"the sub-agent cannot be loaded.",
		"The file that a sub-agent names does not exist.",
		"Correct the path, which starts from the folder of the file that holds it, or create the file.")
	ruleCycle = rules.Fail(stepTree, "cycle", ours+"a cycle has no finite expansion.",
		"An agent is its own sub-agent, directly or through others.",
		"Remove one reference of the cycle. To repeat work, use agf.loop.")
	ruleSourceNotRelative = rules.Warn(stepTree, "source-not-relative", standard+"a file source is a relative path.",
		"A file source is an absolute path or a URL, and is not read.",
		"Use a path relative to this file, or set the source_type that your runtime resolves.")
	ruleSourceBackslash = rules.Warn(stepTree, "source-backslash", ours+"such a path works only on Windows.",
		"A file source separates folders with a backslash.",
		"Use / between folders.")
	ruleSourceUnresolved = rules.Info(stepTree, "source-unresolved", standard+"schema, source_type. The runtime resolves it.",
		"A sub-agent comes from a registry, a database or another runtime source.", "")
	ruleJudgedEarlier = rules.Info(stepTree, "judged-earlier", ours+"a defect is reported once in a run.",
		"A sub-agent is shared with an agent that came earlier in the folder, whose report has its defects.", "")
	ruleTooDeep = rules.Warn(stepTree, "delegation-too-deep", ours+"the declaring agent is counted as depth 0.",
		"Sub-agents nest deeper than max_delegation_depth allows.",
		"Raise the limit, or flatten the tree.")
	ruleLoosenedLimit = rules.Warn(stepTree, "loosened-limit",
		ours+"tighten_only_invariant forbids it, but a runtime may clamp the value and go on.",
		"A sub-agent sets a budget or limit above an ancestor's.",
		"Lower it, or remove it to inherit the limit.")
	ruleMemoryDenied = rules.Warn(stepTree, "memory-denied", ours+"an agent that requires memory does not run without it.",
		"A sub-agent that requires memory is given none.",
		"Use inherit or isolated, or make the memory optional.")
)

func unknownFieldRule(opts Options) check.Rule {
	rule := ruleUnknownField
	if opts.Strict {
		rule.Severity = evidence.SeverityFail
	}
	return rule
}
