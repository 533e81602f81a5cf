package agentformat

import (
	"cmp"
	"errors"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/lazy"
)

// groups returns the groups of a condition, which is one group or a list of them.
func groups(condition tree.Node) []tree.Node {
	all := []tree.Node{condition}
	for _, group := range condition.Items() {
		all = append(all, group)
	}
	return slices.DeleteFunc(all, func(n tree.Node) bool { return n.Kind() != tree.Object })
}

// alwaysMatches reports whether a condition has a group of "args_match: {}".
func alwaysMatches(condition tree.Node) bool {
	return slices.ContainsFunc(groups(condition), func(group tree.Node) bool {
		return group.Get("args_match").Kind() == tree.Object && group.Get("args_match").Len() == 0
	})
}

// condition judges each test of a condition. What a key means depends on where
// the condition stands, so lookUp judges it and returns the shape of its value.
func (j judge) condition(condition tree.Node, lookUp func(key tree.Node) schema.Shape) {
	for _, group := range groups(condition) {
		if group.Len() == 0 { // with any other key, the defect is that unknown field
			j.out.Report(ruleEmptyCondition, group, "the condition has no args_match, so it probably always matches")
		}
		for _, matcher := range members(group.Get("args_match")) {
			if field := lookUp(matcher.Key()); matcher.Kind() == tree.Object {
				j.operators(matcher, field)
			} else if j.compare(matcher, matcher.Key(), field.Types()) {
				j.awaits(matcher, matcher.Key(), field)
			}
		}
	}
}

func (j judge) operators(matcher tree.Node, field schema.Shape) {
	key, types := matcher.Key(), field.Types()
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
			if bound := excluding(field, operator, operand); bound.Exists() {
				j.out.Report(ruleRuledOut, operand, "%s never passes: its %s is %s", key.Text(), bound.Key().Text(), bound.Scalar())
			}
		case "ne":
			fits = fits && j.compare(operand, key, types)
		case "in", "not_in":
			for _, item := range operand.Items() {
				if fits = fits && j.compare(item, key, types); fits && operator == "in" {
					j.awaits(item, key, field)
				}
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

// awaits reports a value that the field can never equal.
func (j judge) awaits(value, key tree.Node, field schema.Shape) {
	choices, fixed := field.Keyword("enum"), field.Keyword("const")
	if !value.IsSet() || value.Kind() >= tree.Array || !j.schemas.Spend(choices.Len()/8) {
		return
	}
	var allowed []string
	possible := fixed.IsSet() && schema.SameScalar(fixed, value)
	if fixed.IsSet() {
		allowed = append(allowed, fixed.Scalar())
	}
	for _, choice := range choices.Items() {
		allowed, possible = append(allowed, choice.Scalar()), possible || schema.SameScalar(choice, value)
	}
	switch bound := cmp.Or(excluding(field, "gte", value), excluding(field, "lte", value)); {
	case allowed != nil && !possible:
		j.out.Report(shape.Suggest(ruleRuledOut, &j.names, value.Scalar(), slices.Values(allowed)), value,
			"%s is never %q: it is one of %s", key.Text(), value.Scalar(), prose.List(allowed))
	case bound.Exists():
		j.out.Report(ruleRuledOut, value, "%s is never %s: its %s is %s", key.Text(), value.Scalar(), bound.Key().Text(), bound.Scalar())
	}
}

// excluding returns the bound of a field that leaves no number for a test such as "gte".
func excluding(field schema.Shape, operator string, operand tree.Node) tree.Node {
	wanted, isNumber := operand.Float()
	keywords, sign := []string{"maximum", "exclusiveMaximum"}, 1.0
	if operator[0] == 'l' {
		keywords, sign = []string{"minimum", "exclusiveMinimum"}, -1
	}
	for i, keyword := range keywords {
		bound := field.Keyword(keyword)
		if limit, ok := bound.Float(); ok && isNumber && (sign*wanted > sign*limit || wanted == limit && (i == 1 || len(operator) == 2)) {
			return bound
		}
	}
	return tree.Node{}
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

// longestPattern bounds the cost of parsing one, in bytes.
const longestPattern = 2000

// pattern warns only of what the common dialects all refuse, since the standard
// is not known to name one.
func (j judge) pattern(at tree.Node) {
	text := at.Text()
	if len(text) > longestPattern || !j.schemas.Spend(len(text)) {
		j.out.Report(rulePatternUnchecked, at, "the pattern is not checked: there is too much to parse")
		return
	}
	_, err := syntax.Parse(withoutCaseFolding(text), syntax.Perl)
	switch fault, failed := errors.AsType[*syntax.Error](err); {
	case !failed:
	case slices.Contains(refusedEverywhere, fault.Code),
		fault.Code == syntax.ErrInvalidCharRange && !strings.Contains(fault.Expr, `\`): // as in [z-a], but not a class such as \p{Script=Greek}
		j.out.Report(ruleMalformedPattern, at, "pattern %q is not a regular expression: %s", text, fault.Code)
	default:
		j.out.Report(rulePatternUnchecked, at, "pattern %q is not checked: it has syntax that only some dialects know", text)
	}
}

// withoutCaseFolding turns the flag i into s, which is just as well-formed. Under
// i the parser visits each character of a range, so a short pattern can be slow.
func withoutCaseFolding(pattern string) string {
	return flagGroup().ReplaceAllStringFunc(pattern, func(flags string) string { return strings.ReplaceAll(flags, "i", "s") })
}

var flagGroup = lazy.Regexp(`\(\?[imsU-]+`)

var refusedEverywhere = []syntax.ErrorCode{
	syntax.ErrMissingBracket, syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingRepeatArgument, syntax.ErrTrailingBackslash,
}
