package oauth

import (
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
)

// Discovery is the evidence of the step discover-metadata.
type Discovery struct {
	// Attempts tells of each place that was tried.
	Attempts []wellknown.Result `json:"attempts"`
}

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
