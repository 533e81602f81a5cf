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
		Rules: rules, Recognize: recognize,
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

	doc       *check.Document // from discover
	*contract                 // from validateShape
	secrets   secretScan
	schemas   *schema.Reader

	loaded         []*source // from validateActions: one for each description
	unloaded       bool      // some source is not among them
	badURLs        []schema.Problem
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

// maxListed is the most entries in any list of evidence. The counts are whole.
const maxListed = 100

func listed[T any](list []T, entry T) []T {
	if len(list) >= maxListed {
		return list
	}
	return append(list, entry)
}

// Discovery is the evidence of the step discover-agents-json.
type Discovery struct {
	// Candidates are the paths that were tried, in order.
	Candidates []Candidate `json:"candidates,omitempty"`
	// URL is where the selected document was found, after redirects. It and the
	// fields below are empty if there is none.
	URL         string       `json:"url,omitempty"`
	Path        PathClass    `json:"path,omitempty"`
	Status      int          `json:"status,omitempty"`
	ContentType string       `json:"content_type,omitempty"`
	Cache       CacheHeaders `json:"cache,omitzero"`
}

// Kind returns "agents-json/discovery".
func (Discovery) Kind() string { return ID + "/discovery" }

// A Candidate is one path that was tried.
type Candidate struct {
	Path   string          `json:"path"`
	Result evidence.Lookup `json:"result"`
	// Status is the HTTP status, unless the path was unreadable.
	Status int `json:"status,omitempty"`
}

// A PathClass says where a document was found.
type PathClass string

// The classes.
const (
	PathPreferred PathClass = "preferred" // /.well-known/agents.json
	PathFallback  PathClass = "fallback"  // agents.json in the site's base, or above it
	PathLocal     PathClass = "local"     // a file that was validated
)

// CacheHeaders are the response headers that govern caching.
type CacheHeaders struct {
	CacheControl string `json:"cache_control,omitempty"`
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
	Expires      string `json:"expires,omitempty"`
}

// Structure is the evidence of the step validate-schema-shape.
type Structure struct {
	// Parsed is whether the body is JSON; if not, ParseError says why.
	Parsed     bool   `json:"parsed"`
	ParseError string `json:"parse_error,omitempty"`
	// Encoding is empty for plain UTF-8.
	Encoding string `json:"encoding,omitempty"`
	Shape    Shape  `json:"shape"`
	// Resembles names the format of a foreign document, if it is known.
	Resembles string `json:"resembles,omitempty"`
	// Version is the declared version of the format, and Schema the $schema member.
	Version string `json:"version,omitempty"`
	Schema  string `json:"schema,omitempty"`
}

// Kind returns "agents-json/structure".
func (Structure) Kind() string { return ID + "/structure" }

// A Shape is the kind of document that was published under the name agents.json.
type Shape string

// The shapes.
const (
	ShapeWildcard     Shape = "wildcard"      // a Wildcard contract
	ShapeWildcardLike Shape = "wildcard_like" // flows or actions under other names
	ShapeDirectory    Shape = "directory"     // the older list of names and URLs
	ShapeForeign      Shape = "foreign"       // some other object
	ShapeUnusable     Shape = "unusable"      // not JSON, or not an object
)

func (s Shape) isContract() bool { return s == ShapeWildcard || s == ShapeWildcardLike }

// Actions is the evidence of the step validate-actions.
type Actions struct {
	SourceCount int      `json:"source_count"`
	Sources     []Source `json:"sources,omitempty"`
	// ActionCount counts the actions of all flows and those at the top level.
	// Each is verified (found in a source, or defined in place), unverified
	// (its source could not be read), or neither.
	ActionCount int `json:"action_count"`
	Verified    int `json:"verified"`
	Unverified  int `json:"unverified"`
	// Schemas covers the document's own schemas and parameters, and
	// SourceSchemas those of the operations in use.
	Schemas       SchemaSummary `json:"schemas"`
	SourceSchemas SchemaSummary `json:"source_schemas"`
}

// Kind returns "agents-json/actions".
func (Actions) Kind() string { return ID + "/actions" }

// A Source is one OpenAPI description that the document names.
type Source struct {
	ID    string      `json:"id,omitempty"`
	URL   string      `json:"url,omitempty"`
	State SourceState `json:"state"`
	// Version is its OpenAPI or Swagger version.
	Version string `json:"version,omitempty"`
	// OperationCount counts its operations, less any in files that no flow needed.
	OperationCount int `json:"operation_count,omitempty"`
}

// A SourceState says what came of loading a source.
type SourceState string

// The states.
const (
	SourceLoaded     SourceState = "loaded"
	SourceMissing    SourceState = "missing"     // no URL, or nothing there
	SourceNotOpenAPI SourceState = "not_openapi" // something else is there
	SourceUnreadable SourceState = "unreadable"  // could not look
	SourceInvalidURL SourceState = "invalid_url"
)

// A SchemaSummary counts schemas, with those nested in them.
type SchemaSummary struct {
	Checked int `json:"checked"`
	// Defects counts what is malformed, and Unchecked the references that were not followed.
	Defects   int `json:"defects"`
	Unchecked int `json:"unchecked"`
}

// Flows is the evidence of the step validate-flows-links.
type Flows struct {
	FlowCount int `json:"flow_count"`
	LinkCount int `json:"link_count"`
	// InvalidFlows and InvalidLinks are those with a warning or failure.
	InvalidFlows []Defect `json:"invalid_flows,omitempty"`
	InvalidLinks []Defect `json:"invalid_links,omitempty"`
	// RoadmapFeatures are the members, such as "loop", that no version supports yet.
	RoadmapFeatures []string `json:"roadmap_features,omitempty"`
}

// Kind returns "agents-json/flows".
func (Flows) Kind() string { return ID + "/flows" }

// A Defect sums up what is wrong with one flow or link.
type Defect struct {
	// Flow is the id of the flow, or of the flow that holds the link.
	Flow    string   `json:"flow,omitempty"`
	Pointer string   `json:"pointer"`
	Rules   []string `json:"rules"`
}

// Examples is the evidence of the step examples-usability.
type Examples struct {
	// ExampleCount counts the examples in the document. Of those, Invalid break
	// their schema or belong to nothing, and Unchecked could be checked only in part.
	ExampleCount int `json:"example_count"`
	Invalid      int `json:"invalid"`
	Unchecked    int `json:"unchecked"`
	// SourceExampleCount and SourceInvalid are the same for the operations in use.
	SourceExampleCount int `json:"source_example_count"`
	SourceInvalid      int `json:"source_invalid"`
}

// Kind returns "agents-json/examples".
func (Examples) Kind() string { return ID + "/examples" }

// Security is the evidence of the step security-hygiene.
type Security struct {
	// Auth lists the schemes that the document declares and the operations in use require.
	Auth []AuthScheme `json:"auth,omitempty"`
	// RemoteReferences lists the other documents that it leads to.
	RemoteReferences []RemoteReference `json:"remote_references,omitempty"`
	Secrets          SecretSummary     `json:"secrets"`
	// These list the ids of the flows that would change state, need credentials
	// or need payment.
	SideEffectFlows []string `json:"side_effect_flows,omitempty"`
	CredentialFlows []string `json:"credential_flows,omitempty"`
	PaymentFlows    []string `json:"payment_flows,omitempty"`
}

// Kind returns "agents-json/security".
func (Security) Kind() string { return ID + "/security" }

// An AuthScheme is one declared way to authenticate.
type AuthScheme struct {
	Name string `json:"name,omitempty"`
	Type string `json:"type,omitempty"`
	// Complete is whether an agent is told enough to use it.
	Complete bool `json:"complete"`
}

// A RemoteReference is a source, or a $ref to another file.
type RemoteReference struct {
	URL         string `json:"url"`
	CrossOrigin bool   `json:"cross_origin"`
}

// A SecretSummary sums up the search for secrets. It never holds one.
type SecretSummary struct {
	StringsScanned int `json:"strings_scanned"`
	Found          int `json:"found"`
	// Kinds names what was found, such as "bearer token".
	Kinds []string `json:"kinds,omitempty"`
}
