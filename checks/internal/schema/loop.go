package schema

import (
	"github.com/agentready/agentready/check/tree"
)

// findLoop looks for a way from n back to a schema on the current chain that
// never descends into the value. No validator could finish with such a schema.
func (r *Reader) findLoop(n, lastRef tree.Node, depth int) *Problem {
	onChain, seen := r.looping[n]
	if onChain {
		return circular(lastRef)
	}
	if seen || depth > 16*maxChain || n.Kind() != tree.Object || depth > 1 && !r.Spend(1) {
		return nil
	}
	r.looping[n] = true
	defer func() { r.looping[n] = false }()
	var found *Problem
	visit := func(next, ref tree.Node) {
		if problem := r.findLoop(next, ref, depth+1); found == nil {
			found = problem
		}
	}
	for keyword, value := range n.Members() {
		switch keyword {
		case "$ref":
			target, _ := r.Resolve(value)
			visit(target, value)
		case "not", "if", "then", "else":
			visit(value, lastRef)
		case "allOf", "anyOf", "oneOf":
			// A base class that lists its subclasses, which extend it, is how
			// OpenAPI spells polymorphism.
			if keyword != "allOf" && n.Get("discriminator").Exists() {
				continue
			}
			for _, item := range value.Items() {
				visit(item, lastRef)
			}
		}
	}
	return found
}
