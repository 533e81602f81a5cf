package agentsjson

import (
	"strings"

	"github.com/agentready/agentready/internal/formats/schema"
)

// The roots of a field path.
const (
	rootParameters = "parameters"
	rootBody       = "requestBody"
	rootSuccess    = "responses.success"
)

// parseFieldPath is false if text starts with no root.
func parseFieldPath(text string) (schema.Path, bool) {
	for _, root := range []string{rootParameters, rootBody, rootSuccess} {
		switch rest, ok := strings.CutPrefix(text, root); {
		case ok && rest == "":
			return schema.Path{Root: root}, true
		case ok && (rest[0] == '.' || rest[0] == '['):
			return schema.NewPath(root, strings.TrimPrefix(rest, ".")), true
		}
	}
	return schema.Path{}, false
}

// meantPath returns what a path with no root most likely meant, or "".
func meantPath(text string, reads bool) string {
	text = strings.TrimLeft(text, "$.")
	if _, ok := parseFieldPath(text); ok {
		return text
	}
	head, rest, _ := strings.Cut(text, ".")
	var root string
	switch strings.ToLower(head) {
	case "response", "responses", "responsebody", "result", "output", "outputs":
		root = rootSuccess
		if next, after, _ := strings.Cut(rest, "."); next == "success" || next == "body" || len(next) == 3 && next[0] == '2' {
			rest = after
		}
	case "query", "path", "header", "headers", "params", "parameter", "parameters", "input", "inputs":
		root = rootParameters
	case "body", "request", "requestbody", "request_body":
		root = rootBody
	case "":
		return ""
	default:
		if root, rest = rootParameters, text; reads {
			root = rootSuccess
		}
	}
	return strings.TrimSuffix(root+"."+rest, ".")
}

// follow walks p through the port that is its root. It returns the shape at the end,
// and the name of the first field.
func (io ports) follow(p schema.Path) (end schema.Shape, top string, fault *schema.PathFault) {
	switch start := io.at(p.Root); {
	case p.Root == rootBody && len(p.Segments) > 2 && p.Segments[0] == "content" && strings.Contains(p.Segments[1], "/"):
		const fix = "Name the body's fields directly, as in requestBody.name."
		return end, "", &schema.PathFault{Syntax: true, Reason: "that walks through the schema, not the value", Fix: fix}
	case p.Root == rootParameters && len(p.Segments) == 1 && start.Types() == schema.AnyType && strings.Contains(p.Segments[0], "[]"):
		return end, p.Segments[0], nil // as in ids[], it may be a parameter's name
	default:
		return p.Follow(start)
	}
}
