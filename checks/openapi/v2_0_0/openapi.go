// Package openapi is version 2.0.0 of the openapi check. It finds a site's
// OpenAPI descriptions through Link headers, HTML links, the API catalog of RFC
// 9727 or the usual paths, holds every object in them to the specification, and
// judges whether an agent could call the API from them. It reads Swagger 2.0 and
// OpenAPI 3.x, in JSON or YAML.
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

// New returns the check. It also validates a local description.
func New(opts Options) check.Check {
	meta := internal.Meta("2.0.0", "Actions")
	meta.Paths = slices.Concat(opts.Paths, apisearch.UsualNames())
	for _, name := range []string{"openapi", "*.openapi", "swagger", "*.swagger"} {
		meta.Files = append(meta.Files, name+".json", name+".yaml", name+".yml")
	}
	search := apisearch.Options{Paths: slices.Clone(opts.Paths), Upwards: true, Ignore: internal.IsOtherThing}
	return recognizer{internal.New(meta, search)}
}

type recognizer struct{ check.Check }

// Recognize takes a text whose top level gives a version of OpenAPI or Swagger.
func (recognizer) Recognize(text []byte) bool { return internal.Recognize(text) }
