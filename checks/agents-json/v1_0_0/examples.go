package agentsjson

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
)

// An exampleJudge holds examples to their schemas.
type exampleJudge struct {
	*run
	out         *check.Outcome
	seen        *Examples
	illustrated map[*fields]bool // those that have an example
}

func (r *run) reviewExamples(ctx context.Context, _ *check.Target, out *check.Outcome) {
	c := r.contract
	j := &exampleJudge{run: r, out: out, seen: new(Examples), illustrated: map[*fields]bool{}}
	out.Record(j.seen)
	for f := range c.allFields() {
		j.judgeEmbedded(ctx, f)
	}
	owners := j.owners()
	j.judgeAttached(ctx, c.root, nil, owners)
	for _, f := range c.flows {
		j.judgeAttached(ctx, f.node, f.fields, owners)
		j.judgeAttached(ctx, f.node.Get("fields"), f.fields, owners)
	}
	for a := range c.allActions() {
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
	judgeDescriptions(out, c, j.illustrated)
}

// judgeEmbedded checks the examples in and beside the schemas of f.
func (j *exampleJudge) judgeEmbedded(ctx context.Context, f *fields) {
	examples := f.examples
	add := func(root tree.Node, values []tree.Node) {
		for _, value := range values {
			examples = append(examples, schema.Example{Schema: root, Value: value})
		}
	}
	for _, p := range f.parameters {
		if p.schema != p.node {
			add(p.schema, examplesOf(p.node))
		} else { // the other forms are keywords of the schema
			add(p.schema, namedExamples(p.node))
		}
	}
	add(f.success.schema, f.success.examples)
	for _, body := range f.bodies {
		// A form or XML body may be exemplified in its own syntax.
		if body.mediaType == "" || strings.Contains(body.mediaType, "json") || len(body.examples) > 0 && body.examples[0].Kind() != tree.String {
			add(body.schema, body.examples)
		} else {
			add(tree.Node{}, body.examples)
		}
	}
	for _, example := range examples {
		j.illustrated[f] = true
		j.count(j.judgeValue(ctx, ruleExampleMismatch, example))
	}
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
	var reasons []string
	for _, mismatch := range verdict.Mismatches[:min(len(verdict.Mismatches), 3)] {
		reasons = append(reasons, mismatch.Message)
	}
	if more := len(verdict.Mismatches) - len(reasons); more > 0 {
		reasons = append(reasons, fmt.Sprintf("and %d more", more))
	}
	j.out.Report(rule, place(verdict.Mismatches[0]), "the example breaks its schema: %s", strings.Join(reasons, "; "))
	return false
}
