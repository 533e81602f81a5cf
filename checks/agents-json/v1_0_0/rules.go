package agentsjson

import (
	"github.com/agentready/agentready/checks/internal/ruletable"
)

var rules ruletable.Table

const (
	draftHint = `"agentready draft agents-json" writes a whole contract from an OpenAPI description.`
	stays     = "That cannot clear this warning, which the specification gives every such flow: ignore it in the settings."
)

var (
	ruleAbsent = rules.Warn(stepDiscover, "absent", "Specification, warning criterion 1.",
		"The site publishes no agents.json.",
		"Publish a Wildcard agents.json at /.well-known/agents.json that describes your API's main tasks as flows. "+draftHint)
	ruleFallbackPath = rules.Warn(stepDiscover, "fallback-path", "Specification, warning criterion 1.",
		"The document is served only at /agents.json.",
		"Serve it at /.well-known/agents.json, where agents look first.")
	ruleContentType = rules.Warn(stepDiscover, "content-type", "Specification, warning criterion 3.",
		"The media type is not application/json or a +json type.",
		"Serve the file with Content-Type: application/json.")
)

var (
	ruleInvalidJSON = rules.Fail(stepShape, "invalid-json", "Specification, failure criterion 1.",
		"The body is not JSON.",
		"Correct the JSON at this place.")
	ruleRootNotObject = rules.Fail(stepShape, "root-not-object", "Specification, failure criterion 2.",
		"The top value is not an object.",
		"Make the top value an object with agentsJson, info, sources and flows.")
	ruleForeignDocument = rules.Fail(stepShape, "foreign-document", "Specification, failure criterion 3.",
		"The document is in some other format.",
		"Move this file elsewhere, and publish a Wildcard contract here: an object with agentsJson, info, sources and flows.")
	ruleMalformedMember = rules.Fail(stepShape, "malformed-member", "Specification, failure criterion 3.",
		"A member of the contract has the wrong JSON type.",
		"Give the member the type that the format defines.")
	ruleDirectoryShape = rules.Warn(stepShape, "directory-shape", "Specification, warning criterion 4.",
		"The document is the older directory of names and URLs.",
		"Describe what agents can do: add agentsJson, sources that name your OpenAPI files, and flows.")
	ruleOtherFormat = rules.Info(stepShape, "other-format", "This check's own, where a suite makes it optional.",
		"Another format's file has the name agents.json, so the check does not apply.", "")
	ruleWildcardLike = rules.Warn(stepShape, "wildcard-like", "Our reading of pass criterion 3.",
		"The document has flows or actions, but not under Wildcard's names.",
		"Use Wildcard's members, which its tools expect: agentsJson, info, sources (id, path) and flows (id, actions, links, fields).")
	ruleVersionMalformed = rules.Fail(stepShape, "version-malformed", "Specification, failure criterion 4.",
		"agentsJson is not a semantic version, or $schema or another version member has the wrong type.",
		`Write "agentsJson": "0.1.0".`)
	ruleVersionMissing = rules.Warn(stepShape, "version-missing", "Specification, warning criterion 5.",
		"The format's version is not declared.",
		`Add "agentsJson": "0.1.0".`)
	ruleVersionUnsupported = rules.Warn(stepShape, "version-unsupported", "Specification, warning criterion 6.",
		"The declared version is not 0.1.x.",
		`Declare "0.1.0", unless the file needs the other version. The version of your API belongs in info.version.`)
	ruleInfoMissing = rules.Warn(stepShape, "info-missing", "Our reading of pass criterion 3.",
		"There is no info object.",
		"Add info, with a title, a version and a description.")
	ruleRepeatedKey = rules.Warn(stepShape, "repeated-key", "Our reading of pass criterion 2.",
		"An object has the same key twice, on which parsers disagree.",
		"Keep one of the two.")
	ruleEncoding = rules.Info(stepShape, "encoding", "Our reading of pass criterion 2.",
		"The file has a byte-order mark, or is not UTF-8.",
		"Save it as UTF-8 without a byte-order mark, which every JSON parser reads.")
)

var (
	ruleNoActions = rules.Fail(stepActions, "no-actions", "Specification, failure criterion 5.",
		"There is no source and no operation defined in place.",
		`Name your OpenAPI description in sources, as {"id": "api", "path": "https://example.com/openapi.json"}.`)
	ruleSourceMissing = rules.Fail(stepActions, "source-missing", "Specification, failure criterion 5.",
		"A source has no URL, or nothing is there.",
		"Publish the OpenAPI description, and give its URL as the source's path.")
	ruleSourceNotOpenAPI = rules.Fail(stepActions, "source-not-openapi", "Specification, failure criterion 5.",
		"A source is not an OpenAPI 3 or Swagger 2 description.",
		"Point path at the OpenAPI file itself, in JSON or YAML, not at its documentation or the API's base URL.")
	ruleSourceUnreadable = rules.Warn(stepActions, "source-unreadable", "Our reading of pass criterion 5.",
		"A source or a referenced file could not be read, so what it holds is unverified.",
		"Make it readable without credentials.")
	ruleSourceUnseen = rules.Info(stepActions, "source-unseen", "This check's own, where a suite makes it optional.",
		"A source or a referenced file lies beyond an offline scan or a build folder, so what it holds is unverified.", "")
	ruleDuplicateSourceID = rules.Fail(stepActions, "duplicate-source-id", "Specification, failure criterion 5.",
		"Two sources have the same id.",
		"Give each source its own id.")
	ruleActionMalformed = rules.Fail(stepActions, "action-malformed", "Specification, failure criterion 5.",
		"A top-level action names no operation, or one that its source lacks.",
		"Give the action an operationId from a source, or a method and a path.")
	ruleParameterUnnamed = rules.Fail(stepActions, "parameter-unnamed", "Specification, failure criterion 9.",
		"A parameter has no name.",
		"Give the parameter a name.")
	ruleSchemaMalformed = rules.Fail(stepActions, "schema-malformed", "Specification, failure criterion 9.",
		"A schema or parameter type in the document, or the schema of a parameter in use, is malformed.",
		"Correct the schema.")
	ruleSourceSchemaMalformed = rules.Warn(stepActions, "source-schema-malformed", "Our reading of pass criterion 10.",
		"An operation in use has a malformed schema, or a reference that leads nowhere.",
		"Correct the OpenAPI description.")
	ruleSourceRemark = rules.Info(stepActions, "source-remark", "Our reading of pass criterion 5.",
		"An operation in use breaks a rule of OpenAPI in a way that does not stop the flow.",
		"Correct the OpenAPI description.")
	ruleReferenceUnchecked = rules.Info(stepActions, "reference-unchecked", "Our reading of pass criterion 10.",
		"A reference is of a kind that is not followed.", "")
	ruleOverrideDangling = rules.Fail(stepActions, "override-dangling", "Specification, failure criterion 7.",
		"An override names a source or an operation that does not exist.",
		"Name an existing source and operation, or remove the override.")
	ruleOverrideIneffective = rules.Warn(stepActions, "override-ineffective", "Our reading of pass criterion 5.",
		"An override has no value, or a path that does not lead into its operation.",
		"Give a value, and a path from the operation's root, such as parameters.0.required.")
)

var (
	ruleNoFlows = rules.Fail(stepFlows, "no-flows", "Specification, failure criterion 6.",
		"The document claims flows and has none.",
		"Add a flow for each task that an agent should be able to do. "+draftHint)
	ruleUnknownSource = rules.Fail(stepFlows, "unknown-source", "Specification, failure criterion 7.",
		"An action names a source that is not declared.",
		"Use the id of an entry in sources.")
	ruleUnknownOperation = rules.Fail(stepFlows, "unknown-operation", "Specification, failure criterion 7.",
		"An action names an operation that does not exist.",
		"Use an operationId from the source, or add the operation to it.")
	ruleDuplicateFlowID = rules.Fail(stepFlows, "duplicate-flow-id", "Our reading of pass criterion 6.",
		"Two flows have the same id.",
		"Give each flow its own id.")
	ruleDuplicateActionID = rules.Fail(stepFlows, "duplicate-action-id", "Our reading of pass criterion 7.",
		"Two actions of one flow have the same id.",
		"Give each action of the flow its own id.")
	ruleLinkUnknownAction = rules.Fail(stepFlows, "link-unknown-action", "Specification, failure criterion 8.",
		"A link names an action that does not exist.",
		"Use the id of an action of this flow, or the flow's own id for its inputs and output.")
	ruleLinkEndMissing = rules.Fail(stepFlows, "link-end-missing", "Specification, failure criterion 8.",
		"A link lacks its origin or its target.",
		"Give the link an origin and a target, each with an actionId and a fieldPath.")
	ruleActionsWithoutFlows = rules.Warn(stepFlows, "actions-without-flows", "Specification, warning criterion 7.",
		"There are actions, and no flows that put them in order.",
		"Add flows that chain the actions into tasks.")
	ruleThinFlow = rules.Warn(stepFlows, "thin-flow", "Specification, warning criterion 7.",
		"A flow lacks an id, actions, fields or links, or has a step that is only prose.",
		"Give the flow an id, actions that name operations, links between them, and "+
			`"fields": {"parameters": [{"name": …, "type": …, "description": …}], "responses": {"success": SCHEMA}}.`)
	ruleLinkPathUnresolvable = rules.Warn(stepFlows, "link-path-unresolvable", "Specification, warning criterion 11.",
		"A field path is missing, has a root that does not resolve, or uses a wildcard.",
		"Start the path with parameters, requestBody or responses.success, and index arrays with a number.")
	ruleLinkFieldUndeclared = rules.Warn(stepFlows, "link-field-undeclared", "Specification, warning criterion 11.",
		"A field path names a field that the flow or operation does not declare.",
		"Use a declared field, or declare this one.")
	ruleLinkOrder = rules.Warn(stepFlows, "link-order", "Specification, warning criterion 11.",
		"A link reads an action that has not run yet.",
		"Reorder the actions so that the origin runs before the target.")
	ruleLinkTypeMismatch = rules.Warn(stepFlows, "link-type-mismatch", "Specification, warning criterion 11.",
		"The value at a link's origin cannot fit its target.",
		"Link a field of the type that the target takes.")
	ruleInputUnsupplied = rules.Warn(stepFlows, "input-unsupplied", "Specification, warning criterion 11.",
		"Nothing supplies an input that an operation requires.",
		"Add a link to it, from the flow's inputs or an earlier action.")
	ruleActionShadowsFlow = rules.Warn(stepFlows, "action-shadows-flow", "Specification, warning criterion 11.",
		"An action has its flow's id, which hides the flow's inputs from links.",
		"Rename the action, and update the links that mean it.")
	ruleRoadmapFeature = rules.Warn(stepFlows, "roadmap-feature", "Specification, warning criterion 15.",
		"A flow, action or link uses a feature that no version of the format defines.",
		"Agents will ignore it. Say it in the description, or move the logic behind one operation.")
	ruleIDNotSnakeCase = rules.Info(stepFlows, "id-not-snake-case", "Our reading of pass criterion 3.",
		"An id is not in snake_case, as the format asks.", "")
)

var (
	ruleExampleMismatch = rules.Fail(stepExamples, "example-mismatch", "Specification, failure criterion 10.",
		"An example in the document is malformed or breaks its schema.",
		"Correct the example or its schema.")
	ruleExampleDangling = rules.Fail(stepExamples, "example-dangling", "Specification, failure criterion 10.",
		"An example belongs to a flow or action that does not exist.",
		"Name an existing flow or action, or remove the example.")
	ruleSourceExampleMismatch = rules.Warn(stepExamples, "source-example-mismatch", "Our reading of pass criterion 9.",
		"An example in an operation in use breaks its schema.",
		"Correct the example or its schema in the OpenAPI description.")
	ruleExampleUnchecked = rules.Info(stepExamples, "example-unchecked", "Our reading of pass criterion 9.",
		"A keyword or pattern could not be evaluated, so an example was checked only in part.", "")
	ruleFlowDescriptionWeak = rules.Warn(stepExamples, "flow-description-weak", "Specification, warning criterion 8.",
		"A flow's description is missing, a word or two, or just its title.",
		"Say in a sentence what the flow does, what it needs and what it returns. Agents choose flows by this text.")
	ruleActionDescriptionMissing = rules.Warn(stepExamples, "action-description-missing", "Specification, warning criterion 8.",
		"An action has no description, in the document or in its operation.",
		"Give the operation a summary, or the action a description.")
	ruleActionDescriptionWeak = rules.Warn(stepExamples, "action-description-weak", "Specification, warning criterion 8.",
		"All that describes an action, in the document and in its operation, is one word.",
		"Say what the operation does and to what, in its summary or in the action's description.")
	ruleParameterDescriptionMissing = rules.Warn(stepExamples, "parameter-description-missing", "Specification, warning criterion 10.",
		"A parameter has no description.",
		"Say what the value means and what form it takes.")
	ruleExampleMissing = rules.Warn(stepExamples, "example-missing", "Specification, warning criterion 9.",
		"A flow with a request body, or three or more required parameters, has no example.",
		`Add an object as the example beside the request body's schema, or give the flow "examples": [{"parameters": {…}}].`)
	ruleParameterExampleMissing = rules.Info(stepExamples, "parameter-example-missing", "Specification, warning criterion 10.",
		"A flow's parameters have no example values.",
		`Give the flow "examples": [{"parameters": {…}}]. Wildcard's client refuses an example on a parameter.`)
)

var (
	ruleSecretExposed = rules.Fail(ruletable.AnyStep, "secret-exposed", "Specification, failure criterion 13.",
		"The document holds a credential, whatever its shape.",
		"Revoke it now, since it is public, and write a placeholder such as <api_key> in its place.")
	ruleInvalidURL = rules.Fail(stepSecurity, "invalid-url", "Specification, failure criterion 11.",
		"A URL is malformed, or is neither relative nor http(s).",
		"Use a whole https URL.")
	ruleAuthMalformed = rules.Fail(stepSecurity, "auth-malformed", "Specification, failure criterion 12.",
		"An auth declaration is malformed, or requires a scheme that is not declared.",
		`Declare it as OpenAPI does, such as {"type": "apiKey", "in": "header", "name": "X-API-Key"}.`)
	ruleAuthIncomplete = rules.Warn(stepSecurity, "auth-incomplete", "Specification, warning criterion 13.",
		"An auth declaration does not say enough to be used.",
		`Declare it as OpenAPI does, such as {"type": "apiKey", "in": "header", "name": "X-API-Key"}.`)
	ruleOAuthIncomplete = rules.Warn(stepSecurity, "oauth-incomplete", "Specification, warning criterion 14.",
		"OAuth is declared without endpoints or an issuer, or without scopes.",
		"Give the authorization and token URLs, or an issuer, and the scopes.")
	ruleCrossOriginReference = rules.Warn(stepSecurity, "cross-origin-reference", "Specification, warning criterion 12.",
		"A source or schema is on another origin.",
		"Serve it from this origin, so that the contract cannot change without you.")
	ruleFlowSideEffects = rules.Warn(stepSecurity, "flow-side-effects", "Specification, warning criterion 16.",
		"Running a flow would change state.",
		"Say so in the flow's description, so that an agent asks its user first. "+stays)
	ruleFlowNeedsCredentials = rules.Warn(stepSecurity, "flow-needs-credentials", "Specification, warning criterion 16.",
		"Running a flow needs credentials.",
		"Say in the flow's description how its user gets them. "+stays)
	ruleFlowNeedsPayment = rules.Warn(stepSecurity, "flow-needs-payment", "Specification, warning criterion 16.",
		"Running a flow may need payment.",
		"State the price in the flow's description. "+stays)
)

var ruleTooComplex = rules.Warn(ruletable.AnyStep, "schemas-too-complex", "Our reading of pass criterion 10.",
	"Following the schemas passed a limit, so some links and examples are unverified.",
	"Simplify the schemas, or raise Growth in check.Limits.")
