package agentformat

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/mod/semver"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/lazy"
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
	sections         = []string{"schema_version", "metadata", "interface", "memory", "constraints", "action_space", "execution_policy"}
)

// format returns the structure of an Agent Format 1.0 file.
var format = sync.OnceValue(func() shape.Shape {
	jsonSchema := mapping(optional("type", shape.Enum("object", "string", "number", "integer", "boolean", "array"))).
		Called("a JSON Schema").Allowing(shape.Misspelt, shape.Unknown).Advising(adviseOnSchema)
	return mapping(
		required("schema_version", shape.Matching(`three numbers, such as "1.0.0"`, isVersion)),
		required("metadata", metadataShape()),
		required("interface", mapping(required("input", jsonSchema), required("output", jsonSchema))),
		optional("memory", mapping(optional("required", shape.Bool()))),
		optional("constraints", constraintsShape()),
		optional("action_space", actionSpaceShape()),
		required("execution_policy", policyShape()),
	).
		Raising(ruleMissingField, shape.Missing).
		Raising(ruleWrongType, shape.WrongType, shape.Null).
		Raising(ruleEmptyValue, shape.Empty).
		Raising(ruleOutOfRange, shape.OutOfRange).
		Raising(ruleUnknownChoice, shape.NotAChoice).
		Raising(ruleMalformedValue, shape.Malformed).
		Raising(ruleOutputChoice, shape.Conflict).
		Raising(ruleUnknownField, shape.Misspelt, shape.Unknown)
})

// Short names, so that the tables read as the standard does.
var (
	mapping, required, optional = shape.Object, shape.Required, shape.Optional

	text, filled    = shape.String(), shape.String().NonEmpty()
	count, positive = shape.Whole(0), shape.Whole(1)
	dottedName      = shape.Matching("lower-case letters, digits, dots, _ and -, starting with a letter or digit", isDottedName)
)

func metadataShape() shape.Shape {
	return mapping(
		required("id", shape.Matching("lower-case letters, digits, _ and -, starting with a letter or digit", agentID().MatchString)),
		required("name", filled),
		required("version", filled),
		required("description", filled),
		optional("authors", shape.List(text)),
		optional("license", text),
		optional("labels", shape.Map(text)),
		optional("annotations", shape.Map(text)),
		optional("homepage", shape.Matching("a whole URL, such as https://example.com", isURI)),
		optional("data_classification", text),
		optional("namespace", dottedName),
	)
}

func constraintsShape() shape.Shape {
	return mapping(
		optional("tighten_only_invariant", shape.Bool()),
		optional("budget", mapping(optional("max_token_usage", count), optional("max_duration_seconds", positive))),
		optional("limits", mapping(
			optional("max_llm_calls", count), optional("max_tool_calls", count), optional("max_delegation_depth", count),
		)),
		optional("governance_policies", shape.List(mapping(
			required("policy_ref", dottedName), optional("required", shape.Bool()), optional("description", text),
		))),
	)
}

func actionSpaceShape() shape.Shape {
	approval := optional("approval", shape.Either(shape.Bool(), mapping(
		optional("message_template", text), optional("condition", conditionShape()),
	)).Called("true, false or a mapping"))
	entries := func(own ...shape.Member) shape.Shape {
		alias := required("alias", shape.Matching("letters, digits and _, not starting with a digit", isIdentifier))
		return shape.List(mapping(append([]shape.Member{alias, optional("description", text), approval}, own...)...))
	}
	allowList := func(of, key string) shape.Member {
		entry := shape.Either(text, mapping(required(key, filled), approval)).Called("a name, or a mapping with " + key).NonEmpty()
		return optional("allowed_"+of, shape.List(entry)).MistakenAs("allow_" + of)
	}
	return mapping(
		optional("local_tools", entries(optional("name", text))),
		optional("mcp_servers", entries(optional("server_ref", text), allowList("tools", "name"))),
		optional("local_agents", entries(
			required("source", filled),
			optional("source_type", text),
			optional("memory_scope_strategy", shape.Enum("inherit", "isolated", "none")),
		)),
		optional("remote_agents", entries(
			optional("input_modes", shape.List(text)),
			optional("output_modes", shape.List(text)),
			allowList("skills", "id"),
		)),
	)
}

func conditionShape() shape.Shape {
	number := shape.Number()
	scalar := shape.Either(text, number, shape.Bool()).Called("a string, number or boolean")
	operators := mapping(
		optional("gt", number), optional("gte", number), optional("lt", number), optional("lte", number),
		optional("ne", scalar), optional("pattern", text), optional("in", shape.List(scalar)), optional("not_in", shape.List(scalar)),
	).Raising(ruleUnknownOperator, shape.Misspelt, shape.Unknown).Advising(adviseOnOperator)
	matcher := shape.Either(operators, scalar).Called("a string, number or boolean, or an operator such as {in: [a, b]}")
	group := mapping(optional("args_match", shape.Map(matcher))).Advising(adviseOnGroup)
	return shape.Either(group, shape.List(group)).Called("a mapping with args_match, or a list of them").NonEmpty()
}

func policyShape() shape.Shape {
	with := func(config shape.Shape) shape.Shape {
		return mapping(required("id", filled), required("config", config))
	}
	policy := with(shape.Map(shape.Any()))
	for id, config := range configShapes() {
		policy = policy.When("id", id, with(config))
	}
	return policy
}

// configShapes returns the config of each standard policy.
func configShapes() map[string]shape.Shape {
	agent, paths := required("agent", filled), shape.Map(text)
	steps := shape.List(mapping(agent, optional("input_mapping", paths))).NonEmpty()

	source := mapping(
		optional("agent", text), optional("strategy", shape.Enum(outputStrategies...)),
		optional("custom_transform", text), optional("description", text),
	).ExactlyOne("agent", "strategy", "custom_transform")
	outputFrom := optional("output_from", shape.Either(text, source).Called("an alias, a strategy or a mapping").NonEmpty())

	return map[string]shape.Shape{
		policyReact: mapping(
			required("instructions", filled),
			required("model", filled),
			optional("provider", text),
			optional("temperature", shape.Between(0, 2)),
			optional("top_p", shape.Between(0, 1)),
			optional("top_k", positive),
			optional("max_output_tokens", positive),
			optional("max_steps", positive),
			optional("stop_sequences", shape.List(text)),
			optional("tool_choice", shape.Enum("auto", "required", "none")),
			optional("user_prompt_template", text),
		),
		policySequential: mapping(required("steps", steps).MistakenAs("agents"), outputFrom),
		policyParallel:   mapping(required("agents", steps).MistakenAs("steps"), outputFrom),
		policyLoop: mapping(
			required("steps", steps).MistakenAs("agents"), optional("max_iterations", positive), optional("exit_condition", conditionShape()), outputFrom,
		),
		policyBatch: mapping(agent, required("input_mapping", paths), optional("max_batch_count", count)),
		policyConditional: mapping(
			required("routes", shape.List(mapping(required("when", conditionShape()), agent, optional("input_mapping", paths))).NonEmpty()),
			optional("default_agent", text),
		),
	}
}

var (
	identifier, agentID  = lazy.Regexp(`^[A-Za-z_]\w*$`), lazy.Regexp(`^[a-z\d][a-z\d_-]*$`)
	dotted, threeNumbers = lazy.Regexp(`^[a-z\d][a-z\d_.-]*$`), lazy.Regexp(`^\d+\.\d+\.\d+$`)
)

func isIdentifier(s string) bool { return identifier().MatchString(s) }
func isDottedName(s string) bool { return dotted().MatchString(s) }
func isVersion(s string) bool    { return threeNumbers().MatchString(s) }

func isURI(s string) bool {
	u, err := url.Parse(s)
	return err == nil && u.Scheme != "" && !strings.Contains(s, `\`)
}

func (r *run) validateStructure(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	out.Record(r.agents[0].identity())
	return r.each(ctx, out, func(j judge) {
		for d := range format().Defects(ctx, j.root) {
			j.hasUnknown = j.hasUnknown || isUnknownField(d)
			j.defect(d)
		}
		j.versions()
	})
}

func (j judge) defect(d shape.Defect) {
	operator := d.Rule.ID == ruleUnknownOperator.ID
	switch {
	case d.Rule.ID == ruleUnknownField.ID: // for the next step
	case (operator || d.Fault == shape.NotAChoice) && j.isNewer():
		rule := ruleNewerVersion.WithFix("Make sure that the later version has it. If not: %s", d.Rule.Fix)
		j.out.Report(rule, d.At, "%q is not in Agent Format 1.0, so it is not checked", d.At.Text())
	case operator:
		j.out.Report(d.Rule, d.At, "%q is not a match operator", d.At.Text())
	default:
		d.Report(j.out)
	}
}

// isUnknownField is also true of a key that is a required field, misspelt.
func isUnknownField(d shape.Defect) bool {
	return d.Rule.ID == ruleUnknownField.ID || d.Fault == shape.Missing && d.Nearest != ""
}

// findUnknownFields walks a file again, which is cheaper than keeping its defects.
func (r *run) findUnknownFields(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	found := &UnknownFields{Strict: r.opts.Strict}
	out.Record(found)
	return r.each(ctx, out, func(j judge) {
		if !j.hasUnknown {
			return
		}
		for d := range format().Defects(ctx, j.root) {
			if !isUnknownField(d) {
				continue
			}
			if found.FieldCount++; len(found.Fields) < maxListed {
				found.Fields = append(found.Fields, UnknownField{Name: prose.Name(d.At.Text()), Nearest: d.Nearest, Location: d.At.Locate()})
			}
			if d.Fault != shape.Missing {
				d.Rule.Severity, d.Rule.Fix = unknownFieldRule(r.opts).Severity, adviseOnField(d)
				d.Report(out)
			}
		}
	})
}

func adviseOnField(d shape.Defect) string {
	switch name := d.At.Text(); {
	case strings.HasPrefix(name, "allow_") && strings.HasPrefix(d.Nearest, "allowed_"):
		return fmt.Sprintf("Rename it to %q. The standard dropped the old name, so this allow-list restricts nothing.", d.Nearest)
	case strings.HasPrefix(name, "x-") && d.Fault == shape.Unknown:
		return "The standard has no extension fields. Move the data to metadata.annotations, or remove it."
	}
	return d.Rule.Fix
}

func adviseOnSchema(d shape.Defect) string {
	if schema.TypeNamed(d.At.Text()) == 0 {
		return ""
	}
	return "Write {type: " + d.At.Text() + "}."
}

func adviseOnGroup(d shape.Defect) string {
	if d.Fault != shape.Unknown || d.Nearest != "" {
		return ""
	}
	return "Put it under args_match. Without that, the condition always matches."
}

func adviseOnOperator(d shape.Defect) string {
	switch name := d.At.Text(); {
	case name == "eq" || name == "equals" || name == "==":
		return "To test for equality, write the value itself in place of the mapping."
	case d.Fault == shape.Unknown:
		return ruleUnknownOperator.Fix
	}
	return ""
}

// isUnsupported reports whether a file's major version is not 1. A schema_version that is
// missing or malformed is read as 1.0.
func isUnsupported(root tree.Node) bool {
	text := root.Get("schema_version").Text()
	return isVersion(text) && !strings.HasPrefix(strings.TrimLeft(text, "0"), "1.")
}

var laterMinor = lazy.Regexp(`^\d+\.0*[1-9]\d*\.\d+$`)

// isNewer reports whether a may have fields and policies that 1.0 lacks.
func (a *agent) isNewer() bool { return laterMinor().MatchString(a.root.Get("schema_version").Text()) }

// isSemver is stricter than package semver, which takes "1" and "1.0".
func isSemver(text string) bool {
	release, _, _ := strings.Cut(text, "+")
	return semver.Canonical("v"+text) == "v"+release
}

func (j judge) versions() {
	declared := j.root.Get("schema_version")
	switch text := declared.Text(); {
	case isVersion(text) && !isSemver(text):
		j.out.Report(ruleVersionNotSemver, declared, "schema_version %q has a leading zero", text)
	case j.isNewer():
		j.out.Report(ruleNewerVersion, declared, "schema_version %s is newer than 1.0, so only what 1.0 defines is checked", text)
	}
	if own := j.root.Get("metadata").Get("version"); own.Text() != "" && !isSemver(own.Text()) {
		j.out.Report(ruleAgentVersion, own, "version %q is not a semantic version, which registries prefer", own.Text())
	}
}
