// Package internal is the openapi check, for all its versions.
package internal

import (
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

// Meta describes one version.
func Meta(version, category string) check.Meta {
	return check.Meta{
		ID: ID, Version: version, Title: "OpenAPI",
		Summary:  "If the site has an API, an agent can find its OpenAPI description and learn from it what each operation does, takes, returns and requires.",
		Spec:     "OpenAPI Specification 2.0 to 3.2, https://spec.openapis.org; RFC 8631; RFC 9727",
		Category: category, Subcategory: "API description",
		Group: "Site files", GroupID: "site-files", Maturity: "Established",
		Scope: check.ScopeSite, Weight: 1, Paths: apisearch.UsualPaths(),
		Rules: rules(), Criteria: criteria(),
	}
}

// New returns the version that meta names.
func New(meta check.Meta, search apisearch.Options) check.Check {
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
	described []*description
}
