package agentformat

import (
	"iter"
	"strconv"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
)

// groups yields the groups of a condition, which is one group or a list of them.
func groups(condition tree.Node) iter.Seq[tree.Node] {
	return func(yield func(tree.Node) bool) {
		if condition.Kind() == tree.Object {
			yield(condition)
			return
		}
		for _, group := range condition.Items() {
			if group.Kind() == tree.Object && !yield(group) {
				return
			}
		}
	}
}

// alwaysMatches reports whether a condition has a group of "args_match: {}".
func alwaysMatches(condition tree.Node) bool {
	for group := range groups(condition) {
		if tests := group.Get("args_match"); tests.Kind() == tree.Object && tests.Len() == 0 {
			return true
		}
	}
	return false
}

// condition judges each test of a condition. What a key means depends on where
// the condition stands, so lookUp judges it and returns the shape of its value.
func (j judge) condition(condition tree.Node, lookUp func(key tree.Node) schema.Shape) {
	for group := range groups(condition) {
		if group.Len() == 0 { // with any other key, the defect is that unknown field
			j.out.Report(ruleEmptyCondition, group, "the condition has no args_match, so it probably always matches")
		}
		for _, matcher := range members(group.Get("args_match")) {
			types := lookUp(matcher.Key()).Types()
			if matcher.Kind() == tree.Object {
				j.operators(matcher, types)
			} else {
				j.compare(matcher, matcher.Key(), types)
			}
		}
	}
}

func (j judge) operators(matcher tree.Node, types schema.Types) {
	key := matcher.Key()
	switch list := matcher.Get("in"); {
	case matcher.Len() == 0:
		j.out.Report(ruleEmptyCondition.WithFix("Give a value to compare with, or an operator such as {gte: 1}."), matcher, "the test of %q has no operator", key.Text())
	case list.Kind() == tree.Array && list.Len() == 0:
		j.out.Report(ruleImpossibleCondition.WithFix("List the values that should match."), list, "the test of %q never matches: its list is empty", key.Text())
	case emptyRange(matcher):
		j.out.Report(ruleImpossibleCondition, matcher, "the test of %q never matches: no number is within its bounds", key.Text())
	case matcher.Len() > 1:
		j.out.Report(ruleSeveralOperators, matcher, "the test of %q has several operators; the standard describes only one at a time", key.Text())
	}
	fits := true // one mismatch is enough for one test
	for operator, operand := range members(matcher) {
		switch operator {
		case "gt", "gte", "lt", "lte":
			fits = fits && (operand.Kind() != tree.Number || j.compare(operand, key, types))
		case "ne":
			fits = fits && j.compare(operand, key, types)
		case "in", "not_in":
			for _, item := range operand.Items() {
				fits = fits && j.compare(item, key, types)
			}
		case "pattern":
			if operand.Kind() == tree.String {
				fits = fits && j.compare(operand, key, types)
				j.pattern(operand)
			}
		}
	}
}

// compare reports whether a field of these types can be compared with operand.
func (j judge) compare(operand, key tree.Node, types schema.Types) bool {
	kind := operand.Kind()
	if kind == tree.Null || kind >= tree.Array || types&schema.TypeNamed(kind.String()) != 0 {
		return true
	}
	written := prose.Clip(operand.Scalar(), 40)
	if kind == tree.String {
		written = strconv.Quote(written)
	}
	j.out.Report(ruleTypeMismatch.WithFix("Compare it with a value of type %s, or correct the interface.", types), operand,
		"%s is of type %s, but is compared with the %s %s", key.Text(), types, kind, written)
	return false
}

func emptyRange(matcher tree.Node) bool {
	for _, above := range []string{"gt", "gte"} {
		for _, below := range []string{"lt", "lte"} {
			low, hasLow := matcher.Get(above).Float()
			high, hasHigh := matcher.Get(below).Float()
			if hasLow && hasHigh && (low > high || low == high && (above == "gt" || below == "lt")) {
				return true
			}
		}
	}
	return false
}
