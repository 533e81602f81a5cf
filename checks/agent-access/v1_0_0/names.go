package agentaccess

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/site"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/formats/agents"
)

// askByName asks for the home page as each of the six agents that robots.txt
// allows. A refusal counts if it comes twice, and a plain request still succeeds.
func (r *run) askByName(ctx context.Context, target *check.Target) (answers []answer, _ error) {
	home := site.NewGate(target).Home()
	if !target.Probing() || home == nil || home.Static {
		return nil, nil
	}
	for _, v := range r.those(func(v verdict) bool { return answersPeople(v.Agent) && v.home }) {
		a := ask(ctx, target, home.URL, v.Agent, 0)
		if a.refusal() != "" {
			a = ask(ctx, target, home.URL, v.Agent, 1)
		}
		if a.err != nil && a.refusal() == "" {
			return nil, a.err
		}
		answers = append(answers, a)
	}
	if slices.ContainsFunc(answers, func(a answer) bool { return a.refusal() != "" }) {
		switch plain := ask(ctx, target, home.URL, agents.Agent{}, 1); {
		case plain.refusal() != "":
			return nil, nil // the site has begun to refuse this scan, whatever its name
		case plain.err != nil:
			return nil, plain.err
		}
	}
	return answers, nil
}

func (r *run) judgeNames(_ context.Context, target *check.Target, out *check.Outcome) error {
	answers, home := r.answers, site.NewGate(target).Home()
	if len(answers) == 0 {
		out.NotApplicable()
		return r.namesErr
	}
	refused := slices.DeleteFunc(slices.Clone(answers), func(a answer) bool { return a.refusal() == "" })
	var found Names
	for _, a := range answers {
		found.Requests = append(found.Requests, NamedRequest{Agent: a.agent, Refused: a.refusal() != "", Answer: cmp.Or(a.refusal(), "the page")})
	}
	out.Record(found)
	for _, alike := range groupBy(refused, answer.refusal) {
		r.reportRefusal(alike, home, out)
	}
	return nil
}

func (r *run) reportRefusal(alike []answer, home *check.Document, out *check.Outcome) {
	var tokens []string
	for _, a := range alike {
		tokens = append(tokens, a.agent)
	}
	switch a := alike[0]; {
	case a.resp != nil && a.resp.Status == http.StatusPaymentRequired && termsOf(a.resp) != "":
		out.Report(rulePriced, home, "payment is asked of %s: %s", joined(tokens), termsOf(a.resp))
	case a.resp != nil && verifyingEdge(a.resp) != "":
		out.Report(ruleNameUnverified, home, "a request that names %s gets %s; %s can tell it from the real agent, which may still get in", joined(tokens), a.refusal(), verifyingEdge(a.resp))
	default:
		out.Report(ruleNameRefused, home, "a request that names %s gets %s, though robots.txt allows it and a plain request succeeds", joined(tokens), a.refusal())
		r.conclude(out, "the server refuses the names of %s", prose.Count(len(tokens), "agent"))
	}
}

// An answer is what a request under one agent's name got.
type answer struct {
	agent string
	resp  *fetch.Response
	err   error
}

func ask(ctx context.Context, target *check.Target, url string, as agents.Agent, repeat int) answer {
	a := answer{agent: as.Token}
	a.resp, a.err = target.Fetch(ctx, fetch.Request{URL: url, UserAgent: as.UserAgent, Repeat: repeat, NoRedirect: true, Partial: true, MaxBytes: 128 << 10})
	return a
}

// refusal says what came in place of the page, or returns "". A timeout or a
// limit of the scan is no refusal.
func (a answer) refusal() string {
	switch {
	case a.err != nil && fetch.CauseOf(a.err) == fetch.CauseDropped:
		return "a closed connection"
	case a.err != nil:
		return ""
	case check.Challenger(a.resp) != "":
		return fmt.Sprintf("a bot challenge (status %d)", a.resp.Status)
	case a.resp.Status >= http.StatusBadRequest:
		return fmt.Sprintf("status %d", a.resp.Status)
	}
	return ""
}

// verifyingEdge names the edge that gave resp, if it is one that checks a
// crawler's address or signature.
func verifyingEdge(resp *fetch.Response) string {
	switch server := strings.ToLower(resp.Header.Get("Server")); {
	case server == "cloudflare":
		return "Cloudflare"
	case server == "vercel":
		return "Vercel"
	case strings.HasPrefix(server, "akamai"):
		return "Akamai"
	case resp.Header.Get("X-Datadome") != "":
		return "DataDome"
	}
	return ""
}
