package agentformat

import (
	"context"
	"fmt"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

func (r *run) resolveGovernance(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	registry := r.opts.Governance
	found := &Governance{Verified: registry != nil}
	out.Record(found)
	exists := map[string]bool{}
	for _, a := range r.agents {
		if a.judged {
			continue
		}
		for _, entry := range a.root.Find("/constraints/governance_policies").Items() {
			at := entry.Get("policy_ref")
			ref := at.Text()
			if !isDottedName(ref) {
				continue
			}
			if _, asked := exists[ref]; !asked && registry != nil {
				has, err := registry.HasPolicy(ctx, ref)
				if err != nil {
					return placedError{at, fmt.Errorf("could not look up governance policy %q: %w", prose.Name(ref), err)}
				}
				exists[ref] = has
			}
			policy := GovernancePolicy{File: a.path, Ref: prose.Name(ref), Required: !isFalse(entry.Get("required")), Found: exists[ref]}
			found.add(policy)
			judgeGovernance(out, at, policy, found.Verified)
		}
	}
	if found.PolicyCount == 0 || !found.Verified {
		out.NotApplicable()
	}
	return nil
}

func judgeGovernance(out *check.Outcome, at tree.Node, policy GovernancePolicy, verified bool) {
	switch {
	case !verified:
		out.Report(ruleGovernanceUnverified, at, "governance policy %q is unverified: no registry was supplied", policy.Ref)
	case policy.Found:
	case policy.Required:
		out.Report(ruleMissingGovernance, at, "required governance policy %q is not in the registry, so the agent must not start", policy.Ref)
	default:
		out.Report(ruleMissingAdvisory, at, "advisory governance policy %q is not in the registry, so the agent runs without it", policy.Ref)
	}
}

// isFalse is for the flags that are true unless they are set to false.
func isFalse(flag tree.Node) bool { return flag.Kind() == tree.Bool && !flag.Bool() }
