package schema

import (
	"fmt"

	"github.com/agentready/agentready/check/tree"
)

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

// canonical is the same for scalars that are equal as JSON.
func canonical(scalar tree.Node) string {
	if f, ok := scalar.Float(); ok {
		return fmt.Sprint(f)
	}
	return scalar.Kind().String() + scalar.Scalar()
}
