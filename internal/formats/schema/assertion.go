package schema

import (
	"encoding/json"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"

	"github.com/xeipuuv/gojsonschema"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// assertions applies the keywords of n that judge a value without looking inside it.
func (v *validator) assertions(n, value tree.Node) (found []Problem) {
	bounds := map[string]any{}
	for keyword, operand := range n.Members() {
		switch keyword {
		case "enum", "const":
			found = append(found, v.choices(operand, value)...)
		case "pattern":
			if operand.Kind() != tree.String || value.Kind() != tree.String {
				continue
			}
			if matches, _ := v.matches(operand, value.Text()); !matches {
				found = append(found, mismatch(value, "does not match the pattern %q", prose.Clip(operand.Text(), 80))...)
			}
		case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
			"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
			if exclusive := "exclusiveM" + keyword[1:]; n.Get(exclusive).Bool() { // as in draft 4
				keyword = exclusive
			}
			switch f, _ := operand.Float(); {
			case operand.Kind() != tree.Number:
			case !tame(operand):
				v.drop(operand, "%s is too long or too large to compare", keyword)
			case f < 1e18 || keyword[:3] != "max" || keyword == "maximum": // a count that overflows is no bound
				bounds[keyword] = json.Number(operand.Scalar())
			}
		case "uniqueItems":
			if operand.Bool() {
				bounds[keyword] = true
			}
		case "format":
			v.drop(operand, "")
		case "unevaluatedProperties", "unevaluatedItems", "$dynamicRef", "$recursiveRef",
			"dependencies", "dependentSchemas", "minContains", "maxContains":
			v.drop(operand, "the keyword %s is not evaluated", keyword)
		}
	}
	return append(found, v.within(bounds, n, value)...)
}

// within has gojsonschema hold a value to bounds. That library fetches references by
// itself, overflows the stack on cycles and takes no context, so it gets no other keyword.
func (v *validator) within(bounds map[string]any, n, value tree.Node) (found []Problem) {
	if len(bounds) == 0 {
		return nil
	}
	for inner := range value.Walk() {
		if inner.Kind() == tree.Number && !tame(inner) {
			v.drop(inner, "a number is too long or too large to compare")
			return nil
		} else if !v.spend(1 + (len(inner.Scalar())+len(inner.Key().Text()))/1024) {
			return nil
		}
	}
	result, err := gojsonschema.Validate(gojsonschema.NewRawLoader(bounds), gojsonschema.NewRawLoader(value.Value()))
	if err != nil {
		v.drop(n, "%s", prose.Name(err.Error()))
		return nil
	}
	for _, e := range result.Errors() {
		words := prose.Name(e.Description())
		found = append(found, mismatch(value, "breaks a constraint: %s", strings.ToLower(words[:1])+words[1:])...)
	}
	return found
}

// tame reports whether exact arithmetic on a number is cheap.
func tame(number tree.Node) bool {
	text := number.Scalar()
	exponent := strings.IndexAny(text, "eE")
	_, inRange := number.Float()
	return inRange && len(text) <= 64 && (exponent < 0 || len(text)-exponent <= len("e-308"))
}

// choices applies an enum or a const.
func (v *validator) choices(operand, value tree.Node) []Problem {
	isEnum := operand.Key().Text() == "enum"
	if isEnum && (operand.Kind() != tree.Array || operand.Len() == 0 && v.Legacy(operand)) { // Lint reports it
		return nil
	}
	if v.enums[operand] == nil && v.spend(operand.Size()/4) {
		v.enums[operand] = map[string]bool{}
		for choice := range operand.Walk() {
			if choice != operand || !isEnum {
				v.enums[operand][canonical(choice)] = true
			}
		}
	}
	switch set := v.enums[operand]; {
	case set["array"] || set["object"]:
		v.drop(operand, "%s holds an object or an array, which is not compared", operand.Key().Text())
	case !v.spend(len(value.Scalar())/64) || set[canonical(value)]:
	case isEnum:
		var shown []string
		for i := range min(operand.Len(), 8) {
			shown = append(shown, prose.Name(operand.Index(i).Scalar()))
		}
		return mismatch(value, "is not one of %s", prose.List(shown))
	default:
		return mismatch(value, "is not %q", prose.Name(operand.Scalar()))
	}
	return nil
}

// SameScalar reports whether two scalars are equal as JSON.
func SameScalar(a, b tree.Node) bool { return canonical(a) == canonical(b) }

// canonical is the same for scalars that are equal as JSON. Of a container it is the kind.
func canonical(scalar tree.Node) string {
	if f, ok := scalar.Float(); ok {
		return fmt.Sprint(f)
	}
	return scalar.Kind().String() + scalar.Scalar()
}

type pattern struct {
	re   *regexp.Regexp // nil if RE2 cannot run it
	size int
}

const maxPatternBytes = 4096

// matches reports whether text matches a pattern. One that cannot be evaluated is taken to.
func (v *validator) matches(source tree.Node, text string) (matches, certain bool) {
	p, known := v.patterns[source]
	if !known && v.spend(1+len(source.Text())/16) {
		p = compile(source.Text())
		v.patterns[source] = p
		v.spend(p.size / 8)
	}
	if !v.spend(1 + p.size*len(text)/512) {
		return true, false
	}
	// JavaScript's \s matches more spaces, most beyond ASCII, than RE2's does.
	if p.re == nil || strings.ContainsFunc(text, isWideSpace) && strings.Contains(strings.ToLower(source.Text()), `\s`) {
		v.drop(source, "the pattern %q is beyond the validator's dialect, RE2", prose.Clip(source.Text(), 80))
		return true, false
	}
	return p.re.MatchString(text), true
}

func isWideSpace(r rune) bool {
	return r == '\v' || r == '\uFEFF' || r > unicode.MaxASCII && unicode.IsSpace(r)
}

func compile(text string) pattern {
	if len(text) > maxPatternBytes {
		return pattern{}
	}
	parsed, err := syntax.Parse(text, syntax.Perl)
	if err != nil || programSize(parsed) > 16*maxPatternBytes {
		return pattern{}
	}
	re, _ := regexp.Compile(text) // nil on failure, which is the answer
	return pattern{re, programSize(parsed)}
}

// programSize estimates an expression's instructions without making them.
func programSize(re *syntax.Regexp) int {
	size := 1 + len(re.Rune)/2
	for _, sub := range re.Sub {
		size += programSize(sub)
	}
	if re.Op == syntax.OpRepeat {
		size *= max(re.Max, re.Min, 1)
	}
	return size
}
