package agentsjson

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"
	"unicode"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/xslices"
)

// An exampleJudge holds examples to their schemas.
type exampleJudge struct {
	*run
	out         *check.Outcome
	seen        *Examples
	illustrated map[*fields]bool // those that have an example
}

func (r *run) reviewExamples(ctx context.Context, _ *check.Target, out *check.Outcome) {
	j := &exampleJudge{run: r, out: out, seen: new(Examples), illustrated: map[*fields]bool{}}
	out.Record(j.seen)
	for _, f := range r.allFields {
		for _, example := range f.examples {
			j.illustrated[f] = true
			j.count(j.judgeValue(ctx, ruleExampleMismatch, example))
		}
	}
	owners := j.owners()
	j.judgeAttached(ctx, r.root, nil, owners)
	for _, f := range r.flows {
		j.judgeAttached(ctx, f.node, f.fields, owners)
		j.judgeAttached(ctx, f.node.Get("fields"), f.fields, owners)
	}
	for _, a := range r.allActions {
		j.judgeAttached(ctx, a.node, a.fields, owners)
	}
	done := map[schema.Example]bool{}
	for _, example := range r.sourceExamples {
		if !done[example] && ctx.Err() == nil {
			done[example] = true
			j.seen.SourceExampleCount++
			if !j.judgeValue(ctx, ruleSourceExampleMismatch, example) {
				j.seen.SourceInvalid++
			}
		}
	}
	judgeDescriptions(out, r.contract, j.illustrated)
}

func (j *exampleJudge) count(valid bool) {
	if j.seen.ExampleCount++; !valid {
		j.seen.Invalid++
	}
}

// judgeValue reports whether an example fits its schema, as far as can be told.
func (j *exampleJudge) judgeValue(ctx context.Context, rule check.Rule, example schema.Example) bool {
	written := example.Value
	if !j.schemas.Spend(1) {
		return true
	}
	// JSON in a string stands for that JSON, where the schema takes no string.
	if text := strings.TrimSpace(written.Text()); strings.IndexAny(text, "{[") == 0 && j.schemas.Shape(example.Schema).Types()&schema.String == 0 {
		var err error
		if example.Value, err = tree.ParseJSON(ctx, []byte(text), tree.Options{}); err != nil {
			malformed, isMalformed := errors.AsType[*tree.SyntaxError](err)
			if isMalformed {
				j.out.Report(rule, written, "the example is a string that is not JSON: %s", malformed.Reason)
			}
			return !isMalformed
		}
	}
	verdict := j.schemas.Validate(example)
	place := func(p schema.Problem) tree.Node {
		if p.At.Resource() == "" {
			return written
		}
		return p.At
	}
	if rule.ID == ruleExampleMismatch.ID && len(verdict.Unchecked) > 0 {
		j.seen.Unchecked++
		j.out.Report(ruleExampleUnchecked, place(verdict.Unchecked[0]), "an example was checked only in part: %s", verdict.Unchecked[0].Message)
	}
	if len(verdict.Mismatches) == 0 {
		return true
	}
	reasons := xslices.Map(xslices.Take(verdict.Mismatches, 3), func(m schema.Problem) string { return m.Message })
	more := prose.More(len(verdict.Mismatches) - len(reasons))
	j.out.Report(rule, place(verdict.Mismatches[0]), "the example breaks its schema: %s%s", strings.Join(reasons, "; "), more)
	return false
}

// owners maps each name that an example may be attached to, to what it declares.
func (j *exampleJudge) owners() map[string]*fields {
	owners := map[string]*fields{}
	for _, a := range j.allActions {
		declared := cmp.Or(a.fields, a.called().fields)
		for _, name := range []string{a.callee.name, a.name} {
			owners[name] = cmp.Or(owners[name], declared)
		}
	}
	for _, f := range j.flows {
		owners[f.name] = f.fields
	}
	delete(owners, "")
	return owners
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
			if owner, known = owners[name]; !known && !j.badFlows && j.holderOf(name) == nil {
				j.count(false)
				j.out.Report(shape.Suggest(ruleExampleDangling, &j.names, name, maps.Keys(owners)), named, "the example belongs to %q, which is no flow or action", name)
				return
			}
		}
		j.illustrated[owner] = true
		j.count(owner == nil || j.judgeCall(ctx, example, owner))
	}
	if example := holder.Get("example"); example.IsSet() {
		judge(example, own)
	}
	for example := range list.Children() {
		judge(example, cmp.Or(owners[example.Key().Text()], own))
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
		judge(f.bodies[0], first(example, "requestBody", "body"))
	}
	if result := first(example, "output", "response", "result"); result.Kind() >= tree.Array { // a string may be prose
		judge(f.success, result)
	}
	return valid
}

// judgeDescriptions asks whether a model is told enough to choose a flow and to
// form its arguments.
func judgeDescriptions(out *check.Outcome, c *contract, illustrated map[*fields]bool) {
	for _, f := range c.flows {
		description := first(f.node, "description", "summary")
		switch text := strings.TrimSpace(description.Text()); {
		case text == "":
			out.Report(ruleFlowDescriptionWeak, description, "flow %s has no description", f.quoted())
		case sameWords(text, f.node.Get("title").Text()), sameWords(text, f.name):
			out.Report(ruleFlowDescriptionWeak, description, "the description of flow %s only repeats its title", f.quoted())
		case wordCount(text) <= 2:
			out.Report(ruleFlowDescriptionWeak, description, "the description of flow %s is only a word or two", f.quoted())
		}
		judgeInputsDescribed(out, "flow "+f.quoted(), f.node, f.fields, illustrated[f.fields])
	}
	for _, a := range c.allActions {
		// A step that names a top-level action is described there.
		if a.binding == bound && a.definition == nil {
			judgeActionDescribed(out, a)
		}
		judgeInputsDescribed(out, "action "+a.quoted(), a.node, a.fields, illustrated[a.fields])
	}
}

// judgeActionDescribed asks less than of a flow, since "List pets" says what one
// operation does.
func judgeActionDescribed(out *check.Outcome, a *action) {
	most := max(wordCount(a.operation.description), wordCount(a.node.Get("description").Text()), wordCount(a.node.Get("summary").Text()))
	if a.operation.description == "" && !described(a.node) {
		out.Report(ruleActionDescriptionMissing, a.node, "action %s has no description, here or in its operation", a.quoted())
	} else if most <= 1 {
		out.Report(ruleActionDescriptionWeak, a.node, "action %s is described in one word at most, here and in its operation", a.quoted())
	}
}

func described(n tree.Node) bool {
	return strings.TrimSpace(n.Get("description").Text()+n.Get("summary").Text()) != ""
}

func judgeInputsDescribed(out *check.Outcome, owner string, at tree.Node, f *fields, illustrated bool) {
	if f == nil {
		return
	}
	required := 0
	var bare []string
	for _, p := range f.parameters {
		if p.required {
			required++
		}
		if p.name != "" && !described(p.node) && !described(p.schema) && !p.schema.Get("$ref").Exists() {
			out.Report(ruleParameterDescriptionMissing, p.node, "parameter %q of %s has no description", p.name, owner)
		}
		if !first(p.node, "example", "examples").IsSet() && !first(p.schema, "example", "examples", "enum", "default", "const").IsSet() {
			bare = append(bare, p.name)
		}
	}
	switch {
	case !illustrated && f.bodies != nil:
		out.Report(ruleExampleMissing, at, "%s takes a request body, and has no example", owner)
	case !illustrated && required >= 3:
		out.Report(ruleExampleMissing, at, "%s has %d required parameters, and no example", owner, required)
	case bare != nil && !first(at, "example", "examples").IsSet():
		out.Report(ruleParameterExampleMissing, f.parameters[0].node, "%s gives no example value for %s", owner, prose.List(bare))
	}
}

// wordCount counts words. In scripts that put no spaces between them, two
// characters count as one, or four in those that spell with letters.
func wordCount(text string) float64 {
	count, inWord := 0.0, false
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			count, inWord = count+0.5, false
		case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan):
			count, inWord = count+0.25, false
		case unicode.IsSpace(r):
			inWord = false
		case !inWord && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			count, inWord = count+1, true
		}
		if count > 16 {
			break
		}
	}
	return count
}

func sameWords(a, b string) bool {
	return prose.Fold(strings.TrimRight(a, ".。!")) == prose.Fold(strings.TrimRight(b, ".。!"))
}
