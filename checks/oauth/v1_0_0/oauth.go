// Package oauth is the oauth check. It reads the metadata of authorization servers (RFC
// 8414 and OpenID Connect Discovery) and of protected resources (RFC 9728), follows up to
// five servers that resources name, and asks whether a client could get a token. It never
// registers a client or asks for a token, so a well-formed stub passes.
//
// A server needs an issuer, and one grant that has its endpoints on public HTTPS. So one
// for client credentials needs no PKCE, and an OpenID file may exist only to publish keys.
//
// Where an endpoint in the site's MCP card answers 401, the check goes on as an MCP client
// does: to the resource, its first server, and the code flow with S256. Only there does it
// make MCP's demands. If the endpoint guards only POST, that takes a scan that probes.
// With no resource metadata, the endpoint's origin is tried as the issuer. A
// resource_metadata URL that leads nowhere fails, though some clients fall back on guessing.
package oauth

import (
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/mcp"
)

// ID is the check's id.
const ID = "oauth"

const (
	stepDiscover  = "discover-metadata"
	stepResources = "validate-resources"
	stepServers   = "validate-servers"
	stepSignIn    = "validate-mcp-sign-in"
)

const (
	serverPath   = "/.well-known/oauth-authorization-server"
	openIDPath   = "/.well-known/openid-configuration"
	resourcePath = "/.well-known/oauth-protected-resource"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "1.1.0", Title: "OAuth discovery",
		Summary:  "The site's OAuth metadata leads a client to a token, and an MCP client all the way from a 401.",
		Spec:     "RFC 8414, RFC 9728, OpenID Connect Discovery 1.0, and MCP 2026-07-28, Authorization",
		Category: "Actions", Maturity: "Established",
		Paths: search.Paths,
		Files: []string{
			"oauth-authorization-server", "oauth-authorization-server.json", "openid-configuration", "openid-configuration.json",
			"oauth-protected-resource", "oauth-protected-resource.json",
		},
		Rules: rules, Recognize: wellknown.Recognizer("", isMetadata),
	}, func() []check.Step {
		r := &run{}
		return []check.Step{
			{ID: stepDiscover, Title: "Find and follow the metadata", Weight: 0.25, Run: r.discover},
			{ID: stepResources, Title: "Validate the protected resources", Weight: 0.15, Run: r.validateResources},
			{ID: stepServers, Title: "Validate the authorization servers", Weight: 0.35, Run: r.validateServers},
			{ID: stepSignIn, Title: "Validate sign-in for MCP clients", Weight: 0.25, Run: r.validateSignIn},
		}
	})
}

func isMetadata(root tree.Node) bool {
	return weburl.IsAbsolute(root.Get("issuer").Text()) && root.Has("token_endpoint", "response_types_supported") ||
		weburl.IsAbsolute(root.Get("resource").Text()) && root.Has("authorization_servers", "bearer_methods_supported")
}

// A run is the state that the steps share.
type run struct {
	discovery          Discovery
	resources, servers []*metadata
	gates              []*gate
	// issuers holds the server of each identifier that was followed, or nil.
	issuers map[string]*metadata
}

// A metadata is the document of a protected resource or of an authorization server.
type metadata struct {
	wellknown.Attempt
	// identifier is the one that its place stands for: a server's origin, if it was found
	// at the root. A local file has none.
	identifier string
	// mentions are the ways by which clients are led to a server.
	mentions []mention
}

func (m *metadata) isOpenID() bool { return strings.Contains(m.URL, "openid-configuration") }

// A mention is an issuer's identifier, as a client has it before it reads the metadata.
type mention struct {
	identifier string
	// at is the item of authorization_servers. It is Missing where a client has to guess.
	at tree.Node
}

// A gate is an MCP endpoint that answers 401, with the chain from it as far as that goes.
type gate struct {
	endpoint mcp.Endpoint
	reply    mcp.Reply
	// pointed is set when the 401 names the metadata.
	pointed          bool
	resource, server *metadata
}

// Discovery is the evidence of the step discover-metadata.
type Discovery wellknown.Discovery

// Kind returns "oauth/discovery".
func (Discovery) Kind() string { return ID + "/discovery" }

// Resources is the evidence of the step validate-resources.
type Resources struct {
	Resources []Resource `json:"resources"`
}

// A Resource is what the metadata at URL says of a protected resource. Its lists
// hold the first 20 items.
type Resource struct {
	URL      string   `json:"url"`
	Resource string   `json:"resource"`
	Servers  []string `json:"servers,omitempty"`
	Scopes   []string `json:"scopes,omitempty"`
}

// Kind returns "oauth/resources".
func (Resources) Kind() string { return ID + "/resources" }

// Servers is the evidence of the step validate-servers.
type Servers struct {
	Servers []Server `json:"servers"`
}

// A Server is what the metadata at URL says of an authorization server.
type Server struct {
	URL    string `json:"url"`
	Issuer string `json:"issuer"`
	// Grants holds those that have the endpoints they need.
	Grants []string `json:"grants,omitempty"`
	// S256 says that it offers PKCE with that method.
	S256 bool `json:"s256"`
	// Registration says that it has a registration endpoint, and ClientDocuments
	// that it takes the URL of a metadata document as a client's id.
	Registration    bool `json:"registration"`
	ClientDocuments bool `json:"client_documents"`
}

// Kind returns "oauth/servers".
func (Servers) Kind() string { return ID + "/servers" }

// Tables implements [evidence.Tabular].
func (s Servers) Tables() []evidence.Table {
	offered := map[string]evidence.Mark{"true": {Text: "yes"}, "false": {Text: "no"}}
	return []evidence.Table{{Title: "Authorization servers", Rows: "servers", Columns: []evidence.Column{
		{Heading: "Metadata", Member: "url"},
		{Heading: "Grants", Member: "grants"},
		{Heading: "S256", Member: "s256", Marks: offered},
		{Heading: "Registration", Member: "registration", Marks: offered},
		{Heading: "Client documents", Member: "client_documents", Marks: offered},
	}}}
}

// SignIn is the evidence of the step validate-mcp-sign-in.
type SignIn struct {
	Chains []Chain `json:"chains"`
}

// A Chain is the way from an MCP endpoint's 401 to its authorization server.
type Chain struct {
	Endpoint string `json:"endpoint"`
	// Resource and Server are the URLs of their metadata, if it was found.
	Resource string `json:"resource,omitempty"`
	Server   string `json:"server,omitempty"`
}

// Kind returns "oauth/sign-in".
func (SignIn) Kind() string { return ID + "/sign-in" }

// maxItems is the most items of one list in evidence.
const maxItems = 20

func firstTexts(list tree.Node) []string { return prose.Names(list.Texts(), maxItems) }
