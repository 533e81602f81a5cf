package mcp

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// judgeSchemas reports what, in a tool's well-formed schemas, stops some clients.
func (j *toolJudge) judgeSchemas(called sentence, tool tree.Node) {
	input, output := tool.Get("inputSchema"), tool.Get("outputSchema")
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		if at := input.Get(keyword); at.Exists() {
			j.report(ruleToolSomeClients.WithFix("List all the properties at the top, and say in the description which go together."), at,
				"%s has %s at the top of its inputSchema, which the Claude API refuses", called, keyword)
		}
	}
	if j.eras.handshake {
		if at, problem, fix := compileProblem(output); problem != "" {
			j.report(ruleToolSomeClients.WithFix("%s", fix), at, "%s makes version 1 of the TypeScript client reject the whole list: its outputSchema has %s", called, problem)
		}
	}
	if !j.eras.stateless {
		return
	}
	headers := map[string]bool{}
	walkSchema(input, true, func(schema tree.Node, direct bool) {
		if at := schema.Get("x-mcp-header"); at.Exists() {
			if problem := headerProblem(schema, direct && schema != input, headers); problem != "" {
				j.report(ruleToolSomeClients.WithFix("Remove x-mcp-header, or give a string, integer or boolean property a header name of its own."), at,
					"clients of revision 2026-07-28 drop %s: its x-mcp-header %s", called, problem)
			}
		}
	})
}

// headerProblem says what is wrong with a schema's x-mcp-header, and adds it to taken.
func headerProblem(schema tree.Node, property bool, taken map[string]bool) string {
	name := strings.ToLower(schema.Get("x-mcp-header").Text())
	switch {
	case !property:
		return "is not reached through properties alone"
	case !httpguts.ValidHeaderFieldName(name):
		return "is not the name of a header"
	case !slices.Contains([]string{"string", "integer", "boolean"}, schema.Get("type").Text()):
		return "is on a property that is no string, integer or boolean"
	case taken[name]:
		return "is used twice"
	}
	taken[name] = true
	return ""
}

// maxReferences is the most that are looked up in one schema, as each costs a search.
const maxReferences = 200

// compileProblem returns the first fault that keeps a validator from being built
// of root, with its place and its fix.
func compileProblem(root tree.Node) (at tree.Node, problem, fix string) {
	var refs []tree.Node
	rebased := false
	walkSchema(root, true, func(schema tree.Node, _ bool) {
		rebased = rebased || schema.Get("$id").Exists()
		if ref := schema.Get("$ref"); ref.Exists() && len(refs) < maxReferences {
			refs = append(refs, ref)
		}
		if kind := schema.Get("type"); !at.Exists() && kind.Exists() && !isType(kind) {
			at = kind
		}
	})
	if at.Exists() {
		return at, fmt.Sprintf("the unknown type %q", prose.Name(at.Scalar())), "Use string, number, integer, boolean, object, array or null."
	}
	for _, ref := range refs {
		if !rebased && dangles(root, ref) {
			return ref, fmt.Sprintf("the $ref %q, which leads nowhere", prose.Name(ref.Scalar())), "Put the definition in the outputSchema's own $defs, and refer to it there."
		}
	}
	return at, "", ""
}

func isType(n tree.Node) bool {
	for _, item := range n.Items() {
		if !isType(item) {
			return false
		}
	}
	return n.Kind() == tree.Array || slices.Contains([]string{"string", "number", "integer", "boolean", "object", "array", "null"}, n.Text())
}

func dangles(root, ref tree.Node) bool {
	u, err := url.Parse(ref.Text())
	switch {
	case ref.Kind() != tree.String || err != nil:
		return true
	case !strings.HasPrefix(ref.Text(), "#"):
		return ref.Text() != "" && u.Host != "json-schema.org"
	}
	return len(u.Fragment) > 1 && u.Fragment[0] == '/' && !root.Find(u.Fragment).IsSet()
}

// walkSchema visits schema and those inside it. Direct says that only the keyword
// properties leads to one.
func walkSchema(schema tree.Node, direct bool, visit func(schema tree.Node, direct bool)) {
	for _, item := range schema.Items() {
		walkSchema(item, false, visit)
	}
	if schema.Kind() != tree.Object {
		return
	}
	visit(schema, direct)
	for keyword, value := range schema.Members() {
		switch keyword {
		case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
			for _, inner := range value.Members() {
				walkSchema(inner, direct && keyword == "properties", visit)
			}
		case "items", "prefixItems", "contains", "additionalProperties", "unevaluatedProperties", "unevaluatedItems",
			"propertyNames", "oneOf", "anyOf", "allOf", "not", "if", "then", "else":
			walkSchema(value, false, visit)
		}
	}
}
