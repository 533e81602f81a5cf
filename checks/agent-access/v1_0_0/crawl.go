package agentaccess

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/formats/agents"
	"github.com/agentready/agentready/internal/xslices"
	"github.com/agentready/agentready/site"
)

func (r *run) readRules(ctx context.Context, target *check.Target, out *check.Outcome) error {
	file, err := site.NewGate(target).Robots(ctx)
	unseen := err != nil && fetch.CauseOf(err) == fetch.CauseDynamic
	if unseen {
		out.Report(ruleRulesUnseen, evidence.Location{Resource: target.URL() + "/robots.txt"}, "only the pages were judged: %v", err)
		r.conclude(out, "as far as the folder shows, without robots.txt")
	}
	if unseen || robots.Unavailable(err) {
		file = robots.Parse(nil)
	} else if err != nil {
		explainUnread(ctx, target, err, out)
		return err
	}
	s := site.Of(target)
	home, known := heldPages(s, file)
	for _, a := range r.agents {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		r.verdicts = append(r.verdicts, decide(a, file, home, target.Base(), known))
	}
	r.answers, r.namesErr = r.askByName(ctx, target)
	if !unseen {
		access := func(v verdict) evidence.AgentAccess { return r.qualify(v.access(file, len(known)), s) }
		out.Record(evidence.Access{Agents: xslices.Map(r.verdicts, access)})
	}
	r.file = file
	r.judgeRefusals(file, out)
	noteTraining(file, target.Base(), out)
	return nil
}

// qualify holds what robots.txt allows against what the server did.
func (r *run) qualify(a evidence.AgentAccess, s *site.Site) evidence.AgentAccess {
	i := slices.IndexFunc(r.answers, func(named answer) bool { return named.agent == a.Name && named.refusal() != "" })
	switch {
	case a.Verdict == evidence.VerdictRefused:
	case s.Err != nil && !fetch.Unseen(s.Err):
		a.Verdict, a.Note = evidence.VerdictUnknown, "robots.txt allows it, but the server gave this scan no page"
	case i >= 0 && r.answers[i].resp != nil && verifyingEdge(r.answers[i].resp) != "":
		a.Verdict, a.Note = evidence.VerdictUnknown, "the server refuses an imitation of it"
	case i >= 0:
		a.Verdict, a.Allowed, a.Note = evidence.VerdictRefused, false, "the server refuses its name"
	}
	return a
}

// explainUnread says what it means to agents that robots.txt could not be read.
func explainUnread(ctx context.Context, target *check.Target, err error, out *check.Outcome) {
	failed, ok := errors.AsType[*fetch.Error](err)
	switch {
	case !ok:
	case failed.Cause == fetch.CauseChallenge:
		if vendor := challengedAgain(ctx, target, failed.URL); vendor != "" {
			out.Report(ruleChallenged, evidence.Location{Resource: failed.URL}, "%s answers a plain request for robots.txt with a bot challenge", vendor)
			out.Conclude("a bot challenge stands in the way")
		}
	case failed.Cause == fetch.CauseStatus && failed.Status >= http.StatusInternalServerError:
		if site.NewGate(target).Home() != nil {
			out.Report(ruleRulesDown, evidence.Location{Resource: failed.URL}, "robots.txt answers %d, and while it does, crawlers must take the whole site as closed", failed.Status)
			out.Conclude("robots.txt answers %d, which closes the site", failed.Status)
		}
	}
}

func (r *run) judgeRefusals(file *robots.File, out *check.Outcome) {
	answering := xslices.Filter(r.verdicts, func(v verdict) bool { return answersPeople(v.Agent) })
	if !slices.ContainsFunc(answering, func(v verdict) bool { return v.reach != evidence.VerdictRefused }) {
		what := "the whole site"
		if answering[0].home {
			what = "every known page but the home page"
		}
		out.Report(ruleShutOut, file.Doc.At(answering[0].by.Offset), "robots.txt refuses %s to %s, which find and fetch pages for answers", what, names(answering))
		r.conclude(out, "robots.txt refuses the search and user agents")
		return
	}

	refused := xslices.Filter(answering, func(v verdict) bool { return v.reach != evidence.VerdictAllowed })
	for _, alike := range xslices.GroupBy(refused, func(v verdict) *robots.Rule { return v.by }) {
		v, rule, what := alike[0], ruleRefused, "the site"
		if v.reach == evidence.VerdictPartly {
			what = v.path
		}
		if !v.Policy(file).Named {
			rule = rule.WithFix(`Narrow this rule for User-agent *, or give these agents a group of their own with "Allow: /".`)
		}
		out.Report(rule, file.Doc.At(v.by.Offset), "%q refuses %s to %s", v.by, what, names(alike))
	}
	others := xslices.Filter(r.verdicts, func(v verdict) bool {
		said := slices.ContainsFunc(refused, func(other verdict) bool { return other.by == v.by })
		return (v.Purpose == evidence.PurposeSearch || v.Purpose == evidence.PurposeUser) && !v.allowed() && !said
	})
	if len(others) > 0 {
		out.Report(ruleOthersRefused, file.Doc.At(others[0].by.Offset), "robots.txt refuses %s, which search or fetch for people", names(others))
	}

	switch allowed := len(xslices.Filter(r.verdicts, verdict.allowed)); {
	case len(refused) > 2:
		r.conclude(out, "robots.txt holds back %d of the %d main agents", len(refused), len(answering))
	case len(refused) > 0:
		r.conclude(out, "robots.txt holds back %s", names(refused))
	case allowed == len(r.verdicts):
		out.Conclude("all %d known agents may read the site", allowed)
	default:
		out.Conclude("%d of %d known agents may read the site", allowed, len(r.verdicts))
	}
}

func names(verdicts []verdict) string {
	return prose.Join(xslices.Map(verdicts, func(v verdict) string { return v.Token }), "and")
}

// noteTraining tells what the two tokens do that do not stand for one crawler's training.
func noteTraining(file *robots.File, base string, out *check.Outcome) {
	for token, effect := range map[string]string{
		agents.TrainingOptOut: "the shared opt-out of training; an operator that heeds it does not train on the site, though its crawler may read it",
		"Google-Extended":     "which stops Google's training, and also keeps the site out of the answers that Gemini grounds in search",
	} {
		policy := file.For(token)
		if allowed, by := policy.Decide(base); policy.Named && !allowed {
			out.Report(ruleTraining, file.Doc.At(by.Offset), "robots.txt refuses %s, %s", token, effect)
		}
	}
}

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
	for _, alike := range xslices.GroupBy(clashes, func(c clash) *robots.Rule { return c.later }) {
		tokens := xslices.Map(alike, func(c clash) string { return strings.Replace(c.agent, "*", "User-agent *", 1) })
		c, winner := alike[0], "Allow wins"
		if !c.earlier.Allows() && !c.later.Allows() {
			winner = "the refusal wins"
		}
		out.Report(ruleContradiction, file.Doc.At(c.later.Offset), "for %s, %q contradicts %q on line %d; by the standard %s, but some crawlers take the first line",
			prose.Join(tokens, "and"), c.later, c.earlier, file.Doc.At(c.earlier.Offset).Line, winner)
	}
	return nil
}

// firstClash finds an Allow and a Disallow of one path. An empty Disallow counts
// as "Allow: /" against another group, as that is what it is written for.
func firstClash(policy robots.Policy) (earlier, later *robots.Rule) {
	allowing, refusing := map[string]*robots.Rule{}, map[string]*robots.Rule{}
	for rule := range policy.Rules {
		path, alike, opposed := rule.Value, refusing, allowing
		if rule.Allows() {
			alike, opposed = allowing, refusing
		} else if path == "" {
			path, alike, opposed = "/", allowing, refusing
		}
		if other := opposed[path]; other != nil && (other.Group != rule.Group || other.Value == rule.Value) {
			return other, rule
		}
		alike[path] = cmp.Or(alike[path], rule)
	}
	return nil, nil
}
