package agentsjson

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
)

// A flowJudge reports on flows and links, and sums each up for the evidence.
type flowJudge struct {
	*run
	out   *check.Outcome
	seen  *Flows
	rules []string // raised on the flow or link at hand
}

func (j *flowJudge) report(rule check.Rule, at check.Locator, format string, args ...any) {
	j.out.Report(rule, at, format, args...)
	if rule.Severity != evidence.SeverityInfo && !slices.Contains(j.rules, rule.ID) {
		j.rules = append(j.rules, rule.ID)
	}
}

// summing runs judge, and adds to list what it raised about node.
func (j *flowJudge) summing(list *[]Defect, flow string, node tree.Node, judge func()) {
	outer := j.rules
	j.rules = nil
	if judge(); j.rules != nil && len(*list) < maxListed {
		*list = append(*list, Defect{prose.Name(flow), node.Pointer(), j.rules})
	}
	j.rules = outer
}

func (r *run) validateFlows(ctx context.Context, _ *check.Target, out *check.Outcome) {
	j := &flowJudge{run: r, out: out, seen: &Flows{FlowCount: len(r.flows), LinkCount: len(r.links)}}
	out.Record(j.seen)
	claim := first(r.root, "flows", "workflows")
	switch {
	case len(r.flows) > 0, r.badFlows:
	case claim.Exists() || r.root.Get("agentsJson").Exists():
		out.Report(ruleNoFlows, claim, "the document has no flows")
	default:
		out.Report(ruleActionsWithoutFlows, first(r.root, "actions", "operations"), "the document lists actions, but no flow says how to use them")
	}
	for _, s := range r.sources {
		j.judgeSpelling(s.id)
	}
	for _, a := range r.actions {
		j.judgeRoadmap(a.node)
	}
	ids := map[string]bool{}
	for _, f := range r.flows {
		if ctx.Err() != nil {
			return
		}
		j.seen.LinkCount += len(f.links)
		j.summing(&j.seen.InvalidFlows, f.name, f.node, func() {
			if f.name != "" && ids[f.name] {
				j.report(ruleDuplicateFlowID, f.at, "another flow already has the id %s", f.quoted())
			}
			ids[f.name] = true
			j.judgeFlow(f)
		})
	}
	j.judgeTopLinks()
	slices.Sort(j.seen.RoadmapFeatures)
}

func (j *flowJudge) judgeFlow(f *flow) {
	j.judgeSpelling(f.id)
	j.judgeRoadmap(f.node)
	w := newWiring(j, f)
	for _, a := range f.actions {
		j.judgeAction(f, a, w.places[a.name].action != a)
	}
	thin := j.judgeSubstance(f)
	for _, l := range f.links {
		j.summing(&j.seen.InvalidLinks, f.name, l, func() { w.judgeLink(l) })
	}
	if !thin && !f.damaged {
		w.judgeInputs()
	}
}

func (j *flowJudge) judgeAction(f *flow, a *action, repeated bool) {
	j.judgeRoadmap(a.node)
	// An action with no id of its own goes by its operation's, and may be repeated.
	if named := a.at != a.node; named && a.name != "" {
		j.judgeSpelling(a.id)
		if repeated {
			j.report(ruleDuplicateActionID, a.at, "another action of flow %s already has the id %s", f.quoted(), a.quoted())
		} else if a.name == f.name {
			j.report(ruleActionShadowsFlow, a.at, "action %s has the same id as its flow, so links cannot reach the flow's inputs", a.quoted())
		}
	}
	j.reportUnbound(j.report, a, ruleUnknownSource, ruleUnknownOperation)
	if a.binding == sentence {
		j.report(ruleThinFlow.WithFix("Give the step a sourceId and an operationId."), a.node, "a step of flow %s names no operation", f.quoted())
	}
}

// judgeSubstance reports whether f says too little for its inputs to be traced.
func (j *flowJudge) judgeSubstance(f *flow) (thin bool) {
	var lacks []string
	if f.name == "" {
		lacks = append(lacks, "id")
	}
	if len(f.actions) == 0 {
		lacks = append(lacks, "actions")
	}
	if len(f.actions) > 1 && len(f.links) == 0 && len(j.links) == 0 {
		lacks = append(lacks, "links between its "+prose.Count(len(f.actions), "action"))
	}
	if f.fields == nil {
		lacks = append(lacks, "fields for its inputs and output")
	}
	if lacks != nil && !f.damaged {
		j.report(ruleThinFlow, f.node, "flow %s has no %s", f.quoted(), strings.Join(lacks, ", and no "))
	}
	return lacks != nil || len(f.links) == 0 && len(j.links) > 0
}

func (j *flowJudge) judgeSpelling(i id) {
	if j.shape == ShapeWildcard && strings.Trim(i.name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
		j.report(ruleIDNotSnakeCase, i.at, "the id %s is not in snake_case", i.quoted())
	}
}

// roadmap holds the members, folded, that stand for features which the format
// plans or lacks.
var roadmap = []string{
	"loop", "loops", "foreach", "for", "while", "until", "repeat", "iterate", "iteration", "parallel",
	"condition", "conditions", "conditional", "conditionals", "if", "else", "when", "branch", "branches", "switch",
	"retry", "retries", "retrypolicy", "maxretries", "onerror", "onfailure", "errorhandling", "errorhandler", "catch", "fallback", "rollback",
	"pagination", "paginate", "stream", "streaming",
}

func (j *flowJudge) judgeRoadmap(n tree.Node) {
	for name, value := range n.Members() {
		feature := prose.Fold(name)
		if switchedOn(value) && slices.Contains(roadmap, feature) {
			j.report(ruleRoadmapFeature, value.Key(), "%q is not part of agents.json 0.1, so agents cannot rely on it", name)
			if !slices.Contains(j.seen.RoadmapFeatures, name) {
				j.seen.RoadmapFeatures = listed(j.seen.RoadmapFeatures, prose.Name(name))
			}
		}
	}
}

func switchedOn(value tree.Node) bool {
	return value.IsSet() && (value.Kind() != tree.Bool || value.Bool())
}

// judgeTopLinks checks the links of a Wildcard-like document that stand outside
// any flow. All that can be known of them is whether their ends exist.
func (j *flowJudge) judgeTopLinks() {
	if len(j.links) == 0 {
		return
	}
	names, blind := map[string]bool{"": true}, j.badFlows || j.badSources || j.unloaded
	for name := range j.callableNames {
		names[name] = true
	}
	for _, a := range j.allActions {
		names[a.name] = true
	}
	for _, f := range j.flows {
		names[f.name] = true
	}

	for _, l := range j.links {
		j.summing(&j.seen.InvalidLinks, "", l, func() {
			for _, n := range j.judgeEnds(l) {
				e := readEnd(n, func(name string) bool { return names[name] })
				if !names[e.owner.name] && !blind {
					rule := shape.Suggest(ruleLinkUnknownAction.WithFix("Use the id of an action, an operation or a flow."), &j.names, e.owner.name, maps.Keys(names))
					j.report(rule, e.owner.at, "no action, operation or flow is called %s", e.owner.quoted())
				} else if e.path.name == "" && l.Len() <= 2 {
					j.report(ruleLinkPathUnresolvable.WithFix("Give each end a fieldPath."), l, "the link does not say which fields it joins")
				}
			}
		})
	}
}
