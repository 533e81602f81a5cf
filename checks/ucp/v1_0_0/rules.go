package ucp

import (
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/checks/internal/ruletable"
)

const (
	schemas = "UCP, the profile's schemas."
	hosting = "UCP " + april + " and later, the hosting of profiles."
	ours    = "This check's own."
)

var rules = ruletable.Table{searchRules.Absent, searchRules.Malformed}

var (
	searchRules = wellknown.NewRules(stepDiscover, "UCP profile", "If the site sells through UCP, publish its profile at "+profilePath+".", "UCP, Discovery.")

	ruleNotAProfile = rules.Fail(stepProfile, "not-a-profile", schemas,
		"The file has no ucp object.",
		`Write {"ucp": {"version": "`+august+`", "services": {"dev.ucp.shopping": [{"version": "`+august+
			`", "transport": "rest", "endpoint": "https://..."}]}, "payment_handlers": {}}}. If the site runs no UCP server, remove the file.`)
	ruleVersion = rules.Fail(stepProfile, "bad-version", "UCP, Versioning.",
		"The version is not the date of a release.",
		"Name the release that the server implements.")
	ruleOld = rules.Warn(stepProfile, "old-version", "Shopify's ucp client, 0.9.",
		"The profile offers only a release that current clients have dropped.",
		"Move the server and its profile to "+august+", and link the older profile in supported_versions.")
	ruleNewer = rules.Info(stepProfile, "newer-version", ours,
		"The version is later than any release that this check knows.", "")
	ruleShape = rules.Fail(stepProfile, "bad-shape", schemas,
		"A member is missing or wrong for the profile's release.",
		"Follow the schemas of the release that the profile names.")
	ruleNewerShape = rules.Info(stepProfile, "newer-shape", schemas,
		"A profile of a later version departs from the last release that this check knows.", "")
	ruleRedirect = rules.Fail(stepProfile, "redirect", hosting,
		"The profile is behind a redirect.",
		"Answer with 200 at "+profilePath+" itself.")
	ruleCaching = rules.Info(stepProfile, "caching", hosting,
		"The profile may not be cached for a minute.",
		"Send Cache-Control: public, max-age=60, or longer.")
	ruleNothing = rules.Warn(stepProfile, "nothing-offered", ours,
		"The profile has no service that an agent can call.",
		`Declare "dev.ucp.shopping" in services, with its transport and endpoint, or remove the profile.`)
	ruleBuyer = rules.Info(stepProfile, "buyer-profile", schemas,
		"The profile is that of a buying agent.",
		`If the site is a shop, give each service its "endpoint".`)
	ruleInsecure = rules.Fail(stepProfile, "insecure-endpoint", "UCP, Services: endpoints use HTTPS.",
		"An endpoint is not HTTPS.",
		"Serve it over HTTPS.")
	rulePrivateAddress = rules.Warn(stepProfile, "private-address", ours,
		"An endpoint is on a loopback or private network.",
		"Give its public https URL.")
	ruleForeignSchema = rules.Warn(stepProfile, "foreign-schema", "UCP, Namespace Governance.",
		"An entry's schema is not on the domain that its name claims.",
		"Serve the schema from the domain that the name reverses.")
	ruleDeadSchema = rules.Warn(stepProfile, "dead-schema", schemas,
		"An entry's schema is not there.",
		"Publish the schema at that URL, or correct the URL.")
	ruleOrphan = rules.Warn(stepProfile, "orphan-extension", "UCP, the negotiation of capabilities.",
		"An extension has none of its parents.",
		"Declare the parent capability, or remove the extension.")
	rulePrivate = rules.Fail(stepProfile, "private-key", "RFC 7517, section 9.2.",
		"The profile holds a private key.",
		"Treat the key as stolen: make a new pair, and publish only its public half.")
	ruleBadKey = rules.Warn(stepProfile, "bad-key", schemas,
		"A signing key is malformed or misplaced.",
		"Export the public key again as a JWK.")
)
