package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/agentready/agentready/check/prose"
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

func anys(names []string) (list []any) {
	for _, name := range names {
		list = append(list, name)
	}
	return list
}

// enum keeps the choices that are among the values, and a few others for the
// message. The validator compares every choice with every other.
func (t *translator) enum(keyword string, list tree.Node, values []tree.Node, out object) {
	choices := []tree.Node{list}
	if !t.spend(weight(choices)/4 + weight(values)) {
		return
	}
	if keyword == "enum" {
		choices = nil
		for _, choice := range list.Items() {
			choices = append(choices, choice)
		}
	}
	if len(choices) == 0 {
		if list.Kind() == tree.Array && !t.Legacy(list) { // or else Lint reports it
			out["not"] = object{}
		}
		return
	}
	given := map[string]bool{}
	for _, v := range values {
		given[canonical(v)] = true
	}
	const shown = 8
	var kept []any
	seen := map[string]bool{}
	for _, choice := range choices {
		if choice.Kind() >= tree.Array || choice.Kind() == tree.Number && !tame(choice) {
			// gojsonschema would read "$ref" and "$id" inside such a choice.
			t.drop(choice, "%s holds an object, an array or a very large number, which is not compared", keyword)
			return
		}
		if key := canonical(choice); !seen[key] && (given[key] || len(seen) < shown) {
			seen[key], kept = true, append(kept, choice.Value())
		}
	}
	t.spend(len(kept) * (len(kept) + len(values)) / 256)
	if out[keyword] = kept; keyword == "const" {
		out[keyword] = kept[0]
	}
}

// SameScalar reports whether two scalars are equal as JSON.
func SameScalar(a, b tree.Node) bool { return canonical(a) == canonical(b) }

// canonical is the same for scalars that are equal as JSON.
func canonical(scalar tree.Node) string {
	if f, ok := scalar.Float(); ok {
		return fmt.Sprint(f)
	}
	return scalar.Kind().String() + scalar.Scalar()
}

// members translates the keywords that describe an object's members. Each
// member that the values have becomes a property with all the schemas that apply.
func (t *translator) members(n tree.Node, values []tree.Node, out object) {
	byName, objects, total := map[string][]tree.Node{}, 0, 0
	var keys []tree.Node
	for _, v := range values {
		if v.Kind() == tree.Object {
			objects++
		}
		for name, member := range v.Members() {
			byName[name], keys, total = append(byName[name], member), append(keys, member.Key()), total+1+len(name)/64
		}
	}
	// The validator compares every member with every property.
	if objects == 0 || !t.spend(total/4+(total+objects)*len(byName)/512) {
		return
	}
	t.required(n, objects, out)
	if names := n.Get("propertyNames"); names.IsSet() {
		out["propertyNames"] = t.translate(names, keys, 0)
	}
	additional := n.Get("additionalProperties")
	closed := additional.Kind() == tree.Bool && !additional.Bool()
	properties := object{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		schemas, certain := t.schemasFor(n, byName[name][0].Key())
		if schemas == nil && certain && !closed && additional.IsSet() {
			schemas = []tree.Node{additional}
		}
		var all []any
		for _, schema := range schemas {
			all = append(all, t.translate(schema, byName[name], 0))
		}
		switch {
		case len(all) == 1:
			properties[name] = all[0]
		case len(all) > 1:
			properties[name] = object{"allOf": all}
		case closed && !certain:
			properties[name] = object{}
		}
	}
	if len(properties) > 0 {
		out["properties"] = properties
	}
	if closed {
		out["additionalProperties"] = false
	}
}

// schemasFor returns the schemas that n gives the member named by key, and
// whether those are certainly all.
func (t *translator) schemasFor(n, key tree.Node) (schemas []tree.Node, certain bool) {
	if property := n.Get("properties").Get(key.Text()); property.Exists() {
		schemas = append(schemas, property)
	}
	certain = true
	for _, schema := range n.Get("patternProperties").Members() {
		if re := t.pattern(schema.Key(), []tree.Node{key}); re == nil {
			if certain = false; t.abandoned {
				break
			}
		} else if re.MatchString(key.Text()) {
			schemas = append(schemas, schema)
		}
	}
	return schemas, certain
}

func (t *translator) required(n tree.Node, objects int, out object) {
	names := func(list tree.Node) []any {
		if !t.spend(list.Len()*objects*(1+list.Len()/256)) || !t.spend((weight([]tree.Node{list})-1)*objects/2) {
			return nil
		}
		var kept []string
		for _, name := range list.Items() {
			property, _ := t.Deref(n.Get("properties").Get(name.Text()))
			if property.Get("readOnly").Bool() || property.Get("writeOnly").Bool() {
				t.drop(name, "")
			} else if name.Kind() == tree.String {
				kept = append(kept, name.Text())
			}
		}
		slices.Sort(kept)
		return anys(slices.Compact(kept))
	}
	if required := names(n.Get("required")); len(required) > 0 {
		out["required"] = required
	}
	dependencies := object{}
	for name, list := range n.Get("dependentRequired").Members() {
		if required := names(list); t.spend(1) && len(required) > 0 {
			dependencies[name] = required
		}
	}
	if len(dependencies) > 0 {
		out["dependencies"] = dependencies
	}
}

// items translates the keywords that describe an array's items.
func (t *translator) items(n tree.Node, values []tree.Node, out object) {
	tuple, rest := n.Get("prefixItems"), n.Get("items")
	if rest.Kind() == tree.Array {
		tuple, rest = rest, n.Get("additionalItems")
	}
	contains := n.Get("contains")
	if !tuple.IsSet() && !rest.IsSet() && !contains.IsSet() {
		return
	}
	var all, others []tree.Node
	var byPlace [][]tree.Node
	places := tuple.Len()
	for _, v := range values {
		for i, item := range v.Items() {
			switch all = append(all, item); {
			case i >= places:
				others = append(others, item)
			case i == len(byPlace):
				byPlace = append(byPlace, []tree.Node{item})
			default:
				byPlace[i] = append(byPlace[i], item)
			}
		}
	}
	if !t.spend(len(all) / 4) {
		return
	}
	if contains.IsSet() && !n.Get("minContains").Exists() {
		out["contains"] = t.translate(contains, all, 0)
	}
	restKeyword := "items"
	if len(byPlace) > 0 {
		translated := make([]any, len(byPlace))
		for i, items := range byPlace {
			translated[i] = t.translate(tuple.Index(i), items, 0)
		}
		out["items"], restKeyword = translated, "additionalItems"
	}
	if rest.IsSet() && len(others) > 0 {
		out[restKeyword] = t.translate(rest, others, 0)
	}
}

type pattern struct {
	re   *regexp.Regexp // nil if RE2 cannot run it
	size int
}

const maxPatternBytes = 4096

// pattern returns the compiled expression, once matching it against values is
// paid for. It returns nil for one that cannot be evaluated.
func (t *translator) pattern(source tree.Node, values []tree.Node) *regexp.Regexp {
	text := source.Text()
	p, known := t.patterns[text]
	if !known {
		p = compile(text)
		t.patterns[text] = p
	}
	// The validator compiles it again for each use.
	if !t.spend(1+len(text)/16+p.size/8+p.size*textBytes(values)/512) || source.Kind() != tree.String {
		return nil
	}
	// JavaScript's \s matches more spaces, most beyond ASCII, than RE2's does.
	if p.re == nil || strings.Contains(strings.ToLower(text), `\s`) && slices.ContainsFunc(values, hasWideSpace) {
		t.drop(source, "the pattern %q is beyond the validator's dialect, RE2", prose.Clip(text, 80))
		return nil
	}
	return p.re
}

func hasWideSpace(value tree.Node) bool {
	return strings.ContainsFunc(value.Text(), func(r rune) bool { return r == '\v' || r == '\uFEFF' || r > unicode.MaxASCII && unicode.IsSpace(r) })
}

func compile(text string) *pattern {
	if len(text) > maxPatternBytes {
		return new(pattern)
	}
	parsed, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return new(pattern)
	}
	size := programSize(parsed)
	if size > 16*maxPatternBytes {
		return new(pattern)
	}
	re, _ := regexp.Compile(text) // nil on failure, which is the answer
	return &pattern{re, size}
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
