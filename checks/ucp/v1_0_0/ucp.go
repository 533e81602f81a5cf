// Package ucp is the ucp check. It holds the site's profile for the Universal Commerce
// Protocol to the shape of the release that ucp.version names. A later date than it knows
// is read as the last release, and departures are then notes. A release before 2026-04-08
// warns, as Shopify's client does not speak it.
//
// No endpoint is ever requested. Up to four schemas on the site are, and in a scan that
// probes those on other sites too. A profile whose services have a spec and no endpoint is
// a buying agent's, which is a note. A private key fails, and is never quoted.
package ucp

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/checks/internal/jwk"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/lazy"
)

// ID is the check's id.
const ID = "ucp"

const (
	stepDiscover = "discover-profile"
	stepProfile  = "validate-profile"

	profilePath = "/.well-known/ucp"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "1.0.0", Title: "UCP profile",
		Summary:  "A buying agent can read the site's commerce profile: it has the shape of a released version, and names secure endpoints.",
		Spec:     "Universal Commerce Protocol, " + strings.Join(releases, ", ") + ", https://ucp.dev",
		Category: "Actions", Maturity: "Emerging",
		Paths: []string{profilePath}, Files: []string{"ucp"},
		Rules: rules, Recognize: wellknown.Recognizer(`"ucp"`, isProfile),
	}, func() []check.Step {
		p := &profile{}
		return []check.Step{
			{ID: stepDiscover, Title: "Find the profile", Weight: 0.1, Run: p.discover},
			{ID: stepProfile, Title: "Validate the profile", Weight: 0.9, Run: p.validate},
		}
	})
}

// isProfile minds that a checkout response has a ucp member too, but no services.
func isProfile(root tree.Node) bool {
	return root.Find("/ucp/version").Exists() && root.Find("/ucp/services").Exists()
}

// A profile is the state that the steps share.
type profile struct {
	wellknown.Attempt
	version string
}

func (p *profile) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	attempts := wellknown.Search{Paths: []string{profilePath}, Is: func(root tree.Node) bool { return root.Get("ucp").Exists() }}.Find(ctx, target)
	out.Record(Discovery{wellknown.Results(attempts)})
	p.Attempt = attempts[0]
	jwk.Redact(target, p.Doc, p.Root)
	_, err := searchRules.Judge(out, attempts)
	return err
}

func (p *profile) validate(ctx context.Context, target *check.Target, out *check.Outcome) error {
	for _, name := range jwk.Private(p.Root) {
		out.Report(rulePrivate, name, "the key has the private member %q, so anyone can sign as this business", name.Text())
	}
	if !p.readVersion(out) {
		return nil
	}
	if p.version >= april && !target.Local() {
		if p.Redirected(ctx, target) {
			out.Report(ruleRedirect, evidence.Location{Resource: p.URL}, "the profile redirects to %s, and buying agents follow no redirect", p.Doc.URL)
		} else if !p.Doc.Static && !isCacheable(p.Doc.Header) {
			out.Report(ruleCaching, p.Doc, "the profile is not marked as public for at least 60 seconds")
		}
	}
	return p.judge(ctx, target, out)
}

// readVersion reports whether the profile names a version whose shape is known.
func (p *profile) readVersion(out *check.Outcome) bool {
	ucp := p.Root.Get("ucp")
	at := ucp.Get("version")
	p.version = at.Text()
	fitting := august
	if ucp.Get("capabilities").Kind() == tree.Array {
		fitting = first
	}
	bad := ruleVersion.WithFix("Name the release that the server implements: %s. This profile is laid out most like %q.", strings.Join(releases, ", "), fitting)
	switch {
	case ucp.Kind() != tree.Object:
		out.Report(ruleNotAProfile, ucp, `the file has no object called "ucp", so no client reads it as a profile`)
	case !at.Exists():
		out.Report(bad, at, "the profile has no ucp.version")
	case isDate(p.version) && p.version > august:
		out.Report(ruleNewer, at, "%s is later than the releases that this check knows, and is read as %s", p.version, august)
		return true
	case !slices.Contains(releases, p.version):
		out.Report(bad, at, "the version %q is not the date of a release", at.Scalar())
	case p.version == first && ucp.Get("capabilities").Kind() == tree.Object: // as in the examples of the next release
		out.Report(ruleVersion.WithFix("Write %q, or a later release that the server implements.", january), at,
			"the profile names %s, but is laid out as the releases from %s on are", first, january)
	default:
		if p.version < april && !slices.ContainsFunc(slices.Collect(ucp.Get("supported_versions").Names()), func(v string) bool { return v >= april }) {
			out.Report(ruleOld, at, "the profile is of %s, and Shopify's client speaks only %s and later", p.version, april)
		}
		return true
	}
	return false
}

func isCacheable(header http.Header) bool {
	public, age := false, 0
	for directive := range strings.SplitSeq(strings.ToLower(strings.Join(header.Values("Cache-Control"), ",")), ",") {
		switch name, value, _ := strings.Cut(strings.TrimSpace(directive), "="); name {
		case "public":
			public = true
		case "max-age":
			age, _ = strconv.Atoi(value)
		case "private", "no-store", "no-cache":
			return false
		}
	}
	return public && age >= 60
}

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
var reverseDomain = lazy.Regexp(`^[a-z]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9_-]*[a-z0-9_])?)+$`)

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

// maxListed is the most entries in evidence.
const maxListed = 100

// Discovery is the evidence of the step discover-profile.
type Discovery wellknown.Discovery

// Kind returns "ucp/discovery".
func (Discovery) Kind() string { return ID + "/discovery" }

// Profile is the evidence of the step validate-profile.
type Profile struct {
	// Version is the date of the release that the profile names.
	Version string `json:"version"`
	// Buyer is set when it has services that need an endpoint, and gives none: it
	// then describes a buying agent, not a shop.
	Buyer        bool `json:"buyer,omitempty"`
	ServiceCount int  `json:"service_count"`
	// Entries holds the first 100.
	Entries []Entry `json:"entries,omitempty"`
}

// An Entry is one thing that a profile declares.
type Entry struct {
	Name    string `json:"name"`
	Role    Role   `json:"role"`
	Version string `json:"version,omitempty"`
	// Endpoints are those of a service.
	Endpoints []string `json:"endpoints,omitempty"`
}

// A Role says which of a profile's lists an entry is in.
type Role string

// The roles.
const (
	RoleService        Role = "service"
	RoleCapability     Role = "capability"
	RolePaymentHandler Role = "payment_handler"
)

// Kind returns "ucp/profile".
func (Profile) Kind() string { return ID + "/profile" }

// Tables shows the entries.
func (p Profile) Tables() []evidence.Table {
	return []evidence.Table{{Title: "UCP services and capabilities", Rows: "entries", Columns: []evidence.Column{
		{Heading: "Name", Member: "name"},
		{Heading: "Role", Member: "role", Marks: map[string]evidence.Mark{string(RolePaymentHandler): {Text: "payment handler"}}},
		{Heading: "Version", Member: "version"}, {Heading: "Endpoints", Member: "endpoints"},
	}}}
}

func describe(version string, all []entry) Profile {
	record := Profile{Version: version}
	remote, reachable := false, false
	for _, e := range all {
		row := Entry{Name: prose.Name(e.name.Text()), Role: e.role, Version: prose.Name(e.node.Get("version").Text())}
		for _, endpoint := range e.endpoints() {
			row.Endpoints, reachable = append(row.Endpoints, prose.Name(endpoint.Text())), true
		}
		if e.role == RoleService {
			record.ServiceCount++
			remote = remote || e.node.Get("transport").Text() != "embedded" && !e.node.Get("embedded").Exists()
		}
		if len(record.Entries) < maxListed {
			record.Entries = append(record.Entries, row)
		}
	}
	record.Buyer = remote && !reachable
	return record
}
