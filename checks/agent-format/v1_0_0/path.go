package agentformat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
)

const (
	parent   = "parent" // the source that is the policy's own agent
	eachItem = "[]"
)

// A pathExpr is a parsed path expression, such as parent.input.items.[].name.
type pathExpr struct {
	source string // parent or an alias
	output bool   // it reads the output of source, not the input
	fields []string
}

func (p pathExpr) iterates() bool { return slices.Contains(p.fields, eachItem) }

// prefix spells p up to its first n fields.
func (p pathExpr) prefix(n int) string {
	side := "input"
	if p.output {
		side = "output"
	}
	return strings.Join(append([]string{p.source, side}, p.fields[:n]...), ".")
}

// A pathFault says why a text is not a path expression.
type pathFault struct{ reason, fix string }

func parsePath(text string) (pathExpr, *pathFault) {
	const form = "Write parent.input.FIELD or ALIAS.output.FIELD."
	segments := strings.Split(text, ".")
	switch {
	case strings.Contains(text, "{") || strings.HasPrefix(text, "$"):
		return pathExpr{}, &pathFault{"it has template syntax", "Write the bare path, without $ or braces, such as parent.input.text."}
	case len(segments) == 1 || !isIdentifier(segments[0]):
		return pathExpr{}, &pathFault{"it does not start with parent or an alias, and a dot", form + " A literal value is not allowed."}
	case segments[1] != "input" && segments[1] != "output":
		return pathExpr{}, &pathFault{fmt.Sprintf("its second part is %q, not input or output", prose.Clip(segments[1], 60)), form}
	case len(segments) == 2 || segments[2] == eachItem:
		return pathExpr{}, &pathFault{"it names no field", "Name a field after " + segments[1] + ". A whole " + segments[1] + " cannot be read."}
	}
	for _, segment := range segments[2:] {
		if fault := segmentFault(segment); fault != nil {
			return pathExpr{}, fault
		}
	}
	return pathExpr{segments[0], segments[1] == "output", segments[2:]}, nil
}

func segmentFault(segment string) *pathFault {
	if segment == eachItem || isIdentifier(segment) {
		return nil
	}
	quoted := fmt.Sprintf("%q", prose.Clip(segment, 60))
	switch {
	case segment == "":
		return &pathFault{"it has an empty part", "Remove the extra dot."}
	case strings.HasSuffix(segment, eachItem):
		return &pathFault{quoted + " has no dot before []", "Write [] as a part of its own, as in parent.input.items.[].name."}
	case isDigits(segment) || strings.ContainsAny(segment, "[*"):
		return &pathFault{quoted + " selects items, which only [] can do", "Map the whole array, or walk it with [] in an agf.batch policy."}
	}
	return &pathFault{quoted + " is not an identifier", "Use only letters, digits and _ in a field's name, here and in the interface that declares it."}
}
