// Package executability is the agent-executability check. An agent can find an endpoint and
// still be unable to use it. By the UAIX Agent Executability Matrix 3.84.0, the check reads
// the route records in a site's manifests, raises the matrix's five warnings, and places the
// site on a [Ladder] of eight levels. The first level that is not met warns, and ends the climb.
//
// It judges what a site declares, and whether the declared forms and fallbacks exist. A JSON
// record is held to the site's OpenAPI description, if its route lies under that server. It
// sends only GET, and never to a declared write, so it cannot tell that a route works.
// The matrix gives no place for records, vocabulary or score: those are this project's
// reading, and a level is no certification. What the matrix has no field for is a keyword
// test, marked as heuristic. A level that turns on an unread document is unknown.
//
// A record is an object, at any depth, with an address and one of the matrix's ten fields,
// in snake_case or camelCase. A write needs all ten; "n/a" declares one empty.
//
// Where it is optional, the check applies only to a site that follows the matrix.
package executability

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/internal/formats/actions"
	"github.com/agentready/agentready/internal/xslices"
)

// ID is the id of the check.
const ID = "agent-executability"

// Options adjusts the check. The zero Options has the defaults.
type Options struct {
	// FormPages is the most declared form pages that are opened. The default is 25.
	FormPages int
}

// New returns the check.
func New(opts Options) check.Check {
	if opts.FormPages <= 0 {
		opts.FormPages = 25
	}
	return check.New(check.Meta{
		ID: ID, Version: "1.1.0", Title: "Agent executability",
		Summary: "Places a site on the ladder from L0 to L7: which agents can finish a job there, " +
			"judged from its route records and forms without calling a route.",
		Spec:     "UAIX Agent Executability Matrix 3.84.0, https://uaix.org/spec/agent-executability-matrix.json",
		Category: "Agent Ease of Use", Maturity: "Emerging",
		Paths:     slices.Concat(actions.Paths(), sitemap.Paths(), []string{llmsTxt, aiTxt}),
		Files:     []string{"uaix*.json", "agent-compatibility.json"},
		Recognize: wellknown.Recognizer("routes", func(root tree.Node) bool { return root.Find("/routes/0/side_effect_status").Exists() }),
		Rules:     rules,
	}, opts.steps)
}

func (opts Options) steps() []check.Step {
	r := &run{opts: opts}
	steps := []check.Step{
		{ID: stepSurvey, Title: "Read what the site declares", Run: r.surveySite},
		{ID: stepRoutes, Title: "Judge route records and guidance", Weight: 1, Run: r.judgeRoutes},
	}
	for i, l := range levels {
		steps = append(steps, check.Step{
			ID: stepOf(l.level), Title: string(l.level) + ": " + l.title, Weight: 1,
			Run: func(_ context.Context, _ *check.Target, out *check.Outcome) error { return r.reach(i, out) },
		})
	}
	return steps
}

// A run is the state that the steps of one scan share.
type run struct {
	opts     Options
	survey   *survey
	verdicts []verdict // one for each level
}

func (r *run) surveySite(ctx context.Context, target *check.Target, out *check.Outcome) error {
	s := gather(ctx, target, r.opts)
	if err := ctx.Err(); err != nil {
		return err // a survey that was cut short would put the site too low
	}
	r.survey = s
	ladder := r.climb()
	out.Record(ladder)
	if len(s.Malformed) == 0 && (target.Optional() || s.local) && !s.followsMatrix() {
		return s.withdraw(out)
	}
	if len(s.Manifests)+len(s.Malformed) == 0 && s.Err == nil {
		out.Absent()
	}
	for _, err := range s.Unread {
		out.Incomplete(err)
	}
	for _, link := range s.Skipped {
		out.Report(ruleLinkUnused, link.At, "%s", link.Reason)
	}
	for _, err := range s.Malformed {
		out.Report(ruleMalformed, err, "the manifest is not valid JSON: %s", err.Reason)
		out.Stop()
	}
	if len(s.Malformed) == 0 && !s.offersAnything() {
		return s.homeUnread
	}
	if ladder.Level != LevelNone && s.local {
		out.Conclude("declares what %s asks; scan the site to see its pages and forms too", ladder.Level)
	} else if ladder.Level != LevelNone {
		out.Conclude("reaches %s of the executability ladder", ladder.Level)
	}
	return nil
}

// withdraw ends an optional check on a site that does not follow the matrix,
// unless its manifest may be what could not be read.
func (s *survey) withdraw(out *check.Outcome) error {
	if s.Err != nil && !isRefusal(s.Err) && !fetch.Unseen(s.Err) && fetch.CauseOf(s.Err) != fetch.CauseRedirect {
		return s.Err
	}
	for _, root := range s.Manifests {
		out.Report(ruleOtherFormat, root, "this file has no route records, so it is taken for another format's and is not judged")
	}
	out.Absent()
	out.NotApplicable()
	out.Stop()
	return nil
}

func (r *run) judgeRoutes(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	s := r.survey
	if !s.offersAnything() {
		out.NotApplicable()
		return nil
	}
	out.Record(s.routes())
	w := warner{s, out, map[[2]string]bool{}}
	w.ofRecords(ctx)
	w.ofLinks(ctx)
	w.ofDefaults()
	return nil
}

// reach is the step of one level. The first level that is not met ends the climb.
func (r *run) reach(i int, out *check.Outcome) error {
	v, level := r.verdicts[i], levels[i]
	if r.survey.local && strings.Contains(path.Base(r.survey.origin), "inventory") {
		v = verdict{inapplicable("it is only a part of a manifest")}
	}
	if v.state() == StateNotApplicable {
		out.NotApplicable()
	}
	if !v.stopsClimb() {
		return nil
	}
	out.Stop()
	gaps := v.gaps()
	if gaps[0].unread != nil {
		return gaps[0].unread
	}
	if call := r.survey.undeclaredWrite(); call.at != nil {
		out.Report(ruleRecordsMissing, call.at, "the site offers %s, and no write has a route record", call.text)
		if level.level >= L2 {
			return nil // that is the whole reason
		}
	}
	fixes := xslices.Map(gaps, func(gap proof) string { return gap.fix })
	rule := level.rule.WithFix("%s", prose.Sentence(strings.Join(fixes, " ")))
	out.Report(rule, gaps[0].at, "%s is not reached: %v", level.level, gaps)
	return nil
}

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
