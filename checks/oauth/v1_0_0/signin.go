package oauth

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch/weburl"
)

// validateSignIn makes MCP's demands of the chains from a 401. Where one broke
// earlier, that step has said so.
func (r *run) validateSignIn(_ context.Context, _ *check.Target, out *check.Outcome) error {
	var seen SignIn
	judged := 0
	for _, g := range r.gates {
		chain := Chain{Endpoint: g.endpoint.URL}
		if g.resource != nil {
			chain.Resource = g.resource.doc.URL
			judgeNamesServer(out, g.resource.root)
		}
		if s := g.server; s != nil {
			chain.Server = s.doc.URL
			if weburl.IsAbsolute(s.root.Get("issuer").Text()) && len(s.grants()) > 0 {
				judged++
				judgeForMCP(out, s)
			}
		}
		seen.Chains = append(seen.Chains, chain)
	}
	if len(seen.Chains) > 0 {
		out.Record(seen)
	}
	if judged == 0 {
		out.NotApplicable()
	} else {
		out.Conclude("the MCP server's 401 leads to its authorization server")
	}
	return nil
}

func judgeNamesServer(out *check.Outcome, root tree.Node) {
	servers := root.Get("authorization_servers")
	if weburl.IsAbsolute(root.Get("resource").Text()) && !servers.Index(0).Exists() {
		out.Report(ruleNoSignIn.WithFix(`Write "authorization_servers": [%q].`, cmp.Or(servers.Text(), "https://…")), servers, "the resource has no list of authorization servers, so an MCP client cannot sign in")
	}
}

func judgeForMCP(out *check.Outcome, s *server) {
	about, methods := s.describe(), s.root.Get("code_challenge_methods_supported")
	const supportPKCE = `Support PKCE, and write "code_challenge_methods_supported": ["S256"].`
	switch {
	case !slices.Contains(about.Grants, codeGrant):
		out.Report(ruleNoSignIn.WithFix(`Offer the grant %q, with an authorization_endpoint and the response type "code".`, codeGrant), s.root.Get("grant_types_supported"),
			"the server does not offer the authorization code flow, by which MCP clients sign in")
		return
	case !methods.IsSet():
		out.Report(ruleSomeClients.WithFix(supportPKCE), s.root, "the metadata does not say that PKCE is supported, so clients that follow the specification stop, as the Go SDK does")
	case !about.S256:
		out.Report(ruleNoSignIn.WithFix(supportPKCE), methods, "the server does not offer PKCE with S256, so MCP clients stop")
	}
	demanded := []string{"response_types_supported"}
	if s.openID {
		demanded = append(demanded, "jwks_uri", "subject_types_supported", "id_token_signing_alg_values_supported")
	}
	if lacking := slices.DeleteFunc(demanded, func(name string) bool { return s.root.Get(name).Exists() }); len(lacking) > 0 {
		names := strings.Join(lacking, ", ")
		out.Report(ruleSomeClients.WithFix("Add %s.", names), s.root, "the TypeScript clients reject the metadata for want of %s", names)
	}
	if !about.Registration && !about.ClientDocuments {
		out.Report(ruleNoRegistration, s.root, "the server offers neither registration nor client metadata documents, so only clients that were arranged beforehand can sign in")
	}
}
