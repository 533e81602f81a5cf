// Package agentformat validates Agent Format 1.0 files (.agf.yaml), with the
// sub-agent files that they name. It is in no site suite.
//
// It holds each file to the standard's structure, and then to what a JSON Schema
// cannot say: that aliases are declared, paths read steps that have run, mappings fit
// both agents' interfaces, and the tree has no cycle and loosens no limit.
//
// What the standard requires fails. Our inferences warn, unless the agent cannot
// run. An unknown field, "x-" keys included, fails only in strict mode. A later 1.x
// version warns and is checked as 1.0. A vendor's policy passes unexamined. A schema
// that lists no properties, or allows others, accepts any name.
//
// The agent that sets max_delegation_depth is at depth 0. An omitted limit is
// inherited, and 0 is a true zero. Only relative files are read, each once: a shared
// sub-agent is judged in its first parent's report.
//
// The rules rest on the standard's whole schema, but on only part of its prose. Tool
// arguments, message variables and custom transforms exist only in a runtime, and
// are not checked. Governance policies can tighten limits beyond what the evidence shows.
package agentformat

import (
	"context"
	"iter"
	"regexp"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/schema"
)

// ID is the check's id.
const ID = "agent-format"

// Options configures the check. The zero value is the default.
type Options struct {
	// Strict makes an unknown field a failure, not a warning.
	Strict bool
	// Governance resolves the references in constraints.governance_policies.
	// If it is nil, they are noted as unverified.
	Governance PolicyRegistry
}

// A PolicyRegistry knows an organisation's governance policies. It must be safe
// for concurrent use.
type PolicyRegistry interface {
	// HasPolicy reports whether the policy named by a policy_ref exists. An error
	// means that the registry could not tell, and leaves the check without a
	// score. One run of the check asks once for each name.
	HasPolicy(ctx context.Context, ref string) (bool, error)
}

// New returns the check.
func New(opts Options) check.Check { return validator{opts} }

type validator struct{ opts Options }

// Strictly returns the check with [Options.Strict] set, and its other options kept.
func (v validator) Strictly() check.Check {
	v.opts.Strict = true
	return v
}

const (
	stepRead       = "read-files"
	stepStructure  = "validate-structure"
	stepUnknown    = "find-unknown-fields"
	stepInterface  = "validate-interface"
	stepActions    = "validate-actions"
	stepPolicy     = "validate-policy"
	stepGovernance = "resolve-governance"
	stepTree       = "validate-tree"
)

func (v validator) Meta() check.Meta {
	own := slices.Clone(rules)
	own[slices.Index(own, ruleUnknownField)] = unknownFieldRule(v.opts)
	return check.Meta{
		ID: ID, Version: "1.1.0", Title: "Agent Format",
		Summary: "An .agf.yaml file and its sub-agents follow Agent Format 1.0, and their references, paths and limits hold together.",
		Spec:    "Agent Format 1.0, https://agentformat.org/docs/concepts/schema-overview",

		Category: "Agent definitions", Maturity: "Emerging",

		Scope: check.ScopeDocument, Files: []string{"*.agf.yaml", "*.agf.yml"}, Weight: 1,
		Rules: own, Criteria: criteria, Recognize: recognize,
	}
}

func (v validator) Steps() []check.Step {
	r := &run{opts: v.opts}
	return []check.Step{
		{ID: stepRead, Title: "Read the files", Weight: 0.10, Run: r.readFiles},
		{ID: stepStructure, Title: "Validate the structure", Weight: 0.25, Run: r.validateStructure},
		{ID: stepUnknown, Title: "Find unknown fields", Weight: 0.10, Run: r.findUnknownFields},
		{ID: stepInterface, Title: "Validate the interface schemas", Weight: 0.10, Run: r.validateInterface},
		{ID: stepActions, Title: "Validate tools and approvals", Weight: 0.10, Run: r.validateActions},
		{ID: stepPolicy, Title: "Validate the execution policy", Weight: 0.20, Run: r.validatePolicy},
		// These two may be unable to look, which ends the check, so they come last.
		{ID: stepGovernance, Title: "Resolve governance policies", Weight: 0.05, Run: r.resolveGovernance},
		{ID: stepTree, Title: "Validate the tree of sub-agents", Weight: 0.10, Run: r.validateTree},
	}
}

// A run is the state that the steps of one run share.
type run struct {
	opts    Options
	agents  []*agent // the files that can be judged: the root, then breadth first
	files   []*file
	ledger  ledger
	schemas *schema.Reader
	names   prose.Speller
}

// A judge applies rules to one agent in one step.
type judge struct {
	*run
	*agent
	out *check.Outcome
}

// each calls apply for every agent that is to be judged, until ctx ends.
func (r *run) each(ctx context.Context, out *check.Outcome, apply func(judge)) error {
	for _, a := range r.agents {
		if !a.judged && ctx.Err() == nil {
			apply(judge{r, a, out})
		}
	}
	return context.Cause(ctx)
}

// recognize reports whether text is meant to be an Agent Format file, even if it
// does not parse.
func recognize(text []byte) bool {
	if root, err := (&check.Document{Body: text}).Tree(context.Background()); err == nil {
		return namesAgent(root.Names())
	}
	var keys []string
	for _, match := range regexp.MustCompile(`([\w-]+)["' ]*:`).FindAllSubmatch(text, 10_000) {
		keys = append(keys, string(match[1]))
	}
	return namesAgent(slices.Values(keys))
}

// isAgent tells an agent, however incomplete, from an unrelated document.
func isAgent(root tree.Node) bool {
	for name := range root.Names() {
		if !slices.Contains(sections(), name) {
			return namesAgent(root.Names())
		}
	}
	return root.Kind() == tree.Object && root.Len() > 0
}

// namesAgent reports whether these top-level keys mark an agent. Other formats
// have a metadata or a schema_version too, so one of those is not enough.
func namesAgent(keys iter.Seq[string]) bool {
	first := ""
	for key := range keys {
		switch key {
		case "execution_policy", "action_space":
			return true
		case "schema_version", "metadata", "interface":
			if first != "" && first != key {
				return true
			}
			first = key
		}
	}
	return false
}
