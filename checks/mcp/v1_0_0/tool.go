package mcp

import (
	"context"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agentready/agentready/internal/formats/schema"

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

// isNameCharacter reports whether every model's API takes r in a name.
func isNameCharacter(r rune) bool {
	return r == '-' || r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

func (j *toolJudge) judgeName(at tree.Node) {
	name := at.Text()
	safe := strings.Map(func(r rune) rune {
		if isNameCharacter(r) {
			return r
		}
		return '_'
	}, name)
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
