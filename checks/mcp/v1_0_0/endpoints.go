package mcp

import (
	"cmp"
	"context"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/mcp"
)

// maxVisits is the most endpoints that are tried.
const maxVisits = 5

func (r *run) reachEndpoints(ctx context.Context, target *check.Target, out *check.Outcome) error {
	var seen Endpoints
	for _, e := range r.listing.Endpoints {
		if !isUsable(e) {
			continue
		}
		if len(r.visits) == maxVisits {
			out.Report(ruleNotVerified, e.At, "only the first %d endpoints were tried", maxVisits)
			break
		}
		v := knock(ctx, target, e)
		if target.Probing() && e.Own && v.worthProbing() {
			v.probe(ctx, target)
		}
		r.visits, seen.Endpoints = append(r.visits, v), append(seen.Endpoints, v.Endpoint)
	}
	out.Record(seen)
	if !r.some(func(v *visit) bool { return v.State != StateUnverified }) {
		if i := slices.IndexFunc(r.visits, func(v *visit) bool { return fetch.Transient(v.err) }); i >= 0 {
			return r.visits[i].err
		}
		out.NotApplicable()
	}
	for _, v := range r.visits {
		r.judgeVisit(target, out, v)
	}
	r.conclude(out)
	return nil
}

func (r *run) some(is func(*visit) bool) bool { return slices.ContainsFunc(r.visits, is) }

// worthProbing reports whether a POST could reach what the GET did.
func (v *visit) worthProbing() bool {
	cause := fetch.CauseOf(v.err)
	return v.named.Obstacle == "" && v.State != StateDead && v.State != StatePrivate && !fetch.Unseen(v.err) && cause != fetch.CauseSecret
}

func (r *run) judgeVisit(target *check.Target, out *check.Outcome, v *visit) {
	at := v.named.At
	switch {
	case v.State == StatePrivate:
		out.Report(rulePrivateEndpoint, at, "%s was not tried: %s", v.URL, v.Detail)
	case v.State == StateDead && r.some((*visit).answers):
		out.Report(ruleDeadSpare.WithLink(v.URL), at, "no MCP server is at %s: %s", v.URL, v.Detail)
	case v.State == StateDead:
		out.Report(ruleDead.WithLink(v.URL), at, "no MCP server is at %s: %s", v.URL, v.Detail)
	case v.State == StateSuspect && target.Probing():
		out.Report(ruleSuspect.WithFix("If there is no server, remove the card; if there is, have it answer GET with 405."), at, "%s may be no MCP server: %s", v.URL, v.Detail)
	case v.State == StateSuspect:
		out.Report(ruleSuspect, at, "%s may be no MCP server: %s", v.URL, v.Detail)
	case v.movedTo != "":
		out.Report(ruleRedirect.WithFix("Give %q in the card.", v.movedTo), at, "%s redirects to another origin, where the TypeScript clients do not follow", v.URL)
	case v.State == StateUnverified:
		out.Incomplete(v.err)
		out.Report(ruleNotVerified, at, "%s was not verified: %s", v.URL, v.Detail)
	case target.Probing() && !v.named.Own:
		out.Report(ruleNotVerified, at, "%s was not probed, as only another site's document names it", v.URL)
	case target.Probing() && v.oldSSE && !r.some(func(other *visit) bool { return other.answers() && !other.oldSSE }):
		out.Report(ruleOneEra.WithFix("Serve streamable HTTP too, and list it first."), at, "%s speaks only the old SSE transport, which is deprecated and which some clients lack", v.URL)
	}
	for _, f := range v.faults {
		out.Report(f.rule, at, "%s: %s", v.URL, sentence(f.message))
	}
}

// A sentence is our own text, which a finding does not shorten as it does a site's.
type sentence string

func (r *run) conclude(out *check.Outcome) {
	answering := slices.DeleteFunc(slices.Clone(r.visits), func(v *visit) bool { return !v.answers() })
	switch {
	case len(answering) == 0 && r.some(func(v *visit) bool { return v.State == StateUnverified }):
		out.Conclude("%s declared, not verified", prose.Count(len(r.visits), "endpoint"))
	case len(answering) == 0:
		out.Conclude("no server was reached")
	case len(r.visits) > 1:
		out.Conclude("%d of %d endpoints answer", len(answering), len(r.visits))
	case answering[0].State == StateLive && len(answering[0].faults) > 0:
		out.Conclude("the server does not finish the handshake")
	case answering[0].State == StateSignIn:
		out.Conclude("the server answers, and asks for sign-in")
	default:
		out.Conclude("the server answers over %s", cmp.Or(answering[0].Transport, mcp.TransportStreamableHTTP))
	}
}
