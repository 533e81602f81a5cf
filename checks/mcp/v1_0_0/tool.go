package mcp

import (
	"context"
	"strconv"
	"strings"
	"sync"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
)

// toolShape is what the TypeScript clients demand of a tool in one era. The
// stateless revision allows any schema for the output, and looks less deep.
func toolShape(handshake bool) shape.Shape {
	text, flag, object := shape.String(), shape.Bool(), shape.Enum("object")
	input, output := shape.Object(shape.Required("type", object)), shape.Map(shape.Any())
	execution := shape.Any()
	if handshake {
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

var toolShapes = sync.OnceValue(func() map[bool]shape.Shape {
	return map[bool]shape.Shape{true: toolShape(true), false: toolShape(false)}
})

// A toolJudge judges the tools of one server.
type toolJudge struct {
	out      *check.Outcome
	endpoint string
	eras     eras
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
	for defect := range toolShapes()[j.eras.handshake].Defects(ctx, tool) {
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
