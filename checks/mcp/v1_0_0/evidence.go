package mcp

import (
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/mcp"
)

// Discovery is the evidence of the step discover-cards.
type Discovery struct {
	// Cards and Catalogs tell of each place that was tried.
	Cards    []wellknown.Result `json:"cards"`
	Catalogs []wellknown.Result `json:"catalogs"`
}

// Kind returns "mcp/discovery".
func (Discovery) Kind() string { return ID + "/discovery" }

// Cards is the evidence of the step validate-cards.
type Cards struct {
	Cards []Card `json:"cards"`
}

// A Card is what one card says of its server.
type Card struct {
	URL     string `json:"url"`
	Name    string `json:"name,omitempty"`
	Version string `json:"version,omitempty"`
	// Listed is set when a catalog lists it, and Installable when it names a
	// package or a command.
	Listed      bool `json:"listed"`
	Installable bool `json:"installable,omitempty"`
}

// Kind returns "mcp/cards".
func (Cards) Kind() string { return ID + "/cards" }

// Endpoints is the evidence of the step reach-endpoints.
type Endpoints struct {
	Endpoints []Endpoint `json:"endpoints"`
}

// An Endpoint is what came of trying one address.
type Endpoint struct {
	URL string `json:"url"`
	// Transport is the one that was seen, or else the one that the card gives.
	Transport mcp.Transport `json:"transport,omitempty"`
	State     State         `json:"state"`
	// Detail says what the state rests on.
	Detail string `json:"detail"`
	// Server and Revisions are what a probe was told.
	Server    string   `json:"server,omitempty"`
	Revisions []string `json:"revisions,omitempty"`
}

// A State is what is known of an endpoint.
type State string

// The states.
const (
	StateConnected  State = "connected"  // a probe completed a handshake
	StateLive       State = "live"       // it answers as an MCP server does
	StateSignIn     State = "sign_in"    // it asks for credentials or payment
	StateBroken     State = "broken"     // a server is there, but its handshake fails
	StateSuspect    State = "suspect"    // a GET finds nothing, or a web page
	StateDead       State = "dead"       // no MCP server is there
	StatePrivate    State = "private"    // its address is not public
	StateUnverified State = "unverified" // could not look
)

// Kind returns "mcp/endpoints".
func (Endpoints) Kind() string { return ID + "/endpoints" }

// Tables implements [evidence.Tabular].
func (e Endpoints) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Endpoints", Rows: "endpoints", Columns: []evidence.Column{
		{Heading: "Endpoint", Member: "url"},
		{Heading: "Transport", Member: "transport"},
		{Heading: "State", Member: "state", Marks: map[string]evidence.Mark{
			string(StateConnected): {Text: "connected", Status: evidence.StatusPass},
			string(StateLive):      {Text: "live", Status: evidence.StatusPass},
			string(StateSignIn):    {Text: "needs sign-in", Status: evidence.StatusPass},
			string(StateBroken):    {Text: "broken", Status: evidence.StatusFail},
			string(StateSuspect):   {Text: "suspect", Status: evidence.StatusWarn},
			string(StateDead):      {Text: "dead", Status: evidence.StatusFail},
			string(StatePrivate):   {Text: "private", Status: evidence.StatusWarn},
		}},
		{Heading: "Because", Member: "detail"},
		{Heading: "Revisions", Member: "revisions"},
	}}}
}

// maxTools is the most tools in evidence.
const maxTools = 200

// Tools is the evidence of the step validate-tools.
type Tools struct {
	// ToolCount counts the tools that were listed, and Tools holds the first 200.
	ToolCount int    `json:"tool_count"`
	Tools     []Tool `json:"tools,omitempty"`
}

// A Tool is one that a live server lists.
type Tool struct {
	Endpoint string `json:"endpoint"`
	Name     string `json:"name"`
	// Description is the start of the tool's own.
	Description string `json:"description,omitempty"`
	// Status is pass if all clients accept it, warn if some do, and otherwise fail.
	Status evidence.Status `json:"status"`
}

// Kind returns "mcp/tools".
func (Tools) Kind() string { return ID + "/tools" }

// Tables implements [evidence.Tabular].
func (t Tools) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Tools", Rows: "tools", Columns: []evidence.Column{
		{Heading: "Tool", Member: "name"},
		{Heading: "Clients", Member: "status", Marks: map[string]evidence.Mark{
			string(evidence.StatusPass): {Text: "accept it", Status: evidence.StatusPass},
			string(evidence.StatusWarn): {Text: "some refuse it", Status: evidence.StatusWarn},
			string(evidence.StatusFail): {Text: "reject it", Status: evidence.StatusFail},
		}},
		{Heading: "Description", Member: "description"},
	}}}
}
