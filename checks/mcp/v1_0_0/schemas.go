package mcp

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/schema"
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
	parts, problems := j.read(input)
	for _, problem := range problems[:min(len(problems), 1)] {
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
	_, problems = j.read(tool.Get("outputSchema"))
	if i := slices.IndexFunc(problems, stopsCompiler); i >= 0 && j.eras.handshake {
		j.report(ruleToolSomeClients.WithFix("%s", cmp.Or(problems[i].Fix, ruleToolSchema.Fix)), problems[i].At,
			"%s makes version 1 of the TypeScript client reject the whole list: in its outputSchema, %s", called, sentence(problems[i].Message))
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

// read returns the schemas in root, and what makes it no valid one of today.
func (j *toolJudge) read(root tree.Node) (parts []tree.Node, problems []schema.Problem) {
	j.schemas.Embed(root)
	j.schemas.Linted = func(part tree.Node) { parts = append(parts, part) }
	for _, problem := range j.schemas.Lint(root, schema.Plain).Problems {
		if ref := problem.At.Text(); problem.Kind == schema.Malformed {
			problems = append(problems, problem)
		} else if !strings.HasPrefix(ref, "#") && !strings.Contains(ref, "//json-schema.org/") {
			problems = append(problems, schema.Problem{At: problem.At, Message: "a reference leaves the tool", Fix: "Define it in the schema's own $defs."})
		}
	}
	for _, part := range parts { // the reader lets these pass, as OpenAPI does
		for keyword, at := range part.Members() {
			switch {
			case at.Kind() == tree.Bool && (keyword == "exclusiveMinimum" || keyword == "exclusiveMaximum"):
				problems = append(problems, schema.Problem{At: at, Message: keyword + " is a boolean, as in draft 4", Fix: "Give it the bound itself."})
			case at.Kind() == tree.Null && slices.Contains([]string{"$ref", "type", "properties", "required", "items", "enum"}, keyword):
				problems = append(problems, schema.Problem{At: at, Message: keyword + " is null", Fix: "Leave it out."})
			}
		}
	}
	return parts, problems
}

// stopsCompiler reports whether the client's validator, which is lenient, cannot be built with a problem.
func stopsCompiler(p schema.Problem) bool {
	keyword := p.At.Key().Text()
	return keyword == "$ref" || strings.HasPrefix(keyword, "exclusiveM") || keyword == "type" && p.At.Kind() != tree.Array ||
		p.At.Kind() == tree.Null && strings.HasSuffix(p.At.Pointer(), "/$defs/"+keyword)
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
