package mcp

import (
	"context"
	"strings"

	"github.com/agentready/agentready/check/tree"
)

// Recognize reports whether text can only be an MCP card, or a catalog that lists
// one. A client's configuration, which has only mcpServers, is neither.
func Recognize(text []byte) bool {
	root, err := tree.ParseJSON(context.Background(), text, tree.Options{})
	if err != nil {
		return false
	}
	for _, entry := range root.Get("entries").Items() {
		if entryType(entry) == CardType {
			return true
		}
	}
	return isPlainlyCard(root)
}

func isPlainlyCard(root tree.Node) bool {
	schema := root.Get("$schema").Text()
	remote := root.Get("remotes").Index(0).Get("type").Text()
	return strings.Contains(schema, "modelcontextprotocol.io/") && strings.Contains(schema, "server") ||
		remote == string(TransportStreamableHTTP) || remote == string(TransportSSE) && root.Get("name").Exists() ||
		root.Get("serverInfo").Get("name").Exists() && (root.Get("transport").Exists() || root.Get("tools").Exists())
}
