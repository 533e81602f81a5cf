package agentformat

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/xslices"
)

func (r *run) validatePolicy(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	err := r.each(ctx, out, judge.executionPolicy)
	root, id := r.agents[0], r.agents[0].policyID().Text()
	found := Policy{ID: prose.Name(id), Standard: slices.Contains(standardPolicies, id), Agents: prose.Names(root.runs, maxListed)}
	if id == policyReact {
		found.Provider, found.Model = root.textAt("/execution_policy/config/provider"), root.textAt("/execution_policy/config/model")
	}
	out.Record(found)
	return cmp.Or(err, r.schemas.Err())
}

func (j judge) executionPolicy() {
	config := j.root.Find("/execution_policy/config")
	switch id := j.policyID().Text(); id {
	case "":
	case policyReact:
		j.promptTemplate(config.Get("user_prompt_template"))
	case policySequential, policyLoop:
		j.steps(id, config, config.Get("steps"))
	case policyParallel:
		j.steps(id, config, config.Get("agents"))
	case policyBatch:
		j.batch(config)
	case policyConditional:
		j.routes(config)
	default:
		j.otherPolicy(j.policyID())
	}
}

func (j judge) otherPolicy(at tree.Node) {
	id := at.Text()
	if vendor, name, _ := strings.Cut(id, "."); strings.HasPrefix(vendor, "x-") && vendor != "x-" && name != "" {
		j.out.Report(ruleVendorPolicy, at, "%q is a vendor's policy, so its config is not checked", id)
		return
	}
	// The prefix that all six share would make every name seem near.
	names := xslices.Map(standardPolicies, func(standard string) string { return strings.TrimPrefix(standard, "agf.") })
	name := id[strings.LastIndexAny(id, "./:")+1:]
	if !slices.Contains(names, name) {
		name, _ = j.names.Find(name, slices.Values(names))
	}
	rule, message := rulePolicyName, "policy %q is neither a standard one nor named x-VENDOR.NAME"
	switch {
	case !strings.HasPrefix(id, "agf."):
	case j.isNewer():
		rule, message = ruleNewerPolicy, "policy %q is not in Agent Format 1.0, so its config is not checked"
	default:
		rule, message = ruleUnknownPolicy, "policy %q is not one of the standard's"
	}
	if name != "" {
		rule = rule.WithFix("Did you mean %q?", "agf."+name)
	}
	if name != "" && rule.ID == ruleUnknownPolicy.ID {
		rule = shape.Correct(rule, at, "agf."+name)
	}
	j.out.Report(rule, at, message, id)
}

// invoked returns the sub-agent that a step, batch or route runs, or nil.
func (j judge) invoked(alias tree.Node) *subAgent {
	if alias.Text() == "" {
		return nil
	}
	j.runs = append(j.runs, alias.Text())
	return j.declared(alias, alias.Text())
}

func (j judge) steps(policy string, config, steps tree.Node) {
	in := scope{policy: policy, first: map[string]int{}, unsure: steps.Kind() != tree.Array || steps.Len() == 0}
	for i, step := range steps.Items() {
		alias := step.Get("agent").Text()
		if _, seen := in.first[alias]; !seen && alias != "" {
			in.first[alias] = i
		}
		in.unsure = in.unsure || j.byAlias[alias] == nil
	}
	for i, step := range steps.Items() {
		if policy != policyParallel {
			in.now = i
		}
		j.inputMapping(step.Get("input_mapping"), j.invoked(step.Get("agent")), in)
	}
	if in.now = steps.Len() + 1; policy == policyLoop {
		j.condition(config.Get("exit_condition"), func(key tree.Node) schema.Shape { return j.read(key, in) })
	}
	j.outputFrom(config.Get("output_from"), steps, in)
}

func (j judge) outputFrom(from, steps tree.Node, in scope) {
	at, keywords := from, outputStrategies
	if from.Kind() == tree.Object {
		at, keywords = from.Get("agent"), nil
	}
	alias := at.Text()
	_, runs := in.first[alias]
	switch {
	case at.Kind() != tree.String || at == from && alias == "":
	case slices.Contains(keywords, alias):
		if runs && !picksNamesake(alias, steps, in.policy) {
			j.out.Report(ruleAmbiguousOutput.WithFix("Write {agent: %s} or {strategy: %s}.", alias, alias), at,
				"output_from %q means the strategy, not the step of that name", alias)
		}
	case !runs && j.declared(at, alias, keywords...) != nil && !in.unsure:
		j.out.Report(ruleStepNotRun.WithFix("Name an agent that the policy runs, or add a step for %q.", alias), at,
			"the output comes from %q, but no step runs it", alias)
	}
}

// picksNamesake reports whether a strategy takes the output of the step that has
// the strategy's name, so that both readings agree.
func picksNamesake(strategy string, steps tree.Node, policy string) bool {
	picked := steps.Index(0)
	if strategy == "last" {
		picked = steps.Index(steps.Len() - 1)
	}
	return policy != policyParallel && strategy != "merge" && picked.Get("agent").Text() == strategy
}

func (j judge) batch(config tree.Node) {
	mapping := config.Get("input_mapping")
	sub, iterates := j.invoked(config.Get("agent")), mapping.Kind() != tree.Object
	for _, value := range members(mapping) {
		// A malformed path has a finding of its own, and may be the one meant to iterate.
		p, fault := parsePath(value.Text())
		iterates = iterates || fault != nil || p.iterates()
	}
	if !iterates {
		j.out.Report(ruleBatchWithoutIteration, mapping, "no path in the batch's input_mapping walks an array with []")
		sub = nil // whole arrays would not fit its input either
	}
	j.inputMapping(mapping, sub, scope{policy: policyBatch})
}

func (j judge) routes(config tree.Node) {
	in, routes := scope{policy: policyConditional}, config.Get("routes")
	shadowed := false
	for i, route := range routes.Items() {
		j.condition(route.Get("when"), func(key tree.Node) schema.Shape { return j.read(key, in) })
		if sub, mapping := j.invoked(route.Get("agent")), route.Get("input_mapping"); mapping.Exists() {
			j.inputMapping(mapping, sub, in)
		} else if !hasUnknownKey(route) { // which may be the mapping, misspelt
			j.passThrough(route.Get("agent"), sub)
		}
		if next := routes.Index(i + 1); !shadowed && next.Exists() && alwaysMatches(route.Get("when")) {
			shadowed = true
			j.out.Report(ruleUnreachableRoute, next, "route %d always matches, so no later route is ever taken", i+1)
		}
	}
	if fallback := config.Get("default_agent"); fallback.Text() != "" {
		j.passThrough(fallback, j.invoked(fallback))
	} else if fallback.Kind() == tree.String { // which the structure lets be empty
		j.declared(fallback, "")
	}
}

func hasUnknownKey(route tree.Node) bool {
	return slices.ContainsFunc(slices.Collect(route.Names()), func(name string) bool { return name != "when" && name != "agent" })
}
