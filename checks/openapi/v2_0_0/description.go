package openapi

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/apisearch"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/formats/openapi"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/lazy"
)

// operationCost is charged to the reader's budget, so that a great many empty
// operations use it up too.
const operationCost = 8

// A description is one OpenAPI document with its operations.
type description struct {
	*openapi.API
	reader     *schema.Reader
	operations []*openapi.Operation
	files      *fileGuard
	validator  *validator
	reported   map[string]bool // the missing definitions, which many references may name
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
		if info.Kind() != tree.Object {
			out.Report(ruleNoInfo, info, "the description has no info object")
		}
		judgeServers(d, target, out)
		judgeRepeats(d, out)
		d.load(out)
		d.validator.document(ctx, out)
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
	err := cmp.Or(context.Cause(ctx), d.reader.Err(), d.validator.err())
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
		out.Report(ruleVersion, openapi.VersionOf(found.Root), "the description cannot be read: %v", err)
		return nil
	}
	d := &description{API: api, reader: reader, files: files, reported: map[string]bool{}}
	d.validator = newValidator(d, target.Limits().Growth)
	reader.Linted = func(n tree.Node) { d.validator.schemas = append(d.validator.schemas, n) }
	return d
}

// load builds the model of each operation, and reports what is wrong in it, less
// what the validator finds. It stops when the budget or ctx ends.
func (d *description) load(out *check.Outcome) {
	d.report(out, ruleInvalid, ruleBrokenReference, d.Gaps)
	for _, entry := range d.Entries() {
		op := d.Operation(entry)
		if !d.reader.Spend(operationCost) {
			return
		}
		d.report(out, ruleInvalid, ruleBrokenReference, slices.DeleteFunc(op.Problems, func(p schema.Problem) bool { return !isReference(p) }))
		for _, root := range op.Schemas {
			d.report(out, ruleBadSchema, ruleBrokenReference, d.reader.Lint(root.Node, root.Form).Problems)
		}
		for _, mismatch := range d.PathMismatches(op) {
			mismatch.Report(out, ruleInvalid)
		}
		op.Problems, op.Schemas, op.Examples = nil, nil, nil
		d.operations = append(d.operations, op)
	}
}

// judgePaths reports whether d describes anything, and whether the rest of it is
// worth judging.
func judgePaths(d *description, out *check.Outcome) (describes, judged bool) {
	paths, webhooks := d.Root.Get("paths"), d.Root.Get("webhooks")
	optional := d.AtLeast(1) && (webhooks.IsSet() || d.Root.Get("components").IsSet())
	switch {
	case paths.IsSet() && paths.Kind() != tree.Object:
		out.Report(ruleNoPaths, paths, "paths is %s, not an object", schema.Article(paths.Kind()))
		return false, false
	case !paths.IsSet() && !optional:
		out.Report(ruleNoPaths, paths, "the description has no paths")
		return false, false
	case len(d.Entries())+len(d.Gaps)+webhooks.Len() == 0:
		out.Report(ruleNoOperations, paths, "the description has no operation for an agent to call")
		return false, true
	}
	return true, true
}

// judgeServers judges the first server, which is the one that tool makers take.
func judgeServers(d *description, target *check.Target, out *check.Outcome) {
	first, url := d.Root.Get("servers").Index(0), d.Servers()[0]
	at := first.Get("url")
	if d.Swagger() {
		at = d.Root.Get("host")
	}
	public := !target.Local() && !weburl.IsLocal(target.URL())
	host, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(url), "https://"), "http://"), "/")
	elsewhere := target.Local() || weburl.Site(url) != weburl.Site(target.URL())
	borrowed := public && slices.Contains([]string{"example.com", "example.org", "example.net"}, weburl.Site(url))
	switch {
	case public && weburl.IsAbsolute(url) && weburl.IsLocal(url):
		out.Report(ruleLocalServer, at, "agents cannot reach %s, which is the first server", at.Text())
	case strings.Contains(at.Text(), "{"): // its user fills those in
	case elsewhere && (borrowed || placeholder().MatchString(host)):
		out.Report(rulePlaceholderServer, at, "the first server, %s, is a placeholder", at.Text())
	case public && strings.HasPrefix(url, "http://") && strings.HasPrefix(target.URL(), "https://"):
		out.Report(rulePlainServer.WithFix("Make it https://%s, or a relative URL.", strings.TrimPrefix(url, "http://")), at,
			"the first server is plain HTTP, so a client sends its key in the clear, or its POST is redirected")
	}
}

var placeholder = lazy.Regexp(`(^|\.)(your|my)[_-]?(domain|host|server|api|app|company|site|instance)(name)?(\.com)?(:\d+)?$|` +
	`(^|\.)(your[_-]|(change_?me|placeholder)(\.com)?$)|[<$][a-z_]|\.invalid$`)

func judgeRepeats(d *description, out *check.Outcome) {
	room := 5000 // far more than a report keeps
	for again := range d.Root.Repeats() {
		if room--; room < 0 || !d.reader.Spend(0) {
			return
		}
		out.Report(ruleInvalid.WithFix("Merge the two, or remove one."), again, "%q is given twice, and most parsers keep only the last", again.Text())
	}
}

// maxFiles is the most other files of a site that references may bring in, for
// all descriptions together.
const maxFiles = 16

func isReference(p schema.Problem) bool {
	return p.At.Key().Text() == "$ref" && p.At.Kind() == tree.String
}

// report raises broken for a reference that leads nowhere, and malformed for any
// other defect.
func (d *description) report(out *check.Outcome, malformed, broken check.Rule, problems []schema.Problem) {
	for _, problem := range problems {
		rule := malformed
		if isReference(problem) {
			rule = broken.WithFix("%s", ruleBrokenReference.Fix)
			key := problem.At.Resource() + " " + problem.Message
			if problem.Kind == schema.Unchecked || fetch.Unseen(problem.Err) {
				rule, key, problem.Fix = ruleUnverified, "", ""
			} else if problem.Kind == schema.Unreadable {
				continue // see fileGuard.unreadable
			}
			if d.reported[key] {
				continue
			}
			d.reported[key] = true
		} else if problem.Kind == schema.Unreadable { // the budget's end, which is the step's error
			continue
		}
		problem.Report(out, rule)
	}
}

// A fileGuard decides which other files references may bring in.
type fileGuard struct {
	most     int
	followed map[string]bool
	order    []string
}

func newFileGuard(target *check.Target) *fileGuard {
	g := &fileGuard{most: maxFiles, followed: map[string]bool{}}
	if target.Local() {
		g.most = target.Limits().Files - 1
	}
	return g
}

func (g *fileGuard) allow(url, from string) bool {
	if !g.followed[url] && len(g.order) < g.most && weburl.Site(url) == weburl.Site(from) {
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
		_, malformed := errors.AsType[*tree.SyntaxError](err)
		if err != nil && !malformed && !errors.Is(err, check.ErrAbsent) && !fetch.Unseen(err) {
			return err
		}
	}
	return nil
}
