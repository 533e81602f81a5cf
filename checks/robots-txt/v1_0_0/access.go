package robotstxt

import (
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/formats/robots"
)

type agent struct {
	name    string
	purpose Purpose
}

// withAgents returns "*", the known AI agents, and then those in more.
func withAgents(more []string) []agent {
	const training, search, user = PurposeTraining, PurposeSearch, PurposeUser
	agents := []agent{
		{"*", ""},
		{"ChatGPT-User", user}, {"Claude-User", user}, {"Perplexity-User", user},
		{"OAI-SearchBot", search}, {"Claude-SearchBot", search}, {"PerplexityBot", search},
		{"GPTBot", training}, {"ClaudeBot", training}, {"Google-Extended", training}, {"Applebot-Extended", training},
		{"meta-externalagent", training}, {"CCBot", training}, {"Bytespider", training},
		{"Amazonbot", ""},
	}
	for _, name := range more {
		name = robots.Token(strings.TrimSpace(name))
		if name != "" && !slices.ContainsFunc(agents, func(a agent) bool { return strings.EqualFold(a.name, name) }) {
			agents = append(agents, agent{name: name})
		}
	}
	return agents
}

func (r *run) decideAccess(_ context.Context, _ *check.Target, out *check.Outcome) error {
	var access Access
	var welcome []string
	for _, a := range r.agents {
		policy := r.file.For(a.name)
		allowed, by := policy.Decide("/")
		decision := Agent{Name: a.name, Purpose: a.purpose, Named: policy.Named, Allowed: allowed, ShutOut: shutOutBy(policy) != nil}
		if by != nil {
			decision.Line, decision.Rule = r.file.Doc.At(by.Offset).Line, spell(by)
		}
		if access.Agents = append(access.Agents, decision); !decision.ShutOut {
			welcome = append(welcome, a.name)
		}
	}
	out.Record(access)

	switch by := shutOutBy(r.file.For("*")); {
	case by == nil:
	case len(welcome) > 0:
		out.Report(ruleNamedOnly, r.file.Doc.At(by.Offset), "of the known AI agents, only %s may read the site", prose.List(welcome))
	default:
		out.Report(ruleBlocksEveryone, r.file.Doc.At(by.Offset), "%q applies to User-agent *, and shuts every AI agent out of the whole site", spell(by))
		out.Stop()
	}
	return nil
}

// shutOutBy returns the rule that leaves an agent nothing to read, or nil.
func shutOutBy(policy robots.Policy) *robots.Rule {
	// Only a rule that matches every path matches one that no site has.
	homeAllowed, _ := policy.Decide("/")
	allowed, by := policy.Decide("/\x00")
	if homeAllowed || allowed {
		return nil
	}
	for rule := range policy.Rules {
		if rule.Allows() && len(rule.Value) >= len(by.Value) && rule.Value != "/robots.txt" {
			return nil
		}
	}
	return by
}

func spell(rule *robots.Rule) string {
	if rule.Allows() {
		return "Allow: " + prose.Name(rule.Value)
	}
	return "Disallow: " + prose.Name(rule.Value)
}
