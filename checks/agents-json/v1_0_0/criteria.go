package agentsjson

import "github.com/agentready/agentready/check"

// criteria numbers the specification's pass, warning and failure criteria in its
// own order. A pass criterion holds when none of its rules warns or fails.
var criteria = []check.Criterion{
	{ID: "pass 1", Summary: "A document is at the preferred or the fallback path.", Rules: []string{ruleAbsent.ID, ruleFallbackPath.ID}},
	{ID: "pass 2", Summary: "Its body is a JSON object.", Rules: []string{
		ruleInvalidJSON.ID, ruleRootNotObject.ID, ruleRepeatedKey.ID, ruleEncoding.ID,
	}},
	{ID: "pass 3", Summary: "It has the Wildcard shape.", Rules: []string{
		ruleForeignDocument.ID, ruleMalformedMember.ID, ruleDirectoryShape.ID, ruleWildcardLike.ID,
		ruleInfoMissing.ID, ruleIDNotSnakeCase.ID,
	}},
	{ID: "pass 4", Summary: "It declares or implies a supported version.", Rules: []string{ruleVersionMalformed.ID, ruleVersionMissing.ID, ruleVersionUnsupported.ID}},
	{ID: "pass 5", Summary: "Its API and action definitions are there, and sound.", Rules: []string{
		ruleNoActions.ID, ruleSourceMissing.ID, ruleSourceNotOpenAPI.ID, ruleSourceUnreadable.ID,
		ruleDuplicateSourceID.ID, ruleActionMalformed.ID, ruleSourceRemark.ID, ruleOverrideDangling.ID,
		ruleOverrideIneffective.ID,
	}},
	{ID: "pass 6", Summary: "It has at least one flow.", Rules: []string{ruleNoFlows.ID, ruleDuplicateFlowID.ID, ruleActionsWithoutFlows.ID}},
	{ID: "pass 7", Summary: "Every flow uses actions or operations that exist.", Rules: []string{ruleUnknownSource.ID, ruleUnknownOperation.ID, ruleDuplicateActionID.ID}},
	{ID: "pass 8", Summary: "Every link joins actions or operations that exist.", Rules: []string{ruleLinkUnknownAction.ID, ruleLinkEndMissing.ID}},
	{ID: "pass 9", Summary: "Its examples parse, and belong to real flows or actions.", Rules: []string{
		ruleExampleMismatch.ID, ruleExampleDangling.ID, ruleSourceExampleMismatch.ID, ruleExampleUnchecked.ID,
	}},
	{ID: "pass 10", Summary: "Its parameter schemas are JSON Schema or OpenAPI schemas.", Rules: []string{
		ruleParameterUnnamed.ID, ruleSchemaMalformed.ID, ruleSourceSchemaMalformed.ID, ruleReferenceUnchecked.ID,
		ruleTooComplex.ID,
	}},
	{ID: "pass 11", Summary: "Its auth declarations are sound.", Rules: []string{ruleAuthMalformed.ID}},
	{ID: "pass 12", Summary: "Its URLs are relative or http(s).", Rules: []string{ruleInvalidURL.ID}},
	{ID: "pass 13", Summary: "It holds no credential.", Rules: []string{ruleSecretExposed.ID}},
	{ID: "warning 1", Summary: "Nothing is at the preferred path.", Rules: []string{ruleAbsent.ID, ruleFallbackPath.ID}},
	{ID: "warning 2", Summary: "Only the fallback path has it.", Rules: []string{ruleFallbackPath.ID}},
	{ID: "warning 3", Summary: "The media type is generic or wrong.", Rules: []string{ruleContentType.ID}},
	{ID: "warning 4", Summary: "It is the older directory, not a contract.", Rules: []string{ruleDirectoryShape.ID}},
	{ID: "warning 5", Summary: "No version is declared.", Rules: []string{ruleVersionMissing.ID}},
	{ID: "warning 6", Summary: "The version is newer than this check knows.", Rules: []string{ruleVersionUnsupported.ID}},
	{ID: "warning 7", Summary: "Flows say too little to be run.", Rules: []string{ruleActionsWithoutFlows.ID, ruleThinFlow.ID}},
	{ID: "warning 8", Summary: "Descriptions of actions are weak.", Rules: []string{ruleFlowDescriptionWeak.ID, ruleActionDescriptionMissing.ID, ruleActionDescriptionWeak.ID}},
	{ID: "warning 9", Summary: "A complex action has no example.", Rules: []string{ruleExampleMissing.ID}},
	{ID: "warning 10", Summary: "Parameters lack descriptions or examples.", Rules: []string{ruleParameterDescriptionMissing.ID, ruleParameterExampleMissing.ID}},
	{ID: "warning 11", Summary: "Links leave the mapping of data unclear.", Rules: []string{
		ruleLinkPathUnresolvable.ID, ruleLinkFieldUndeclared.ID, ruleLinkOrder.ID, ruleLinkTypeMismatch.ID,
		ruleInputUnsupplied.ID, ruleActionShadowsFlow.ID,
	}},
	{ID: "warning 12", Summary: "A source or schema is on another origin.", Rules: []string{ruleCrossOriginReference.ID}},
	{ID: "warning 13", Summary: "An auth declaration is incomplete.", Rules: []string{ruleAuthIncomplete.ID}},
	{ID: "warning 14", Summary: "OAuth lacks an issuer, a server or scopes.", Rules: []string{ruleOAuthIncomplete.ID}},
	{ID: "warning 15", Summary: "It uses features that are only on the format's roadmap.", Rules: []string{ruleRoadmapFeature.ID}},
	{ID: "warning 16", Summary: "A flow has side effects, or needs credentials or payment.", Rules: []string{ruleFlowSideEffects.ID, ruleFlowNeedsCredentials.ID, ruleFlowNeedsPayment.ID}},
	{ID: "failure 1", Summary: "The body is not JSON.", Rules: []string{ruleInvalidJSON.ID}},
	{ID: "failure 2", Summary: "The top value is not an object.", Rules: []string{ruleRootNotObject.ID}},
	{ID: "failure 3", Summary: "It does not have the Wildcard shape.", Rules: []string{ruleForeignDocument.ID, ruleMalformedMember.ID}},
	{ID: "failure 4", Summary: "The version is malformed.", Rules: []string{ruleVersionMalformed.ID}},
	{ID: "failure 5", Summary: "It defines no API or action.", Rules: []string{
		ruleNoActions.ID, ruleSourceMissing.ID, ruleSourceNotOpenAPI.ID, ruleDuplicateSourceID.ID,
		ruleActionMalformed.ID,
	}},
	{ID: "failure 6", Summary: "It claims flows and has none.", Rules: []string{ruleNoFlows.ID}},
	{ID: "failure 7", Summary: "A flow uses an action or operation that does not exist.", Rules: []string{ruleOverrideDangling.ID, ruleUnknownSource.ID, ruleUnknownOperation.ID}},
	{ID: "failure 8", Summary: "A link's source or target does not exist.", Rules: []string{ruleLinkUnknownAction.ID, ruleLinkEndMissing.ID}},
	{ID: "failure 9", Summary: "A parameter schema is malformed.", Rules: []string{ruleParameterUnnamed.ID, ruleSchemaMalformed.ID}},
	{ID: "failure 10", Summary: "An example is malformed or breaks its schema.", Rules: []string{ruleExampleMismatch.ID, ruleExampleDangling.ID}},
	{ID: "failure 11", Summary: "A URL is invalid.", Rules: []string{ruleInvalidURL.ID}},
	{ID: "failure 12", Summary: "An auth declaration is malformed.", Rules: []string{ruleAuthMalformed.ID}},
	{ID: "failure 13", Summary: "A credential is in a public field.", Rules: []string{ruleSecretExposed.ID}},
}
