package executability

import (
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/internal/ruletable"
)

const (
	stepSurvey = "survey-site"
	stepRoutes = "judge-routes"

	ownClause = "This check's own."
)

func stepOf(level Level) string { return "reach-" + strings.ToLower(string(level)) }

var rules ruletable.Table

var (
	ruleMalformed = rules.Fail(stepSurvey, "malformed-manifest", ownClause,
		"A published manifest is not valid JSON.",
		"Correct the JSON at this place. Until then, agents can read nothing in the file.")
	ruleLinkUnused = rules.Info(stepSurvey, "linked-document-unused", ownClause,
		"A document that a manifest links to is absent, or was not safe to request.", "")
	ruleOtherFormat = rules.Info(stepSurvey, "other-format", "This check's own, where a suite makes it optional.",
		"Another format's file stands where a manifest may, so the check does not apply.", "")

	ruleSideEffectingGet = matrixWarning("side_effecting_get_discovery_warning",
		"A GET that changes state is linked where agents and crawlers explore.",
		"Take the link out, or make the action a POST. In llms.txt, you may instead say beside it that it needs consent.")
	ruleBrowserForm = matrixWarning("browser_form_fallback_required",
		"Browser agents are sent to a POST and get no form, or the declared form is not there.",
		fieldBrowserForm.advice()+".")
	ruleReadback = matrixWarning("restore_readback_required",
		"A create or update does not say where to read its result back.",
		fieldReadbackURL.advice()+".")
	ruleDashboard = matrixWarning("dashboard_default_path_warning",
		"A dashboard or template is the default, though a generated profile, memory or package path exists. Heuristic.",
		"Make the generated path the default, and offer the dashboard as a later step.")
	rulePostBlocked = matrixWarning("post_blocked_fallback_required",
		"A POST route has no advice for agents that cannot POST JSON.",
		fieldPostBlocked.advice()+".")

	ruleFieldMissing = rules.Warn(stepRoutes, "route-field-missing", "Matrix 3.84.0, route_record_required_fields.",
		"The record of a write lacks one of the matrix's ten fields.",
		`Add the field, with "n/a" if it does not apply.`)
	ruleContradicted = rules.Warn(stepRoutes, "record-contradicts-api", ownClause,
		"The site's OpenAPI description lacks a record's route, method, result or readback, or requires a field that the record omits.",
		"Make the record say what the API does.")
	ruleFormInputs = rules.Info(stepRoutes, "form-input-missing", ownClause,
		"A declared form has no input named after a required field.",
		"Add the inputs, or name them as required_fields does.")
	ruleFormUnchecked = rules.Info(stepRoutes, "form-unchecked", ownClause,
		"A declared form could not be read, or was not safe to request, so it does not count.", "")
	ruleRouteLevel = rules.Info(stepRoutes, "route-needs-level", ownClause,
		"A write is beyond an agent that can only fill in forms.", "")

	ruleRecordsMissing = rules.Warn(ruletable.AnyStep, "route-records-missing", "Matrix 3.84.0, route_record_required_fields.",
		"The site shows a write and has a record for none, so L2 to L5 cannot be judged.",
		`Describe each write in a record under "routes" in `+manifestPath+`. "agentready draft uaix" writes them from OpenAPI.`)

	ruleL0 = levelRule(L0, "The site lacks static text, a sitemap, or an llms.txt with a link.",
		"Render the home page on the server, and publish a sitemap and /llms.txt.")
	ruleL1 = levelRule(L1, "No manifest gives routes, limits, unsupported actions and diagnostics. Partly heuristic.",
		"Publish them in "+manifestPath+".")
	ruleL2 = levelRule(L2, "A write has neither a browser form nor a review fallback.",
		"Give each write a form, or the URL of a page where a person can help.")
	ruleL3 = levelRule(L3, "A JSON POST lacks its content type, inputs, result, readback or error format. Partly heuristic.",
		"Complete the record of each JSON POST, and name the format of errors.")
	ruleL4 = levelRule(L4, "Credentialed writes lack a token path, or rules on idempotency, audit, expiry or secrecy. Mostly heuristic.",
		"Say where the token is returned, how it is sent, when it expires, what is logged and how a write is repeated.")
	ruleL5 = levelRule(L5, "A create or update has no readback that is safe to expose.",
		"Give each one a public readback route that changes nothing.")
	ruleL6 = levelRule(L6, "A handoff lacks history, owner, role, final report, evidence or conduct when blocked. Heuristic.",
		"Describe each of them in the manifest.")
	ruleL7 = levelRule(L7, "Negotiation lacks a browser fallback, a POST fallback or an answer for unsupported operations. Partly heuristic.",
		"Declare each of them in the manifest.")
)

func matrixWarning(id, summary, fix string) check.Rule {
	return rules.Warn(stepRoutes, id, "Matrix 3.84.0, validation_warnings.", summary, fix)
}

func levelRule(level Level, summary, fix string) check.Rule {
	return rules.Warn(stepOf(level), strings.ToLower(string(level))+"-not-reached", "Matrix 3.84.0, level "+string(level)+".", summary, fix)
}
