package internal

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/apisearch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/apicatalog"
)

// Recognize reports whether text is meant as a description. One that does not
// parse must start with its version, to be told from prose that quotes one.
func Recognize(text []byte) bool {
	if !apisearch.Resembles(text) {
		return false
	}
	parse := tree.ParseYAML
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		parse = tree.ParseJSON
	}
	root, err := parse(context.Background(), text, tree.Options{})
	if err != nil {
		start := bytes.TrimLeft(text, "{-\" \t\r\n")
		return (bytes.HasPrefix(start, []byte("openapi")) || bytes.HasPrefix(start, []byte("swagger"))) && apisearch.Resembles(start[:min(len(start), 16)])
	}
	return apisearch.Attempt{Root: root}.IsOpenAPI() && (root.Get("info").Exists() || root.Get("paths").Exists() || root.Get("components").Exists())
}

// IsOtherThing reports whether a link plainly leads to what OpenAPI would not
// describe: another agent protocol, a discovery file or a guide for models.
func IsOtherThing(lead apisearch.Lead) bool {
	u, err := weburl.Parse(lead.URL)
	if err != nil || apicatalog.PromisesOpenAPI(lead.URL, lead.Type) || strings.Contains(u.Path, "openapi") || strings.Contains(u.Path, "swagger") {
		return false
	}
	host, _, _ := strings.Cut(u.Hostname(), ".")
	name := strings.ToLower(path.Base(u.Path))
	stem := strings.TrimSuffix(name, path.Ext(name))
	others := []string{"mcp", "a2a", "sse", "server-card", "agent-card", "agent", "agents", "ai-catalog", "ucp", "skill", "llms", "llms-full", "sitemap", "robots"}
	return slices.Contains(others, stem) || host == "mcp" && stem == "/" || strings.Contains(lead.Type, "mcp") ||
		slices.ContainsFunc([]string{"mcp", "agent-skills", "skills", "oauth-", "openid-"}, func(known string) bool { return strings.HasPrefix(u.Path, "/.well-known/"+known) })
}

// otherFormat names the format of a document that is plainly not OpenAPI, or is "".
func otherFormat(root tree.Node) string {
	for _, format := range [...][2]string{{"asyncapi", "AsyncAPI"}, {"openrpc", "OpenRPC"}, {"arazzo", "Arazzo"}, {"swaggerVersion", "Swagger 1"}} {
		if root.Get(format[0]).IsSet() {
			return format[1]
		}
	}
	return ""
}
