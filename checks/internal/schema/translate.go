package schema

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/agentready/agentready/check/tree"
)

// A translator rewrites a schema as draft 7 without references, keeping only
// what bears on some given values. Its work mirrors the validator's, so a
// translation that fits the budget is also quick to validate.
//
// Whatever it cannot carry over, it drops in the direction that accepts more.
type translator struct {
	*Reader
	root      tree.Node
	used      int // steps of the budget
	unchecked []Problem
	dropped   int   // how many keywords have been dropped so far
	abandoned bool  // the translation is unusable
	lastTypes Types // of the most recent "type" keyword
}

type object = map[string]any

// visitCost is the steps charged for one schema meeting one value, which may
// cost the validator an error message.
const visitCost = 2

// exampleShare keeps one example from taking the whole budget from the rest.
const exampleShare = 8

func (t *translator) drop(at tree.Node, format string, args ...any) {
	if t.dropped++; format != "" && len(t.unchecked) < 10 {
		t.unchecked = append(t.unchecked, Problem{Kind: Unchecked, At: at, Message: fmt.Sprintf(format, args...)})
	}
}

func (t *translator) spend(n int) bool {
	if t.abandoned {
		return false
	}
	share := t.budget / exampleShare
	if t.abandoned = !t.Spend(min(n, share)) || t.used+n > share; t.used+n > share {
		t.drop(t.root, "its schema takes more than %d steps for one example (Growth)", share)
	}
	t.used += n
	return !t.abandoned
}

// translate returns n as it applies to values. Chain counts the schemas that
// have been passed since the last step into a value.
func (t *translator) translate(n tree.Node, values []tree.Node, chain int) object {
	out := object{}
	switch {
	case len(values) == 0 || n.Bool() || !t.spend(visitCost*len(values)+n.Len()/8):
		return out
	case n.Kind() == tree.Bool:
		return object{"not": object{}}
	case n.Kind() != tree.Object:
		t.drop(n, "")
		return out
	case chain > maxChain:
		t.drop(n, "its schema refers to itself, or chains more than %d references", maxChain)
		t.abandoned = true
		return out
	}
	if t.bareReference(n) {
		target, _ := t.Resolve(n.Get("$ref")) // Lint reports a bad one
		out = t.translate(target, values, chain+1)
	} else {
		out = t.keywords(n, values, chain)
	}
	nullable := n.Get("nullable").Bool() || n.Get("x-nullable").Bool()
	if nullable && slices.ContainsFunc(values, func(v tree.Node) bool { return v.Kind() == tree.Null }) {
		return object{"if": object{"type": "null"}, "else": out}
	}
	return out
}

func (t *translator) keywords(n tree.Node, values []tree.Node, chain int) object {
	out := object{}
	all := t.combine(n, values, chain+1, out)
	for keyword, value := range n.Members() {
		if !t.abandoned && (value.IsSet() || keyword == "const") {
			t.assertion(n, keyword, value, values, out)
		}
	}
	t.members(n, values, out)
	t.items(n, values, out)
	if len(out) == 0 && len(all) == 1 {
		return all[0].(object)
	}
	if len(all) > 0 {
		out["allOf"] = all
	}
	return out
}

// combine translates the keywords that apply other schemas to the same values.
// It returns those that must all hold.
func (t *translator) combine(n tree.Node, values []tree.Node, chain int, out object) (all []any) {
	each := func(list tree.Node) (translated []any, exact bool) {
		before := t.dropped
		for _, schema := range list.Items() {
			if translated = append(translated, t.translate(schema, values, chain)); !t.spend(len(translated) % 2) {
				break
			}
		}
		return translated, t.dropped == before
	}
	exactly := func(schema tree.Node) (object, bool) {
		before := t.dropped
		translated := t.translate(schema, values, chain)
		return translated, t.dropped == before
	}
	all, _ = each(n.Get("allOf"))
	if ref := n.Get("$ref"); ref.Exists() {
		target, _ := t.Resolve(ref) // Lint reports a bad one
		all = append(all, t.translate(target, values, chain))
	}
	if n.Get("discriminator").Exists() {
		t.drop(n, "") // the alternatives may extend n, and overlap by design
	} else {
		if alternatives, _ := each(n.Get("anyOf")); alternatives != nil {
			out["anyOf"] = alternatives
		}
		if alternatives, exact := each(n.Get("oneOf")); alternatives != nil && exact {
			out["oneOf"] = alternatives
		} else if alternatives != nil {
			all = append(all, object{"anyOf": alternatives})
		}
	}
	if not := n.Get("not"); not.IsSet() {
		if translated, exact := exactly(not); exact {
			out["not"] = translated
		}
	}
	if condition := n.Get("if"); condition.IsSet() {
		if translated, exact := exactly(condition); exact {
			out["if"] = translated
			for _, branch := range []string{"then", "else"} {
				if schema := n.Get(branch); schema.IsSet() {
					out[branch] = t.translate(schema, values, chain)
				}
			}
		}
	}
	return all
}

func (t *translator) assertion(n tree.Node, keyword string, value tree.Node, values []tree.Node, out object) {
	switch keyword {
	case "type":
		if types := declaredTypes(value); types != AnyType {
			out[keyword], t.lastTypes = anys(types.names()), types
		}
	case "enum", "const":
		t.enum(keyword, value, values, out)
	case "pattern":
		if t.pattern(value, values) != nil {
			out[keyword] = value.Text()
		}
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		t.bound(n, keyword, value, values, out)
	case "uniqueItems":
		if value.Bool() && t.spend(weight(values)) {
			out[keyword] = true
		}
	case "format":
		t.drop(value, "")
	case "unevaluatedProperties", "unevaluatedItems", "$dynamicRef", "$recursiveRef",
		"dependencies", "dependentSchemas", "minContains", "maxContains":
		t.drop(value, "the keyword %s is not evaluated", keyword)
	}
}

func (t *translator) bound(n tree.Node, keyword string, value tree.Node, values []tree.Node, out object) {
	switch {
	case value.Kind() != tree.Number: // a draft 4 flag, or a defect that Lint reports
		return
	case !tame(value):
		t.drop(value, "%s is too long or too large to compare", keyword)
		return
	case keyword == "minimum" && n.Get("exclusiveMinimum").Bool():
		keyword = "exclusiveMinimum"
	case keyword == "maximum" && n.Get("exclusiveMaximum").Bool():
		keyword = "exclusiveMaximum"
	case keyword == "minLength", keyword == "maxLength":
		t.spend(textBytes(values) / 1024)
	}
	if f, _ := value.Float(); f < 1e18 || keyword[:3] != "max" || keyword == "maximum" { // a count that overflows is no bound
		out[keyword] = json.Number(value.Scalar())
	}
}

// weight is the cost of encoding values whole.
func weight(values []tree.Node) int {
	total := 0
	for _, v := range values {
		for inner := range v.Walk() {
			total += 1 + (len(inner.Scalar())+len(inner.Key().Text()))/64
		}
	}
	return total
}

func textBytes(values []tree.Node) int {
	total := 0
	for _, v := range values {
		total += len(v.Text())
	}
	return total
}

func anys(names []string) []any {
	list := make([]any, len(names))
	for i, name := range names {
		list[i] = name
	}
	return list
}
