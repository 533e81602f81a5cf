package openapi

import (
	"cmp"
	"context"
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
	operations []operation
	validator  *validator
	reported   map[string]bool // the missing definitions, which many references may name
	unknown    map[string]bool // likewise, the missing security schemes
	names      prose.Speller
}

// An operation is one of a description's.
type operation struct {
	*openapi.Operation
	of *description
}

func (r *run) validate(ctx context.Context, target *check.Target, out *check.Outcome) error {
	listed := &Descriptions{APIs: []API{}}
	out.Record(listed)
	var unread []error
	files, stop := map[string]bool{}, true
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
		unread, r.operations = append(unread, d.reader.Unread...), append(r.operations, d.operations...)
		if len(d.operations) > 0 {
			r.described = append(r.described, d)
		}
	}
	if stop {
		out.Stop()
	} else if len(r.operations) > 0 {
		out.Conclude("%s in OpenAPI", prose.Count(len(r.operations), "operation"))
	}
	return cmp.Or(slices.DeleteFunc(unread, fetch.Unseen)...)
}

// err returns why the work on d was cut short, if it was.
func (d *description) err(ctx context.Context) error {
	err := cmp.Or(context.Cause(ctx), d.reader.Err(), d.validator.err())
	if err == nil {
		return nil
	}
	return &fetch.Error{URL: d.Root.Resource(), Cause: fetch.CauseOf(err), Err: err}
}

// open returns nil for a version that it does not know. Files holds those that references have brought in.
func open(ctx context.Context, target *check.Target, found apisearch.Attempt, files map[string]bool, out *check.Outcome) *description {
	reader := schema.NewReader(ctx, target)
	reader.Add(found.Doc)
	most := maxFiles
	if target.Local() {
		most = target.Limits().Files - 1
	}
	reader.Follow = func(url string) bool {
		if len(files) < most && weburl.Site(url) == weburl.Site(found.Doc.URL) {
			files[url] = true
		}
		return files[url]
	}
	api, err := openapi.Open(reader, found.Root)
	if err != nil {
		out.Report(ruleVersion, openapi.VersionOf(found.Root), "the description cannot be read: %v", err)
		return nil
	}
	d := &description{API: api, reader: reader, reported: map[string]bool{}, unknown: map[string]bool{}}
	d.validator = newValidator(d, target.Limits().Growth)
	reader.Linted = func(n tree.Node) { d.validator.pending = append(d.validator.pending, visit{kindKeywords, n}) }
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
		for _, root := range slices.Concat(op.ParameterSchemas, op.Schemas) {
			d.report(out, ruleBadSchema, ruleBrokenReference, d.reader.Lint(root.Node, root.Form).Problems)
		}
		for _, mismatch := range d.PathMismatches(op) {
			mismatch.Report(out, ruleInvalid)
		}
		op.Problems, op.ParameterSchemas, op.Schemas, op.Examples = nil, nil, nil, nil
		d.operations = append(d.operations, operation{op, d})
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
		rule, key := broken.WithFix("%s", ruleBrokenReference.Fix), problem.At.Resource()+" "+problem.Message
		if problem.Kind == schema.Unchecked || fetch.Unseen(problem.Err) {
			rule, key, problem.Fix = ruleUnverified, "", ""
		} else if problem.Kind == schema.Unreadable {
			continue // a file that was not read, or the budget's end, is the step's error
		}
		if !isReference(problem) {
			problem.Report(out, malformed)
		} else if !d.reported[key] {
			d.reported[key] = true
			problem.Report(out, rule)
		}
	}
}
