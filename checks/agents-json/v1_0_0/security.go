package agentsjson

import (
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/openapi"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/schema"
	"github.com/agentready/agentready/internal/weburl"
)

func (r *run) reviewSecurity(ctx context.Context, target *check.Target, out *check.Outcome) {
	c := r.contract
	seen := &Security{Secrets: SecretSummary{StringsScanned: r.secrets.strings, Found: len(r.secrets.found)}}
	out.Record(seen)
	for _, found := range r.secrets.found {
		out.Report(ruleSecretExposed, found.at, "a secret is published here (%s)", found.kind)
		if !slices.Contains(seen.Secrets.Kinds, found.kind) {
			seen.Secrets.Kinds = append(seen.Secrets.Kinds, found.kind)
		}
	}
	slices.Sort(seen.Secrets.Kinds)

	j := needJudge{authJudge: newAuthJudge(r, out, seen), ofSource: map[*source]need{}, ofOperation: map[*operation]need{}}
	j.always = j.judgeHolder(c.root)
	for _, s := range c.sources {
		if !s.inline {
			j.ofSource[s] = j.judgeHolder(s.node)
		}
	}
	for i := 0; i < len(c.flows) && ctx.Err() == nil; i++ {
		j.judgeFlow(c.flows[i])
	}
	r.judgeURLs(out)
	r.judgeRemotes(out, target, seen)
}

func (r *run) judgeURLs(out *check.Outcome) {
	for _, bad := range r.badURLs {
		out.Report(ruleInvalidURL, bad.At, "%s", bad.Message)
	}
	root := r.contract.root
	judgeURL(out, first(root, "baseUrl", "base_url", "baseURL"))
	judgeURL(out, root.Get("url"))
	for _, server := range root.Get("servers").Items() {
		judgeURL(out, server.Get("url"))
	}
	for value := range root.Get("info").Walk() {
		if name := value.Key().Text(); isURLName(name) && !strings.HasPrefix(value.Text(), "mailto:") {
			judgeURL(out, value)
		}
	}
	for a := range r.contract.allActions() {
		if err := urlError(a.path); err != nil {
			out.Report(ruleInvalidURL, a.callee.at, "the endpoint %q is not usable: %v", a.path, err)
		}
	}
}

// judgeURL reports whether a value, if it is a string, is a usable URL.
func judgeURL(out *check.Outcome, value tree.Node) bool {
	err := urlError(value.Text())
	if err != nil {
		out.Report(ruleInvalidURL, value, "the URL %q is not usable: %v", value.Text(), err)
	}
	return err == nil
}

// urlError judges a URL template only up to its first variable.
func urlError(text string) error {
	if head, _, templated := strings.Cut(text, "{"); templated {
		scheme, _, absolute := strings.Cut(head, "://")
		if text = ""; absolute {
			text = scheme + "://host"
		}
	}
	_, err := weburl.ParseReference(text)
	return err
}

// judgeRemotes lists the other documents in use. A local file has no origin
// yet, so nothing is known to cross it.
func (r *run) judgeRemotes(out *check.Outcome, target *check.Target, seen *Security) {
	var remotes []schema.Remote
	for _, s := range r.contract.sources {
		if s.url != "" {
			remotes = append(remotes, schema.Remote{At: s.ref, URL: s.url})
		}
	}
	done := map[string]bool{}
	for _, remote := range append(remotes, r.schemas.Remotes()...) {
		if done[remote.URL] {
			continue
		}
		done[remote.URL] = true
		crosses := !target.Local() && !weburl.SameOrigin(remote.URL, r.doc.URL) && !weburl.SameOrigin(remote.URL, target.URL())
		seen.RemoteReferences = listed(seen.RemoteReferences, func() RemoteReference { return RemoteReference{remote.URL, crosses} })
		// A source's own files cross no further than the source did.
		if crosses && !weburl.SameOrigin(remote.URL, remote.At.Resource()) {
			out.Report(ruleCrossOriginReference, remote.At, "this is read from another origin, %s", weburl.Origin(remote.URL))
		}
	}
}

// A needJudge says what running each flow would take.
type needJudge struct {
	*authJudge
	always      need
	ofSource    map[*source]need
	ofOperation map[*operation]need
}

func (j needJudge) judgeFlow(f *flow) {
	var writes, credentials, pays *action
	for _, a := range slices.Backward(f.actions) {
		n := j.needOf(a)
		if n.credentials {
			credentials = a
		}
		if n.payment || mentionsPayment(f.node) {
			pays = a
		}
		if op := a.operation; op != nil && !slices.Contains([]string{"GET", "HEAD", "OPTIONS", ""}, op.method) {
			writes = a
		}
	}
	name := func() string { return plain.Name(f.name) }
	if writes != nil {
		j.seen.SideEffectFlows = listed(j.seen.SideEffectFlows, name)
		j.out.Report(ruleFlowSideEffects, writes.node, "flow %s may change state: it calls %s %s", f.quoted(), writes.operation.method, writes.operation.path)
	}
	if credentials != nil {
		j.seen.CredentialFlows = listed(j.seen.CredentialFlows, name)
		j.out.Report(ruleFlowNeedsCredentials, credentials.node, "flow %s needs credentials for action %s", f.quoted(), credentials.quoted())
	}
	if pays != nil {
		j.seen.PaymentFlows = listed(j.seen.PaymentFlows, name)
		j.out.Report(ruleFlowNeedsPayment, pays.node, "flow %s may need payment for action %s", f.quoted(), pays.quoted())
	}
}

func (j needJudge) needOf(a *action) need {
	n := need{payment: mentionsPayment(a.node)}
	op := a.operation
	if op == nil || op.model == nil {
		return n.or(j.always).or(j.ofSource[a.source])
	}
	own, known := j.ofOperation[op]
	if !known {
		security := op.source.api.Security(op.model.Entry)
		own = j.judgeRequirements(security, op.source)
		if public := security.Kind() == tree.Array && security.Len() == 0; !public {
			own = own.or(j.always).or(j.ofSource[op.source])
		}
		own = own.or(need{
			credentials: slices.ContainsFunc(op.model.Parameters, func(p openapi.Parameter) bool {
				return p.Required && p.In != "path" && isCredentialName(p.Name)
			}),
			payment: mentionsPayment(op.model.Node) ||
				slices.ContainsFunc(op.model.Responses, func(r openapi.Response) bool { return r.Status == "402" }),
		})
		j.ofOperation[op] = own
	}
	return n.or(own)
}

// mentionsPayment reports whether n has a payment extension.
func mentionsPayment(n tree.Node) bool {
	return slices.ContainsFunc([]string{
		"x-payment", "x-payments", "x-payment-info", "x-payment-required", "x-402", "x-x402", "x402", "x-l402",
		"x-price", "x-pricing", "payment", "paymentRequired", "payment_required",
	}, func(name string) bool { return switchedOn(n.Get(name)) })
}
