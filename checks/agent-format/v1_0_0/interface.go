package agentformat

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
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
	if lacking := j.lacking(callee, func(name string) bool { return meant[name] || mapping.Has(name) }); len(lacking) > 0 {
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
		return answer != schema.Undeclared
	})
	if len(lacking) > 0 {
		j.out.Report(ruleUnmappedInput.WithFix("Add the fields to interface.input, or run the agent from a route with an input_mapping."), at,
			"%q requires %s, but is given the parent's input, which declares no such field", sub.alias, prose.List(lacking))
	}
}

// lacking returns the required inputs of callee that are not supplied. It is paid for
// from the budget, as many steps can each run an agent that requires many.
func (j judge) lacking(callee *agent, supplied func(name string) bool) []string {
	if !j.schemas.Spend(len(callee.required)) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(callee.required), supplied)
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
	if root.Kind() != tree.Object || j.judged {
		return j.schemas.Shape(root)
	}
	byKind := map[schema.Kind]check.Rule{schema.Malformed: ruleMalformedSchema, schema.Unreadable: ruleSchemaUnreadable}
	for _, problem := range j.schemas.Lint(root, schema.Plain).Problems {
		if types := root.Get("type"); problem.At != types && !isItemOf(types, problem.At) { // which the structure's step has judged
			problem.Report(j.out, cmp.Or(byKind[problem.Kind], ruleSchemaUnchecked))
		}
	}
	return j.schemas.Shape(root)
}

func isItemOf(list, n tree.Node) bool {
	return list.Kind() == tree.Array && slices.Contains(slices.Collect(n.Ancestors()), list)
}

const (
	parent   = "parent" // the source that is the policy's own agent
	eachItem = "[]"
)

// A pathExpr is a parsed path expression, such as parent.input.items.[].name.
type pathExpr struct {
	source string // parent or an alias
	output bool   // it reads the output of source, not the input
	fields []string
}

func (p pathExpr) iterates() bool { return slices.Contains(p.fields, eachItem) }

// A pathFault says why a text is not a path expression.
type pathFault struct{ reason, fix string }

func parsePath(text string) (pathExpr, *pathFault) {
	const form = "Write parent.input.FIELD or ALIAS.output.FIELD."
	segments := strings.Split(text, ".")
	switch {
	case strings.Contains(text, "{") || strings.HasPrefix(text, "$"):
		return pathExpr{}, &pathFault{"it has template syntax", "Write the bare path, without $ or braces, such as parent.input.text."}
	case len(segments) == 1 || !isIdentifier(segments[0]):
		return pathExpr{}, &pathFault{"it does not start with parent or an alias, and a dot", form + " A literal value is not allowed."}
	case segments[1] != "input" && segments[1] != "output":
		return pathExpr{}, &pathFault{fmt.Sprintf("its second part is %q, not input or output", prose.Clip(segments[1], 60)), form}
	case len(segments) == 2 || segments[2] == eachItem:
		return pathExpr{}, &pathFault{"it names no field", "Name a field after " + segments[1] + ". A whole " + segments[1] + " cannot be read."}
	}
	for _, segment := range segments[2:] {
		if segment != eachItem && !isIdentifier(segment) {
			return pathExpr{}, segmentFault(segment)
		}
	}
	return pathExpr{segments[0], segments[1] == "output", segments[2:]}, nil
}

func segmentFault(segment string) *pathFault {
	switch quoted := strconv.Quote(prose.Clip(segment, 60)); {
	case segment == "":
		return &pathFault{"it has an empty part", "Remove the extra dot."}
	case strings.HasSuffix(segment, eachItem):
		return &pathFault{quoted + " has no dot before []", "Write [] as a part of its own, as in parent.input.items.[].name."}
	case strings.Trim(segment, "0123456789") == "" || strings.ContainsAny(segment, "[*"):
		return &pathFault{quoted + " selects items, which only [] can do", "Map the whole array, or walk it with [] in an agf.batch policy."}
	default:
		return &pathFault{quoted + " is not an identifier", "Use only letters, digits and _ in a field's name, here and in the interface that declares it."}
	}
}

// A scope says what a path can read from where it stands.
type scope struct {
	policy string
	// first holds the position at which each alias first runs, and now is the
	// position of the reader. Only the steps before now have run.
	first map[string]int
	now   int
	// unsure is set when a step is malformed, so that any agent might be the one
	// that it was meant to run.
	unsure bool
}

// read judges the path expression that is the text of at, and returns the shape
// of what it reads. The shape says nothing if the path has a defect.
func (j judge) read(at tree.Node, in scope) schema.Shape {
	text := at.Text()
	if source, _, _ := strings.Cut(text, "."); j.byAlias[source] != nil && !isIdentifier(source) {
		return schema.Shape{} // the defect is the alias
	}
	p, fault := parsePath(text)
	switch {
	case fault != nil:
		j.out.Report(ruleMalformedPath.WithFix("%s", fault.fix), at, "%q is not a path expression: %s", text, fault.reason)
	case p.source == parent && p.output:
		j.out.Report(ruleParentOutput, at, "%q reads the agent's own output, which has no value until its policy ends", text)
	case p.source != parent && !j.hasRun(at, p.source, in):
	case p.iterates() && in.policy != policyBatch:
		j.out.Report(ruleIterationOutsideBatch, at, "%q uses [], which is defined only for the input_mapping of agf.batch", text)
	default:
		return j.follow(at, p)
	}
	return schema.Shape{}
}

// hasRun reports whether the sub-agent called alias can be read, and if not, why.
func (j judge) hasRun(at tree.Node, alias string, in scope) bool {
	position, runs := in.first[alias]
	switch {
	case runs && j.byAlias[alias] == nil: // reported at the step
		return false
	case j.declared(at, alias, parent) == nil:
		return false
	case runs && position < in.now:
		return true
	case !runs && in.unsure && in.now > 0:
	case runs && in.policy == policyLoop:
		j.out.Report(rulePreviousPass, at, "%q has not run when the loop's first pass reads it", alias)
		return true
	case in.policy != policySequential && in.policy != policyLoop:
		j.out.Report(ruleStepNotRun.WithFix("Read parent.input, or use agf.sequential to pass one agent's output to another."), at,
			"%q has not run: under %s only the parent's input can be read", alias, in.policy)
	case !runs:
		j.out.Report(ruleStepNotRun.WithFix("Add an earlier step that runs %q, or read another agent.", alias), at, "%q is read, but no step runs it", alias)
	case position == in.now:
		j.out.Report(ruleStepNotRun.WithFix("Read parent.input or an earlier step."), at, "step %q reads itself", alias)
	default:
		j.out.Report(ruleStepNotRun, at, "%q is read by step %d, but does not run until step %d", alias, in.now+1, position+1)
	}
	return false
}

// declared returns the sub-agent called alias, or reports that there is none.
// The keywords are what else could stand in its place.
func (j judge) declared(at tree.Node, alias string, keywords ...string) *subAgent {
	if sub := j.byAlias[alias]; sub != nil || !j.aliasesKnown {
		return sub
	}
	if list := j.otherAliases[alias]; list != "" {
		j.out.Report(ruleUndeclaredAgent.WithFix("Name an entry of action_space.local_agents. A policy cannot run one of %s.", list), at,
			"%q is in %s, not in local_agents", alias, list)
		return nil
	}
	rule := shape.Suggest(ruleUndeclaredAgent, &j.names, alias, slices.Values(keywords))
	j.out.Report(shape.Suggest(rule, &j.names, alias, maps.Keys(j.byAlias)), at, "%q is not an alias in action_space.local_agents", alias)
	return nil
}

// follow looks up the fields of p in the interface that p reads.
func (j judge) follow(at tree.Node, p pathExpr) schema.Shape {
	source := j.agent
	if p.source != parent {
		if source = j.byAlias[p.source].definition(); source == nil {
			return schema.Shape{}
		}
	}
	side, root := source.input, p.source+".input"
	if p.output {
		side, root = source.output, p.source+".output"
	}
	return j.lookUp(ruleUnknownPathField, at, schema.Path{Root: root, Segments: p.fields, Each: eachItem}, side)
}

// lookUp follows a path through an interface, and reports where it leaves that.
func (j judge) lookUp(rule check.Rule, at tree.Node, p schema.Path, in schema.Shape) schema.Shape {
	found, _, fault := p.Follow(in)
	if fault == nil {
		return found
	}
	if fault.Among != nil {
		rule = shape.Suggest(rule, &j.names, fault.Name, fault.Among)
	}
	if !fault.Syntax {
		j.out.Report(rule, at, "%s", fault.Reason)
	}
	return schema.Shape{}
}
