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
	"slices"
	"strings"

	"path"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/internal/formats/actions"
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
		Rules:     rules, Criteria: criteria(),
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
	opts   Options
	survey *survey
	climb  climb
}

func (r *run) surveySite(ctx context.Context, target *check.Target, out *check.Outcome) error {
	s := gather(ctx, target, r.opts)
	if err := ctx.Err(); err != nil {
		return err // a survey that was cut short would put the site too low
	}
	r.survey, r.climb = s, climbOf(s)
	ladder := r.climb.ladder(s)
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
	warnOfRecords(ctx, s, out)
	warnOfLinks(ctx, s, out)
	warnOfDefaults(s, out)
	return nil
}

// reach is the step of one level. The first level that is not met ends the climb.
func (r *run) reach(i int, out *check.Outcome) error {
	v, level := r.climb[i], levels[i]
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
	var fixes []string
	for _, gap := range gaps {
		fixes = append(fixes, gap.fix)
	}
	rule := level.rule
	rule.Fix = strings.Join(fixes, " ")
	out.Report(rule, gaps[0].at, "%s is not reached: %v", level.level, gaps)
	return nil
}
