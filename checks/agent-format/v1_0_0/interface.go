package agentformat

import (
	"cmp"
	"context"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/formats/schema"
)

// inputMapping holds a mapping to both ends: what each path reads, and the input
// of the sub-agent, which is nil if it is not declared.
func (j judge) inputMapping(mapping tree.Node, sub *subAgent, in scope) {
	callee := sub.definition()
	if callee != nil && mapping.Len() > 0 && callee.input.Types()&schema.Object == 0 {
		j.out.Report(ruleUnknownInputField.WithFix("Make the sub-agent's input an object, or remove the mapping."), mapping,
			"the input of %q is of type %s, so it has no fields to map", sub.alias, callee.input.Types())
		callee = nil
	}
	meant := map[string]bool{} // the fields that misspelt keys stand for
	for name, value := range members(mapping) {
		var source schema.Shape
		if value.Kind() == tree.String {
			source = j.read(value, in)
		}
		if callee == nil {
			continue
		}
		switch field, answer := callee.input.Field(name); {
		case answer == schema.Undeclared:
			rule := ruleUnknownInputField
			if nearest, ok := j.names.Find(name, callee.input.Names()); ok {
				meant[nearest], rule = true, rule.WithFix("Did you mean %q?", nearest)
			}
			j.out.Report(rule, value.Key(), "the input of %q declares no field %q", sub.alias, name)
		case source.Types()&field.Types() == 0:
			j.out.Report(ruleTypeMismatch, value, "%s is of type %s, but field %q of %q takes %s",
				value.Text(), source.Types(), name, sub.alias, field.Types())
		}
	}
	if callee == nil || mapping.Kind() != tree.Object {
		return
	}
	if lacking := j.lacking(callee, func(name string) bool { return !meant[name] && !mapping.Get(name).Exists() }); lacking != nil {
		j.out.Report(ruleUnmappedInput, mapping, "%q requires %s, which the mapping does not supply", sub.alias, prose.List(lacking))
	}
}

// passThrough judges a route whose agent is given the parent's whole input.
func (j judge) passThrough(at tree.Node, sub *subAgent) {
	callee := sub.definition()
	if callee == nil {
		return
	}
	if j.input.Types()&callee.input.Types() == 0 {
		j.out.Report(ruleTypeMismatch, at, "%q is given the parent's input, of type %s, but takes %s", sub.alias, j.input.Types(), callee.input.Types())
		return
	}
	lacking := j.lacking(callee, func(name string) bool {
		_, answer := j.input.Field(name)
		return answer == schema.Undeclared
	})
	if lacking != nil {
		j.out.Report(ruleUnmappedInput.WithFix("Add the fields to interface.input, or run the agent from a route with an input_mapping."), at,
			"%q requires %s, but is given the parent's input, which declares no such field", sub.alias, prose.List(lacking))
	}
}

// lacking returns the required inputs of callee that are missing. It is paid for
// from the budget, as many steps can each run an agent that requires many.
func (j judge) lacking(callee *agent, missing func(name string) bool) (names []string) {
	if !j.schemas.Spend(len(callee.required)) {
		return nil
	}
	for _, name := range callee.required {
		if missing(name) {
			names = append(names, name)
		}
	}
	return names
}

func (r *run) validateInterface(ctx context.Context, target *check.Target, out *check.Outcome) error {
	r.schemas = schema.NewReader(ctx, target)
	// An agent's verdict does not depend on the network.
	r.schemas.Follow = func(url string) bool { return !weburl.IsAbsolute(url) }
	for _, a := range r.agents {
		r.schemas.Add(a.doc)
		r.schemas.Embed(a.root.Find("/interface/input"))
		r.schemas.Embed(a.root.Find("/interface/output"))
	}
	for i := 0; i < len(r.agents) && ctx.Err() == nil; i++ { // a parent needs those that are judged already, too
		j := judge{r, r.agents[i], out}
		j.input = j.interfaceSchema(j.root.Find("/interface/input"))
		j.output = j.interfaceSchema(j.root.Find("/interface/output"))
		j.required = j.input.Required()
	}
	return cmp.Or(context.Cause(ctx), r.schemas.Err())
}

// interfaceSchema reports the defects of a schema, and returns what it says.
func (j judge) interfaceSchema(root tree.Node) schema.Shape {
	if root.Kind() != tree.Object {
		return schema.Shape{}
	}
	if j.judged {
		return j.schemas.Shape(root)
	}
	for _, problem := range j.schemas.Lint(root, schema.Plain).Problems {
		if problem.At == root.Get("type") || isItemOf(root.Get("type"), problem.At) {
			continue // the structure's step has judged it
		}
		switch problem.Kind {
		case schema.Malformed:
			problem.Report(j.out, ruleMalformedSchema)
		case schema.Unreadable:
			problem.Report(j.out, ruleSchemaUnreadable)
		default:
			problem.Report(j.out, ruleSchemaUnchecked)
		}
	}
	return j.schemas.Shape(root)
}

func isItemOf(list, n tree.Node) bool {
	return list.Kind() == tree.Array && slices.Contains(slices.Collect(n.Ancestors()), list)
}
