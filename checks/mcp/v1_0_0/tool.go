package mcp

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
)

// toolShape is what the TypeScript clients demand of a tool in one era. The
// stateless revision allows any schema for the output, and looks less deep.
func (e eras) toolShape() shape.Shape {
	text, flag, object := shape.String(), shape.Bool(), shape.Enum("object")
	input, output := shape.Object(shape.Required("type", object)), shape.Map(shape.Any())
	execution := shape.Any()
	if e.handshake {
		property := shape.Either(shape.Map(shape.Any()), shape.List(shape.Any())).Called("an object").Raising(ruleToolSomeClients).Advising(func(shape.Defect) string {
			return `Write a schema as an object, such as {"type": "string"}; {} allows any value.`
		})
		input = shape.Object(shape.Required("type", object), shape.Optional("properties", shape.Map(property)), shape.Optional("required", shape.List(text)))
		output = input
		execution = shape.Object(shape.Optional("taskSupport", shape.Enum("required", "optional", "forbidden")))
	}
	return shape.Object(
		shape.Required("name", text),
		shape.Required("inputSchema", input.Advising(adviseSchema)).MistakenAs("parameters", "schema"),
		shape.Optional("outputSchema", output.Advising(adviseSchema)),
		shape.Optional("title", text), shape.Optional("description", text),
		shape.Optional("annotations", shape.Object(
			shape.Optional("title", text), shape.Optional("readOnlyHint", flag), shape.Optional("destructiveHint", flag),
			shape.Optional("idempotentHint", flag), shape.Optional("openWorldHint", flag),
		)),
		shape.Optional("icons", iconsShape()),
		shape.Optional("execution", execution), shape.Optional("_meta", shape.Map(shape.Any())),
	).Raising(ruleToolRejected)
}

func iconsShape() shape.Shape {
	text := shape.String()
	return shape.List(shape.Object(
		shape.Required("src", text), shape.Optional("mimeType", text), shape.Optional("sizes", shape.List(text)), shape.Optional("theme", shape.Enum("light", "dark")),
	))
}

func adviseSchema(d shape.Defect) string {
	if d.Fault == shape.Null || d.Nearest != "" {
		return ""
	}
	return `Give the schema "type": "object". That alone is enough for a tool that takes nothing.`
}

// A toolJudge judges the tools of one server.
type toolJudge struct {
	out      *check.Outcome
	endpoint string
	eras     eras
	shape    shape.Shape
	names    map[string]bool
	// worst is the status of the worst finding since the last tool began.
	worst evidence.Status
}

// report raises a finding at a place in a reply. That is no file, so it has no
// line and takes no edit.
func (j *toolJudge) report(rule check.Rule, at tree.Node, format string, args ...any) {
	if status := rule.Severity.Status(); status.Worse(j.worst) {
		j.worst = status
	}
	plain := check.Rule{ID: rule.ID, Step: rule.Step, Severity: rule.Severity, Fix: rule.Fix}
	j.out.Report(plain, evidence.Location{Resource: j.endpoint, Pointer: at.Pointer()}, format, args...)
}

// judge reports the faults of a tool, and returns the status of the worst.
func (j *toolJudge) judge(ctx context.Context, tool tree.Node) evidence.Status {
	j.worst = evidence.StatusPass
	name := tool.Get("name")
	called := sentence("a tool")
	if name.Kind() == tree.String {
		called = sentence("tool " + strconv.Quote(prose.Name(name.Text())))
		j.judgeName(name)
	}
	for defect := range j.shape.Defects(ctx, tool) {
		who := "the TypeScript clients"
		if defect.Rule.ID == ruleToolSomeClients.ID {
			who = "version 1 of the TypeScript client"
		}
		j.report(defect.Rule, defect.At, "%s makes %s reject the whole list: %s", called, who, sentence(defect.Message))
	}
	if j.worst != evidence.StatusFail {
		j.judgeSchemas(called, tool)
	}
	return j.worst
}

// maxName is the longest name that every major host takes.
const maxName = 64

func (j *toolJudge) judgeName(at tree.Node) {
	name := at.Text()
	safe := strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	switch {
	case j.names[name]:
		j.report(ruleToolName, at, "a second tool is called %q, so only one can be used", name)
	case name == "" || len(safe) > maxName:
		j.report(ruleToolName.WithFix("Give it a name of 1 to %d characters.", maxName), at, "the name %q has %d characters, which major hosts refuse", name, len(safe))
	case safe != name:
		fix := "Use only letters of ASCII, digits, _ and -"
		if strings.Trim(safe, "_") != "" {
			fix += ", as in " + strconv.Quote(safe)
		}
		j.report(ruleToolName.WithFix("%s.", fix), at, "the name %q has characters that Claude and OpenAI refuse", name)
	}
	j.names[name] = true
}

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
