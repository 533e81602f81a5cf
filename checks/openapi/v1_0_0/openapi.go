// Package openapi is version 1.0.0 of the openapi check. It finds a site's
// OpenAPI descriptions through Link headers, HTML links, the API catalog of RFC
// 9727 or the usual paths, and judges whether an agent could call the API from
// them. It reads Swagger 2.0 and OpenAPI 3.x, in JSON or YAML.
//
// Only what makes a description unusable fails. The check is not applicable to
// a site that shows no sign of an API, and never calls an operation.
package openapi

import (
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/internal/apisearch"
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

// New returns the check.
func New(opts Options) check.Check {
	return apiCheck{paths: slices.Concat(opts.Paths, apisearch.UsualPaths())}
}

type apiCheck struct{ paths []string }

func (apiCheck) Meta() check.Meta {
	return check.Meta{
		ID: ID, Version: "1.0.0", Title: "OpenAPI",
		Summary:  "If the site has an API, an agent can find its OpenAPI description and learn from it what each operation does, takes, returns and requires.",
		Spec:     "OpenAPI Specification 2.0 to 3.2, https://spec.openapis.org; RFC 8631; RFC 9727",
		Category: "Agent Ease of Use", Subcategory: "API description",
		Group: "Site files", GroupID: "site-files", Maturity: "Established",
		Scope: check.ScopeSite, Weight: 1, Requests: 12,
		Rules: rules(), Criteria: criteria(),
	}
}

func (c apiCheck) Steps() []check.Step {
	r := &run{paths: c.paths}
	return []check.Step{
		{ID: stepDiscover, Title: "Find an OpenAPI description", Weight: 0.2, Run: r.discover},
		{ID: stepValidate, Title: "Validate the description", Weight: 0.25, Run: r.validate},
		{ID: stepIDs, Title: "Check that operations have unique ids", Weight: 0.15, Run: r.checkIDs},
		{ID: stepDescriptions, Title: "Check that operations are described", Weight: 0.15, Run: r.checkDescriptions},
		{ID: stepSchemas, Title: "Check that bodies have schemas", Weight: 0.15, Run: r.checkSchemas},
		{ID: stepSecurity, Title: "Check that security is declared", Weight: 0.1, Run: r.checkSecurity},
	}
}

// A run is the state that the steps share.
type run struct {
	paths []string
	found []apisearch.Attempt
	// described holds those of found that have an operation to judge.
	described []*description
}
