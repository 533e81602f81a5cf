package agentsjson

import (
	"maps"

	"github.com/agentready/agentready/check/tree"
)

// judgeTopLinks checks the links of a Wildcard-like document that stand outside
// any flow. All that can be known of them is whether their ends exist.
func (j *flowJudge) judgeTopLinks() {
	c := j.contract
	if len(c.links) == 0 {
		return
	}
	names, blind := map[string]bool{"": true}, c.badFlows || c.badSources
	for name := range c.callableNames() {
		names[name] = true
	}
	for a := range c.allActions() {
		names[a.name] = true
	}
	for _, f := range c.flows {
		names[f.name] = true
	}
	for _, s := range c.sources {
		blind = blind || s.api == nil
	}
	for _, l := range c.links {
		j.summing(&j.seen.InvalidLinks, "", l.node, func() {
			if j.judgeRoadmap(l.node); !j.judgeEnds(l) {
				return
			}
			for _, n := range []tree.Node{l.origin, l.target} {
				e := readEnd(n, func(name string) bool { return names[name] })
				if !names[e.owner.name] && !blind {
					rule := j.suggest(ruleLinkUnknownAction.WithFix("Use the id of an action, an operation or a flow."), e.owner.name, maps.Keys(names))
					j.report(rule, e.owner.at, "no action, operation or flow is called %s", e.owner.quoted())
				} else if e.path.name == "" && l.node.Len() <= 2 {
					j.report(ruleLinkPathUnresolvable.WithFix("Give each end a fieldPath."), l.node, "the link does not say which fields it joins")
				}
			}
		})
	}
}
