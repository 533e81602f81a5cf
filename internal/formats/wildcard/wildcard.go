// Package wildcard finds a site's agents.json, and knows what Wildcard's own client
// asks of a source.
package wildcard

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/fetch/weburl"
)

// The paths of a contract.
const (
	PreferredPath = "/.well-known/agents.json"
	FileName      = "agents.json" // the fallback
)

// Search seeks a contract, with [wellknown.Search.First].
var Search = wellknown.Search{
	Paths: []string{PreferredPath, FileName},
	Is:    func(root tree.Node) bool { return Is(root) || Resembles(root) },
}

// Is reports whether root has Wildcard's own members.
func Is(root tree.Node) bool {
	return root.Get("agentsJson").Exists() || root.Get("sources").Exists() && root.Get("flows").Exists()
}

// Resembles reports whether root has flows or actions, under any of their usual names.
func Resembles(root tree.Node) bool { return root.Has("flows", "workflows", "actions", "operations") }

// CheckSource says why the client cannot load a description from url, if it cannot.
func CheckSource(url string) error {
	switch {
	case !weburl.IsAbsolute(url):
		return errors.New("it is not a whole URL")
	case !slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(path.Ext(url))):
		return errors.New("it does not end in .json, .yaml or .yml")
	}
	return nil
}
