package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
)

// maxArgument is the longest name of one that Claude Code takes.
const maxArgument = 64

// judgeSchemas reports what, in the schemas of a well-formed tool, stops some clients.
func (j *toolJudge) judgeSchemas(called sentence, tool tree.Node) {
	input := tool.Get("inputSchema")
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		if at := input.Get(keyword); at.Exists() {
			j.report(ruleToolSomeClients.WithFix("List all the properties at the top, and say in the description which go together."), at,
				"%s has %s at the top of its inputSchema, which the Claude API refuses and VS Code removes", called, keyword)
		}
	}
	for name, value := range input.Get("properties").Members() {
		if name == "" || len(name) > maxArgument || strings.ContainsFunc(name, func(r rune) bool { return r != '.' && !isNameCharacter(r) }) {
			j.report(ruleToolArgument, value, "%s drops %s for its argument %q", claudeCode, called, name)
			break
		}
	}
	parts, problem := j.read(input)
	if problem != nil {
		who := sentence(claudeCode + " drops it")
		if problem.At.Key().Text() == "$ref" {
			who = "a model's API may refuse the whole request"
		}
		j.report(ruleToolSchema.WithFix("%s", cmp.Or(problem.Fix, ruleToolSchema.Fix)), problem.At,
			"in the inputSchema of %s, %s, so %s", called, sentence(problem.Message), who)
	}
	if i := slices.IndexFunc(parts, lacksItems); i >= 0 {
		j.report(ruleToolArray, parts[i], "%s has an array without items, for which VS Code's Copilot Chat fails the whole request", called)
	}
	if _, problem := j.read(tool.Get("outputSchema")); problem != nil && j.eras.handshake && stopsCompiler(problem.At) {
		j.report(ruleToolSomeClients.WithFix("%s", cmp.Or(problem.Fix, ruleToolSchema.Fix)), problem.At,
			"%s makes version 1 of the TypeScript client reject the whole list: in its outputSchema, %s", called, sentence(problem.Message))
	}
	headers := map[string]bool{}
	for _, part := range parts {
		if at := part.Get("x-mcp-header"); at.Exists() && j.eras.stateless {
			if problem := headerProblem(part, isProperty(part, input), headers); problem != "" {
				j.report(ruleToolSomeClients.WithFix("Remove x-mcp-header, or give a string, integer or boolean property a header name of its own."), at,
					"clients of revision 2026-07-28 drop %s: its x-mcp-header %s", called, problem)
			}
		}
	}
}

// read returns the schemas in root, and the first thing that makes it no valid one of today.
func (j *toolJudge) read(root tree.Node) (parts []tree.Node, _ *schema.Problem) {
	j.schemas.Embed(root)
	j.schemas.Linted = func(part tree.Node) { parts = append(parts, part) }
	for _, problem := range j.schemas.Lint(root, schema.Plain).Problems {
		if ref := problem.At.Text(); problem.Kind == schema.Malformed {
			return parts, &problem
		} else if !strings.HasPrefix(ref, "#") && !strings.Contains(ref, "//json-schema.org/") {
			problem.Message, problem.Fix = fmt.Sprintf("reference %q leaves the tool", prose.Name(ref)), "Put the definition in the schema's own $defs."
			return parts, &problem
		}
	}
	for _, part := range parts { // the reader lets these pass, as OpenAPI does
		for keyword, at := range part.Members() {
			switch {
			case at.Kind() == tree.Bool && (keyword == "exclusiveMinimum" || keyword == "exclusiveMaximum"):
				return parts, &schema.Problem{At: at, Message: keyword + " is a boolean, as in draft 4", Fix: "Give it the bound itself, as a number."}
			case at.Kind() == tree.Null && slices.Contains([]string{"type", "properties", "required", "items", "enum"}, keyword):
				return parts, &schema.Problem{At: at, Message: keyword + " is null", Fix: "Leave it out."}
			}
		}
	}
	return parts, nil
}

// stopsCompiler reports whether a validator minds a fault at a place. It does not read the prose.
func stopsCompiler(at tree.Node) bool {
	return !slices.Contains([]string{"title", "description", "readOnly", "writeOnly", "deprecated"}, at.Key().Text())
}

func lacksItems(part tree.Node) bool {
	return part.Get("type").Text() == "array" && !part.Get("items").Exists()
}

// isProperty reports whether only the keyword properties leads from root to part.
func isProperty(part, root tree.Node) bool {
	steps := strings.Split(strings.TrimPrefix(part.Pointer(), root.Pointer()), "/")[1:]
	for i := 0; i < len(steps); i += 2 {
		if steps[i] != "properties" {
			return false
		}
	}
	return len(steps) > 0
}

// headerProblem says what is wrong with a schema's x-mcp-header, and adds it to taken.
func headerProblem(part tree.Node, property bool, taken map[string]bool) string {
	name := strings.ToLower(part.Get("x-mcp-header").Text())
	switch {
	case !property:
		return "is not reached through properties alone"
	case !httpguts.ValidHeaderFieldName(name):
		return "is not the name of a header"
	case !slices.Contains([]string{"string", "integer", "boolean"}, part.Get("type").Text()):
		return "is on a property that is no string, integer or boolean"
	case taken[name]:
		return "is used twice"
	}
	taken[name] = true
	return ""
}
