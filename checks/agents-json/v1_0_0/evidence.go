package agentsjson

import "github.com/agentready/agentready/evidence"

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
