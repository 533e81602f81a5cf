// Package openapi finds a site's OpenAPI descriptions, and judges whether an agent
// could call the API from them. It reads Swagger 2.0 and OpenAPI 3.x, in JSON or
// YAML, and never calls an operation.
//
// It follows the home page's service-desc links and up to three API catalogs, and
// judges the first three descriptions. Failing those, it takes the first at a usual
// path, from the site's base upwards. A site with no sign of an API is not judged.
// A catalog's dead link is for api-catalog to report, if that check opens it.
//
// Only what makes a description unusable fails. Every object, used or not, is held
// to the declared version; one after 3.2 is read as 3.2. Examples, patterns, formats,
// and the targets of links and discriminators are not checked. A public API says
// that it is with "security: []".
//
// References are followed into 16 other files of the same domain, and into any local
// ones. One to an anchor or another site is a note. Before 3.1, whatever stands
// beside a $ref is ignored. A description that takes more steps than Limits.Growth
// gets no verdict: about 25,000 small operations fit.
package openapi

import (
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/internal/apisearch"
	"github.com/agentready/agentready/evidence"
)

// ID is the check's id.
const ID = "openapi"

const (
	stepDiscover     = "discover-openapi"
	stepValidate     = "validate-description"
	stepIDs          = "operation-ids"
	stepDescriptions = "operation-descriptions"
	stepSchemas      = "operation-schemas"
	stepSecurity     = "declared-security"
)

// Options configures the check. The zero value is the default.
type Options struct {
	// Paths holds more paths to try, such as "/v3/api-docs", when nothing links
	// to a description. They come before the usual ones.
	Paths []string
}

// New returns the check. It also validates a local description.
func New(opts Options) check.Check {
	meta := check.Meta{
		ID: ID, Version: "2.1.0", Title: "OpenAPI",
		Summary: "If the site has an API, an agent can find its OpenAPI description " +
			"and learn from it what each operation does, takes, returns and requires.",
		Spec:     "OpenAPI Specification 2.0 to 3.2, https://spec.openapis.org; RFC 8631; RFC 9727",
		Category: "Actions", Maturity: "Established",
		Paths: slices.Concat(opts.Paths, apisearch.UsualNames()),
		Rules: rules, Recognize: recognize,
	}
	for _, name := range []string{"openapi", "*.openapi", "swagger", "*.swagger"} {
		meta.Files = append(meta.Files, name+".json", name+".yaml", name+".yml")
	}
	search := apisearch.Options{Paths: slices.Clone(opts.Paths), Ignore: isOtherThing}
	return check.New(meta, func() []check.Step {
		r := &run{search: search}
		return []check.Step{
			{ID: stepDiscover, Title: "Find an OpenAPI description", Weight: 0.2, Run: r.discover},
			{ID: stepValidate, Title: "Validate the description", Weight: 0.25, Run: r.validate},
			{ID: stepIDs, Title: "Check that operations have unique ids", Weight: 0.15, Run: r.checkIDs},
			{ID: stepDescriptions, Title: "Check that operations are described", Weight: 0.15, Run: r.checkDescriptions},
			{ID: stepSchemas, Title: "Check that bodies have schemas", Weight: 0.15, Run: r.checkSchemas},
			{ID: stepSecurity, Title: "Check that security is declared", Weight: 0.1, Run: r.checkSecurity},
		}
	})
}

// A run is the state that the steps share.
type run struct {
	search apisearch.Options
	found  []apisearch.Attempt
	// described holds those of found that have an operation to judge.
	described  []*description
	operations []operation
}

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
