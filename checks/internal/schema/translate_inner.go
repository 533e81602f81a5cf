package schema

import (
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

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
