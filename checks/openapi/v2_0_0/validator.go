package openapi

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/formats/schema"
)

// A validator holds every object of a description to the grammar of its version,
// once, wherever it stands and however many references name it.
type validator struct {
	*description
	version version
	grammar grammar
	visited map[visit]bool
	pending []visit

	spent  int
	budget int

	// These hold for one step.
	ctx      context.Context
	out      *check.Outcome
	onScheme bool // only security schemes are visited
}

type visit struct {
	kind kind
	node tree.Node
}

func newValidator(d *description, budget int) *validator {
	v := &validator{description: d, version: v30, visited: map[visit]bool{}, budget: budget}
	switch {
	case d.Swagger():
		v.version = swagger
	case d.AtLeast(2):
		v.version = v32
	case d.AtLeast(1):
		v.version = v31
	}
	v.grammar = grammars[v.version]()
	return v
}

// document validates the description, less the security schemes that a later step judges.
func (v *validator) document(ctx context.Context, out *check.Outcome) {
	v.ctx, v.out = ctx, out
	if info := v.Root.Get("info"); info.Kind() == tree.Object { // or else it has failed
		v.queue(kindInfo, info)
	}
	v.queue(kindDocument, v.Root)
	v.drain()
}

// scheme validates a security scheme, for the step that judges those.
func (v *validator) scheme(ctx context.Context, out *check.Outcome, n tree.Node) {
	v.ctx, v.out, v.onScheme = ctx, out, true
	v.queue(kindScheme, n)
	v.drain()
}

func (v *validator) spend(n int) bool {
	v.spent += n
	return v.spent <= v.budget && v.reader.Spend(0)
}

func (v *validator) err() error {
	if v.spent <= v.budget {
		return nil
	}
	return &fetch.LimitError{Limit: "Growth", Max: fmt.Sprintf("%d steps through the description", v.budget)}
}

func (v *validator) queue(k kind, n tree.Node) {
	later := k == kindScheme && !v.onScheme && len(v.operations) > 0
	if next := (visit{k, n}); !later && !v.visited[next] && v.spend(1) {
		v.visited[next], v.pending = true, append(v.pending, next)
	}
}

func (v *validator) drain() {
	for len(v.pending) > 0 && v.spend(0) {
		next := v.pending[0]
		v.pending = v.pending[1:]
		v.visit(next.kind, next.node)
	}
}

func (v *validator) visit(k kind, n tree.Node) {
	switch o := v.grammar[k]; {
	case k == kindSchema:
		v.lint(n, schema.Plain)
	case k == kindKeywords && !v.isOwnSchema(n):
	case n.Has("$ref") && (o.referable || k == kindPathItem || k == "operation"):
		if target, problem := v.reader.Deref(n); problem != nil {
			v.description.report(v.out, v.as(ruleInvalid), v.as(ruleInvalid), []schema.Problem{*problem})
		} else {
			v.queue(k, target)
		}
		if k == kindPathItem { // whose own members count too
			v.object(o, n)
		}
	default:
		v.object(o, n)
	}
}

// lint has package schema judge a schema, and queue the keywords of each one in it.
func (v *validator) lint(n tree.Node, form schema.Form) {
	if n.Kind() == tree.Bool && v.version < v31 {
		v.report(ruleBadSchema.WithFix("Write {} to allow any value."), n, "a schema is true or false, which came with OpenAPI 3.1")
	}
	v.description.report(v.out, ruleBadSchema, ruleInvalid, v.reader.Lint(n, form).Problems)
}

// Members beyond the usual number are unknown ones, each of which is compared with
// every known name.
const usualMembers, spellingCost = 32, 8

func (v *validator) object(o *object, n tree.Node) {
	if o.each == "" && !v.spend(spellingCost*max(n.Len()-usualMembers, 0)) {
		return
	}
	sound := true
	for d := range o.shape.Defects(v.ctx, n) {
		if v.allows(o, d) {
			continue
		}
		if !v.spend(1) {
			return
		}
		sound = sound && d.Rule.ID == ruleTechnicality.ID
		v.report(d.Rule, d.At, "%s", d.Message)
	}
	for _, pair := range o.exclusive {
		if second := n.Get(pair[1]); n.Get(pair[0]).Exists() && second.Exists() && o.has(pair[0]) && o.has(pair[1]) {
			v.invalidate("Remove one of the two.", second.Key(), "%s and %s exclude each other", pair[0], pair[1])
		}
	}
	if sound && o.judge != nil {
		o.judge(v, n)
	}
	for i := range o.members {
		if m := &o.members[i]; m.holds != "" {
			v.enter(m, n.Get(m.name))
		}
	}
	if o.each == "" {
		return
	}
	for name, inner := range n.Members() {
		if !isExtension(name) {
			v.queue(o.each, inner)
		}
	}
}

// allows reports whether d is an extension, a null that is a value, or a member
// that a later version than the grammar's may have.
func (v *validator) allows(o *object, d shape.Defect) bool {
	switch d.Fault {
	case shape.Misspelt:
		return isExtension(d.At.Text())
	case shape.Unknown:
		return isExtension(d.At.Text()) || v.AtLeast(3)
	case shape.Null:
		return o == v.grammar[kindKeywords] ||
			slices.Contains([]string{"example", "value", "dataValue", "default", "requestBody"}, d.At.Key().Text())
	default:
		return false
	}
}

func (v *validator) enter(m *member, n tree.Node) {
	if m.within == tree.Missing && n.IsSet() {
		v.queue(m.holds, n)
	} else if m.within == n.Kind() {
		for entry := range n.Children() {
			v.queue(m.holds, entry)
		}
	}
}

// as returns rule as the current step raises it.
func (v *validator) as(rule check.Rule) check.Rule {
	if v.onScheme {
		rule.ID = ruleBadScheme.ID
	}
	return rule
}

func (v *validator) report(rule check.Rule, at tree.Node, format string, args ...any) {
	if !v.onScheme || rule.ID != ruleTechnicality.ID {
		v.out.Report(v.as(rule), at, format, args...)
	}
}

func (v *validator) invalidate(fix string, at tree.Node, format string, args ...any) {
	v.report(ruleInvalid.WithFix("%s", fix), at, format, args...)
}
