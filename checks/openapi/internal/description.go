package internal

import (
	"cmp"
	"context"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/apisearch"
	"github.com/agentready/agentready/checks/internal/openapi"
	"github.com/agentready/agentready/checks/internal/schema"
	"github.com/agentready/agentready/fetch"
)

const (
	// operationCost is charged to the reader's budget, so that a great many
	// empty operations use it up too.
	operationCost = 8
)

// A description is one OpenAPI document with its operations.
type description struct {
	*openapi.API
	reader     *schema.Reader
	operations []*openapi.Operation
	problems   *problemReporter
	// validator holds all of it to the specification. It is nil in 1.0.0.
	validator *validator
	// invalid is the version's rule for what a lenient client can get past.
	invalid check.Rule
}

func (r *run) validate(ctx context.Context, target *check.Target, out *check.Outcome) error {
	listed := &Descriptions{APIs: []API{}}
	out.Record(listed)
	files := newFileGuard(target)
	stop, operations := true, 0
	for _, found := range r.found {
		d := open(ctx, target, found, files, out)
		if d == nil {
			continue
		}
		info := d.Root.Get("info")
		listed.APIs = append(listed.APIs, API{
			URL: found.Doc.URL, Version: prose.Name(d.Version), OperationCount: len(d.Entries()),
			Title: prose.Name(info.Get("title").Scalar()), APIVersion: prose.Name(info.Get("version").Scalar()),
		})
		describes, judged := judgePaths(d, out)
		if stop = stop && !describes; !judged {
			continue
		}
		judgeInfo(d, out)
		judgeServers(d, target, out)
		judgeRepeats(d, out)
		d.load(ctx, out)
		if d.validator != nil {
			d.validator.document(ctx, out, len(d.operations) == 0)
		}
		if err := d.err(ctx); err != nil {
			return err
		}
		if operations += len(d.operations); len(d.operations) > 0 {
			r.described = append(r.described, d)
		}
	}
	if stop {
		out.Stop()
	} else if operations > 0 {
		out.Conclude("%s in OpenAPI", prose.Count(operations, "operation"))
	}
	return files.unreadable(ctx, target)
}

// err returns why the work on d was cut short, if it was.
func (d *description) err(ctx context.Context) error {
	err := cmp.Or(context.Cause(ctx), d.reader.Err())
	if err == nil && d.validator != nil {
		err = d.validator.err()
	}
	if err == nil {
		return nil
	}
	return &fetch.Error{URL: d.Root.Resource(), Cause: fetch.CauseOf(err), Err: err}
}

// open returns nil for a version that it does not know.
func open(ctx context.Context, target *check.Target, found apisearch.Attempt, files *fileGuard, out *check.Outcome) *description {
	reader := schema.NewReader(ctx, target)
	reader.Add(found.Doc)
	reader.Follow = func(url string) bool { return files.allow(url, found.Doc.URL) }
	api, err := openapi.Open(reader, found.Root)
	if err != nil {
		version := found.Root.Get("openapi")
		if !version.IsSet() {
			version = found.Root.Get("swagger")
		}
		out.Report(ruleVersion, version, "the description cannot be read: %v", err)
		return nil
	}
	d := &description{API: api, reader: reader, invalid: ruleInvalidPart}
	d.problems = &problemReporter{seen: map[string]bool{}, files: files}
	if target.Has(ruleInvalid) {
		d.Exact, d.invalid, d.validator = true, ruleInvalid, newValidator(d, target.Limits().Growth)
		reader.Linted = func(n tree.Node) { d.validator.schemas = append(d.validator.schemas, n) }
	}
	return d
}

// load builds the model of each operation, and reports what is wrong in it, less
// what the validator finds. It stops when the budget or ctx ends.
func (d *description) load(ctx context.Context, out *check.Outcome) {
	d.problems.report(out, d.invalid, ruleBrokenReference, d.Gaps)
	for _, entry := range d.Entries() {
		if !d.reader.Spend(operationCost) {
			return
		}
		op := d.Operation(ctx, entry)
		if !d.reader.Spend(0) {
			return
		}
		d.problems.report(out, ruleInvalidPart, ruleBrokenReference, op.Problems)
		for _, root := range op.Schemas {
			d.problems.report(out, ruleBadSchema, ruleBrokenReference, d.reader.Lint(root.Node, root.Form).Problems)
		}
		for _, violation := range op.Violations {
			rule := ruleInvalidPart
			if violation.Code == openapi.PathMismatch {
				rule = d.invalid.WithFix(`Give each {name} in the path one parameter of that name, with "in": "path".`)
			}
			out.Report(rule, violation.At, "%s", violation.Message)
		}
		op.Problems, op.Schemas, op.Violations, op.Examples = nil, nil, nil, nil
		d.operations = append(d.operations, op)
	}
}

// name returns "GET /books".
func name(op *openapi.Entry) string {
	return prose.Name(op.Method + " " + op.Path)
}
