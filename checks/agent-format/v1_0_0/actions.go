package agentformat

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/schema"
)

// An actionList is one of the lists of action_space.
type actionList struct {
	name string
	// allowed is the field of an entry that lists its tools or skills, and
	// allowedKey the field that names one of those.
	allowed, allowedKey string
	delegates           bool
}

var actionLists = []actionList{
	{name: "local_tools"},
	{name: "mcp_servers", allowed: "allowed_tools", allowedKey: "name"},
	{name: "local_agents", delegates: true},
	{name: "remote_agents", allowed: "allowed_skills", allowedKey: "id", delegates: true},
}

func (r *run) validateActions(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	found := new(Actions)
	out.Record(found)
	err := r.each(ctx, out, func(j judge) {
		for _, list := range actionLists {
			entries := j.root.Get("action_space").Get(list.name)
			j.uniqueAliases(entries)
			for _, entry := range entries.Items() {
				j.action(list, entry, found)
			}
		}
		if sub := j.byAlias[parent]; sub != nil {
			out.Report(ruleReservedAlias, sub.entry.Get("alias"), "no path can read the sub-agent %q: there that word means the agent itself", parent)
		}
	})
	if found.ActionCount == 0 {
		out.NotApplicable()
	}
	return cmp.Or(err, r.schemas.Err())
}

func (j judge) uniqueAliases(entries tree.Node) {
	first := map[string]tree.Node{}
	for _, entry := range entries.Items() {
		alias := entry.Get("alias")
		if earlier, repeated := first[alias.Text()]; repeated {
			j.out.Report(ruleRepeatedAlias, alias, "alias %q is already used in %s, on line %d", alias.Text(), entries.Key().Text(), earlier.Locate().Line)
		} else if alias.Text() != "" {
			first[alias.Text()] = alias
		}
	}
}

func (j judge) action(list actionList, entry tree.Node, found *Actions) {
	alias, lookUp := entry.Get("alias").Text(), j.argument
	if list.delegates {
		lookUp = j.delegationKey
	}
	own := Action{File: j.path, List: list.name, Alias: prose.Name(alias), Approval: j.approval(entry, lookUp)}
	found.add(own)
	if list.allowed == "" {
		return
	}
	for _, item := range entry.Get(list.allowed).Items() {
		member := own
		member.Name = prose.Name(cmp.Or(item.Text(), item.Get(list.allowedKey).Text()))
		if approval := j.approval(item, j.argument); approval != ApprovalUnset {
			member.Approval = approval
		}
		found.add(member)
	}
}

// approval judges the approval of an entry, and returns what it comes to.
func (j judge) approval(entry tree.Node, lookUp func(key tree.Node) schema.Shape) Approval {
	approval := entry.Get("approval")
	condition := approval.Get("condition")
	j.template(approval.Get("message_template"))
	j.condition(condition, lookUp)
	switch {
	case condition.IsSet() && !alwaysMatches(condition):
		return ApprovalConditional
	case approval.Kind() == tree.Object || approval.Bool():
		return ApprovalAlways
	case approval.Kind() == tree.Bool:
		return ApprovalNever
	}
	return ApprovalUnset
}

// argument judges a key in the approval of a tool or skill, whose arguments no
// file describes.
func (j judge) argument(key tree.Node) schema.Shape {
	name, templated := strings.CutPrefix(key.Text(), "tool_args.")
	if p, fault := parsePath(name); fault == nil && (p.source == parent || j.byAlias[p.source] != nil) {
		name = p.fields[len(p.fields)-1]
	} else if !templated {
		return schema.Shape{}
	}
	j.out.Report(ruleApprovalKey.WithFix("Use the plain name of one of the call's arguments, such as %q.", name), key,
		"%q is not an argument's name, so approval may never be asked for", key.Text())
	return schema.Shape{}
}

// delegationKey judges a key in the approval of a sub-agent. The standard's
// texts differ on whether it is a path or a plain name, so both pass.
func (j judge) delegationKey(key tree.Node) schema.Shape {
	switch source, _, dotted := strings.Cut(key.Text(), "."); {
	case !dotted:
	case source == parent:
		return j.read(key, scope{})
	default:
		j.out.Report(ruleApprovalKey, key, "%q is neither a plain name nor a path into parent.input, so approval may never be asked for", key.Text())
	}
	return schema.Shape{}
}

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
			if found.PolicyCount++; found.PolicyCount <= maxListed {
				found.Policies = append(found.Policies, policy)
			}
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
