package agentsjson

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
)

// owners maps each name that an example may be attached to, to what it declares.
func (j *exampleJudge) owners() map[string]*fields {
	owners := map[string]*fields{}
	for a := range j.contract.allActions() {
		for _, name := range []string{a.callee.name, a.name} {
			if owners[name] == nil {
				owners[name] = cmp.Or(a.fields, a.operation.declared())
			}
		}
	}
	for _, f := range j.contract.flows {
		owners[f.name] = f.fields
	}
	delete(owners, "")
	return owners
}

// declared returns the parameters of an operation from a source, or nil.
func (op *operation) declared() *fields {
	if op == nil || op.model == nil {
		return nil
	}
	if op.fields == nil {
		op.fields = new(fields)
		for _, p := range op.model.Parameters {
			op.fields.parameters = append(op.fields.parameters, parameter{name: p.Name, schema: p.Node.Get("schema")})
		}
	}
	return op.fields
}

// judgeAttached checks the worked examples that holder lists. Each belongs to
// the flow or action that it names, or else to holder, which declares own.
func (j *exampleJudge) judgeAttached(ctx context.Context, holder tree.Node, own *fields, owners map[string]*fields) {
	list := holder.Get("examples")
	if kind := list.Kind(); kind == tree.Number || kind == tree.Bool {
		j.count(false)
		j.out.Report(ruleExampleMismatch.WithFix("Make it a list of examples."), list, "examples is %s, not a list", schema.Article(kind))
	}
	judge := func(example tree.Node, owner *fields) {
		for _, member := range []string{"flow", "workflow", "flowId", "flow_id", "action", "actionId", "action_id", "operationId"} {
			named := example.Get(member)
			name := named.Text()
			if name == "" || !isIdentifier(name) && !strings.HasSuffix(prose.Fold(member), "id") { // "action" may be prose
				continue
			}
			j.illustrated[owners[name]] = true
			var known bool
			if owner, known = owners[name]; !known && !j.contract.badFlows && j.contract.holderOf(name) == nil {
				j.count(false)
				j.out.Report(j.suggest(ruleExampleDangling, name, maps.Keys(owners)), named, "the example belongs to %q, which is no flow or action", name)
				return
			}
		}
		j.illustrated[owner] = true
		j.count(owner == nil || j.judgeCall(ctx, example, owner))
	}
	if example := holder.Get("example"); example.IsSet() {
		judge(example, own)
	}
	for _, example := range list.Items() {
		judge(example, own)
	}
	for name, example := range list.Members() {
		if owner := owners[name]; owner != nil {
			judge(example, owner)
		} else {
			judge(example, own)
		}
	}
}

// judgeCall checks the arguments and result of one worked example.
func (j *exampleJudge) judgeCall(ctx context.Context, example tree.Node, f *fields) bool {
	valid := true
	judge := func(root, value tree.Node) {
		if root.IsSet() && value.IsSet() && j.schemas.Spend(1) {
			valid = j.judgeValue(ctx, ruleExampleMismatch, schema.Example{Schema: root, Value: value}) && valid
		}
	}
	if arguments := first(example, "parameters", "params", "arguments", "input", "inputs"); arguments.Len() > 0 && j.schemas.Spend(len(f.parameters)/4) {
		for _, p := range f.parameters {
			judge(p.schema, arguments.Get(p.name))
		}
	}
	if len(f.bodies) > 0 {
		judge(f.bodies[0].schema, first(example, "requestBody", "body"))
	}
	if result := first(example, "output", "response", "result"); result.Kind() >= tree.Array { // a string may be prose
		judge(f.success.schema, result)
	}
	return valid
}
