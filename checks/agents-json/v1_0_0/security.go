package agentsjson

import (
	"context"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
)

func (r *run) reviewSecurity(ctx context.Context, target *check.Target, out *check.Outcome) {
	c := r.contract
	seen := &Security{Secrets: SecretSummary{StringsScanned: r.secrets.strings, Found: len(r.secrets.found)}}
	out.Record(seen)
	r.secrets.report(out)
	for _, found := range r.secrets.found {
		if !slices.Contains(seen.Secrets.Kinds, found.kind) {
			seen.Secrets.Kinds = append(seen.Secrets.Kinds, found.kind)
		}
	}
	slices.Sort(seen.Secrets.Kinds)

	j := needJudge{authJudge: newAuthJudge(r, out, seen), ofSource: map[*source]need{}, ofOperation: map[*operation]need{}}
	j.always = j.judgeHolder(c.root)
	if !slices.ContainsFunc(c.sources, func(s *source) bool { return s.inline }) { // or they are a source's, judged only if used
		j.judgeHolder(c.root.Get("components"))
	}
	for _, s := range c.sources {
		if !s.inline {
			j.ofSource[s] = j.judgeHolder(s.node)
		}
	}
	for i := 0; i < len(c.flows) && ctx.Err() == nil; i++ {
		j.judgeFlow(c.flows[i])
	}
	r.judgeURLs(out)
	out.Conclude("agents.json describes %s", prose.Count(len(c.flows), "flow"))
	r.judgeRemotes(out, target, seen)
}
