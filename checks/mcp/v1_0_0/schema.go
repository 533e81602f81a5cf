package mcp

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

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
		for _, ref := range danglingReferences(output) {
			j.report(ruleToolSomeClients.WithFix("Put the definition in the outputSchema's own $defs, and refer to it there."), ref,
				"%s makes version 1 of the TypeScript client reject the whole list: $ref %q in its outputSchema leads nowhere", called, ref.Text())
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

// danglingReferences returns each $ref in root that names nothing in it.
func danglingReferences(root tree.Node) (dangling []tree.Node) {
	var refs []tree.Node
	rebased := false
	walkSchema(root, true, func(schema tree.Node, _ bool) {
		rebased = rebased || schema.Get("$id").Exists()
		if ref := schema.Get("$ref"); ref.Text() != "" && len(refs) < maxReferences {
			refs = append(refs, ref)
		}
	})
	for _, ref := range refs {
		u, err := url.Parse(ref.Text())
		switch {
		case rebased, err != nil, u.Host == "json-schema.org":
		case !strings.HasPrefix(ref.Text(), "#"), len(u.Fragment) > 1 && u.Fragment[0] == '/' && !root.Find(u.Fragment).Exists():
			dangling = append(dangling, ref)
		}
	}
	return dangling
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
