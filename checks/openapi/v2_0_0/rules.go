package openapi

import (
	"github.com/agentready/agentready/checks/internal/ruletable"
)

var rules ruletable.Table

const ours = "This check's own."

var (
	ruleAbsent = rules.Warn(stepDiscover, "absent", ours,
		"The site shows that it has an API, or one is required, and it has no OpenAPI description.",
		`Publish one at /openapi.json, and send the header Link: </openapi.json>; rel="service-desc" with the home page.`)
	ruleUnusable = rules.Fail(stepDiscover, "unusable", "OpenAPI, Format and OpenAPI Object.",
		"What is published as an OpenAPI description does not parse, or is not one.",
		`Serve JSON or YAML with "openapi", "info" and "paths" members there.`)
	ruleBrokenLink = rules.Warn(stepDiscover, "broken-link", "RFC 8631, 4.2; RFC 9727, 3.",
		"A link to a description or catalog leads to nothing, or to a web page.",
		"Publish the file there, or correct the link.")
	ruleOtherFormat = rules.Info(stepDiscover, "other-format", ours,
		"A description in another format, such as AsyncAPI, stands where one in OpenAPI would.", "")
	ruleUnlinked = rules.Info(stepDiscover, "unlinked", "RFC 8631, 4.2.",
		"The description was found only by guessing.",
		"Link to it with the relation service-desc.")
	ruleOtherHost = rules.Info(stepDiscover, "other-host", ours,
		"A link names a host that did not give the file, so the scanned site's copy was read. It is raised once.", "")
	ruleNotExamined = rules.Info(stepDiscover, "not-examined", ours,
		"The site links to a description that could not be read or seen, or to more than three.", "")

	ruleVersion = rules.Fail(stepValidate, "unknown-version", "OpenAPI, OpenAPI Object.",
		"The description is in neither OpenAPI 3.x nor Swagger 2.0.",
		`Set "openapi" to the version of the format, such as "3.1.0". The API's own version goes in info.version.`)
	ruleNoInfo = rules.Fail(stepValidate, "no-info", "OpenAPI, OpenAPI Object.",
		"The description has no info object, which every version requires.",
		`Add "info" with the API's "title" and "version".`)
	ruleNoPaths = rules.Fail(stepValidate, "no-paths", "OpenAPI, OpenAPI Object.",
		"The description has no paths object, nor, from OpenAPI 3.1, components or webhooks in its place.",
		`Add "paths": an object that maps each path to its operations.`)
	ruleBrokenReference = rules.Fail(stepValidate, "broken-reference", "OpenAPI, Reference Object.",
		"An operation depends on a $ref that leads nowhere, which makes loaders refuse the description.",
		"Point it at a definition in this file, or in one with a relative, http or https URL.")
	ruleNoOperations = rules.Warn(stepValidate, "no-operations", ours,
		"The description has neither an operation nor a webhook.",
		`Describe the API's operations under "paths".`)
	ruleInvalid = rules.Warn(stepValidate, "invalid", "OpenAPI, Schema.",
		"A part of the description breaks a rule of OpenAPI that a lenient client can get past.",
		"Correct it: strict clients refuse the description.")
	ruleBadSchema = rules.Warn(stepValidate, "bad-schema", "OpenAPI, Schema Object.",
		"A schema has a malformed keyword.",
		"Correct the keyword.")
	ruleTechnicality = rules.Info(stepValidate, "technicality", ours,
		"Clients get by, but it is not right: a null member, a misspelt keyword of JSON Schema, a default that its schema refuses, or one path under two spellings.", "")
	ruleLocalServer = rules.Warn(stepValidate, "local-server", ours,
		"On a public site, the first server of the description is localhost or a private address.",
		`List the API's public URL first, or a relative one such as "/api".`)
	rulePlaceholderServer = rules.Warn(stepValidate, "placeholder-server", ours,
		"The first server is a placeholder, such as YOUR_DOMAIN.",
		`Give the API's public URL, or a relative one such as "/api".`)
	rulePlainServer = rules.Warn(stepValidate, "plain-http-server", ours,
		"On an https site, the first server is plain HTTP.",
		"Give its https URL, or a relative one.")
	ruleUnverified = rules.Info(stepValidate, "unverified-reference", ours,
		"A $ref was not followed: it names an anchor, another site, or one file too many.", "")

	ruleMissingID = rules.Warn(stepIDs, "missing-operation-id", ours+" OpenAPI makes the id optional.",
		"An operation has no operationId, from which agents name their tools.",
		"Give it a unique operationId that says what it does, such as listOrders.")
	ruleDuplicateID = rules.Warn(stepIDs, "duplicate-operation-id", "OpenAPI, Operation Object.",
		"Two operations have the same operationId, so one hides the other.",
		"Rename one of them.")
	ruleLongID = rules.Warn(stepIDs, "long-operation-id", ours+" Model APIs refuse a longer name for a tool.",
		"An operationId has over 64 characters. It is raised once.",
		"Shorten each to 64 characters. A generator may have an option for its ids.")

	ruleUndescribed = rules.Warn(stepDescriptions, "undescribed-operation", ours,
		"An operation has neither a summary nor a description, by which agents choose.",
		"Add a summary that says what it does and when to use it.")
	ruleUndescribedParameters = rules.Info(stepDescriptions, "undescribed-parameters", ours,
		"Some parameters have no description. It is raised once.",
		"Say what each one means, and where its value comes from.")

	ruleNoRequestSchema = rules.Warn(stepSchemas, "no-request-schema", ours,
		"A JSON or form request body has no schema.",
		"Add a schema that lists its fields and says which are required.")
	ruleGetBody = rules.Warn(stepSchemas, "get-needs-body", "RFC 9110, 9.3.1.",
		"A GET or HEAD requires a request body. It is raised once.",
		"Take those inputs in the query, or make the operation a POST.")
	ruleNoResponseSchema = rules.Warn(stepSchemas, "no-response-schema", ours,
		"A successful JSON response has no schema, or a GET does not say what it returns.",
		"Give the response a media type and a schema.")

	ruleUnknownScheme = rules.Warn(stepSecurity, "unknown-security-scheme", "OpenAPI, Security Requirement Object.",
		"A security requirement is malformed, or names a scheme that is not defined.",
		"Define the scheme in components.securitySchemes (in Swagger, securityDefinitions).")
	ruleBadScheme = rules.Warn(stepSecurity, "bad-security-scheme", "OpenAPI, Security Scheme Object.",
		"A security scheme does not say how to send or get the credential.",
		"Use the type apiKey, http, oauth2, openIdConnect or mutualTLS, with the members that it requires.")
	ruleHeaderCredential = rules.Warn(stepSecurity, "credential-as-parameter", "OpenAPI, Parameter Object.",
		"A credential is only a header parameter named Authorization. It is raised once.",
		`Define a security scheme, such as {"type": "http", "scheme": "bearer"}, and name it in "security".`)
	ruleUndeclaredSecurity = rules.Warn(stepSecurity, "undeclared-security", ours,
		"No operation has a security requirement, though the API writes, answers 401 or defines a scheme.",
		`Add a top-level "security" that names a scheme, or "security": [] if the API needs no credentials.`)
)
