package openapi

import "github.com/agentready/agentready/checks/openapi/internal"

type (
	// Discovery is the evidence of the step discover-openapi: what was tried for a
	// description and for a catalog.
	Discovery = internal.Discovery
	// A Candidate is one URL that was tried.
	Candidate = internal.Candidate
	// Via says what led to a candidate.
	Via = internal.Via
	// Descriptions is the evidence of the step validate-description.
	Descriptions = internal.Descriptions
	// An API is one description: its URL, versions, title and number of operations.
	API = internal.API
	// Coverage says how many operations have what a step asks for.
	Coverage = internal.Coverage
	// OperationIDs is the evidence of the step operation-ids.
	OperationIDs = internal.OperationIDs
	// OperationDescriptions is the evidence of the step operation-descriptions.
	OperationDescriptions = internal.OperationDescriptions
	// OperationSchemas is the evidence of the step operation-schemas.
	OperationSchemas = internal.OperationSchemas
	// Security is the evidence of the step declared-security: the schemes, and how
	// many operations are protected, public or neither.
	Security = internal.Security
)

// The ways to a candidate.
const (
	ViaLinkHeader = internal.ViaLinkHeader
	ViaHTMLLink   = internal.ViaHTMLLink
	ViaAPICatalog = internal.ViaAPICatalog
	ViaAnchor     = internal.ViaAnchor // an ordinary link on the home page
	ViaUsualPath  = internal.ViaUsualPath
)
