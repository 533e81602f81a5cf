package agentaccess

import (
	"context"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/formats/agents"
)

// A clash is two lines that say opposite things to one agent.
type clash struct {
	earlier, later *robots.Rule
	agent          string
}

// compareRules makes one finding for all the agents whose clashes end at one line.
func (r *run) compareRules(_ context.Context, _ *check.Target, out *check.Outcome) error {
	file := r.file
	var clashes []clash
	for _, a := range append([]agents.Agent{{Token: "*"}}, r.agents...) {
		policy := file.For(a.Token)
		if earlier, later := firstClash(policy); later != nil && (policy.Named || a.Token == "*") {
			clashes = append(clashes, clash{earlier, later, a.Token})
		}
	}
	for _, alike := range groupBy(clashes, func(c clash) *robots.Rule { return c.later }) {
		var tokens []string
		for _, c := range alike {
			tokens = append(tokens, strings.Replace(c.agent, "*", "User-agent *", 1))
		}
		c, winner := alike[0], "Allow wins"
		if !c.earlier.Allows() && !c.later.Allows() {
			winner = "the refusal wins"
		}
		out.Report(ruleContradiction, file.Doc.At(c.later.Offset), "for %s, %q contradicts %q on line %d; by the standard %s, but some crawlers take the first line",
			joined(tokens), c.later, c.earlier, file.Doc.At(c.earlier.Offset).Line, winner)
	}
	return nil
}

// firstClash finds an Allow and a Disallow of one path. An empty Disallow counts
// as "Allow: /" against another group, as that is what it is written for.
func firstClash(policy robots.Policy) (earlier, later *robots.Rule) {
	type statement struct {
		path   string
		allows bool
	}
	said := map[statement]*robots.Rule{}
	for rule := range policy.Rules {
		s := statement{rule.Value, rule.Allows()}
		if rule.Value == "" && !rule.Allows() {
			s = statement{"/", true}
		}
		if other := said[statement{s.path, !s.allows}]; other != nil && (other.Group != rule.Group || other.Value == rule.Value) {
			return other, rule
		}
		if said[s] == nil {
			said[s] = rule
		}
	}
	return nil, nil
}
