package ucp

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
)

const (
	schemas = "UCP, the profile's schemas."
	hosting = "UCP " + april + " and later, the hosting of profiles."
	ours    = "This check's own."
)

var (
	searchRules = wellknown.NewRules(stepDiscover, "UCP profile", "If the site sells through UCP, publish its profile at "+profilePath+".", "UCP, Discovery.")

	ruleNotAProfile = check.Rule{
		ID: "not-a-profile", Step: stepProfile, Severity: evidence.SeverityFail, Clause: schemas,
		Summary: "The file has no ucp object.",
		Fix: `Write {"ucp": {"version": "` + august + `", "services": {"dev.ucp.shopping": [{"version": "` + august +
			`", "transport": "rest", "endpoint": "https://..."}]}, "payment_handlers": {}}}. If the site runs no UCP server, remove the file.`,
	}
	ruleVersion = check.Rule{
		ID: "bad-version", Step: stepProfile, Severity: evidence.SeverityFail, Clause: "UCP, Versioning.",
		Summary: "The version is not the date of a release.",
		Fix:     "Name the release that the server implements.",
	}
	ruleOld = check.Rule{
		ID: "old-version", Step: stepProfile, Severity: evidence.SeverityWarn, Clause: "Shopify's ucp client, 0.9.",
		Summary: "The profile offers only a release that current clients have dropped.",
		Fix:     "Move the server and its profile to " + august + ", and link the older profile in supported_versions.",
	}
	ruleNewer = check.Rule{
		ID: "newer-version", Step: stepProfile, Severity: evidence.SeverityInfo, Clause: ours,
		Summary: "The version is later than any release that this check knows.",
	}
	ruleShape = check.Rule{
		ID: "bad-shape", Step: stepProfile, Severity: evidence.SeverityFail, Clause: schemas,
		Summary: "A member is missing or wrong for the profile's release.",
		Fix:     "Follow the schemas of the release that the profile names.",
	}
	ruleNewerShape = check.Rule{
		ID: "newer-shape", Step: stepProfile, Severity: evidence.SeverityInfo, Clause: schemas,
		Summary: "A profile of a later version departs from the last release that this check knows.",
	}
	ruleRedirect = check.Rule{
		ID: "redirect", Step: stepProfile, Severity: evidence.SeverityFail, Clause: hosting,
		Summary: "The profile is behind a redirect.",
		Fix:     "Answer with 200 at " + profilePath + " itself.",
	}
	ruleCaching = check.Rule{
		ID: "caching", Step: stepProfile, Severity: evidence.SeverityInfo, Clause: hosting,
		Summary: "The profile may not be cached for a minute.",
		Fix:     "Send Cache-Control: public, max-age=60, or longer.",
	}
	ruleNothing = check.Rule{
		ID: "nothing-offered", Step: stepProfile, Severity: evidence.SeverityWarn, Clause: ours,
		Summary: "The profile has no service that an agent can call.",
		Fix:     `Declare "dev.ucp.shopping" in services, with its transport and endpoint, or remove the profile.`,
	}
	ruleBuyer = check.Rule{
		ID: "buyer-profile", Step: stepProfile, Severity: evidence.SeverityInfo, Clause: schemas,
		Summary: "The profile is that of a buying agent.",
		Fix:     `If the site is a shop, give each service its "endpoint".`,
	}
	ruleInsecure = check.Rule{
		ID: "insecure-endpoint", Step: stepProfile, Severity: evidence.SeverityFail, Clause: "UCP, Services: endpoints use HTTPS.",
		Summary: "An endpoint is not HTTPS.",
		Fix:     "Serve it over HTTPS.",
	}
	rulePrivateAddress = check.Rule{
		ID: "private-address", Step: stepProfile, Severity: evidence.SeverityWarn, Clause: ours,
		Summary: "An endpoint is on a loopback or private network.",
		Fix:     "Give its public https URL.",
	}
	ruleForeignSchema = check.Rule{
		ID: "foreign-schema", Step: stepProfile, Severity: evidence.SeverityWarn, Clause: "UCP, Namespace Governance.",
		Summary: "An entry's schema is not on the domain that its name claims.",
		Fix:     "Serve the schema from the domain that the name reverses.",
	}
	ruleDeadSchema = check.Rule{
		ID: "dead-schema", Step: stepProfile, Severity: evidence.SeverityWarn, Clause: schemas,
		Summary: "An entry's schema is not there.",
		Fix:     "Publish the schema at that URL, or correct the URL.",
	}
	ruleOrphan = check.Rule{
		ID: "orphan-extension", Step: stepProfile, Severity: evidence.SeverityWarn, Clause: "UCP, the negotiation of capabilities.",
		Summary: "An extension has none of its parents.",
		Fix:     "Declare the parent capability, or remove the extension.",
	}
	rulePrivate = check.Rule{
		ID: "private-key", Step: stepProfile, Severity: evidence.SeverityFail, Clause: "RFC 7517, section 9.2.",
		Summary: "The profile holds a private key.",
		Fix:     "Treat the key as stolen: make a new pair, and publish only its public half.",
	}
	ruleBadKey = check.Rule{
		ID: "bad-key", Step: stepProfile, Severity: evidence.SeverityWarn, Clause: schemas,
		Summary: "A signing key is malformed or misplaced.",
		Fix:     "Export the public key again as a JWK.",
	}
)

func rules() []check.Rule {
	return []check.Rule{
		searchRules.Absent, searchRules.Malformed,
		ruleNotAProfile, ruleVersion, ruleOld, ruleNewer, ruleShape, ruleNewerShape, ruleRedirect, ruleCaching, ruleNothing, ruleBuyer,
		ruleInsecure, rulePrivateAddress, ruleForeignSchema, ruleDeadSchema, ruleOrphan, rulePrivate, ruleBadKey,
	}
}
