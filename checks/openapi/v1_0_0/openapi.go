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
	"github.com/agentready/agentready/checks/openapi/internal"
)

// ID is the check's id.
const ID = internal.ID

// Options configures the check. The zero value is the default.
type Options struct {
	// Paths holds more paths to try, such as "/v3/api-docs", when nothing links
	// to a description. They come before the usual ones.
	Paths []string
}

// New returns the check.
func New(opts Options) check.Check {
	return internal.New(internal.Meta("1.0.0", "Agent Ease of Use"), apisearch.Options{Paths: slices.Clone(opts.Paths), Eager: true})
}
