package mcp

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/lazy"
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
	schemas  *schema.Reader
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
	called := prose.Sentence("a tool")
	if name.Kind() == tree.String {
		called = prose.Sentence("tool " + strconv.Quote(prose.Name(name.Text())))
		j.judgeName(name)
	}
	for defect := range j.shape.Defects(ctx, tool) {
		who := "the TypeScript clients"
		if defect.Rule.ID == ruleToolSomeClients.ID {
			who = "version 1 of the TypeScript client"
		}
		j.report(defect.Rule, defect.At, "%s makes %s reject the whole list: %s", called, who, prose.Sentence(defect.Message))
	}
	if j.worst != evidence.StatusFail {
		j.judgeSchemas(called, tool)
	}
	if at := tool.Get("description"); utf8.RuneCountInString(at.Text()) > maxDescription {
		j.report(ruleToolShortened, at, "%s cuts the description of %s at about %d characters", claudeCode, called, maxDescription)
	}
	return j.worst
}

const (
	// usualName is the longest name that every host takes as it is.
	usualName = 64
	// maxName leaves room, in Claude Code's 128 characters, for its prefix with a short name of the server.
	maxName = 112
	// maxDescription is about how many characters of one Claude Code keeps.
	maxDescription = 4096
)

var (
	// unsafeInName matches a character that some model's API refuses in a name.
	unsafeInName = lazy.Regexp(`[^\w-]`)
	// argumentName matches those that Claude Code takes.
	argumentName = lazy.Regexp(`^[\w.-]{1,64}$`)
	// propertyPath matches a pointer within a schema that only the keyword properties leads along.
	propertyPath = lazy.Regexp(`^(/properties/[^/]*)+$`)
)

func (j *toolJudge) judgeName(at tree.Node) {
	name := at.Text()
	safe := unsafeInName().ReplaceAllString(name, "_")
	switch {
	case j.names[name]:
		j.report(ruleToolName, at, "a second tool is called %q, so only one can be used", name)
	case name == "":
		j.report(ruleToolName.WithFix("Give it a name."), at, "a tool's name is empty, which the models' APIs refuse")
	case len(safe) > maxName:
		j.report(ruleToolName.WithFix("%s", ruleToolShortened.Fix), at,
			"the name %q has %d characters, so %s drops the tool once it has put its prefix before it", name, len(safe), claudeCode)
	case safe != name:
		fix := "Use only letters of ASCII, digits, _ and -"
		if strings.Trim(safe, "_") != "" {
			fix += ", as in " + strconv.Quote(safe)
		}
		j.report(ruleToolName.WithFix("%s.", fix), at, "the name %q has characters that the APIs of Claude and OpenAI refuse, so it works only in clients that replace them", name)
	case len(name) > usualName:
		j.report(ruleToolShortened, at, "the name %q has %d characters, and Gemini CLI 0.72.0 shortens it to 63", name, len(name))
	}
	j.names[name] = true
}

// judgeSchemas reports what, in the schemas of a well-formed tool, stops some clients.
func (j *toolJudge) judgeSchemas(called prose.Sentence, tool tree.Node) {
	input := tool.Get("inputSchema")
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		if at := input.Get(keyword); at.Exists() {
			j.report(ruleToolSomeClients.WithFix("List all the properties at the top, and say in the description which go together."), at,
				"%s has %s at the top of its inputSchema, which the Claude API refuses and VS Code removes", called, keyword)
		}
	}
	for name, value := range input.Get("properties").Members() {
		if !argumentName().MatchString(name) {
			j.report(ruleToolArgument, value, "%s drops %s for its argument %q", claudeCode, called, name)
			break
		}
	}
	parts, problems := j.read(input)
	for _, problem := range problems[:min(len(problems), 1)] {
		who := prose.Sentence(claudeCode + " drops it")
		if problem.At.Key().Text() == "$ref" {
			who = "a model's API may refuse the whole request"
		}
		j.report(ruleToolSchema.WithFix("%s", cmp.Or(problem.Fix, ruleToolSchema.Fix)), problem.At,
			"in the inputSchema of %s, %s, so %s", called, prose.Sentence(problem.Message), who)
	}
	if i := slices.IndexFunc(parts, lacksItems); i >= 0 {
		j.report(ruleToolArray, parts[i], "%s has an array without items, for which VS Code's Copilot Chat fails the whole request", called)
	}
	_, problems = j.read(tool.Get("outputSchema"))
	if i := slices.IndexFunc(problems, stopsCompiler); i >= 0 && j.eras.handshake {
		j.report(ruleToolSomeClients.WithFix("%s", cmp.Or(problems[i].Fix, ruleToolSchema.Fix)), problems[i].At,
			"%s makes version 1 of the TypeScript client reject the whole list: in its outputSchema, %s", called, prose.Sentence(problems[i].Message))
	}
	headers := map[string]bool{}
	for _, part := range parts {
		if at := part.Get("x-mcp-header"); at.Exists() && j.eras.stateless {
			if problem := headerProblem(part, input, headers); problem != "" {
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

// headerProblem says what is wrong with the x-mcp-header of a schema in root, and adds it to taken.
func headerProblem(part, root tree.Node, taken map[string]bool) string {
	name := strings.ToLower(part.Get("x-mcp-header").Text())
	switch {
	case !propertyPath().MatchString(strings.TrimPrefix(part.Pointer(), root.Pointer())):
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
