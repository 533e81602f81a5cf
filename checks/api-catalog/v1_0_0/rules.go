package apicatalog

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/apicatalog"
)

const (
	ours     = "This check's own."
	example  = `{"linkset": [{"anchor": "<the API's URL>", "service-desc": [{"href": "<its description>"}]}]}`
	sendType = "Send Content-Type: " + apicatalog.MediaType + `; profile="` + profile + `" with it.`
)

var searchRules = func() wellknown.Rules {
	r := wellknown.NewRules(stepDiscover, "API catalog", "If the site has APIs, serve "+example+" at "+apicatalog.Path+".", "RFC 9727, 2 and 3.")
	r.Foreign, r.BrokenLink.Severity = check.Rule{}, evidence.SeverityWarn // other catalogs may still serve
	return r
}()

var (
	ruleNoLinkset = check.Rule{
		ID: "not-a-linkset", Step: stepValidate, Severity: evidence.SeverityFail,
		Summary: "The file is JSON, but not a linkset.",
		Fix:     "Serve " + example + ".",
		Clause:  "RFC 9727, 4.2.",
	}
	ruleNoLinks = check.Rule{
		ID: "no-links", Step: stepValidate, Severity: evidence.SeverityFail,
		Summary: "The catalog lists no API under item, api-catalog or a service relation.",
		Fix:     "List each API, as in " + example + ", or remove the catalog.",
		Clause:  "RFC 9727, 4.1.",
	}
	ruleElement = check.Rule{
		ID: "bad-element", Step: stepValidate, Severity: evidence.SeverityWarn,
		Summary: "Beside good links, the catalog has one that strict clients refuse or pass over.",
		Fix:     `Give each element an "anchor", and for each relation an array of objects with an "href".`,
		Clause:  "RFC 9264, 4.2.",
	}
	ruleLoop = check.Rule{
		ID: "lists-itself", Step: stepValidate, Severity: evidence.SeverityInfo,
		Summary: "A link leads back to the catalog that it is in, or to one that lists that. It is raised once for a catalog.",
		Fix:     "Remove the link.",
		Clause:  ours,
	}
	ruleRelative = check.Rule{
		ID: "relative-url", Step: stepValidate, Severity: evidence.SeverityInfo,
		Summary: "A link is relative, so it means nothing in a copy of the catalog. It is raised once for a catalog.",
		Fix:     "Write absolute URLs.",
		Clause:  "RFC 9264, 4.",
	}
	ruleRelation = check.Rule{
		ID: "unknown-relation", Step: stepValidate, Severity: evidence.SeverityInfo,
		Summary: "A member of an element is no relation, or is close to one that clients know.",
		Clause:  "RFC 9264, 4.2.2.",
	}
	ruleDead = check.Rule{
		ID: "dead-link", Step: stepLinks, Severity: evidence.SeverityWarn,
		Summary: "A link to a description or a manual leads nowhere.",
		Fix:     "Publish it at that URL, or correct or remove the link.",
		Clause:  "RFC 8631, 4.",
	}
	ruleNotOpenAPI = check.Rule{
		ID: "not-a-description", Step: stepLinks, Severity: evidence.SeverityWarn,
		Summary: "A link that promises OpenAPI leads to something else.",
		Fix:     "Link to the JSON or YAML description itself, or correct the type. For a viewer or a manual, use the relation service-doc.",
		Clause:  "RFC 8631, 4.2.",
	}
	ruleUnverifiedLink = check.Rule{
		ID: "unverified-link", Step: stepLinks, Severity: evidence.SeverityInfo,
		Summary: "A link was busy or refused, or lies beyond the folder that was scanned.",
		Clause:  ours,
	}
	ruleMediaType = check.Rule{
		ID: "media-type", Step: stepServing, Severity: evidence.SeverityWarn,
		Summary: "The catalog is not served as application/linkset+json.",
		Fix:     sendType,
		Clause:  "RFC 9727, 4.2.",
	}
	ruleProfile = check.Rule{
		ID: "no-profile", Step: stepServing, Severity: evidence.SeverityInfo,
		Summary: "The media type lacks the profile of RFC 9727.",
		Fix:     sendType,
		Clause:  "RFC 9727, 4.2.",
	}
	ruleHostDecides = check.Rule{
		ID: "media-type-unseen", Step: stepServing, Severity: evidence.SeverityInfo,
		Summary: "In a folder, nothing shows that the host will send the right media type.",
		Fix:     sendType,
		Clause:  "RFC 9727, 4.2.",
	}
	ruleHeadLink = check.Rule{
		ID: "no-head-link", Step: stepServing, Severity: evidence.SeverityInfo,
		Summary: "HEAD on the usual path is not answered with a link to the catalog.",
		Fix:     `Send Link: <` + apicatalog.Path + `>; rel="api-catalog" with it.`,
		Clause:  "RFC 9727, 2.",
	}
)

func rules() []check.Rule {
	return append(searchRules.All(),
		ruleNoLinkset, ruleNoLinks, ruleElement, ruleLoop, ruleRelative, ruleRelation,
		ruleDead, ruleNotOpenAPI, ruleUnverifiedLink,
		ruleMediaType, ruleProfile, ruleHostDecides, ruleHeadLink,
	)
}
