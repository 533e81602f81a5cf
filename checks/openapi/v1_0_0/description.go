package openapi

import (
	"context"
	"errors"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/apisearch"
	"github.com/agentready/agentready/checks/internal/openapi"
	"github.com/agentready/agentready/checks/internal/schema"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
)

const (
	// maxFiles is the most other files that references may bring in, for all
	// descriptions together.
	maxFiles = 16
	// operationCost is charged to the reader's budget, so that a great many
	// empty operations use it up too.
	operationCost = 8
)

// A description is one OpenAPI document with its operations.
type description struct {
	*openapi.API
	reader     *schema.Reader
	operations []*openapi.Operation
}

func (r *run) validate(ctx context.Context, target *check.Target, out *check.Outcome) error {
	listed := &Descriptions{APIs: []API{}}
	out.Record(listed)
	files := &fileGuard{followed: map[string]bool{}}
	stop := true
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
		if !judgePaths(d, out) {
			continue
		}
		stop = false
		judgeInfo(info, out)
		judgeServers(d, target.URL(), out)
		judgeRepeats(d.Root, out)
		if err := d.load(ctx, out); err != nil {
			return &fetch.Error{URL: found.Doc.URL, Cause: fetch.CauseOf(err), Err: err}
		}
		if len(d.operations) > 0 {
			r.described = append(r.described, d)
		}
	}
	if stop {
		out.Stop()
	}
	return files.unreadable(ctx, target)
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
	return &description{API: api, reader: reader}
}

// load builds the model of each operation, and reports what is wrong in it.
func (d *description) load(ctx context.Context, out *check.Outcome) error {
	problems := &problemReporter{out: out, seen: map[string]bool{}}
	problems.report(ruleInvalid, d.Gaps)
	for _, entry := range d.Entries() {
		if !d.reader.Spend(operationCost) {
			break
		}
		op := d.Operation(ctx, entry)
		if !d.reader.Spend(0) {
			break
		}
		problems.report(ruleInvalid, op.Problems)
		for _, root := range op.Schemas {
			problems.report(ruleBadSchema, d.reader.Lint(root.Node, root.Form).Problems)
		}
		for _, violation := range op.Violations {
			out.Report(ruleInvalid, violation.At, "%s", violation.Message)
		}
		op.Problems, op.Schemas, op.Violations, op.Examples = nil, nil, nil, nil
		d.operations = append(d.operations, op)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return d.reader.Err()
}

// A problemReporter reports each missing definition once, however many
// references name it.
type problemReporter struct {
	out  *check.Outcome
	seen map[string]bool
}

// report uses malformed for a defect that is not that of a reference.
func (p *problemReporter) report(malformed check.Rule, problems []schema.Problem) {
	for _, problem := range problems {
		rule := malformed
		if problem.At.Key().Text() == "$ref" && problem.At.Kind() == tree.String {
			rule = ruleBrokenReference
			key := problem.At.Resource() + " " + problem.Message
			if problem.Kind == schema.Unchecked {
				rule, key = ruleUnverified, ""
			}
			if p.seen[key] || problem.Kind == schema.Unreadable { // see fileGuard.unreadable
				continue
			}
			p.seen[key] = true
		}
		if problem.Fix != "" {
			rule = rule.WithFix("%s", problem.Fix)
		}
		p.out.Report(rule, problem.At, "%s", problem.Message)
	}
}

// A fileGuard decides which other files references may bring in.
type fileGuard struct {
	followed map[string]bool
	order    []string
}

func (g *fileGuard) allow(url, from string) bool {
	if !g.followed[url] && len(g.order) < maxFiles && weburl.Site(url) == weburl.Site(from) {
		g.followed[url], g.order = true, append(g.order, url)
	}
	return g.followed[url]
}

// unreadable returns the error of the first file that could not be read. The
// scan already holds each answer.
func (g *fileGuard) unreadable(ctx context.Context, target *check.Target) error {
	for _, url := range g.order {
		doc, err := target.Get(ctx, check.Resource{URL: url, Large: true})
		if err == nil {
			_, err = doc.Tree(ctx)
		}
		if _, malformed := errors.AsType[*tree.SyntaxError](err); err != nil && !malformed && !errors.Is(err, check.ErrAbsent) {
			return err
		}
	}
	return nil
}

// name returns "GET /books".
func name(op *openapi.Entry) string {
	return prose.Name(op.Method + " " + op.Path)
}
