package internal

import "github.com/agentready/agentready/evidence"

// maxListed is the most entries of a list in evidence that the site decides.
const maxListed = 20

// Discovery is the evidence of the step discover-openapi.
type Discovery struct {
	// LinkedCount counts the descriptions that the site links to. The first
	// three are requested.
	LinkedCount int `json:"linked_count"`
	// Descriptions and Catalogs hold what was tried for each, in order.
	Descriptions []Candidate `json:"descriptions"`
	Catalogs     []Candidate `json:"catalogs"`
}

// Kind returns "openapi/discovery".
func (Discovery) Kind() string { return ID + "/discovery" }

// A Candidate is one URL that was tried.
type Candidate struct {
	URL    string          `json:"url"`
	Via    Via             `json:"via"`
	Result evidence.Lookup `json:"result"`
	// ReadFrom is where it was read, if not at URL: after a redirect, or from
	// the scanned site's own copy of a file on another host.
	ReadFrom string `json:"read_from,omitempty"`
}

// Descriptions is the evidence of the step validate-description.
type Descriptions struct {
	// APIs has one entry for each description of a known version.
	APIs []API `json:"apis"`
}

// Kind returns "openapi/descriptions".
func (Descriptions) Kind() string { return ID + "/descriptions" }

// An API is one description.
type API struct {
	URL string `json:"url"`
	// Version is its OpenAPI or Swagger version, such as "3.1.0" or "2.0".
	Version string `json:"version"`
	// Title and APIVersion are from its info.
	Title      string `json:"title,omitempty"`
	APIVersion string `json:"api_version,omitempty"`
	// OperationCount counts the operations under its paths.
	OperationCount int `json:"operation_count"`
}

// Coverage says how many operations have what a step asks for.
type Coverage struct {
	// OperationCount counts the operations of all descriptions, and MetCount
	// those that have what the step asks for.
	OperationCount int `json:"operation_count"`
	MetCount       int `json:"met_count"`
}

// OperationIDs is the evidence of the step operation-ids.
type OperationIDs struct{ Coverage }

// Kind returns "openapi/operation-ids".
func (OperationIDs) Kind() string { return ID + "/operation-ids" }

// OperationDescriptions is the evidence of the step operation-descriptions.
type OperationDescriptions struct{ Coverage }

// Kind returns "openapi/operation-descriptions".
func (OperationDescriptions) Kind() string { return ID + "/operation-descriptions" }

// OperationSchemas is the evidence of the step operation-schemas.
type OperationSchemas struct{ Coverage }

// Kind returns "openapi/operation-schemas".
func (OperationSchemas) Kind() string { return ID + "/operation-schemas" }

// Security is the evidence of the step declared-security.
type Security struct {
	// Schemes holds the names of the first 20 security schemes.
	Schemes []string `json:"schemes,omitempty"`
	// ProtectedCount counts the operations that name a scheme, PublicCount those
	// that say they need none, and UnstatedCount the rest.
	ProtectedCount int `json:"protected_count"`
	PublicCount    int `json:"public_count"`
	UnstatedCount  int `json:"unstated_count"`
}

// Kind returns "openapi/security".
func (Security) Kind() string { return ID + "/security" }

// Via says what led to a candidate.
type Via string

// The ways.
const (
	ViaLinkHeader Via = "link_header"
	ViaHTMLLink   Via = "html_link"
	ViaAPICatalog Via = "api_catalog"
	ViaAnchor     Via = "anchor" // an ordinary link on the home page
	ViaUsualPath  Via = "usual_path"
)
