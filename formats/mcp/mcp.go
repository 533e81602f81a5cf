// Package mcp finds the Model Context Protocol servers that a site declares, and
// makes the read-only exchanges with them. It judges nothing.
//
// [Find] reads the cards at every path in use, and those that the site's AI
// catalogs list. On a site that has none it costs six requests, besides the home
// page and robots.txt, and the checks of a scan share them.
package mcp

import (
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
)

// The media types by which a catalog's entry says what it is.
const (
	CardType    = "application/mcp-server-card+json"
	CatalogType = "application/ai-catalog+json"
)

// Paths returns the well-known paths that [Find] asks for.
func Paths() []string { return append(catalogPaths(), cardPaths()...) }

func catalogPaths() []string {
	return []string{"/.well-known/ai-catalog.json", "/.well-known/ard.json"}
}

func cardPaths() []string {
	return []string{"/.well-known/mcp/server-card.json", "/.well-known/mcp.json", "/.well-known/mcp/server.json", "/.well-known/mcp"}
}

// A Listing is all that a site says of its MCP servers.
type Listing struct {
	// CardAttempts and CatalogAttempts tell of each place that was tried.
	CardAttempts, CatalogAttempts []wellknown.Attempt
	Cards                         []Card
	// Endpoints pools those of all the cards, one for each URL.
	Endpoints []Endpoint
	// Loops holds the url of each entry by which a catalog lists itself.
	Loops []tree.Node
	// Truncated is set when more is listed than was read.
	Truncated bool
}
