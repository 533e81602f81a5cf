package agentsjson

import (
	"slices"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/openapi"
)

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
	name := func() string { return prose.Name(f.name) }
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
