package robotstxt

import (
	"context"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/formats/agents"
)

func (r *run) decideAccess(_ context.Context, target *check.Target, out *check.Outcome) error {
	var access Access
	var welcome []string
	base := target.Base()
	for _, a := range append([]agents.Agent{{Token: "*"}}, r.agents...) {
		policy := a.Policy(r.file)
		allowed, by := policy.Decide(base)
		decision := Agent{
			Name: a.Token, Purpose: a.Purpose, Named: r.file.For(a.Token).Named, Allowed: allowed, ShutOut: shutOutBy(policy, base) != nil,
			ControlOnly: a.ControlOnly, MayIgnore: a.MayIgnoreRobots,
		}
		if by != nil {
			decision.Line, decision.Rule = r.file.Doc.At(by.Offset).Line, by.String()
		}
		if access.Agents = append(access.Agents, decision); !decision.ShutOut && !a.ControlOnly && !a.Engine {
			welcome = append(welcome, a.Token)
		}
	}
	out.Record(access)

	switch by := shutOutBy(r.file.For("*"), base); {
	case by == nil:
	case len(welcome) > 0:
		out.Report(ruleNamedOnly, r.file.Doc.At(by.Offset), "of the known AI agents, only %s may read the site", prose.List(welcome))
	default:
		out.Report(ruleBlocksEveryone, r.file.Doc.At(by.Offset), "%q applies to User-agent *, and shuts all the known AI agents out of the whole site", by)
		out.Conclude("robots.txt shuts agents out")
		out.Stop()
	}
	return nil
}

// shutOutBy returns the rule that leaves an agent nothing to read below base, or nil.
func shutOutBy(policy robots.Policy, base string) *robots.Rule {
	// Only a rule that matches every path matches one that no site has.
	homeAllowed, _ := policy.Decide(base)
	allowed, by := policy.Decide(base + "\x00")
	if homeAllowed || allowed {
		return nil
	}
	for rule := range policy.Rules {
		within := base == "/" || strings.HasPrefix(rule.Value, base) || strings.Contains(rule.Value, "*")
		if rule.Allows() && within && len(rule.Value) >= len(by.Value) && rule.Value != "/robots.txt" {
			return nil
		}
	}
	return by
}
