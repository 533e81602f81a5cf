package agentaccess

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/formats/actions"
	"github.com/agentready/agentready/internal/formats/agents"
	"github.com/agentready/agentready/internal/xslices"
	"github.com/agentready/agentready/site"
)

func (r *run) askPlainly(ctx context.Context, target *check.Target, out *check.Outcome) error {
	s := site.Of(target)
	var challenged, charged []site.Link
	seen := map[string]bool{}
	for _, link := range slices.Concat([]site.Link{s.Home}, barred(s.Links), barred(s.Sitemap), barred(s.LLMSTxt)) {
		switch failed, _ := errors.AsType[*fetch.Error](link.Err); {
		case seen[link.URL]:
		case link.Wall == page.WallChallenge:
			challenged = append(challenged, link)
		case failed != nil && failed.Status == http.StatusPaymentRequired:
			charged = append(charged, link)
		case len(seen) == 0 && s.Err != nil:
			return s.Err
		}
		seen[link.URL] = true
	}
	// A challenge before one linked page, such as a form, is where it belongs.
	if len(challenged) > 1 || s.Home.Wall == page.WallChallenge || slices.ContainsFunc(s.Sitemap.Links, isChallenged) {
		if first, _ := errors.AsType[*fetch.Error](challenged[0].Err); first.Status == 0 || challengedAgain(ctx, target, first.URL) != "" {
			out.Report(ruleChallenged, evidence.Location{Resource: first.URL}, "a plain request meets a bot challenge on %s: %v", prose.Count(len(challenged), "page"), first.Err)
			r.conclude(out, "a bot challenge stands in the way")
		} else if s.Err != nil {
			return s.Err
		}
	}
	if len(charged) > 0 {
		if err := r.judgeCharge(ctx, target, charged, out); err != nil {
			return err
		}
	}
	judgeWellKnown(ctx, target, out)
	return nil
}

func barred(list site.Survey) []site.Link { return list.With(site.Walled, site.Unverified) }

func isChallenged(link site.Link) bool { return link.Wall == page.WallChallenge }

// challengedAgain repeats a request, and names who challenges it, if anyone still does.
func challengedAgain(ctx context.Context, target *check.Target, url string) string {
	resp, err := target.Fetch(ctx, fetch.Request{URL: url, Partial: true, NoRedirect: true, Repeat: 1})
	if err != nil {
		return ""
	}
	return check.Challenger(resp)
}

func (r *run) judgeCharge(ctx context.Context, target *check.Target, charged []site.Link, out *check.Outcome) error {
	resp, err := target.Fetch(ctx, fetch.Request{URL: charged[0].URL, Partial: true})
	if err != nil {
		return err
	}
	at := evidence.Location{Resource: resp.URL}
	if terms := termsOf(resp); terms != "" {
		out.Report(rulePriced, at, "payment is asked on %s: %s", prose.Count(len(charged), "page"), terms)
		r.conclude(out, "agents must pay for pages")
	} else {
		out.Report(ruleUnpriced, at, "the answer is 402 Payment Required on %s, with no price that an agent can read", prose.Count(len(charged), "page"))
		r.conclude(out, "pages answer 402 with no price")
	}
	return nil
}

// termsOf says how a 402 asks to be paid, or returns "".
func termsOf(resp *fetch.Response) string {
	if price := resp.Header.Get("Crawler-Price"); price != "" {
		return prose.Name(price) + " a request (pay per crawl)"
	}
	decoded, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(resp.Header.Get("Payment-Required"), "=")) // what fails to decode fails to parse
	for _, text := range [...][]byte{decoded, resp.Body} {
		var offer struct {
			Version int               `json:"x402Version"`
			Accepts []json.RawMessage `json:"accepts"`
		}
		if json.Unmarshal(text, &offer) == nil && offer.Version > 0 && len(offer.Accepts) > 0 {
			return "by x402"
		}
	}
	for _, value := range resp.Header.Values("WWW-Authenticate") {
		if scheme, _, _ := strings.Cut(value, " "); strings.EqualFold(scheme, "Payment") {
			return "by the Payment authentication scheme"
		}
	}
	return ""
}

// judgeWellKnown tells a rule against dot files from a host that refuses whatever is missing.
func judgeWellKnown(ctx context.Context, target *check.Target, out *check.Outcome) {
	// The scan asks for this file in any case, so most sites are spared a request.
	manifests := actions.Paths()
	usual := manifests[slices.IndexFunc(manifests, func(path string) bool { return strings.HasPrefix(path, "/.well-known/") })]
	if resp, err := target.Fetch(ctx, fetch.Request{URL: usual, NoRedirect: true}); err != nil || resp.Status != http.StatusForbidden && resp.Status/100 != 3 {
		return
	}
	refuses := func(folder string) (refused, known bool) {
		doc, err := target.MadeUp(ctx, check.Resource{URL: folder + "any.json", Partial: true})
		return err == nil && doc.Status == http.StatusForbidden, err == nil
	}
	if inside, _ := refuses("/.well-known/"); !inside {
		return
	}
	if outside, known := refuses("/"); known && !outside {
		out.Report(ruleWellKnown, evidence.Location{Resource: target.URL() + "/.well-known/"}, "/.well-known is closed to everyone: a made-up path gets 403 there, and not elsewhere")
	}
}

// askByName asks for the home page as each of the six agents that robots.txt
// allows. A refusal counts if it comes twice, and a plain request still succeeds.
func (r *run) askByName(ctx context.Context, target *check.Target) (answers []answer, _ error) {
	home := site.NewGate(target).Home()
	if !target.Probing() || home == nil || home.Static {
		return nil, nil
	}
	for _, v := range xslices.Filter(r.verdicts, func(v verdict) bool { return answersPeople(v.Agent) && v.home }) {
		a := ask(ctx, target, home.URL, v.Agent, 0)
		if a.isRefused() {
			a = ask(ctx, target, home.URL, v.Agent, 1)
		}
		if a.err != nil && a.refusal() == "" {
			return nil, a.err
		}
		answers = append(answers, a)
	}
	if slices.ContainsFunc(answers, answer.isRefused) {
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
	out.Record(Names{xslices.Map(answers, func(a answer) NamedRequest {
		return NamedRequest{Agent: a.agent, Refused: a.isRefused(), Answer: cmp.Or(a.refusal(), "the page")}
	})})
	for _, alike := range xslices.GroupBy(xslices.Filter(answers, answer.isRefused), answer.refusal) {
		r.reportRefusal(alike, home, out)
	}
	return nil
}

func (r *run) reportRefusal(alike []answer, home *check.Document, out *check.Outcome) {
	tokens := prose.Join(xslices.Map(alike, func(a answer) string { return a.agent }), "and")
	switch a := alike[0]; {
	case a.resp != nil && a.resp.Status == http.StatusPaymentRequired && termsOf(a.resp) != "":
		out.Report(rulePriced, home, "payment is asked of %s: %s", tokens, termsOf(a.resp))
	case a.resp != nil && verifyingEdge(a.resp) != "":
		out.Report(ruleNameUnverified, home, "a request that names %s gets %s; %s can tell it from the real agent, which may still get in", tokens, a.refusal(), verifyingEdge(a.resp))
	default:
		out.Report(ruleNameRefused, home, "a request that names %s gets %s, though robots.txt allows it and a plain request succeeds", tokens, a.refusal())
		r.conclude(out, "the server refuses the names of %s", prose.Count(len(alike), "agent"))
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

func (a answer) isRefused() bool { return a.refusal() != "" }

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
