package agentformat

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

func (r *run) readFiles(ctx context.Context, target *check.Target, out *check.Outcome) error {
	files := load(ctx, target)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if files[0].unread() {
		return files[0].err
	}
	r.files = files
	r.ledger, _ = ctx.Value(ledgerKey{}).(*ledger)
	for i, f := range files {
		if f.agent != nil {
			r.agents = append(r.agents, f.agent)
		}
		switch f.judged = i > 0 && r.ledger.reportOn(f.path) != ""; {
		case f.judged:
		case f.agent != nil:
			judgeYAML(out, f.root)
		case !f.unread(): // that is for the tree's step, where the reference is
			explainUnusable(out, f)
		}
	}
	if files[0].agent == nil {
		r.ledger.enter(files)
		out.Stop()
	}
	return nil
}

// unread reports whether f is absent or could not be looked at.
func (f *file) unread() bool {
	_, malformed := errors.AsType[*tree.SyntaxError](f.err)
	return f.err != nil && !malformed
}

func judgeYAML(out *check.Outcome, root tree.Node) {
	for repeat, first := range root.Repeats() {
		out.Report(ruleRepeatedKey, repeat, "key %q is already set on line %d", repeat.Text(), first.Locate().Line)
	}
	if at, ok := root.NextDocument(); ok {
		out.Report(ruleSecondDocument, at, "a second YAML document starts here; only the first is checked")
	}
}

// explainUnusable says why a file that was read leaves nothing to judge.
func explainUnusable(out *check.Outcome, f *file) {
	malformed, _ := errors.AsType[*tree.SyntaxError](f.err)
	text := bytes.TrimSpace(f.doc.Text())
	second, hasSecond := f.root.NextDocument()
	switch {
	case isAgent(f.root):
		declared := f.root.Get("schema_version")
		out.Report(ruleUnsupportedVersion, declared, "schema_version is %s, and only major version 1 is known", declared.Text())
	case f.doc.IsHTML():
		out.Report(ruleNotAnAgent.WithFix("Remove the markup, or save the raw file in place of the page that shows it."), f.doc.At(0), "the file starts with HTML, not YAML")
	case len(text) == 0:
		out.Report(ruleNotAnAgent, f.doc.At(0), "the file is empty")
	case bytes.HasPrefix(text, []byte("```")):
		out.Report(ruleSyntax.WithFix("Remove the ``` lines."), f.doc.At(bytes.IndexByte(f.doc.Text(), '`')), "the file starts with a Markdown code fence")
	case malformed != nil:
		out.Report(ruleSyntax, malformed, "the file does not parse: %s", malformed.Reason)
	case hasSecond:
		out.Report(ruleSecondDocument, second, "a second YAML document starts here, and the first is not an agent")
	case f.root.Kind() != tree.Object || f.root.Len() == 0:
		out.Report(ruleNotAnAgent, f.root, "the file is %s, not an agent definition", describeDocument(f.root))
	default:
		out.Report(ruleNotAnAgent, f.root, "the file is not an agent definition: its keys are %s", prose.List(slices.Collect(f.root.Names())))
	}
}

func describeDocument(root tree.Node) string {
	switch root.Kind() {
	case tree.Null, tree.Object:
		return "empty"
	case tree.Array:
		return "a list"
	default:
		return "plain text"
	}
}
