// Package agentformat validates Agent Format 1.0 files (.agf.yaml), together
// with the sub-agent files that they name.
//
// It holds each file to the standard's structure, and then to what a JSON Schema
// cannot say: that aliases are unique and declared, that paths parse and read
// steps that have run, that mappings fit both agents' interfaces, and that the
// tree has no cycle and loosens no limit. A finding is placed in the file where
// the defect is. The check's scope is a document, so it is in no site suite.
package agentformat

import (
	"context"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks/internal/schema"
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

// New returns the check. It is also a [check.Recognizer].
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
	return check.Meta{
		ID: ID, Version: "1.0.0", Title: "Agent Format",
		Summary: "An .agf.yaml file and its sub-agents follow Agent Format 1.0, and their references, paths and limits hold together.",
		Spec:    "Agent Format 1.0, https://agentformat.org/docs/concepts/schema-overview",

		Category: "Agent definitions", Subcategory: "Agent Format",
		Group: "Agent definitions", GroupID: "agent-definitions",
		Maturity: "Emerging",

		Scope: check.ScopeDocument, Files: []string{"*.agf.yaml", "*.agf.yml"}, Weight: 1,
		Rules: rules(v.opts), Criteria: criteria(),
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
	ledger  *ledger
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
