package executability

// A field is a member of a route record that the check understands.
type field int

const (
	// The matrix's ten, in its order.
	fieldMethod field = iota
	fieldContentType
	fieldSideEffectStatus
	fieldRequiredFields
	fieldResultURL
	fieldReadbackURL
	fieldCredentialPath
	fieldBrowserForm
	fieldGetSafety
	fieldPostBlocked

	// Those of later versions, and of sites that follow them.
	fieldFetchClass
	fieldLiveGetBlocked
	fieldLowestLevel
	fieldHighestLevel
	fieldMCPUnavailable
	fieldAuthUnavailable
	fieldToolUnavailable
	fieldHumanReviewURL
	fieldNoOpBehavior
	fieldAccess

	fieldCount
	matrixFields = fieldFetchClass
)

var fieldTable = [fieldCount]struct{ name, holds string }{
	fieldMethod:           {"method", `the HTTP method, such as "POST"`},
	fieldContentType:      {"content_type", `the media type of the request, such as "application/json"`},
	fieldSideEffectStatus: {"side_effect_status", `what a call changes, such as "creates-public-resource"`},
	fieldRequiredFields:   {"required_fields", "the names of the inputs that a call must send, or []"},
	fieldResultURL:        {"result_url_field", `where the reply holds the URL of the result, such as "urls.page"`},
	fieldReadbackURL:      {"restore_readback_url_field", `where the reply holds a public URL that reads the write back, such as "urls.readback"`},
	fieldCredentialPath:   {"write_credential_response_path", `where the reply holds the owner's token, such as "owner.token"`},
	fieldBrowserForm:      {"browser_form_equivalent", "the path of a page whose HTML form does the same"},
	fieldGetSafety:        {"get_safety", `what a GET of the route does, such as "safe"`},
	fieldPostBlocked:      {"post_blocked_fallback", "what an agent that cannot POST JSON should do, with a URL"},

	fieldFetchClass:      {name: "fetch_execution_class"},
	fieldLiveGetBlocked:  {name: "live_get_blocked_fallback"},
	fieldLowestLevel:     {name: "lowest_safe_ability_level"},
	fieldHighestLevel:    {name: "highest_supported_ability_level"},
	fieldMCPUnavailable:  {name: "mcp_unavailable_fallback"},
	fieldAuthUnavailable: {name: "auth_unavailable_fallback"},
	fieldToolUnavailable: {name: "tool_unavailable_fallback"},
	fieldHumanReviewURL:  {name: "human_review_url"},
	fieldNoOpBehavior:    {name: "no_op_behavior"},
	fieldAccess:          {name: "access"},
}

// String returns the name in snake_case.
func (f field) String() string { return fieldTable[f].name }

// advice says how to fill the field in.
func (f field) advice() string { return `Set "` + f.String() + `" to ` + fieldTable[f].holds }
