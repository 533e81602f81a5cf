package agentformat

import (
	"cmp"
	"slices"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

func (a *agent) textAt(pointer string) string { return prose.Name(a.root.Find(pointer).Text()) }

func (a *agent) identity() Identity {
	return Identity{
		SchemaVersion: a.textAt("/schema_version"),
		ID:            a.textAt("/metadata/id"), Name: a.textAt("/metadata/name"), Version: a.textAt("/metadata/version"),
		Namespace: a.textAt("/metadata/namespace"), DataClassification: a.textAt("/metadata/data_classification"),
	}
}

func (a *agent) policy() Policy {
	id, config := a.policyID().Text(), a.policyConfig()
	p := Policy{ID: prose.Name(id), Standard: slices.Contains(standardPolicies, id)}
	runs := func(alias tree.Node) {
		if alias.Text() != "" && len(p.Agents) < maxListed {
			p.Agents = append(p.Agents, prose.Name(alias.Text()))
		}
	}
	switch id {
	case policyReact:
		p.Provider, p.Model = prose.Name(config.Get("provider").Text()), prose.Name(config.Get("model").Text())
	case policySequential, policyParallel, policyLoop:
		for _, step := range stepsOf(id, config).Items() {
			runs(step.Get("agent"))
		}
	case policyBatch:
		runs(config.Get("agent"))
	case policyConditional:
		for _, route := range config.Get("routes").Items() {
			runs(route.Get("agent"))
		}
		runs(config.Get("default_agent"))
	}
	return p
}

func (a *Actions) add(action Action) {
	if a.ActionCount++; a.ActionCount <= maxListed {
		a.Actions = append(a.Actions, action)
	}
}

func (g *Governance) add(policy GovernancePolicy) {
	if g.PolicyCount++; g.PolicyCount <= maxListed {
		g.Policies = append(g.Policies, policy)
	}
}

func describeTree(agents []*agent, depth int, effective map[*agent]limits) Tree {
	t := Tree{AgentCount: len(agents), Depth: depth}
	room := 4 * maxListed
	for _, a := range agents[:min(len(agents), maxListed)] {
		entry := Agent{File: a.path, ID: a.textAt("/metadata/id"), Policy: prose.Name(a.policyID().Text()), SubAgentCount: len(a.subAgents)}
		for _, n := range effective[a] {
			if n.Exists() {
				entry.Limits = append(entry.Limits, Limit{Name: n.Key().Text(), Value: int64(min(numberOf(n), 1<<53)), File: n.Resource()})
			}
		}
		for _, sub := range a.subAgents[:min(len(a.subAgents), room)] {
			entry.SubAgents = append(entry.SubAgents, sub.describe())
		}
		room -= len(entry.SubAgents)
		t.Agents = append(t.Agents, entry)
	}
	return t
}

func (s *subAgent) describe() SubAgent {
	entry := SubAgent{
		Alias: prose.Name(s.alias), Source: prose.Name(s.source().Text()), SourceType: prose.Name(s.sourceType()),
		MemoryScopeStrategy: prose.Name(cmp.Or(s.entry.Get("memory_scope_strategy").Text(), "inherit")),
	}
	if child := s.definition(); child != nil {
		entry.File = child.path
	}
	return entry
}
