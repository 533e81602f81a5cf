// Package mcp is version 1.0.0 of the mcp check. It finds the site's Model Context
// Protocol cards, and asks whether a client could connect to the servers that they name.
//
// Without probing it sends each endpoint one GET. With it, it opens the handshake
// of both eras and reads the list of tools, which it judges as the official
// TypeScript clients do. It never calls a tool.
package mcp

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/formats/mcp"
)

// ID is the check's id.
const ID = "mcp"

const (
	stepDiscover  = "discover-cards"
	stepCards     = "validate-cards"
	stepEndpoints = "reach-endpoints"
	stepTools     = "validate-tools"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check { return mcpCheck{} }

type mcpCheck struct{}

func (mcpCheck) Meta() check.Meta {
	return check.Meta{
		ID: ID, Version: "1.0.0", Title: "MCP server",
		Summary:  "The site's MCP cards name a server that answers, and whose tools real clients accept.",
		Spec:     "Model Context Protocol, revisions 2024-11-05 to 2026-07-28, and its Server Card extension, https://modelcontextprotocol.io",
		Category: "Actions", Subcategory: "Tools",
		Group: "Protocols", GroupID: "protocols", Maturity: "Emerging",
		Scope: check.ScopeSite, Weight: 1,
		Paths: mcp.Paths(), Files: []string{"server-card.json", "mcp.json", "ai-catalog.json", "ard.json"},
		Rules: rules(),
	}
}

func (mcpCheck) Steps() []check.Step {
	r := &run{}
	return []check.Step{
		{ID: stepDiscover, Title: "Find the server cards", Weight: 0.1, Run: r.discover},
		{ID: stepCards, Title: "Validate the cards", Weight: 0.2, Run: r.validateCards},
		{ID: stepEndpoints, Title: "Reach the endpoints", Weight: 0.4, Run: r.reachEndpoints},
		{ID: stepTools, Title: "Validate the tools", Weight: 0.3, Run: r.validateTools},
	}
}

// Recognize implements [check.Recognizer]. A file called server.json is known
// only in this way, as most are something else.
func (mcpCheck) Recognize(text []byte) bool { return mcp.Recognize(text) }

// A run is the state that the steps share.
type run struct {
	listing *mcp.Listing
	visits  []*visit
}
