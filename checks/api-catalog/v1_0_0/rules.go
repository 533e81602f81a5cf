package apicatalog

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/checks/internal/ruletable"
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

var rules = ruletable.Table(searchRules.All())

var (
	ruleNoLinkset = rules.Fail(stepValidate, "not-a-linkset", "RFC 9727, 4.2.",
		"The file is JSON, but not a linkset.",
		"Serve "+example+".")
	ruleNoLinks = rules.Fail(stepValidate, "no-links", "RFC 9727, 4.1.",
		"The catalog lists no API under item, api-catalog or a service relation.",
		"List each API, as in "+example+", or remove the catalog.")
	ruleElement = rules.Warn(stepValidate, "bad-element", "RFC 9264, 4.2.",
		"Beside good links, the catalog has one that strict clients refuse or pass over.",
		`Give each element an "anchor", and for each relation an array of objects with an "href".`)
	ruleAsPrinted = rules.Info(stepValidate, "catalog-as-string", "RFC 9727, 5.1; RFC 9264, 4.2.2.",
		"Another catalog is named by a string, as the RFC's own example has it, and is not followed.", "")
	ruleLoop = rules.Info(stepValidate, "lists-itself", ours,
		"A link leads back to the catalog that it is in, or to one that lists that. It is raised once for a catalog.",
		"Remove the link.")
	ruleRelative = rules.Info(stepValidate, "relative-url", "RFC 9264, 4.",
		"A link is relative, so it means nothing in a copy of the catalog. It is raised once for a catalog.",
		"Write absolute URLs.")
	ruleRelation = rules.Info(stepValidate, "unknown-relation", "RFC 9264, 4.2.2.",
		"A member of an element is no relation, or is close to one that clients know.", "")
	ruleDead = rules.Warn(stepLinks, "dead-link", "RFC 8631, 4.",
		"A link to a description or a manual leads nowhere.",
		"Publish it at that URL, or correct or remove the link.")
	ruleNotOpenAPI = rules.Warn(stepLinks, "not-a-description", "RFC 8631, 4.2.",
		"A link that promises OpenAPI leads to something else.",
		"Link to the JSON or YAML description itself, or correct the type. For a viewer or a manual, use the relation service-doc.")
	ruleUnverifiedLink = rules.Info(stepLinks, "unverified-link", ours,
		"A link was busy or refused, or lies beyond the folder that was scanned.", "")
	ruleMediaType = rules.Warn(stepServing, "media-type", "RFC 9727, 4.2.",
		"The catalog is not served as application/linkset+json.",
		sendType)
	ruleProfile = rules.Info(stepServing, "no-profile", "RFC 9727, 4.2.",
		"The media type lacks the profile of RFC 9727.",
		sendType)
	ruleHostDecides = rules.Info(stepServing, "media-type-unseen", "RFC 9727, 4.2.",
		"In a folder, nothing shows that the host will send the right media type.",
		sendType)
	ruleHeadLink = rules.Info(stepServing, "no-head-link", "RFC 9727, 2.",
		"HEAD on the usual path is not answered with a link to the catalog.",
		`Send Link: <`+apicatalog.Path+`>; rel="api-catalog" with it.`)
)
