package agentsjson

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/formats/openapi"
	"github.com/agentready/agentready/internal/formats/schema"
)

func (r *run) reviewSecurity(ctx context.Context, target *check.Target, out *check.Outcome) {
	seen := &Security{Secrets: SecretSummary{r.secrets.strings, len(r.secrets.found), slices.Sorted(maps.Keys(r.secrets.kinds))}}
	out.Record(seen)
	r.secrets.report(out)

	j := newAuthJudge(r, out, seen)
	j.always = j.judgeHolder(r.root)
	if !slices.ContainsFunc(r.sources, func(s *source) bool { return s.inline }) { // or they are a source's, judged only if used
		j.judgeHolder(r.root.Get("components"))
	}
	for _, s := range r.sources {
		if !s.inline {
			s.need = j.judgeHolder(s.node)
		}
	}
	for i := 0; i < len(r.flows) && ctx.Err() == nil; i++ {
		j.judgeFlow(r.flows[i])
	}
	r.judgeURLs(out)
	out.Conclude("agents.json describes %s", prose.Count(len(r.flows), "flow"))
	r.judgeRemotes(out, target, seen)
}

// judgeFlow says what running a flow would take, each at the first action that needs it.
func (j *authJudge) judgeFlow(f *flow) {
	var met need
	for _, a := range f.actions {
		fresh := (j.needOf(a) | paymentOf(f.node)) &^ met
		met |= fresh
		if fresh&needsWrite != 0 {
			j.seen.SideEffectFlows = listed(j.seen.SideEffectFlows, prose.Name(f.name))
			j.out.Report(ruleFlowSideEffects, a.node, "flow %s may change state: it calls %s %s", f.quoted(), a.operation.method, a.operation.path)
		}
		if fresh&needsCredentials != 0 {
			j.seen.CredentialFlows = listed(j.seen.CredentialFlows, prose.Name(f.name))
			j.out.Report(ruleFlowNeedsCredentials, a.node, "flow %s needs credentials for action %s", f.quoted(), a.quoted())
		}
		if fresh&needsPayment != 0 {
			j.seen.PaymentFlows = listed(j.seen.PaymentFlows, prose.Name(f.name))
			j.out.Report(ruleFlowNeedsPayment, a.node, "flow %s may need payment for action %s", f.quoted(), a.quoted())
		}
	}
}

func (j *authJudge) needOf(a *action) need {
	op := a.called()
	own := paymentOf(a.node) | needsWrite.when(!slices.Contains([]string{"GET", "HEAD", "OPTIONS", ""}, op.method))
	if op.model == nil {
		return own | j.always | cmp.Or(a.source, new(source)).need
	}
	if _, known := j.calls[op]; !known {
		security := op.source.api.Security(op.model.Entry)
		public := security.Kind() == tree.Array && security.Len() == 0
		takesCredential := slices.ContainsFunc(op.model.Parameters, func(p openapi.Parameter) bool {
			return p.Required && p.In != "path" && isCredentialName(p.Name)
		})
		charges := slices.ContainsFunc(op.model.Responses, func(r openapi.Response) bool { return r.Status == "402" })
		j.calls[op] = j.judgeRequirements(security, op.source) | (j.always | op.source.need).when(!public) |
			needsCredentials.when(takesCredential) | needsPayment.when(charges) | paymentOf(op.model.Node)
	}
	return own | j.calls[op]
}

// paymentOf returns the need that a payment extension of n states.
func paymentOf(n tree.Node) need {
	return needsPayment.when(slices.ContainsFunc([]string{
		"x-payment", "x-payments", "x-payment-info", "x-payment-required", "x-402", "x-x402", "x402", "x-l402",
		"x-price", "x-pricing", "payment", "paymentRequired", "payment_required",
	}, func(name string) bool { return switchedOn(n.Get(name)) }))
}

// A secretScan searches every name and string of a document for credentials, and passes
// each to redact.
type secretScan struct {
	strings int
	found   []schema.Problem
	kinds   map[string]bool
	redact  func(string)
}

func (s *secretScan) report(out *check.Outcome) {
	for _, found := range s.found {
		found.Report(out, ruleSecretExposed)
	}
}

// value searches n, which is the value of something called name.
func (s *secretScan) value(ctx context.Context, n tree.Node, name string) {
	if ctx.Err() != nil {
		return
	}
	switch n.Kind() {
	case tree.String:
		s.text(n, name)
	case tree.Array:
		for _, item := range n.Items() {
			s.value(ctx, item, name)
		}
	case tree.Object:
		subject, paging := subjectOf(n, name), isAboutPaging(prose.Name(name)+" "+prose.Name(n.Get("description").Text()))
		for key, member := range n.Members() {
			if s.text(member.Key(), ""); slices.Contains([]string{"value", "default", "example", "examples", "const", "enum"}, key) {
				key = subject
			} else if key == "key" && isAuthName(name) {
				key = "api_key"
			}
			if paging && key == "token" { // a cursor
				key = ""
			}
			s.value(ctx, member, key)
		}
	default:
	}
}

func isAboutPaging(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"cursor", "pagin", "paging", "next page", "continuation"}, func(word string) bool { return strings.Contains(text, word) })
}

// subjectOf returns the name of what an object describes, so that its value,
// default or example is judged by that name: a parameter's, the end of an
// override's path, or the object's own key.
func subjectOf(n tree.Node, key string) string {
	if path := n.Get("fieldPath").Text(); path != "" {
		return path[strings.LastIndexByte(path, '.')+1:]
	}
	if kind := prose.Fold(n.Get("type").Text()); kind == "apikey" || kind == "bearer" || kind == "http" || isAuthName(key) {
		return "api_key"
	}
	if name := n.Get("name").Text(); name != "" {
		return name
	}
	return key
}

func (s *secretScan) text(n tree.Node, name string) {
	s.strings++
	text := n.Text()
	if strings.HasPrefix(text, "eyJ") && isAboutPaging(prose.Name(name)) { // a signed cursor
		return
	}
	for _, m := range check.Secrets(name, text) {
		s.redact(m.Value)
		s.kinds[m.Kind] = true
		s.found = append(s.found, schema.Problem{At: n, Message: "a secret is published here (" + m.Kind + ")"})
	}
}

func (r *run) judgeURLs(out *check.Outcome) {
	for _, bad := range r.badURLs {
		out.Report(ruleInvalidURL, bad.At, "%s", bad.Message)
	}
	for _, server := range r.root.Get("servers").Items() {
		judgeURL(out, server.Get("url"))
	}
	for value := range r.root.Get("info").Walk() {
		if value.Kind() == tree.String {
			judgeNamedURL(out, value.Key().Text(), value)
		}
	}
	judgeMembers := func(holder, except tree.Node) {
		for name, value := range holder.Members() {
			if value != except {
				judgeNamedURL(out, name, value)
			}
		}
	}
	judgeMembers(r.root, tree.Node{})
	for _, s := range r.sources {
		if !s.inline {
			judgeMembers(s.node, s.ref)
		}
	}
	for _, f := range r.flows {
		judgeMembers(f.node, tree.Node{})
	}
	for _, a := range r.allActions {
		judgeMembers(a.node, first(a.node, "endpoint", "path", "url"))
		if err := urlError(a.path); err != nil {
			out.Report(ruleInvalidURL, a.callee.at, "the endpoint %q is not usable: %v", a.path, err)
		}
	}
}

// judgeNamedURL judges a member if its name says that it is a URL, or documentation
// that has one. An address for people may be of mail or a telephone.
func judgeNamedURL(out *check.Outcome, name string, value tree.Node) {
	scheme, _, _ := strings.Cut(value.Text(), ":")
	switch folded := prose.Fold(name); {
	case strings.HasPrefix(name, "x-"), folded != "baseurl" && (scheme == "mailto" || scheme == "tel"):
	case folded == "externaldocs":
		judgeURL(out, value.Get("url"))
	case (folded == "issuer" || strings.HasSuffix(folded, "endpoint")) && strings.Contains(value.Text(), " "): // a name, or "POST /path"
	case isURLName(name):
		judgeURL(out, value)
	}
}

// judgeURL reports whether a value, if it is a string, is a usable URL.
func judgeURL(out *check.Outcome, value tree.Node) bool {
	err := urlError(value.Text())
	if text := strings.TrimSpace(value.Text()); err == nil && strings.Contains(text, " ") && !strings.ContainsAny(text, "/{") {
		err = errors.New("it is words, not an address")
	}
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
	for _, s := range r.sources {
		if s.url != "" {
			remotes = append(remotes, schema.Remote{At: s.ref, URL: s.url})
		}
	}
	done := map[string]bool{}
	for _, remote := range append(remotes, r.schemas.Remotes...) {
		if done[remote.URL] {
			continue
		}
		done[remote.URL] = true
		crosses := !target.Local() && !weburl.SameOrigin(remote.URL, r.doc.URL) && !weburl.SameOrigin(remote.URL, target.URL())
		seen.RemoteReferences = listed(seen.RemoteReferences, RemoteReference{remote.URL, crosses})
		// A source's own files cross no further than the source did.
		if crosses && !weburl.SameOrigin(remote.URL, remote.At.Resource()) {
			out.Report(ruleCrossOriginReference, remote.At, "this is read from another origin, %s", weburl.Origin(remote.URL))
		}
	}
}
