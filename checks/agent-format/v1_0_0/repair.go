package agentformat

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
)

// outline says what to write for a missing value.
func (f *form) outline() string {
	var needed []string
	for _, field := range f.fields {
		if field.required {
			needed = append(needed, field.name)
		}
	}
	switch {
	case f.spelling != nil:
		return f.spelling.want
	case needed != nil && len(f.kinds) == 1:
		return "a mapping with " + joinLast(needed, " and ")
	}
	return f.want
}

// retype says how to give n one of the kinds of f.
func retype(n tree.Node, f *form) string {
	kind, value := n.Kind(), n.Scalar()
	switch {
	case kind == tree.Null && f.allows(tree.String):
		return "Give it a value, or remove it if it is optional. A value that starts with # needs quotes."
	case kind == tree.Null:
		return "Make it " + f.outline() + ", or remove it if it is optional."
	case kind == tree.String && f.others == keysFree && f.field("type") != nil && schema.TypeNamed(value) != 0:
		return "Write {type: " + value + "}."
	case kind < tree.Array && f.allows(tree.String) && f.choices == nil && (f.spelling == nil || f.spelling.matches(value)):
		return "Put the value in quotes."
	case kind == tree.String && (f.allows(tree.Number) && isDecimal(value) || f.allows(tree.Bool) && (value == "true" || value == "false")):
		return "Remove the quotes."
	case kind == tree.String && f.allows(tree.Bool) && slices.Contains([]string{"yes", "no", "on", "off"}, strings.ToLower(value)):
		return "Write true or false. In YAML 1.2, yes, no, on and off are strings."
	case f.allows(tree.Array) && f.item.allows(kind):
		return `Write a list, with "- " before each entry.`
	}
	return "Make it " + f.outline() + "."
}

func isDecimal(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && madeOf(text, digits+"-.", "")
}

// repair says how to correct a value, with the result if a small change will do.
func (s *spelling) repair(value string) string {
	trimmed := strings.TrimRight(strings.TrimSpace(value), ".!")
	joined := strings.NewReplacer(" ", "_", "/", "_").Replace(trimmed)
	for _, changed := range []string{
		trimmed, strings.TrimPrefix(trimmed, "v"), joined, strings.ToLower(joined),
		strings.NewReplacer("-", "_", ".", "_").Replace(joined), trimmed + ".0", "https://" + trimmed,
	} {
		if trimmed != "" && len(changed) <= 60 && s.matches(changed) {
			return fmt.Sprintf("Write %q.", changed)
		}
	}
	return "Write it as " + s.want + "."
}
