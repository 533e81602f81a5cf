// Package agentsjson implements version 1.0.0 of the agents-json check.
//
// It finds a site's agents.json, loads the OpenAPI sources that it names, and
// establishes that every flow could run: each action is an operation that
// exists, each link's field path leads through the schemas at both ends, and
// each example fits its schema. It never calls an operation.
//
// Its six steps record [Discovery], [Structure], [Actions], [Flows], [Examples]
// and [Security].
package agentsjson

import (
	"bytes"
	"context"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
	"github.com/agentready/agentready/evidence"
)

// ID is the check's id.
const ID = "agents-json"

// Options configures the check. The zero value follows the specification.
type Options struct {
	// IfAbsent is the status of a site without the file: [evidence.StatusFail],
	// [evidence.StatusNotApplicable], or [evidence.StatusWarn]. By default it warns,
	// unless the suite makes the check optional.
	IfAbsent evidence.Status
}

// New returns the check.
func New(opts Options) check.Check { return agentsJSON{opts} }

type agentsJSON struct{ opts Options }

const (
	stepDiscover = "discover-agents-json"
	stepShape    = "validate-schema-shape"
	stepActions  = "validate-actions"
	stepFlows    = "validate-flows-links"
	stepExamples = "examples-usability"
	stepSecurity = "security-hygiene"
)

func (c agentsJSON) Meta() check.Meta {
	return check.Meta{
		ID: ID, Version: "1.0.0", Title: "agents.json",
		Summary:  "Validates a Wildcard-style agents.json against its OpenAPI sources, without running any flow.",
		Spec:     "The agents-json 1.0.0 check specification (assessment suite 2026.06.10)",
		Category: "Agent Ease of Use", Subcategory: "Skill Discovery",
		Group: "Agent Capability Discovery", GroupID: "agent-capability-discovery",
		Maturity: "Emerging recommendation", Scope: check.ScopeSite, Weight: 1,
		Files: []string{"agents.json", "*.agents.json"},
		Paths: []string{preferredPath, fileName}, Required: c.opts.IfAbsent == evidence.StatusWarn || c.opts.IfAbsent == evidence.StatusFail,
		Rules: rules, Criteria: criteria,
	}
}

func (c agentsJSON) Steps() []check.Step {
	r := &run{opts: c.opts}
	return []check.Step{
		{ID: stepDiscover, Title: "Discover agents.json", Weight: 0.2, Run: r.discover},
		{ID: stepShape, Title: "Validate Wildcard schema shape", Weight: 0.2, Run: r.validateShape},
		{ID: stepActions, Title: "Validate API actions", Weight: 0.2, Run: r.budgeted(r.validateActions)},
		{ID: stepFlows, Title: "Validate flows and links", Weight: 0.2, Run: r.budgeted(r.validateFlows)},
		{ID: stepExamples, Title: "Review examples and LLM usability", Weight: 0.1, Run: r.budgeted(r.reviewExamples)},
		{ID: stepSecurity, Title: "Review public contract safety", Weight: 0.1, Run: r.budgeted(r.reviewSecurity)},
	}
}

// Recognize claims a contract, and broken JSON that has a contract's members.
func (agentsJSON) Recognize(text []byte) bool {
	root, err := tree.ParseJSON(context.Background(), text, tree.Options{})
	if err == nil {
		return classify(root).isContract() && !root.Get("arazzo").Exists() && !root.Get("asyncapi").Exists()
	}
	has := func(name string) bool { return bytes.Contains(text, []byte(`"`+name+`"`)) }
	return has("agentsJson") || has("sources") && has("flows")
}

// A run is what the steps of one run hand on to each other.
type run struct {
	opts     Options
	optional bool // in the suite
	names    prose.Speller

	doc      *check.Document // from discover
	contract *contract       // from validateShape
	secrets  secretScan
	schemas  *schema.Reader

	badURLs        []schema.Problem // from validateActions
	sourceExamples []schema.Example
	unreadable     map[string]bool // the files that have been reported as such
	overBudget     bool
}

// budgeted makes a step of judge, which warns if it is the one that uses up the
// budget for following schemas.
func (r *run) budgeted(judge func(context.Context, *check.Target, *check.Outcome)) func(context.Context, *check.Target, *check.Outcome) error {
	return func(ctx context.Context, target *check.Target, out *check.Outcome) error {
		judge(ctx, target, out)
		if err := r.schemas.Err(); err != nil && !r.overBudget {
			r.overBudget = true
			out.Report(ruleTooComplex, r.doc, "following the schemas %v, so the rest of the links and examples are unverified", err)
		}
		return nil
	}
}
