package executability

import "github.com/agentready/agentready/evidence"

// A Level is a rung of the ladder, "L0" to "L7", or [LevelNone].
type Level string

// The levels, each named for what an agent at that level can do.
const (
	LevelNone Level = "none"
	L0        Level = "L0" // read plain pages
	L1        Level = "L1" // read JSON
	L2        Level = "L2" // fill in forms
	L3        Level = "L3" // POST JSON
	L4        Level = "L4" // hold an owner's secret
	L5        Level = "L5" // check its own write
	L6        Level = "L6" // hand work over
	L7        Level = "L7" // negotiate
)

// A State is the verdict on one level.
type State string

// The states.
const (
	StateMet           State = "met"
	StateNotMet        State = "not_met"
	StateNotApplicable State = "not_applicable" // the site offers nothing of this kind
	StateUnknown       State = "unknown"        // what would decide it was not seen
)

// Ladder is the evidence of the first step, which always runs.
type Ladder struct {
	// Level is the highest level that is met and has only met or not applicable
	// levels beneath it.
	Level Level `json:"level"`
	// Next is the next step to take, or empty if every level that applies is met.
	Next string `json:"next"`
	// Rungs holds all eight levels in order, each judged by itself.
	Rungs []Rung `json:"rungs"`
	// Claimed holds the levels that the site says it supports. They prove nothing.
	Claimed []Level `json:"claimed,omitempty"`
	// Manifests holds the URLs of the JSON documents that were judged.
	Manifests []string `json:"manifests,omitempty"`
	// Unread says what could not be read, and why.
	Unread []string `json:"unread,omitempty"`
}

// Kind returns "agent-executability/ladder".
func (Ladder) Kind() string { return ID + "/ladder" }

// Tables returns the table of the rungs.
func (Ladder) Tables() []evidence.Table {
	return []evidence.Table{{Title: "The ladder", Rows: "rungs", Columns: []evidence.Column{
		{Heading: "Level", Member: "level"},
		{Heading: "An agent can", Member: "title"},
		{Heading: "State", Member: "state", Marks: map[string]evidence.Mark{
			string(StateMet):           {Text: "met", Status: evidence.StatusPass},
			string(StateNotMet):        {Text: "not met", Status: evidence.StatusWarn},
			string(StateNotApplicable): {Text: "not applicable", Status: evidence.StatusNotApplicable},
			string(StateUnknown):       {Text: "unknown", Status: evidence.StatusError},
		}},
		{Heading: "Seen", Member: "seen"},
		{Heading: "Missing", Member: "missing"},
	}}}
}

// A Rung is the verdict on one level.
type Rung struct {
	Level Level  `json:"level"`
	Title string `json:"title"`
	State State  `json:"state"`
	// Heuristic is set when State depends on a keyword test. Each entry of Seen
	// and Missing that comes from one ends in "(heuristic)".
	Heuristic bool `json:"heuristic"`
	// Seen holds the requirements that hold, each with the place that shows it,
	// or the reason why the level does not apply.
	Seen []string `json:"seen"`
	// Missing holds the requirements that do not hold, or could not be seen to.
	Missing []string `json:"missing"`
}

// Routes is the evidence of the step that judges route records.
type Routes struct {
	// RouteCount and WriteCount count every record, and those that change state.
	RouteCount int `json:"route_count"`
	WriteCount int `json:"write_count"`
	// Routes holds at most 100 records, the writes first.
	Routes []Route `json:"routes"`
}

// Kind returns "agent-executability/routes".
func (Routes) Kind() string { return ID + "/routes" }

// Tables returns the table of each route's lowest level, if there are routes.
func (r Routes) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Routes", Rows: "routes", Columns: []evidence.Column{
		{Heading: "Route", Member: "route"},
		{Heading: "Methods", Member: "methods"},
		{Heading: "Effect", Member: "effect"},
		{Heading: "Lowest level", Member: "lowest_level"},
		{Heading: "To lower it", Member: "lower_by"},
	}}}
}

// An Effect says whether a route changes state.
type Effect string

// The effects.
const (
	EffectRead    Effect = "read"
	EffectWrite   Effect = "write"
	EffectUnknown Effect = "unknown"
)

// A Route is one route record, in the same form however the site spelt it.
type Route struct {
	// Route is the path or URL as declared.
	Route    string            `json:"route"`
	Location evidence.Location `json:"location"`
	Effect   Effect            `json:"effect"`

	// The matrix's ten fields. One that is absent or declared empty is zero.
	Methods                     []string `json:"methods,omitempty"`
	ContentType                 string   `json:"content_type,omitempty"`
	SideEffectStatus            string   `json:"side_effect_status,omitempty"`
	RequiredFields              []string `json:"required_fields,omitempty"`
	ResultURLField              string   `json:"result_url_field,omitempty"`
	RestoreReadbackURLField     string   `json:"restore_readback_url_field,omitempty"`
	WriteCredentialResponsePath string   `json:"write_credential_response_path,omitempty"`
	BrowserFormEquivalent       string   `json:"browser_form_equivalent,omitempty"`
	GetSafety                   string   `json:"get_safety,omitempty"`
	PostBlockedFallback         string   `json:"post_blocked_fallback,omitempty"`

	// MissingFields names those of the ten that a write has no member for.
	MissingFields []string `json:"missing_fields,omitempty"`
	// LaterFields holds the fields of later matrix versions, by snake_case name.
	// None of them is demanded.
	LaterFields map[string]string `json:"later_fields,omitempty"`

	// LowestLevel is the lowest level of agent that can complete the route, or
	// [LevelNone] if it is closed to agents.
	LowestLevel Level `json:"lowest_level"`
	// LowerBy is the one change that would lower LowestLevel, if there is one
	// that is safe to make.
	LowerBy string `json:"lower_by,omitempty"`
}
