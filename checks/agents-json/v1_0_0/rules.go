package agentsjson

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
)

var (
	ruleAbsent = check.Rule{
		ID: "absent", Step: stepDiscover, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 1.",
		Summary: "The site publishes no agents.json.",
		Fix:     "Publish a Wildcard agents.json at /.well-known/agents.json that describes your API's main tasks as flows.",
	}
	ruleFallbackPath = check.Rule{
		ID: "fallback-path", Step: stepDiscover, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 1.",
		Summary: "The document is served only at /agents.json.",
		Fix:     "Serve it at /.well-known/agents.json, where agents look first.",
	}
	ruleContentType = check.Rule{
		ID: "content-type", Step: stepDiscover, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 3.",
		Summary: "The media type is not application/json or a +json type.",
		Fix:     "Serve the file with Content-Type: application/json.",
	}
)

var (
	ruleInvalidJSON = check.Rule{
		ID: "invalid-json", Step: stepShape, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 1.",
		Summary: "The body is not JSON.",
		Fix:     "Correct the JSON at this place.",
	}
	ruleRootNotObject = check.Rule{
		ID: "root-not-object", Step: stepShape, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 2.",
		Summary: "The top value is not an object.",
		Fix:     "Make the top value an object with agentsJson, info, sources and flows.",
	}
	ruleForeignDocument = check.Rule{
		ID: "foreign-document", Step: stepShape, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 3.",
		Summary: "The document is in some other format.",
		Fix:     "Move this file elsewhere, and publish a Wildcard contract here: an object with agentsJson, info, sources and flows.",
	}
	ruleMalformedMember = check.Rule{
		ID: "malformed-member", Step: stepShape, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 3.",
		Summary: "A member of the contract has the wrong JSON type.",
		Fix:     "Give the member the type that the format defines.",
	}
	ruleDirectoryShape = check.Rule{
		ID: "directory-shape", Step: stepShape, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 4.",
		Summary: "The document is the older directory of names and URLs.",
		Fix:     "Describe what agents can do: add agentsJson, sources that name your OpenAPI files, and flows.",
	}
	ruleOtherFormat = check.Rule{
		ID: "other-format", Step: stepShape, Severity: evidence.SeverityInfo, Clause: "This check's own, where a suite makes it optional.",
		Summary: "Another format's file has the name agents.json, so the check does not apply.",
	}
	ruleWildcardLike = check.Rule{
		ID: "wildcard-like", Step: stepShape, Severity: evidence.SeverityWarn, Clause: "Our reading of pass criterion 3.",
		Summary: "The document has flows or actions, but not under Wildcard's names.",
		Fix:     "Use Wildcard's members, which its tools expect: agentsJson, info, sources (id, path) and flows (id, actions, links, fields).",
	}
	ruleVersionMalformed = check.Rule{
		ID: "version-malformed", Step: stepShape, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 4.",
		Summary: "agentsJson is not a semantic version, or $schema or another version member has the wrong type.",
		Fix:     `Write "agentsJson": "0.1.0".`,
	}
	ruleVersionMissing = check.Rule{
		ID: "version-missing", Step: stepShape, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 5.",
		Summary: "The format's version is not declared.",
		Fix:     `Add "agentsJson": "0.1.0".`,
	}
	ruleVersionUnsupported = check.Rule{
		ID: "version-unsupported", Step: stepShape, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 6.",
		Summary: "The declared version is not 0.1.x.",
		Fix:     `Declare "0.1.0", unless the file needs the other version. The version of your API belongs in info.version.`,
	}
	ruleInfoMissing = check.Rule{
		ID: "info-missing", Step: stepShape, Severity: evidence.SeverityWarn, Clause: "Our reading of pass criterion 3.",
		Summary: "There is no info object.",
		Fix:     "Add info, with a title, a version and a description.",
	}
	ruleRepeatedKey = check.Rule{
		ID: "repeated-key", Step: stepShape, Severity: evidence.SeverityWarn, Clause: "Our reading of pass criterion 2.",
		Summary: "An object has the same key twice, on which parsers disagree.",
		Fix:     "Keep one of the two.",
	}
	ruleEncoding = check.Rule{
		ID: "encoding", Step: stepShape, Severity: evidence.SeverityInfo, Clause: "Our reading of pass criterion 2.",
		Summary: "The file has a byte-order mark, or is not UTF-8.",
		Fix:     "Save it as UTF-8 without a byte-order mark, which every JSON parser reads.",
	}
)

var (
	ruleNoActions = check.Rule{
		ID: "no-actions", Step: stepActions, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 5.",
		Summary: "There is no source and no operation defined in place.",
		Fix:     `Name your OpenAPI description in sources, as {"id": "api", "path": "/openapi.json"}.`,
	}
	ruleSourceMissing = check.Rule{
		ID: "source-missing", Step: stepActions, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 5.",
		Summary: "A source has no URL, or nothing is there.",
		Fix:     "Publish the OpenAPI description, and give its URL as the source's path.",
	}
	ruleSourceNotOpenAPI = check.Rule{
		ID: "source-not-openapi", Step: stepActions, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 5.",
		Summary: "A source is not an OpenAPI 3 or Swagger 2 description.",
		Fix:     "Point path at the OpenAPI file itself, in JSON or YAML, not at its documentation or the API's base URL.",
	}
	ruleSourceUnreadable = check.Rule{
		ID: "source-unreadable", Step: stepActions, Severity: evidence.SeverityWarn, Clause: "Our reading of pass criterion 5.",
		Summary: "A source or a referenced file could not be read, so what it holds is unverified.",
		Fix:     "Make it readable without credentials.",
	}
	ruleSourceUnseen = check.Rule{
		ID: "source-unseen", Step: stepActions, Severity: evidence.SeverityInfo, Clause: "This check's own, where a suite makes it optional.",
		Summary: "A source or a referenced file lies beyond an offline scan or a build folder, so what it holds is unverified.",
	}
	ruleDuplicateSourceID = check.Rule{
		ID: "duplicate-source-id", Step: stepActions, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 5.",
		Summary: "Two sources have the same id.",
		Fix:     "Give each source its own id.",
	}
	ruleActionMalformed = check.Rule{
		ID: "action-malformed", Step: stepActions, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 5.",
		Summary: "A top-level action names no operation, or one that its source lacks.",
		Fix:     "Give the action an operationId from a source, or a method and a path.",
	}
	ruleParameterUnnamed = check.Rule{
		ID: "parameter-unnamed", Step: stepActions, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 9.",
		Summary: "A parameter has no name.",
		Fix:     "Give the parameter a name.",
	}
	ruleSchemaMalformed = check.Rule{
		ID: "schema-malformed", Step: stepActions, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 9.",
		Summary: "A schema or parameter type in the document is malformed.",
		Fix:     "Correct the schema.",
	}
	ruleSourceSchemaMalformed = check.Rule{
		ID: "source-schema-malformed", Step: stepActions, Severity: evidence.SeverityWarn, Clause: "Our reading of pass criterion 10.",
		Summary: "An operation in use has a malformed schema, or a reference that leads nowhere.",
		Fix:     "Correct the OpenAPI description.",
	}
	ruleSourceRemark = check.Rule{
		ID: "source-remark", Step: stepActions, Severity: evidence.SeverityInfo, Clause: "Our reading of pass criterion 5.",
		Summary: "An operation in use breaks a rule of OpenAPI in a way that does not stop the flow.",
		Fix:     "Correct the OpenAPI description.",
	}
	ruleReferenceUnchecked = check.Rule{
		ID: "reference-unchecked", Step: stepActions, Severity: evidence.SeverityInfo, Clause: "Our reading of pass criterion 10.",
		Summary: "A reference is of a kind that is not followed.",
	}
	ruleOverrideDangling = check.Rule{
		ID: "override-dangling", Step: stepActions, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 7.",
		Summary: "An override names a source or an operation that does not exist.",
		Fix:     "Name an existing source and operation, or remove the override.",
	}
	ruleOverrideIneffective = check.Rule{
		ID: "override-ineffective", Step: stepActions, Severity: evidence.SeverityWarn, Clause: "Our reading of pass criterion 5.",
		Summary: "An override has no value, or a path that does not lead into its operation.",
		Fix:     "Give a value, and a path from the operation's root, such as parameters.0.required.",
	}
)

var (
	ruleNoFlows = check.Rule{
		ID: "no-flows", Step: stepFlows, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 6.",
		Summary: "The document claims flows and has none.",
		Fix:     "Add a flow for each task that an agent should be able to do.",
	}
	ruleUnknownSource = check.Rule{
		ID: "unknown-source", Step: stepFlows, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 7.",
		Summary: "An action names a source that is not declared.",
		Fix:     "Use the id of an entry in sources.",
	}
	ruleUnknownOperation = check.Rule{
		ID: "unknown-operation", Step: stepFlows, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 7.",
		Summary: "An action names an operation that does not exist.",
		Fix:     "Use an operationId from the source, or add the operation to it.",
	}
	ruleDuplicateFlowID = check.Rule{
		ID: "duplicate-flow-id", Step: stepFlows, Severity: evidence.SeverityFail, Clause: "Our reading of pass criterion 6.",
		Summary: "Two flows have the same id.",
		Fix:     "Give each flow its own id.",
	}
	ruleDuplicateActionID = check.Rule{
		ID: "duplicate-action-id", Step: stepFlows, Severity: evidence.SeverityFail, Clause: "Our reading of pass criterion 7.",
		Summary: "Two actions of one flow have the same id.",
		Fix:     "Give each action of the flow its own id.",
	}
	ruleLinkUnknownAction = check.Rule{
		ID: "link-unknown-action", Step: stepFlows, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 8.",
		Summary: "A link names an action that does not exist.",
		Fix:     "Use the id of an action of this flow, or the flow's own id for its inputs and output.",
	}
	ruleLinkEndMissing = check.Rule{
		ID: "link-end-missing", Step: stepFlows, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 8.",
		Summary: "A link lacks its origin or its target.",
		Fix:     "Give the link an origin and a target, each with an actionId and a fieldPath.",
	}
	ruleActionsWithoutFlows = check.Rule{
		ID: "actions-without-flows", Step: stepFlows, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 7.",
		Summary: "There are actions, and no flows that put them in order.",
		Fix:     "Add flows that chain the actions into tasks.",
	}
	ruleThinFlow = check.Rule{
		ID: "thin-flow", Step: stepFlows, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 7.",
		Summary: "A flow lacks an id, actions, fields or links, or has a step that is only prose.",
		Fix:     "Give the flow an id, actions that name operations, links between them, and fields for its inputs and output.",
	}
	ruleLinkPathUnresolvable = check.Rule{
		ID: "link-path-unresolvable", Step: stepFlows, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 11.",
		Summary: "A field path is missing, has a root that does not resolve, or uses a wildcard.",
		Fix:     "Start the path with parameters, requestBody or responses.success, and index arrays with a number.",
	}
	ruleLinkFieldUndeclared = check.Rule{
		ID: "link-field-undeclared", Step: stepFlows, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 11.",
		Summary: "A field path names a field that the flow or operation does not declare.",
		Fix:     "Use a declared field, or declare this one.",
	}
	ruleLinkOrder = check.Rule{
		ID: "link-order", Step: stepFlows, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 11.",
		Summary: "A link reads an action that has not run yet.",
		Fix:     "Reorder the actions so that the origin runs before the target.",
	}
	ruleLinkTypeMismatch = check.Rule{
		ID: "link-type-mismatch", Step: stepFlows, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 11.",
		Summary: "The value at a link's origin cannot fit its target.",
		Fix:     "Link a field of the type that the target takes.",
	}
	ruleInputUnsupplied = check.Rule{
		ID: "input-unsupplied", Step: stepFlows, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 11.",
		Summary: "Nothing supplies an input that an operation requires.",
		Fix:     "Add a link to it, from the flow's inputs or an earlier action.",
	}
	ruleActionShadowsFlow = check.Rule{
		ID: "action-shadows-flow", Step: stepFlows, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 11.",
		Summary: "An action has its flow's id, which hides the flow's inputs from links.",
		Fix:     "Rename the action, and update the links that mean it.",
	}
	ruleRoadmapFeature = check.Rule{
		ID: "roadmap-feature", Step: stepFlows, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 15.",
		Summary: "A flow, action or link uses a feature that no version of the format defines.",
		Fix:     "Agents will ignore it. Say it in the description, or move the logic behind one operation.",
	}
	ruleIDNotSnakeCase = check.Rule{
		ID: "id-not-snake-case", Step: stepFlows, Severity: evidence.SeverityInfo, Clause: "Our reading of pass criterion 3.",
		Summary: "An id is not in snake_case, as the format asks.",
	}
)

var (
	ruleExampleMismatch = check.Rule{
		ID: "example-mismatch", Step: stepExamples, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 10.",
		Summary: "An example in the document is malformed or breaks its schema.",
		Fix:     "Correct the example or its schema.",
	}
	ruleExampleDangling = check.Rule{
		ID: "example-dangling", Step: stepExamples, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 10.",
		Summary: "An example belongs to a flow or action that does not exist.",
		Fix:     "Name an existing flow or action, or remove the example.",
	}
	ruleSourceExampleMismatch = check.Rule{
		ID: "source-example-mismatch", Step: stepExamples, Severity: evidence.SeverityWarn, Clause: "Our reading of pass criterion 9.",
		Summary: "An example in an operation in use breaks its schema.",
		Fix:     "Correct the example or its schema in the OpenAPI description.",
	}
	ruleExampleUnchecked = check.Rule{
		ID: "example-unchecked", Step: stepExamples, Severity: evidence.SeverityInfo, Clause: "Our reading of pass criterion 9.",
		Summary: "A keyword or pattern could not be evaluated, so an example was checked only in part.",
	}
	ruleFlowDescriptionWeak = check.Rule{
		ID: "flow-description-weak", Step: stepExamples, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 8.",
		Summary: "A flow's description is missing, a word or two, or just its title.",
		Fix:     "Say in a sentence what the flow does, what it needs and what it returns. Agents choose flows by this text.",
	}
	ruleActionDescriptionMissing = check.Rule{
		ID: "action-description-missing", Step: stepExamples, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 8.",
		Summary: "An action has no description, in the document or in its operation.",
		Fix:     "Give the operation a summary, or the action a description.",
	}
	ruleActionDescriptionWeak = check.Rule{
		ID: "action-description-weak", Step: stepExamples, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 8.",
		Summary: "All that describes an action, in the document and in its operation, is one word.",
		Fix:     "Say what the operation does and to what, in its summary or in the action's description.",
	}
	ruleParameterDescriptionMissing = check.Rule{
		ID: "parameter-description-missing", Step: stepExamples, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 10.",
		Summary: "A parameter has no description.",
		Fix:     "Say what the value means and what form it takes.",
	}
	ruleExampleMissing = check.Rule{
		ID: "example-missing", Step: stepExamples, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 9.",
		Summary: "A flow with a request body, or three or more required parameters, has no example.",
		Fix:     "Add an example beside the request body's schema, or as responses.example.",
	}
	ruleParameterExampleMissing = check.Rule{
		ID: "parameter-example-missing", Step: stepExamples, Severity: evidence.SeverityInfo, Clause: "Specification, warning criterion 10.",
		Summary: "A flow's parameters have no example values.",
		Fix:     "An example in each description helps an agent to form the value.",
	}
)

var (
	ruleSecretExposed = check.Rule{
		ID: "secret-exposed", Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 13.",
		Summary: "The document holds a credential, whatever its shape.",
		Fix:     "Revoke it now, since it is public, and write a placeholder such as <api_key> in its place.",
	}
	ruleInvalidURL = check.Rule{
		ID: "invalid-url", Step: stepSecurity, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 11.",
		Summary: "A URL is malformed, or is neither relative nor http(s).",
		Fix:     "Use a relative or https URL.",
	}
	ruleAuthMalformed = check.Rule{
		ID: "auth-malformed", Step: stepSecurity, Severity: evidence.SeverityFail, Clause: "Specification, failure criterion 12.",
		Summary: "An auth declaration is malformed, or requires a scheme that is not declared.",
		Fix:     `Declare it as OpenAPI does, such as {"type": "apiKey", "in": "header", "name": "X-API-Key"}.`,
	}
	ruleAuthIncomplete = check.Rule{
		ID: "auth-incomplete", Step: stepSecurity, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 13.",
		Summary: "An auth declaration does not say enough to be used.",
		Fix:     `Declare it as OpenAPI does, such as {"type": "apiKey", "in": "header", "name": "X-API-Key"}.`,
	}
	ruleOAuthIncomplete = check.Rule{
		ID: "oauth-incomplete", Step: stepSecurity, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 14.",
		Summary: "OAuth is declared without endpoints or an issuer, or without scopes.",
		Fix:     "Give the authorization and token URLs, or an issuer, and the scopes.",
	}
	ruleCrossOriginReference = check.Rule{
		ID: "cross-origin-reference", Step: stepSecurity, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 12.",
		Summary: "A source or schema is on another origin.",
		Fix:     "Serve it from this origin, so that the contract cannot change without you.",
	}
	ruleFlowSideEffects = check.Rule{
		ID: "flow-side-effects", Step: stepSecurity, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 16.",
		Summary: "Running a flow would change state.",
		Fix:     "This may be intended. Say so in the flow's description, so that an agent asks its user first.",
	}
	ruleFlowNeedsCredentials = check.Rule{
		ID: "flow-needs-credentials", Step: stepSecurity, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 16.",
		Summary: "Running a flow needs credentials.",
		Fix:     "This may be intended. Say in the flow's description how its user gets them.",
	}
	ruleFlowNeedsPayment = check.Rule{
		ID: "flow-needs-payment", Step: stepSecurity, Severity: evidence.SeverityWarn, Clause: "Specification, warning criterion 16.",
		Summary: "Running a flow may need payment.",
		Fix:     "This may be intended. State the price in the flow's description.",
	}
)

var ruleTooComplex = check.Rule{
	ID: "schemas-too-complex", Severity: evidence.SeverityWarn, Clause: "Our reading of pass criterion 10.",
	Summary: "Following the schemas passed a limit, so some links and examples are unverified.",
	Fix:     "Simplify the schemas, or raise Growth in check.Limits.",
}

var rules = []check.Rule{
	ruleAbsent, ruleFallbackPath, ruleContentType,
	ruleInvalidJSON, ruleRootNotObject, ruleForeignDocument, ruleMalformedMember, ruleDirectoryShape, ruleOtherFormat,
	ruleWildcardLike, ruleVersionMalformed, ruleVersionMissing, ruleVersionUnsupported, ruleInfoMissing,
	ruleRepeatedKey, ruleEncoding,
	ruleNoActions, ruleSourceMissing, ruleSourceNotOpenAPI, ruleSourceUnreadable, ruleSourceUnseen, ruleDuplicateSourceID,
	ruleActionMalformed, ruleParameterUnnamed, ruleSchemaMalformed, ruleSourceSchemaMalformed, ruleSourceRemark,
	ruleReferenceUnchecked, ruleOverrideDangling, ruleOverrideIneffective,
	ruleNoFlows, ruleUnknownSource, ruleUnknownOperation, ruleDuplicateFlowID, ruleDuplicateActionID,
	ruleLinkUnknownAction, ruleLinkEndMissing, ruleActionsWithoutFlows, ruleThinFlow, ruleLinkPathUnresolvable,
	ruleLinkFieldUndeclared, ruleLinkOrder, ruleLinkTypeMismatch, ruleInputUnsupplied, ruleActionShadowsFlow,
	ruleRoadmapFeature, ruleIDNotSnakeCase,
	ruleExampleMismatch, ruleExampleDangling, ruleSourceExampleMismatch, ruleExampleUnchecked, ruleFlowDescriptionWeak,
	ruleActionDescriptionMissing, ruleActionDescriptionWeak, ruleParameterDescriptionMissing, ruleExampleMissing, ruleParameterExampleMissing,
	ruleSecretExposed, ruleInvalidURL, ruleAuthMalformed, ruleAuthIncomplete, ruleOAuthIncomplete,
	ruleCrossOriginReference, ruleFlowSideEffects, ruleFlowNeedsCredentials, ruleFlowNeedsPayment,
	ruleTooComplex,
}
