package internal

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
)

const (
	ours = "This check's own."
	v2   = "2.0.0"
)

var (
	ruleAbsent = check.Rule{
		ID: "absent", Step: stepDiscover, Severity: evidence.SeverityWarn,
		Summary: "The site shows that it has an API, but has no OpenAPI description of it.",
		Fix:     `Publish one at /openapi.json, and send the header Link: </openapi.json>; rel="service-desc" with the home page.`,
		Clause:  ours,
	}
	ruleUnusable = check.Rule{
		ID: "unusable", Step: stepDiscover, Severity: evidence.SeverityFail,
		Summary: "What is published as an OpenAPI description does not parse, or is not one.",
		Fix:     `Serve JSON or YAML with "openapi", "info" and "paths" members there.`,
		Clause:  "OpenAPI, Format and OpenAPI Object.",
	}
	ruleBrokenLink = check.Rule{
		ID: "broken-link", Step: stepDiscover, Severity: evidence.SeverityWarn,
		Summary: "A link to a description or catalog leads to nothing, or to a web page.",
		Fix:     "Publish the file there, or correct the link.",
		Clause:  "RFC 8631, 4.2; RFC 9727, 3.",
	}
	ruleBadCatalog = check.Rule{
		ID: "bad-catalog", Step: stepDiscover, Severity: evidence.SeverityWarn, Until: v2,
		Summary: "The API catalog is not a linkset.",
		Fix:     `Serve {"linkset": [{"anchor": "<the API's URL>", "service-desc": [{"href": "<its description>"}]}]} as application/linkset+json.`,
		Clause:  "RFC 9727, 4.2.",
	}
	ruleOtherFormat = check.Rule{
		ID: "other-format", Step: stepDiscover, Severity: evidence.SeverityInfo, Since: v2,
		Summary: "A description in another format, such as AsyncAPI, stands where one in OpenAPI would.",
		Clause:  ours,
	}
	ruleUnlinked = check.Rule{
		ID: "unlinked", Step: stepDiscover, Severity: evidence.SeverityInfo,
		Summary: "The description was found only by guessing.",
		Fix:     "Link to it with the relation service-desc.",
		Clause:  "RFC 8631, 4.2.",
	}
	ruleOtherHost = check.Rule{
		ID: "other-host", Step: stepDiscover, Severity: evidence.SeverityInfo,
		Summary: "A link names a host that did not give the file, so the scanned site's copy was read. It is raised once.",
		Clause:  ours,
	}
	ruleNotExamined = check.Rule{
		ID: "not-examined", Step: stepDiscover, Severity: evidence.SeverityInfo,
		Summary: "The site links to a description that could not be read or seen, or to more than three.",
		Clause:  ours,
	}

	ruleVersion = check.Rule{
		ID: "unknown-version", Step: stepValidate, Severity: evidence.SeverityFail,
		Summary: "The description is in neither OpenAPI 3.x nor Swagger 2.0.",
		Fix:     `Set "openapi" to the version of the format, such as "3.1.0". The API's own version goes in info.version.`,
		Clause:  "OpenAPI, OpenAPI Object.",
	}
	ruleNoInfo = check.Rule{
		ID: "no-info", Step: stepValidate, Severity: evidence.SeverityFail,
		Summary: "The description has no info object, which every version requires.",
		Fix:     `Add "info" with the API's "title" and "version".`,
		Clause:  "OpenAPI, OpenAPI Object.",
	}
	ruleNoPaths = check.Rule{
		ID: "no-paths", Step: stepValidate, Severity: evidence.SeverityFail,
		Summary: "The description has no paths object, nor, from OpenAPI 3.1, components or webhooks in its place.",
		Fix:     `Add "paths": an object that maps each path to its operations.`,
		Clause:  "OpenAPI, OpenAPI Object.",
	}
	ruleBrokenReference = check.Rule{
		ID: "broken-reference", Step: stepValidate, Severity: evidence.SeverityFail,
		Summary: "An operation depends on a $ref that leads nowhere, which makes loaders refuse the description.",
		Fix:     "Point it at a definition in this file, or in one with a relative, http or https URL.",
		Clause:  "OpenAPI, Reference Object.",
	}
	ruleNoOperations = check.Rule{
		ID: "no-operations", Step: stepValidate, Severity: evidence.SeverityWarn,
		Summary: "The description has neither an operation nor a webhook.",
		Fix:     `Describe the API's operations under "paths".`,
		Clause:  ours,
	}
	ruleInvalid = check.Rule{
		ID: "invalid", Step: stepValidate, Severity: evidence.SeverityWarn, Since: v2,
		Summary: "A part of the description breaks a rule of OpenAPI that a lenient client can get past.",
		Fix:     "Correct it: strict clients refuse the description.",
		Clause:  "OpenAPI, Schema.",
	}
	// ruleInvalidPart is ruleInvalid for the few parts that 1.0.0 looks at.
	ruleInvalidPart = check.Rule{
		ID: "invalid", Step: stepValidate, Severity: evidence.SeverityWarn, Until: v2,
		Summary: "The info, a server, a path or an operation breaks a rule of OpenAPI that a lenient client can get past.",
		Fix:     "Correct it: strict clients refuse the description.",
		Clause:  "OpenAPI, Schema.",
	}
	ruleBadSchema = check.Rule{
		ID: "bad-schema", Step: stepValidate, Severity: evidence.SeverityWarn,
		Summary: "A schema has a malformed keyword.",
		Fix:     "Correct the keyword.",
		Clause:  "OpenAPI, Schema Object.",
	}
	ruleTechnicality = check.Rule{
		ID: "technicality", Step: stepValidate, Severity: evidence.SeverityInfo, Since: v2,
		Summary: "Clients get by, but it is not right: a null member, a misspelt keyword of JSON Schema, a default that its schema refuses, or one path under two spellings.",
		Clause:  ours,
	}
	ruleLocalServer = check.Rule{
		ID: "local-server", Step: stepValidate, Severity: evidence.SeverityWarn,
		Summary: "On a public site, every server of the description is localhost or a private address.",
		Fix:     `List the API's public URL first, or a relative one such as "/api".`,
		Clause:  ours,
	}
	ruleUnverified = check.Rule{
		ID: "unverified-reference", Step: stepValidate, Severity: evidence.SeverityInfo,
		Summary: "A $ref was not followed: it names an anchor, another site, or one file too many.",
		Clause:  ours,
	}

	ruleMissingID = check.Rule{
		ID: "missing-operation-id", Step: stepIDs, Severity: evidence.SeverityWarn,
		Summary: "An operation has no operationId, from which agents name their tools.",
		Fix:     "Give it a unique operationId that says what it does, such as listOrders.",
		Clause:  ours + " OpenAPI makes the id optional.",
	}
	ruleDuplicateID = check.Rule{
		ID: "duplicate-operation-id", Step: stepIDs, Severity: evidence.SeverityWarn,
		Summary: "Two operations have the same operationId, so one hides the other.",
		Fix:     "Rename one of them.",
		Clause:  "OpenAPI, Operation Object.",
	}

	ruleUndescribed = check.Rule{
		ID: "undescribed-operation", Step: stepDescriptions, Severity: evidence.SeverityWarn,
		Summary: "An operation has neither a summary nor a description, by which agents choose.",
		Fix:     "Add a summary that says what it does and when to use it.",
		Clause:  ours,
	}
	ruleUndescribedParameters = check.Rule{
		ID: "undescribed-parameters", Step: stepDescriptions, Severity: evidence.SeverityInfo,
		Summary: "Some parameters have no description. It is raised once for a description.",
		Fix:     "Say what each one means, and where its value comes from.",
		Clause:  ours,
	}

	ruleNoRequestSchema = check.Rule{
		ID: "no-request-schema", Step: stepSchemas, Severity: evidence.SeverityWarn,
		Summary: "A JSON or form request body has no schema.",
		Fix:     "Add a schema that lists its fields and says which are required.",
		Clause:  ours,
	}
	ruleNoResponseSchema = check.Rule{
		ID: "no-response-schema", Step: stepSchemas, Severity: evidence.SeverityWarn,
		Summary: "A successful JSON response has no schema, or a GET does not say what it returns.",
		Fix:     "Give the response a media type and a schema.",
		Clause:  ours,
	}

	ruleUnknownScheme = check.Rule{
		ID: "unknown-security-scheme", Step: stepSecurity, Severity: evidence.SeverityWarn,
		Summary: "A security requirement is malformed, or names a scheme that is not defined.",
		Fix:     "Define the scheme in components.securitySchemes (in Swagger, securityDefinitions).",
		Clause:  "OpenAPI, Security Requirement Object.",
	}
	ruleBadScheme = check.Rule{
		ID: "bad-security-scheme", Step: stepSecurity, Severity: evidence.SeverityWarn,
		Summary: "A security scheme does not say how to send or get the credential.",
		Fix:     "Use the type apiKey, http, oauth2, openIdConnect or mutualTLS, with the members that it requires.",
		Clause:  "OpenAPI, Security Scheme Object.",
	}
	ruleUndeclaredSecurity = check.Rule{
		ID: "undeclared-security", Step: stepSecurity, Severity: evidence.SeverityWarn,
		Summary: "No operation has a security requirement, though the API writes, answers 401 or defines a scheme.",
		Fix:     `Add a top-level "security" that names a scheme, or "security": [] if the API needs no credentials.`,
		Clause:  ours,
	}
)

func rules() []check.Rule {
	return []check.Rule{
		ruleAbsent, ruleUnusable, ruleBrokenLink, ruleBadCatalog, ruleOtherFormat, ruleUnlinked, ruleOtherHost, ruleNotExamined,
		ruleVersion, ruleNoInfo, ruleNoPaths, ruleBrokenReference, ruleNoOperations,
		ruleInvalid, ruleInvalidPart, ruleBadSchema, ruleTechnicality, ruleLocalServer, ruleUnverified,
		ruleMissingID, ruleDuplicateID,
		ruleUndescribed, ruleUndescribedParameters,
		ruleNoRequestSchema, ruleNoResponseSchema,
		ruleUnknownScheme, ruleBadScheme, ruleUndeclaredSecurity,
	}
}

func criteria() []check.Criterion {
	return []check.Criterion{
		{ID: "discovery", Summary: "A service-desc link or an API catalog leads to the description.", Rules: []string{ruleAbsent.ID, ruleBrokenLink.ID, ruleBadCatalog.ID, ruleUnlinked.ID}},
		{ID: "document", Summary: "It is JSON or YAML with a version, info and paths.", Rules: []string{ruleUnusable.ID, ruleVersion.ID, ruleNoInfo.ID, ruleNoPaths.ID, ruleInvalid.ID}},
		{ID: "references", Summary: "Its references resolve, and its schemas are well-formed.", Rules: []string{ruleBrokenReference.ID, ruleBadSchema.ID}},
		{ID: "operation-ids", Summary: "Operation ids are unique.", Rules: []string{ruleDuplicateID.ID}},
		{ID: "security", Summary: "Security requirements name schemes that are wholly defined.", Rules: []string{ruleUnknownScheme.ID, ruleBadScheme.ID}},
	}
}
