package agentformat

import (
	"cmp"
	"context"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
	"github.com/agentready/agentready/fetch/weburl"
)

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
		var rule check.Rule
		switch problem.Kind {
		case schema.Malformed:
			rule = ruleMalformedSchema
		case schema.Unreadable:
			rule = ruleSchemaUnreadable
		default:
			rule = ruleSchemaUnchecked
		}
		if problem.Fix != "" {
			rule.Fix = problem.Fix
		}
		j.out.Report(rule, problem.At, "%s", problem.Message)
	}
	return j.schemas.Shape(root)
}

func isItemOf(list, n tree.Node) bool {
	if list.Kind() != tree.Array {
		return false
	}
	for outer := range n.Ancestors() {
		if outer == list {
			return true
		}
	}
	return false
}
