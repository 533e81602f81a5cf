package ucp

import (
	"net/url"
	"regexp"
	"sync"
	"time"

	"github.com/agentready/agentready/check/shape"
)

// The releases. Dates in this form compare as strings.
const (
	first   = "2026-01-11"
	january = "2026-01-23"
	april   = "2026-04-08"
	august  = "2026-08-25"
)

var releases = []string{first, january, april, august}

func isDate(s string) bool {
	_, err := time.Parse(time.DateOnly, s)
	return err == nil
}

func isURL(s string) bool {
	u, err := url.Parse(s)
	return err == nil && u.IsAbs()
}

// reverseDomain is the widest grammar of any release.
var reverseDomain = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-z]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9_-]*[a-z0-9_])?)+$`)
})

// shapeOf returns the shape of the ucp member in a release. A buying agent's
// profile has no endpoints.
func shapeOf(release string, buyer bool) shape.Shape {
	required, optional, object := shape.Required, shape.Optional, shape.Object
	business := required
	if buyer {
		business = optional
	}
	link := shape.Matching("an absolute URL", isURL)
	name := shape.Matching(`a reverse-domain name such as "dev.ucp.shopping"`, reverseDomain().MatchString)
	date := shape.Matching(`a date such as "`+release+`"`, isDate)
	entity := func(more ...shape.Member) shape.Shape {
		return object(append(more, required("version", date), optional("spec", link), optional("config", object()))...)
	}
	if release == first {
		binding := object(business("endpoint", link), optional("schema", link))
		return object(
			required("services", shape.Map(entity(optional("rest", binding), optional("mcp", binding), optional("a2a", binding), optional("embedded", object())))),
			required("capabilities", shape.List(entity(required("name", name), optional("schema", link), optional("extends", name)))),
		)
	}
	registry := func(entry shape.Shape) shape.Shape { return shape.Map(shape.List(entry)) }
	schema, transport := optional("schema", link), required("transport", shape.Enum("rest", "mcp", "a2a", "embedded"))
	capabilitySchema := schema
	if release == august {
		capabilitySchema = required("schema", link)
	}
	return object(
		required("services", registry(entity(transport, business("endpoint", link), schema).When("transport", "embedded", entity(transport, schema)))),
		optional("capabilities", registry(entity(capabilitySchema, optional("extends", shape.Either(name, shape.List(name).NonEmpty()))))),
		required("payment_handlers", registry(entity(required("id", shape.String()), schema))),
		optional("supported_versions", shape.Map(link)),
	)
}
