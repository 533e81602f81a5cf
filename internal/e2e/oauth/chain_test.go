// Package oauth holds the verdicts of the oauth check to how far the official MCP
// clients get in signing in.
package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/agentready/agentready/check/checktest"
	oauth "github.com/agentready/agentready/checks/oauth/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/e2e/node"
)

const (
	rootResource = "/.well-known/oauth-protected-resource"
	rootServer   = "/.well-known/oauth-authorization-server"
	rootOpenID   = "/.well-known/openid-configuration"
)

// A chain is an MCP server behind the Go SDK's middleware, and its metadata. An @
// stands for its origin.
type chain struct {
	pointer, resourceAt, serverAt, mediaType string
	resource, server                         map[string]any
}

func soundChain() *chain {
	return &chain{
		pointer: "@" + rootResource + "/mcp", resourceAt: rootResource + "/mcp", serverAt: rootServer + "/realm", mediaType: "application/json",
		resource: map[string]any{"resource": "@/mcp", "authorization_servers": []string{"@/realm"}},
		server: map[string]any{
			"issuer": "@/realm", "authorization_endpoint": "@/oauth/authorize", "token_endpoint": "@/oauth/token", "registration_endpoint": "@/oauth/register",
			"response_types_supported": []string{"code"}, "code_challenge_methods_supported": []string{"S256"},
			"jwks_uri": "@/keys", "subject_types_supported": []string{"public"}, "id_token_signing_alg_values_supported": []string{"RS256"},
		},
	}
}

func (c *chain) serve(t *testing.T) (origin string) {
	mux := http.NewServeMux()
	site := httptest.NewServer(mux)
	t.Cleanup(site.Close)
	publish := func(path, mediaType string, v any) {
		text, _ := json.Marshal(v)
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", mediaType)
			_, _ = io.WriteString(w, strings.ReplaceAll(string(text), "@", site.URL))
		})
	}
	publish("/.well-known/mcp.json", "application/json", map[string]any{"name": "tides", "endpoint": "@/mcp"})
	publish("/oauth/register", "application/json", map[string]any{"client_id": "test", "redirect_uris": []string{"http://127.0.0.1/callback"}})
	publish(c.resourceAt, c.mediaType, c.resource)
	publish(c.serverAt, c.mediaType, c.server)
	server := sdk.NewServer(&sdk.Implementation{Name: "tides", Version: "1"}, nil)
	refuse := func(context.Context, string, *http.Request) (*auth.TokenInfo, error) {
		return nil, auth.ErrInvalidToken
	}
	guard := auth.RequireBearerToken(refuse, &auth.RequireBearerTokenOptions{ResourceMetadataURL: strings.ReplaceAll(c.pointer, "@", site.URL)})
	mux.Handle("/mcp", guard(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)))
	return site.URL
}

// goSignsIn reports whether the Go client would send its user to sign in.
func goSignsIn(t *testing.T, endpoint string) (reached bool) {
	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{RedirectURIs: []string{"http://127.0.0.1/callback"}}},
		AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			reached = strings.HasPrefix(args.URL, strings.TrimSuffix(endpoint, "/mcp")+"/oauth/authorize?")
			return nil, errors.New("that is far enough")
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	if _, err := client.Connect(t.Context(), &sdk.StreamableClientTransport{Endpoint: endpoint, OAuthHandler: handler}, nil); err == nil {
		t.Error("the client connected without a token")
	}
	return reached
}

func inServer(name string, value any) func(*chain) { return func(c *chain) { c.server[name] = value } }

func inResource(name string, value any) func(*chain) {
	return func(c *chain) { c.resource[name] = value }
}

func without(name string) func(*chain) {
	return func(c *chain) { delete(c.server, name); delete(c.resource, name) }
}

func atRoot(c *chain) {
	c.serverAt, c.server["issuer"], c.resource["authorization_servers"] = rootServer, "@", []string{"@"}
}

var changes = []struct {
	name   string
	change func(*chain)
	// differs is our status where it is not the clients', for the reason beside it.
	differs evidence.Status
}{
	{name: "sound", change: func(*chain) {}},
	{name: "issuer at the root", change: atRoot},
	{name: "no pointer", change: func(c *chain) { c.pointer = "" }},
	{name: "pointer to a path of its own", change: func(c *chain) { c.pointer, c.resourceAt = "@/meta", "/meta" }},
	{name: "origin as the resource, at the root", change: func(c *chain) { c.pointer, c.resourceAt, c.resource["resource"] = "", rootResource, "@" }},
	{name: "pointer to the root", change: func(c *chain) { c.pointer, c.resourceAt = "@"+rootResource, rootResource }},
	{name: "endpoint as the resource, at the root, no pointer", change: func(c *chain) { c.pointer, c.resourceAt = "", rootResource }},
	{name: "OpenID, inserted", change: func(c *chain) { c.serverAt = rootOpenID + "/realm" }},
	{name: "OpenID, appended", change: func(c *chain) { c.serverAt = "/realm" + rootOpenID }},
	{name: "OpenID without keys", change: func(c *chain) { c.serverAt = "/realm" + rootOpenID; delete(c.server, "jwks_uri") }},
	{name: "RFC 8414, appended", change: func(c *chain) { c.serverAt = "/realm" + rootServer }},
	{name: "no resource metadata", change: func(c *chain) { atRoot(c); c.pointer, c.resourceAt = "", "/none" }},
	{name: "dead pointer", change: func(c *chain) { c.resourceAt = "/none" }},
	{name: "dead server", change: func(c *chain) { c.serverAt = "/none" }},
	{name: "text/plain", change: func(c *chain) { c.mediaType = "text/plain" }},
	{name: "origin as the resource", change: inResource("resource", "@")},
	{name: "resource with a slash", change: inResource("resource", "@/mcp/")},
	{name: "another resource", change: inResource("resource", "@/api")},
	{name: "no resource", change: without("resource")},
	{name: "no servers", change: without("authorization_servers")},
	{name: "empty servers", change: inResource("authorization_servers", []string{})},
	{name: "servers as a string", change: inResource("authorization_servers", "@/realm")},
	{name: "no issuer", change: without("issuer")},
	{name: "issuer with a slash", change: inServer("issuer", "@/realm/")},
	{name: "no authorization endpoint", change: without("authorization_endpoint")},
	{name: "relative authorization endpoint", change: inServer("authorization_endpoint", "/oauth/authorize")},
	{name: "no response types", change: without("response_types_supported")},
	{name: "no PKCE list", change: without("code_challenge_methods_supported")},
	{name: "empty PKCE list", change: inServer("code_challenge_methods_supported", []string{})},
	{name: "plain PKCE", change: inServer("code_challenge_methods_supported", []string{"plain"})},
	{name: "null scopes", change: inServer("scopes_supported", nil)},
	{name: "relative documentation", change: inServer("service_documentation", "/docs")},
	{name: "scopes as a string", change: inServer("scopes_supported", "read")},
	{name: "scopes as a string in the resource", change: inResource("scopes_supported", "read")},

	// Version 1 of the TypeScript client skips a test that RFC 8414 demands.
	{"another issuer", inServer("issuer", "@/other"), evidence.StatusFail},
	// Some clients send the user on, to a flow that cannot end in a token.
	{"no token endpoint", without("token_endpoint"), evidence.StatusFail},
	{"no code response", inServer("response_types_supported", []string{"token"}), evidence.StatusFail},
	{"no code grant", inServer("grant_types_supported", []string{"client_credentials"}), evidence.StatusFail},
	// The clients recover by guessing, but what the 401 declares does not hold.
	{"dead pointer, issuer at the root", func(c *chain) { atRoot(c); c.resourceAt = "/none" }, evidence.StatusFail},
	// A client that was given an id or a key beforehand gets in.
	{"no registration", without("registration_endpoint"), evidence.StatusWarn},
	{"no metadata", func(c *chain) { c.pointer, c.resourceAt, c.serverAt = "", "/none", "/nothing" }, evidence.StatusWarn},
	// The Python client is said to compare the issuer exactly.
	{"server named with a slash", inResource("authorization_servers", []string{"@/realm/"}), evidence.StatusWarn},
}

// The check must pass a chain that all three clients follow, warn of one that
// some do, and fail one that none does.
func TestVerdictsAreTheClients(t *testing.T) {
	node.Modules(t, "@modelcontextprotocol/sdk", "@modelcontextprotocol/client")
	var endpoints []string
	for _, c := range changes {
		changed := soundChain()
		c.change(changed)
		endpoints = append(endpoints, changed.serve(t)+"/mcp")
	}
	var typeScript [][]bool
	node.Ask(t, "testdata/clients.mjs", endpoints, &typeScript)
	agreed := 0
	for i, c := range changes {
		reached := append(typeScript[i], goSignsIn(t, endpoints[i])) //nolint:gocritic // the list is used once
		want := evidence.StatusWarn
		if !slices.Contains(reached, false) {
			want = evidence.StatusPass
		} else if !slices.Contains(reached, true) {
			want = evidence.StatusFail
		}
		got := scan(t, strings.TrimSuffix(endpoints[i], "/mcp"))
		switch {
		case c.differs == "" && got.Status == want:
			agreed++
		case got.Status != c.differs || c.differs == want:
			t.Errorf("%s: %s, and TypeScript 1, 2 and Go get to sign in: %v\n%v", c.name, got.Status, reached, got.Findings())
		}
	}
	t.Logf("agreed on %d of %d chains", agreed, len(changes))
}

func TestMetadataOfTheGoSDK(t *testing.T) {
	mux := http.NewServeMux()
	site := httptest.NewServer(mux)
	defer site.Close()
	issuer := soundChain().serve(t) + "/realm"
	mux.Handle(rootResource, auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{Resource: site.URL, AuthorizationServers: []string{issuer}}))
	got := scan(t, site.URL, strings.TrimSuffix(issuer, "/realm"))
	got.Want(t)
	if seen, _ := evidence.As[oauth.Servers](got.Step("validate-servers").Evidence); len(seen.Servers) != 1 || seen.Servers[0].Issuer != issuer {
		t.Errorf("servers: %+v, want the one of %s", seen.Servers, issuer)
	}
}

// scan runs the check on the first of the origins that it may reach.
func scan(t *testing.T, origins ...string) *checktest.Result {
	t.Helper()
	web, err := fetch.NewHTTP(fetch.HTTPOptions{Allow: origins})
	if err != nil {
		t.Fatal(err)
	}
	return checktest.Run(t, oauth.New(oauth.Options{}), web, checktest.WithOrigin(origins[0]))
}
