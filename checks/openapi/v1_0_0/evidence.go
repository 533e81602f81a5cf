package openapi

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
	URL string `json:"url"`
	// Via is "link_header", "html_link", "api_catalog", "anchor" or "usual_path".
	Via string `json:"via"`
	// Result is "found", "unreadable", or a check.Absence such as "not_found".
	Result string `json:"result"`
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

// Coverage is the evidence of the steps operation-ids, operation-descriptions
// and operation-schemas.
type Coverage struct {
	// OperationCount counts the operations of all descriptions, and MetCount
	// those that have what the step asks for.
	OperationCount int `json:"operation_count"`
	MetCount       int `json:"met_count"`
}

// Kind returns "openapi/coverage".
func (Coverage) Kind() string { return ID + "/coverage" }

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
