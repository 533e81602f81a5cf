package oauth

import (
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/checks/internal/edittest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const (
	home   = checktest.Origin
	issuer = "https://id.example.org/tides"

	issuerAt   = "https://id.example.org" + serverPath + "/tides"
	resourceAt = home + resourcePath + "/mcp"
	cardAt     = "/.well-known/mcp.json"

	passes, warns, fails = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail
)

type members = map[string]any

// leftOut, as a change, takes a member out.
type leftOut struct{}

func document(base, changes members) fetchtest.Reply {
	maps.Copy(base, changes)
	maps.DeleteFunc(base, func(_ string, v any) bool { return v == leftOut{} })
	return fetchtest.JSON(base)
}

func serverOf(issuer string, changes members) fetchtest.Reply {
	return document(members{
		"issuer": issuer, "authorization_endpoint": issuer + "/authorize", "token_endpoint": issuer + "/token", "registration_endpoint": issuer + "/register",
		"response_types_supported": []string{"code"}, "code_challenge_methods_supported": []string{"S256"},
	}, changes)
}

func resourceOf(identifier string, servers ...string) fetchtest.Reply {
	return fetchtest.JSON(members{"resource": identifier, "authorization_servers": append([]string{}, servers...)})
}

func challenge(value string) fetchtest.Reply {
	return fetchtest.Reply{Status: http.StatusUnauthorized, Header: http.Header{"Www-Authenticate": {value}}}
}

// chain returns an MCP endpoint whose 401 leads to another site's server, with changes laid over it.
func chain(changes fetchtest.Routes) fetchtest.Routes {
	routes := fetchtest.Routes{
		cardAt:     fetchtest.JSON(`{"endpoint": "/mcp"}`),
		"/mcp":     challenge(`Bearer resource_metadata="` + resourceAt + `"`),
		resourceAt: resourceOf(home+"/mcp", issuer),
		issuerAt:   serverOf(issuer, nil),
	}
	maps.Copy(routes, changes)
	return routes
}

func seen(name string, routes fetchtest.Routes, status evidence.Status, want ...string) checktest.Case {
	return checktest.Case{Name: name, Routes: routes, Status: status, Want: want}
}

func TestRules(t *testing.T) {
	checktest.Cases(t, New(Options{}), slices.Concat(serverCases(), resourceCases(), chainCases(), signInCases()))
}

func serverCases() []checktest.Case {
	at := func(reply fetchtest.Reply) fetchtest.Routes { return fetchtest.Routes{home + serverPath: reply} }
	own := func(changes members) fetchtest.Routes { return at(serverOf(home, changes)) }
	keys := fetchtest.JSON(members{"issuer": home, "jwks_uri": home + "/keys", "response_types_supported": []string{"id_token"}})
	return []checktest.Case{
		seen("absent", nil, warns, "absent"),
		{Name: "absent and optional", Status: evidence.StatusNotApplicable, Options: []checktest.Option{checktest.AsOptional()}},
		seen("other JSON", at(fetchtest.JSON(`{"hello": 1}`)), warns, "absent", "other-format"),
		seen("busy", at(fetchtest.Reply{Status: 503}), evidence.StatusError, "unreadable"),
		seen("malformed", at(fetchtest.JSON(`{"issuer":`)), fails, "malformed :1"),
		seen("a list", at(fetchtest.JSON(`[]`)), fails, "no-identifier"),
		seen("plain text", at(fetchtest.Text(serverOf(home, nil).Body)), warns, "media-type"),
		seen("sound", own(nil), passes),
		seen("a final slash", own(members{"issuer": home + "/"}), passes),
		seen("no PKCE or registration", own(members{"registration_endpoint": leftOut{}, "code_challenge_methods_supported": leftOut{}}), passes),
		seen("for machines", own(members{"authorization_endpoint": leftOut{}, "grant_types_supported": []string{"client_credentials"}, "response_types_supported": []string{}}), passes),
		seen("a grant by URI", own(members{"grant_types_supported": []string{"urn:ietf:params:oauth:grant-type:jwt-bearer"}, "response_types_supported": leftOut{}}), passes, "form"),
		seen("no issuer", own(members{"issuer": leftOut{}}), fails, "no-identifier"),
		seen("another issuer", own(members{"issuer": issuer}), warns, "inexact-issuer /issuer"),
		seen("no token endpoint", own(members{"token_endpoint": leftOut{}}), fails, "no-flow"),
		seen("only refresh", own(members{"grant_types_supported": []string{"refresh_token"}}), fails, "no-flow /grant_types_supported"),
		seen("relative endpoints", own(members{"token_endpoint": "/token", "authorization_endpoint": "/authorize"}), fails, "insecure-endpoint /authorization_endpoint"),
		seen("plain HTTP", own(members{"token_endpoint": "http://example.com/token"}), fails, "insecure-endpoint"),
		seen("the author's machine", own(members{"token_endpoint": "http://localhost:3000/token"}), fails, "insecure-endpoint"),
		seen("a string for a list", own(members{"grant_types_supported": "client_credentials"}), warns, "bad-member /grant_types_supported"),
		seen("a null", own(members{"scopes_supported": nil}), passes, "form"),
		seen("OpenID, for keys", fetchtest.Routes{openIDPath: keys}, passes, "form"),
		seen("RFC 8414, for keys", at(keys), fails, "no-flow"),
		seen("a poor OpenID copy", fetchtest.Routes{serverPath: serverOf(home, nil), openIDPath: fetchtest.JSON(members{"issuer": home})}, passes, "form"),
		seen("the site has moved", fetchtest.Routes{home + serverPath: fetchtest.Redirect("https://www.example.com" + serverPath), serverPath: serverOf("https://www.example.com", nil)}, passes),
	}
}

func resourceCases() []checktest.Case {
	at := func(reply fetchtest.Reply) fetchtest.Routes {
		return fetchtest.Routes{resourcePath: reply, issuerAt: serverOf(issuer, nil)}
	}
	api := resourceOf(home+"/api", issuer)
	return []checktest.Case{
		seen("a resource", at(resourceOf(home+"/", issuer)), passes),
		seen("a resource alone", at(resourceOf(home)), passes, "form"),
		seen("another site's resource", at(resourceOf("https://example.org", issuer)), warns, "inexact-resource /resource"),
		seen("a path's resource", at(api), warns, "inexact-resource"),
		seen("a copy of a path's resource", fetchtest.Routes{resourcePath: api, resourcePath + "/api": api, issuerAt: serverOf(issuer, nil)}, passes),
		seen("a dead server", at(resourceOf(home, issuer+"/x")), fails, "broken-link /authorization_servers/0"),
		seen("a server that is no URL", at(resourceOf(home, "id.example.org")), fails, "broken-link"),
		seen("a private server", at(resourceOf(home, "http://localhost:8080")), warns, "unreachable"),
		seen("a dead spare", at(resourceOf(home, issuer, "https://example.net")), warns, "dead-spare-server /authorization_servers/1"),
	}
}

func chainCases() []checktest.Case {
	type routes = fetchtest.Routes
	none, bare := fetchtest.Reply{Status: 404}, challenge("Bearer")
	guardsPOST := chain(routes{"GET /mcp": {Status: 405}, issuerAt: serverOf(issuer, members{"registration_endpoint": leftOut{}})})
	return []checktest.Case{
		seen("a chain", chain(nil), passes),
		seen("no pointer", chain(routes{"/mcp": bare}), passes),
		seen("another scheme, and metadata where clients guess", chain(routes{"/mcp": challenge(`Gate resource_metadata="` + resourceAt + `"`)}), passes),
		seen("another scheme", chain(routes{
			"/mcp": challenge(`Basic realm="a", Bearer resource_metadata="https://example.com/meta"`), "/meta": chain(nil)[resourceAt], resourceAt: {Status: 404},
		}), warns, "bad-challenge /endpoint"),
		seen("a relative pointer", chain(routes{"/mcp": challenge(`Bearer resource_metadata="/meta"`)}), warns, "bad-challenge /endpoint"),
		seen("a dead pointer", chain(routes{resourceAt: none}), fails, "broken-link /endpoint"),
		seen("metadata that needs a token", chain(routes{resourceAt: bare}), fails, "broken-link"),
		seen("malformed metadata", chain(routes{resourceAt: fetchtest.JSON("{")}), fails, "malformed"),
		seen("a busy server", chain(routes{issuerAt: {Status: 503}}), passes, "unverified"),
		seen("a server that is offline", chain(routes{issuerAt: {Err: &fetch.Error{Cause: fetch.CauseOffline}}}), passes, "unverified"),
		seen("the resolver is down", chain(routes{issuerAt: {Err: &net.DNSError{IsTemporary: true}}}), passes, "unverified"),
		seen("no such host", chain(routes{issuerAt: {Err: &net.DNSError{IsNotFound: true}}}), fails, "broken-link"),
		seen("copies at the root", chain(routes{home + resourcePath: resourceOf(home+"/mcp", issuer), home + serverPath: serverOf(issuer, nil)}), passes),
		seen("the origin, at the root", chain(routes{"/mcp": bare, resourceAt: none, resourcePath: resourceOf(home, issuer)}), passes),
		seen("the endpoint, at the root", chain(routes{"/mcp": bare, resourceAt: none, resourcePath: resourceOf(home+"/mcp", issuer)}), warns, "inexact-resource"),
		seen("the origin for the endpoint", chain(routes{resourceAt: resourceOf(home, issuer)}), warns, "inexact-resource"),
		seen("another resource", chain(routes{resourceAt: resourceOf(home+"/m", issuer)}), fails, "wrong-resource /resource"),
		seen("another issuer in a chain", chain(routes{issuerAt: serverOf(home, nil)}), fails, "wrong-issuer /issuer"),
		seen("the way of 2025-03-26", chain(routes{"/mcp": bare, resourceAt: none, serverPath: serverOf(home, nil)}), passes, "form"),
		seen("nothing to follow", chain(routes{"/mcp": bare, resourceAt: none}), warns, "undiscoverable"),
		{
			Name: "an API key", Status: evidence.StatusNotApplicable, Want: []string{"key-only"}, Options: []checktest.Option{checktest.AsOptional()},
			Routes: routes{"/mcp": bare, cardAt: fetchtest.JSON(`{"endpoint": "/mcp", "authentication": {"type": "api_key"}}`)},
		},
		seen("401 to POST alone", guardsPOST, passes),
		{Name: "401 to POST alone, probed", Routes: guardsPOST, Status: warns, Want: []string{"mcp-no-registration"}, Options: []checktest.Option{checktest.WithProbe()}},
	}
}

func signInCases() []checktest.Case {
	const pkce = "code_challenge_methods_supported"
	by := func(changes members) fetchtest.Routes {
		return chain(fetchtest.Routes{issuerAt: serverOf(issuer, changes)})
	}
	return []checktest.Case{
		seen("no server", chain(fetchtest.Routes{resourceAt: resourceOf(home + "/mcp")}), fails, "mcp-no-sign-in /authorization_servers"),
		seen("no code flow", by(members{"grant_types_supported": []string{"client_credentials"}}), fails, "mcp-no-sign-in"),
		seen("no flow at all", by(members{"token_endpoint": leftOut{}}), fails, "no-flow"),
		seen("plain PKCE", by(members{pkce: []string{"plain"}}), fails, "mcp-no-sign-in /"+pkce),
		seen("no word of PKCE", by(members{pkce: leftOut{}}), warns, "mcp-some-clients"),
		seen("no registration", by(members{"registration_endpoint": leftOut{}}), warns, "mcp-no-registration"),
		seen("client documents", by(members{"registration_endpoint": leftOut{}, "client_id_metadata_document_supported": true}), passes),
		seen("a string for scopes", by(members{"scopes_supported": "read"}), fails, "mcp-rejected"),
		seen("null for scopes", by(members{"scopes_supported": nil}), warns, "bad-member"),
		seen("OpenID without keys", chain(fetchtest.Routes{issuerAt: {Status: 404}, issuer + openIDPath: serverOf(issuer, nil)}), warns, "mcp-some-clients"),
	}
}

func TestEditOfAFinalSlash(t *testing.T) {
	named := resourceOf(home+"/mcp", issuer+"/")
	got := checktest.Run(t, New(Options{}), fetchtest.New(chain(fetchtest.Routes{resourceAt: named})))
	got.Want(t, "inexact-issuer /authorization_servers/0")
	if mended := edittest.Apply(named.Body, got.Findings()); mended != resourceOf(home+"/mcp", issuer).Body {
		t.Errorf("the edit gives %s", mended)
	}
}

func TestLocalFiles(t *testing.T) {
	for text, want := range map[string][]string{
		serverOf(issuer, nil).Body:                                  nil,
		serverOf("http://localhost:8080", nil).Body:                 nil,
		serverOf(issuer, members{"token_endpoint": leftOut{}}).Body: {"no-flow"},
		resourceOf(home+"/mcp", issuer).Body:                        {"unverified"},
	} {
		checktest.RunFile(t, New(Options{}), fstest.MapFS{"a.json": {Data: []byte(text)}}, "a.json").Want(t, want...)
		if !New(Options{}).Meta().Recognize([]byte(text)) {
			t.Errorf("%s is not recognized", text)
		}
	}
	for _, text := range []string{`{"issuer": "https://example.com", "subject": "a"}`, `{"resource": "https://example.com"}`, `{`} {
		if New(Options{}).Meta().Recognize([]byte(text)) {
			t.Errorf("%s is recognized", text)
		}
	}
}

func TestChallengeParameter(t *testing.T) {
	for value, want := range map[string]string{
		`Bearer a="b"`:                          "b",
		`Bearer realm="x, a=\"no\"", A = "b"`:   "b",
		`Basic abc==, Bearer a=https://h/p,c=d`: "https://h/p",
		`Bearer ba="no"`:                        "",
		`Bearer a="b\`:                          `b\`,
	} {
		if got := challengeParameter(http.Header{"Www-Authenticate": {value}}, "a"); got != want {
			t.Errorf("%s: %q, want %q", value, got, want)
		}
	}
}

// No text in another parameter can pass for the one that is sought, or hide it.
func FuzzChallengeParameter(f *testing.F) {
	f.Add(`x", a="no`, "https://h/p?q=1")
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace
	f.Fuzz(func(t *testing.T, realm, want string) {
		header := http.Header{"Www-Authenticate": {`Bearer realm="` + quote(realm) + `", a="` + quote(want) + `"`}}
		if got := challengeParameter(header, "a"); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	})
}

// Whatever the documents hold, the check only reads, within its bounds, and a chain that passes ends at a server.
func FuzzChain(f *testing.F) {
	f.Add(resourceOf(home+"/mcp", issuer).Body, serverOf(issuer, nil).Body)
	f.Fuzz(func(t *testing.T, resource, server string) {
		got := checktest.Run(t, New(Options{}), fetchtest.New(chain(fetchtest.Routes{
			resourceAt: fetchtest.JSON(resource), resourcePath: fetchtest.JSON(resource), issuerAt: fetchtest.JSON(server), openIDPath: fetchtest.JSON(server),
		})))
		if len(got.Requests) > 60 || slices.ContainsFunc(got.Requests, func(r evidence.Request) bool { return r.Method != http.MethodGet }) {
			t.Errorf("requested %v", got.Requests)
		}
		step := got.Step(stepSignIn)
		if seen, _ := evidence.As[SignIn](step.Evidence); step.Status == evidence.StatusPass && seen.Chains[0].Server == "" {
			t.Errorf("sign-in passes by %+v", seen)
		}
	})
}
