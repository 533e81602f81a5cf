// Package agentsjson finds a site's agents.json, loads the OpenAPI sources that it
// names, and establishes that every flow could run. It never calls an operation.
//
// The file at /.well-known/agents.json is used, even if it is broken; one at
// agents.json warns. Contracts with other member names are read too, and warn.
// Another format's file is a note where the check is optional. Wildcard's own JSON
// Schema is not the gate: it rejects some of Wildcard's samples, and accepts a flow
// whose operation does not exist.
//
// Only the operations in use are examined, after overrides. Those of a source that
// cannot be read are unverified: neither good nor missing. A field path is read as
// Wildcard's executor reads it, and a field is undeclared only where a schema lists
// its fields and allows no others. A required input needs no link if it has a
// default, is read-only, or is a standard header or a credential.
//
// A bad example fails in the document and warns in a source; formats are not asserted.
// The specification warns of every flow that writes or needs credentials, so a sound
// contract for a real API usually scores 95.
package agentsjson

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/formats/wildcard"
)

// ID is the check's id.
const ID = "agents-json"

// Options configures the check. The zero value follows the specification.
type Options struct {
	// IfAbsent is the status of a site without the file: [evidence.StatusFail],
	// [evidence.StatusNotApplicable], or [evidence.StatusWarn]. By default it warns,
	// unless the suite makes the check optional.
	IfAbsent evidence.Status
}

const (
	stepDiscover = "discover-agents-json"
	stepShape    = "validate-schema-shape"
	stepActions  = "validate-actions"
	stepFlows    = "validate-flows-links"
	stepExamples = "examples-usability"
	stepSecurity = "security-hygiene"
)

// New returns the check.
func New(opts Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "1.0.0", Title: "agents.json",
		Summary:  "Validates a Wildcard-style agents.json against its OpenAPI sources, without running any flow.",
		Spec:     "The agents-json 1.0.0 check specification (assessment suite 2026.06.10)",
		Category: "Agent Ease of Use", Subcategory: "Skill Discovery",
		Group: "Agent Capability Discovery", GroupID: "agent-capability-discovery",
		Maturity: "Emerging recommendation", Scope: check.ScopeSite, Weight: 1,
		Files: []string{"agents.json", "*.agents.json"},
		Paths: wildcard.Search.Paths, Required: opts.IfAbsent == evidence.StatusWarn || opts.IfAbsent == evidence.StatusFail,
		Rules: rules, Criteria: criteria, Recognize: recognize,
	}, opts.steps)
}

func (opts Options) steps() []check.Step {
	r := &run{opts: opts, unreadable: map[string]bool{}}
	return []check.Step{
		{ID: stepDiscover, Title: "Discover agents.json", Weight: 0.2, Run: r.discover},
		{ID: stepShape, Title: "Validate Wildcard schema shape", Weight: 0.2, Run: r.validateShape},
		{ID: stepActions, Title: "Validate API actions", Weight: 0.2, Run: r.budgeted(r.validateActions)},
		{ID: stepFlows, Title: "Validate flows and links", Weight: 0.2, Run: r.budgeted(r.validateFlows)},
		{ID: stepExamples, Title: "Review examples and LLM usability", Weight: 0.1, Run: r.budgeted(r.reviewExamples)},
		{ID: stepSecurity, Title: "Review public contract safety", Weight: 0.1, Run: r.budgeted(r.reviewSecurity)},
	}
}

// recognize claims a contract, and broken JSON that has a contract's members.
func recognize(text []byte) bool {
	root, err := tree.ParseJSON(context.Background(), text, tree.Options{})
	if err == nil {
		return classify(root).isContract() && !root.Get("arazzo").Exists() && !root.Get("asyncapi").Exists()
	}
	has := func(name string) bool { return bytes.Contains(text, []byte(`"`+name+`"`)) }
	return has("agentsJson") || has("sources") && has("flows")
}

// A run is what the steps of one run hand on to each other.
type run struct {
	opts     Options
	optional bool // in the suite
	names    prose.Speller

	doc      *check.Document // from discover
	contract *contract       // from validateShape
	secrets  secretScan
	schemas  *schema.Reader

	badURLs        []schema.Problem // from validateActions
	sourceExamples []schema.Example
	unreadable     map[string]bool // the files that have been reported as such
	overBudget     bool
}

// budgeted makes a step of judge, which warns if it is the one that uses up the
// budget for following schemas.
func (r *run) budgeted(judge func(context.Context, *check.Target, *check.Outcome)) func(context.Context, *check.Target, *check.Outcome) error {
	return func(ctx context.Context, target *check.Target, out *check.Outcome) error {
		judge(ctx, target, out)
		if err := r.schemas.Err(); err != nil && !r.overBudget {
			r.overBudget = true
			out.Report(ruleTooComplex, r.doc, "following the schemas %v, so the rest of the links and examples are unverified", err)
		}
		return nil
	}
}

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	found := new(Discovery)
	out.Record(found)
	r.optional = target.Optional()
	if target.Local() {
		out.NotApplicable()
		found.URL, found.Path = target.URL(), PathLocal
		var err error
		r.doc, err = target.Get(ctx, check.Resource{URL: target.URL(), HTML: true})
		return err
	}
	hedge(ctx, target)
	var misses []error
	for _, a := range wildcard.Search.First(ctx, target) {
		tried := Candidate{Path: strings.TrimPrefix(a.URL, target.URL()), Result: check.LookupOf(a.Err)}
		if absent, ok := errors.AsType[*check.AbsentError](a.Err); ok {
			tried.Status = absent.Status
		}
		if r.doc = a.Doc; r.doc == nil {
			misses = append(misses, a.Err)
		} else {
			tried.Result, tried.Status = evidence.LookupFound, r.doc.Status
		}
		found.Candidates = append(found.Candidates, tried)
	}
	if r.doc == nil {
		return r.judgeAbsence(out, target, misses)
	}
	if found.Path = PathPreferred; misses != nil {
		found.Path = PathFallback
		out.Report(ruleFallbackPath, r.doc, "the document is only at %s: %v", found.Candidates[len(misses)].Path, misses[0])
	}
	for _, err := range misses {
		out.Incomplete(err) // agents may find another document there
	}
	header := func(name string) string { return prose.Name(r.doc.Header.Get(name)) }
	found.URL, found.Status, found.ContentType = r.doc.URL, r.doc.Status, header("Content-Type")
	found.Cache = CacheHeaders{header("Cache-Control"), header("ETag"), header("Last-Modified"), header("Expires")}
	if mediaType := r.doc.MediaType(); mediaType != "application/json" && !strings.HasSuffix(mediaType, "+json") {
		out.Report(ruleContentType, r.doc, "the document is served as %s, not application/json", cmp.Or(mediaType, "no media type"))
	}
	return nil
}

// hedge starts on the fallback if the preferred path has not answered in half of
// a short scan, as it could otherwise hang until no time is left.
func hedge(ctx context.Context, target *check.Target) {
	limits := target.Limits()
	if limits.RequestTimeout <= limits.ScanTimeout/2 {
		return
	}
	half, cancel := context.WithTimeout(ctx, limits.ScanTimeout/2)
	defer cancel()
	if _, err := target.Get(half, check.Resource{URL: wildcard.PreferredPath}); err != nil && half.Err() != nil {
		target.Prefetch(ctx, check.Resource{URL: target.Upwards(wildcard.FileName)[0]})
	}
}

// judgeAbsence calls the file absent only if every path said so.
func (r *run) judgeAbsence(out *check.Outcome, target *check.Target, misses []error) error {
	for _, err := range misses {
		if !errors.Is(err, check.ErrAbsent) {
			return err
		}
	}
	rule := ruleAbsent
	switch r.opts.IfAbsent {
	case evidence.StatusFail:
		rule.Severity = evidence.SeverityFail
	case evidence.StatusNotApplicable:
		rule.Severity = evidence.SeverityInfo
		out.NotApplicable()
	default:
	}
	out.Report(rule, evidence.Location{Resource: target.URL() + wildcard.PreferredPath}, "there is no agents.json: %v, and %v", misses[0], misses[1])
	out.Absent()
	out.Stop()
	return nil
}
