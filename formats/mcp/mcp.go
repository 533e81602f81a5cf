// Package mcp finds the Model Context Protocol servers that a site declares, and
// makes the read-only exchanges with them. It judges nothing.
//
// [Find] reads the cards at every path in use, and those that the site's AI
// catalogs list. On a site that has none it costs six requests, besides the home
// page and robots.txt, and the checks of a scan share them.
package mcp

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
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
	// Sources are the places that were tried, in order.
	Sources []Source
	Cards   []Card
	// Endpoints pools those of all the cards, one for each URL.
	Endpoints []Endpoint
	// Truncated is set when the catalogs list more than the 16 documents that are read.
	Truncated bool
}

// A Source is one place where a card or a catalog was sought.
type Source struct {
	URL string
	// Link is where the site names it. It is nil for a well-known path or a local file.
	Link check.Locator
	// Catalog says which of the two it is, or was meant to be.
	Catalog bool
	Result  Result
	// Doc and Root are set as far as it was read.
	Doc  *check.Document
	Root tree.Node
	// Err gives the detail of an absent, malformed or unreadable source.
	Err error
}

// A Result is what came of a [Source].
type Result string

// The results.
const (
	Found      Result = "found"
	Absent     Result = "absent"     // Err is a [*check.AbsentError]
	Malformed  Result = "malformed"  // not a JSON object; Err is a [*tree.SyntaxError] unless it is other JSON
	Foreign    Result = "foreign"    // an object that is neither a card nor a catalog
	Unreadable Result = "unreadable" // could not look
	BadLink    Result = "bad_link"   // the entry has no inline data and no usable URL
	Loop       Result = "loop"       // a catalog that lists itself, directly or not
	Server     Result = "server"     // it answers as an endpoint does, not with a document
)
