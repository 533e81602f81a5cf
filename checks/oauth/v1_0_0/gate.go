package oauth

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/mcp"
	"github.com/agentready/agentready/internal/lazy"
	"github.com/agentready/agentready/internal/xslices"
)

// maxEndpoints is the most MCP endpoints that are tried.
const maxEndpoints = 5

// traceEndpoints finds the metadata of the site's MCP endpoints, and reports
// whether any asks for OAuth.
func (t tracer) traceEndpoints(ctx context.Context) (promised bool) {
	for _, e := range xslices.Take(mcp.Find(ctx, t.target).Endpoints, maxEndpoints) {
		if e.Obstacle != "" || !e.Own {
			continue
		}
		reply, err := e.Knock(ctx, t.target)
		if err == nil && t.target.Probing() && reply.Status != http.StatusUnauthorized && !reply.Static {
			reply, err = e.Session(t.target).Discover(ctx) // many guard only POST
		}
		if err == nil && reply.Status == http.StatusUnauthorized && check.Challenger(reply.Response) == "" {
			promised = t.traceGate(ctx, &gate{endpoint: e, reply: reply}) || promised
		} else if err == nil || fetch.Unseen(err) {
			if a := t.first(ctx, resourceURLs(e.URL)[0]); a.Found() {
				add(&t.resources, a, e.URL)
			}
		}
		t.out.Incomplete(err)
	}
	return promised
}

// traceGate finds g's resource or, without one, its server. It reports whether
// the endpoint is to be taken to use OAuth.
func (t tracer) traceGate(ctx context.Context, g *gate) bool {
	e, urls := g.endpoint, resourceURLs(g.reply.URL)
	named := challengeParameter(g.reply.Header, "resource_metadata")
	if _, err := weburl.Parse(named); err == nil {
		urls, g.pointed = []string{named}, true
	} else if named != "" {
		t.out.Report(ruleBadChallenge.WithFix("Send resource_metadata=%q.", urls[0]), e.At, "the 401 of %s gives %q as its resource_metadata, which is no absolute URL", e.URL, named)
	}
	a := t.first(ctx, urls...)
	switch {
	case a.Found():
		if g.resource = add(&t.resources, a, e.URL); g.pointed && !isPlainBearer(g.reply.Header) && !t.isGuessable(ctx, g) {
			t.out.Report(ruleBadChallenge.WithFix("Begin the header with: Bearer resource_metadata=%q.", named), e.At,
				"the TypeScript client 1.32 reads resource_metadata only from a challenge that begins with the scheme Bearer, "+
					"so the 401 of %s leads it nowhere", e.URL)
		}
	case g.pointed || !isMissing(a.Err):
		t.reportMiss(a, e.At, found.BrokenLink.WithFix("Serve the metadata at %s, to clients without a token, or correct the WWW-Authenticate header.", a.URL),
			"the resource that the 401 of "+e.URL+" points to")
	default:
		return t.traceBareGate(ctx, g, named != "")
	}
	t.gates = append(t.gates, g)
	return true
}

// isPlainBearer reports whether the TypeScript clients find resource_metadata in a challenge.
func isPlainBearer(header http.Header) bool {
	challenge := strings.Join(header.Values("WWW-Authenticate"), ", ")
	scheme, _, _ := strings.Cut(challenge, " ")
	return strings.EqualFold(scheme, "Bearer") && strings.Contains(challenge, "resource_metadata=")
}

// isGuessable reports whether a client that ignores the challenge comes to the same server.
func (t tracer) isGuessable(ctx context.Context, g *gate) bool {
	if a := t.first(ctx, resourceURLs(g.reply.URL)...); !isMissing(a.Err) {
		return true
	}
	issuer := g.resource.Root.Get("authorization_servers").Index(0).Text()
	return strings.TrimSuffix(issuer, "/") == weburl.Origin(g.reply.URL)
}

// traceBareGate does as clients do when there is no resource metadata: they take
// the endpoint's origin for the issuer, as revision 2025-03-26 had it.
func (t tracer) traceBareGate(ctx context.Context, g *gate, reported bool) bool {
	e, origin := g.endpoint, weburl.Origin(g.endpoint.URL)
	publish := fmt.Sprintf(`Serve {"resource": %q, "authorization_servers": […]} at %s.`, e.URL, resourceURLs(e.URL)[0])
	switch a := t.first(ctx, serverURLs(origin)...); {
	case a.Found():
		g.server = add(&t.servers, a, "")
		g.server.mentions = append(g.server.mentions, mention{identifier: origin})
		t.gates = append(t.gates, g)
		t.out.Report(ruleForm.WithFix("%s", publish), e.At, "%s has no resource metadata, so clients must guess that its origin is the issuer", e.URL)
	case !isMissing(a.Err):
		t.reportMiss(a, e.At, found.BrokenLink, origin)
	case reported:
	case e.Keyed:
		t.out.Report(ruleKeyOnly, e.At, "%s takes a key that a person must supply, and offers no OAuth", e.URL)
		return false
	default:
		t.out.Report(ruleUndiscoverable.WithFix("%s If it takes an API key, declare the header in the card.", publish), e.At,
			"%s answers 401, and no metadata says how to sign in", e.URL)
	}
	return true
}

var parameter = lazy.Regexp(`(?s)([^ \t,=]*)[ \t]*=[ \t]*(?:"((?:[^"\\]|\\.?)*)"?|([^, ]*))`)

// challengeParameter returns the first value that WWW-Authenticate gives a
// parameter (RFC 9110, section 11.2). Like the clients, it takes an unquoted URL.
func challengeParameter(header http.Header, name string) string {
	for _, match := range parameter().FindAllStringSubmatch(strings.Join(header.Values("WWW-Authenticate"), ","), -1) {
		if strings.EqualFold(match[1], name) {
			return regexp.MustCompile(`(?s)\\(.)`).ReplaceAllString(match[2], "$1") + match[3]
		}
	}
	return ""
}

// validateSignIn makes MCP's demands of the chains from a 401. Where one broke
// earlier, that step has said so.
func (r *run) validateSignIn(_ context.Context, _ *check.Target, out *check.Outcome) error {
	var seen SignIn
	judged := 0
	for _, g := range r.gates {
		chain := Chain{Endpoint: g.endpoint.URL}
		if g.resource != nil {
			chain.Resource = g.resource.Doc.URL
			judgeNamesServer(out, g.resource.Root)
		}
		if s := g.server; s != nil {
			chain.Server = s.Doc.URL
			if weburl.IsAbsolute(s.Root.Get("issuer").Text()) && len(s.grants()) > 0 {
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

func judgeForMCP(out *check.Outcome, s *metadata) {
	about, methods := s.describe(), s.Root.Get("code_challenge_methods_supported")
	const supportPKCE = `Support PKCE, and write "code_challenge_methods_supported": ["S256"].`
	switch {
	case !slices.Contains(about.Grants, codeGrant):
		out.Report(ruleNoSignIn.WithFix(`Offer the grant %q, with an authorization_endpoint and the response type "code".`, codeGrant), s.Root.Get("grant_types_supported"),
			"the server does not offer the authorization code flow, by which MCP clients sign in")
		return
	case !methods.IsSet():
		out.Report(ruleSomeClients.WithFix(supportPKCE), s.Root, "the metadata does not say that PKCE is supported, so clients that follow the specification stop, as the Go SDK does")
	case !about.S256:
		out.Report(ruleNoSignIn.WithFix(supportPKCE), methods, "the server does not offer PKCE with S256, so MCP clients stop")
	}
	demanded := []string{"response_types_supported"}
	if s.isOpenID() {
		demanded = append(demanded, "jwks_uri", "subject_types_supported", "id_token_signing_alg_values_supported")
	}
	if lacking := slices.DeleteFunc(demanded, func(name string) bool { return s.Root.Get(name).Exists() }); len(lacking) > 0 {
		names := strings.Join(lacking, ", ")
		out.Report(ruleSomeClients.WithFix("Add %s.", names), s.Root, "the TypeScript clients reject the metadata for want of %s", names)
	}
	if !about.Registration && !about.ClientDocuments {
		out.Report(ruleNoRegistration, s.Root, "the server offers neither registration nor client metadata documents, so only clients that were arranged beforehand can sign in")
	}
}
