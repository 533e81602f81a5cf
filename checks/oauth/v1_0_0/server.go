package oauth

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/xslices"
)

const (
	codeGrant   = "authorization_code"
	noSuchGrant = "another grant"
)

func (r *run) validateServers(ctx context.Context, target *check.Target, out *check.Outcome) error {
	if len(r.servers) == 0 {
		out.NotApplicable()
		return nil
	}
	seen := &Servers{}
	out.Record(seen)
	var offered []string
	for _, s := range r.servers {
		about := s.describe()
		seen.Servers = append(seen.Servers, about)
		want := s.identifier
		if len(s.mentions) > 0 {
			want = s.mentions[0].identifier
		}
		if !hasIdentifier(out, s.Root, "issuer", want) {
			continue
		}
		offered = append(offered, about.Grants...)
		r.judgeIssuer(out, s)
		r.judgeFlow(out, s)
		judgeEndpoints(target, out, s)
		var openID []shape.Member
		if s.isOpenID() {
			openID = optional(shape.List(shape.String()),
				"subject_types_supported", "id_token_signing_alg_values_supported", "claims_supported")
		}
		if err := serverMembers.judge(ctx, out, s.Root, r.servesMCP(s), openID...); err != nil {
			return err
		}
	}
	if slices.Sort(offered); len(offered) > 0 && len(r.gates) == 0 {
		out.Conclude("declares %s", prose.List(slices.Compact(offered)))
	}
	return nil
}

func (r *run) servesMCP(s *metadata) bool {
	return slices.ContainsFunc(r.gates, func(g *gate) bool { return g.server == s })
}

func (s *metadata) describe() Server {
	methods := s.Root.Get("code_challenge_methods_supported")
	return Server{
		URL: s.Doc.URL, Issuer: prose.Name(s.Root.Get("issuer").Text()), Grants: s.grants(),
		S256:            slices.Contains(methods.Texts(), "S256") || methods.Text() == "S256",
		Registration:    s.Root.Get("registration_endpoint").Text() != "",
		ClientDocuments: s.Root.Get("client_id_metadata_document_supported").Bool(),
	}
}

// listedGrants returns the grants that s says it supports.
func (s *metadata) listedGrants() []string {
	listed := s.Root.Get("grant_types_supported")
	if listed.Text() != "" {
		return []string{listed.Text()}
	}
	if grants := firstTexts(listed); len(grants) > 0 {
		return grants
	}
	return []string{codeGrant, "implicit"}
}

// grants returns those by which a client could get its first token.
func (s *metadata) grants() []string {
	return slices.DeleteFunc(s.listedGrants(), func(grant string) bool { return s.lacks(grant) != "" })
}

// lacks says what s would need for a grant to give a token, or returns "".
func (s *metadata) lacks(grant string) string {
	missing := func(endpoints ...string) string {
		return prose.Join(xslices.Filter(endpoints, func(name string) bool { return s.Root.Get(name).Text() == "" }), "and")
	}
	switch responses := s.Root.Get("response_types_supported"); {
	case grant == codeGrant && responses.IsSet() && !offersResponse(responses, "code"):
		return cmp.Or(missing("authorization_endpoint", "token_endpoint"), `the response type "code"`)
	case grant == codeGrant:
		return missing("authorization_endpoint", "token_endpoint")
	case grant == "implicit" && !offersResponse(responses, "token"):
		return `the response type "token"`
	case grant == "implicit":
		return missing("authorization_endpoint")
	case grant == "client_credentials", grant == "password", strings.Contains(grant, ":"):
		return missing("token_endpoint")
	}
	return noSuchGrant
}

// offersResponse reports whether some response type, such as "code id_token", holds word.
func offersResponse(types tree.Node, word string) bool {
	return slices.ContainsFunc(append(firstTexts(types), types.Text()), func(t string) bool { return strings.Contains(t, word) })
}

func (r *run) judgeIssuer(out *check.Outcome, s *metadata) {
	at := s.Root.Get("issuer")
	issuer := at.Text()
	for _, m := range s.mentions {
		switch {
		case m.identifier == issuer, !m.at.Exists() && m.identifier+"/" == issuer:
		case strings.TrimSuffix(m.identifier, "/") == strings.TrimSuffix(issuer, "/"):
			out.Report(ruleInexactIssuer.WithFix("Write %q.", issuer).WithEdit(m.at, strconv.Quote(issuer)), m.at,
				"the server is named %q but calls itself %q, and some clients stop at the slash", m.identifier, issuer)
		case m.at.Exists():
			out.Report(ruleWrongIssuer.WithFix("Write %q here, or list %q in authorization_servers and serve this metadata at %s.", m.identifier, issuer, serverURLs(issuer)[0]), at,
				"issuer is %q, but the resource names the server %q, so clients stop", issuer, m.identifier)
		default:
			out.Report(ruleWrongIssuer.WithFix("Write %q here, or publish resource metadata that lists %q in authorization_servers.", m.identifier, issuer), at,
				"issuer is %q, but without resource metadata clients expect %q, so they stop", issuer, m.identifier)
		}
	}
	// A copy of a server that a resource names serves the clients of 2025-03-26.
	_, named := r.issuers[issuer]
	bare := strings.TrimSuffix(issuer, "/")
	if s.identifier != "" && len(s.mentions) == 0 && !named && bare != s.identifier && !slices.Contains(serverURLs(issuer), s.Doc.URL) {
		rule := ruleInexactIssuer.WithFix("Write %q, or name %q in the authorization_servers of %s.", s.identifier, issuer, resourcePath)
		out.Report(rule, at, "issuer is %q, but a client that looks here expects %s", issuer, s.identifier)
	}
}

func (r *run) judgeFlow(out *check.Outcome, s *metadata) {
	root := s.Root
	if len(s.grants()) > 0 {
		if !root.Get("response_types_supported").Exists() && !r.servesMCP(s) {
			out.Report(ruleForm.WithFix(`Add it, with "code" if there is an authorization endpoint.`), root, "the metadata has no response_types_supported, which is required")
		}
		return
	}
	keysOnly := root.Get("jwks_uri").Text() != "" && root.Get("token_endpoint").Text() == "" && !root.Get("grant_types_supported").Exists()
	shadowed := slices.ContainsFunc(r.servers, func(other *metadata) bool {
		return !other.isOpenID() && other.Root.Get("issuer").Text() == root.Get("issuer").Text() && len(other.grants()) > 0
	})
	listed := s.listedGrants()
	grant := listed[max(0, slices.IndexFunc(listed, func(g string) bool { return g != "refresh_token" }))]
	switch at := root.Get("grant_types_supported"); {
	case s.isOpenID() && len(s.mentions) == 0 && (keysOnly || shadowed):
		out.Report(ruleForm, root, "the OpenID file offers no way to sign in, so it serves only to check tokens")
	case at.Len() == 0 && at.Text() == "":
		out.Report(ruleNoFlow.WithFix("Add %s. If the site has no OAuth, remove the file.", s.lacks(grant)), root, "no token can be had: the default grant, %s, lacks %s", grant, s.lacks(grant))
	case s.lacks(grant) == noSuchGrant:
		fix := new(prose.Speller).Hint(grant, slices.Values([]string{codeGrant, "client_credentials"}), ruleNoFlow.Fix)
		out.Report(ruleNoFlow.WithFix("%s", fix), at, "no token can be had: %s names no grant that gives a first one", prose.List(listed))
	default:
		out.Report(ruleNoFlow.WithFix("Add %s. If the site has no OAuth, remove the file.", s.lacks(grant)), at, "no token can be had: the grant %q lacks %s", grant, s.lacks(grant))
	}
}

// judgeEndpoints gives one finding for both, as one wrong base URL spoils both.
func judgeEndpoints(target *check.Target, out *check.Outcome, s *metadata) {
	atHome := target.Local() || weburl.IsLocal(target.URL())
	bad := slices.DeleteFunc([]string{"authorization_endpoint", "token_endpoint"}, func(name string) bool {
		url := s.Root.Get(name).Text()
		_, err := weburl.Parse(url)
		return url == "" || err == nil && (weburl.IsLocal(url) && atHome || !weburl.IsLocal(url) && weburl.IsHTTPS(url))
	})
	if len(bad) == 0 {
		return
	}
	at, rule := s.Root.Get(bad[0]), ruleInsecure
	if u, err := weburl.Resolve(s.Root.Get("issuer").Text(), at.Text()); err == nil && !weburl.IsLocal(u.String()) {
		u.Scheme = "https"
		rule = rule.WithFix("Write %q.", u.String())
	}
	out.Report(rule, at, "%s must be a public https URL, which %q is not", prose.Join(bad, "and"), at.Text())
}
