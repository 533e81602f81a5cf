// Package checktest tests a check, built-in or not, against a fake site or
// fake files.
//
//	got := checktest.Run(t, myCheck, fetchtest.New(routes))
//	got.Want(t, "missing-contact /security", "expired :3")
package checktest

import (
	"io/fs"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/driver"
	"github.com/agentready/agentready/internal/localfile"
	"github.com/agentready/agentready/internal/xslices"
	"github.com/agentready/agentready/score"
)

// Origin is the site that [Run] scans by default.
const Origin = "https://example.com"

// A Result is one run of one check, scored by the default policy.
type Result struct {
	Status   evidence.Status
	Score    score.Score
	Steps    []evidence.Step
	Requests []evidence.Request
}

// An Option changes how a check is run.
type Option func(*settings)

type settings struct {
	job    driver.Job
	limits check.Limits
	web    fetch.Fetcher
	role   score.Role // or "", for a check that is asked for by name
}

// WithOrigin makes [Run] scan another site than [Origin]. It may have a path.
func WithOrigin(origin string) Option { return func(s *settings) { s.job.Target = origin } }

// WithLimits replaces the default limits.
func WithLimits(l check.Limits) Option { return func(s *settings) { s.limits = l } }

// WithWeb answers the URLs that a file given to [RunFile] refers to.
func WithWeb(f fetch.Fetcher) Option { return func(s *settings) { s.web = f } }

// WithProbe turns probing on.
func WithProbe() Option { return func(s *settings) { s.job.Probe = true } }

// WithSample sets how many links of each list are opened.
func WithSample(n int) Option { return func(s *settings) { s.job.Sample = n } }

// AsOptional runs the check as a suite does that makes it optional.
func AsOptional() Option { return func(s *settings) { s.role = score.RoleOptional } }

// AsExpected runs the check as one of a suite, and not as one that is asked for by name.
func AsExpected() Option { return func(s *settings) { s.role = score.RoleExpected } }

func apply(opts []Option) settings {
	s := settings{job: driver.Job{Target: Origin}, web: new(fetch.Mux)}
	for _, opt := range opts {
		opt(&s)
	}
	return s
}

// Run runs c against [Origin], as served by site. It fails the test if the
// check's definition is faulty, if it panics, or if it raises a rule that its
// table lacks or assigns to another step.
func Run(t testing.TB, c check.Check, site fetch.Fetcher, opts ...Option) *Result {
	t.Helper()
	s := apply(opts)
	if u, err := weburl.Parse(s.job.Target); err == nil {
		s.job.Target, s.job.Path = weburl.Origin(s.job.Target), u.EscapedPath()
	}
	s.job.Fetcher = site
	return s.run(t, c)
}

// RunFile is like [Run] for the local file name in fsys. Without [WithWeb],
// every URL is unreachable.
func RunFile(t testing.TB, c check.Check, fsys fs.FS, name string, opts ...Option) *Result {
	t.Helper()
	s := apply(opts)
	s.job.Target, s.job.Fetcher = name, localfile.Fetcher(fsys, ".", s.web)
	return s.run(t, c)
}

func (s settings) run(t testing.TB, c check.Check) *Result {
	t.Helper()
	if err := new(check.Registry).Register(c); err != nil {
		t.Fatal(err)
	}
	if id := []string{c.Meta().ID}; s.role == score.RoleOptional {
		s.job.Optional = id
	} else if s.role == "" {
		s.job.Required = id
	}
	ran, err := check.Run(t.Context(), s.job, s.limits, c)
	if err != nil {
		t.Fatal(err)
	}
	r := &Result{Steps: ran.Steps[0], Requests: ran.Requests}
	r.Status, r.Score = score.DefaultPolicy().Check(r.Steps)
	rules := slices.Concat(c.Meta().Rules, check.RunnerRules())
	for _, step := range r.Steps {
		for _, f := range step.Findings {
			i := slices.IndexFunc(rules, func(rule check.Rule) bool { return rule.ID == f.Rule })
			switch {
			case f.Rule == "internal-error":
				t.Errorf("step %s: %s", step.ID, f.Message)
			case i < 0:
				t.Errorf("step %s raised rule %q, which is not in Meta().Rules", step.ID, f.Rule)
			case rules[i].Step != "" && rules[i].Step != step.ID:
				t.Errorf("step %s raised rule %q, which belongs to step %s", step.ID, f.Rule, rules[i].Step)
			}
		}
	}
	return r
}

// Step returns the step with the given id, or the zero Step.
func (r *Result) Step(id string) evidence.Step {
	return xslices.First(r.Steps, func(s evidence.Step) bool { return s.ID == id })
}

// Findings returns the findings of all steps.
func (r *Result) Findings() []evidence.Finding {
	var all []evidence.Finding
	for _, step := range r.Steps {
		all = append(all, step.Findings...)
	}
	return all
}

// Want fails the test unless the findings, of every severity, are exactly those
// listed, in any order. Each is a rule id, optionally followed by a space and
// its place: a JSON pointer ("/flows/0"), a line (":3") or a line and column
// (":3:14"). Wording is never compared.
func (r *Result) Want(t testing.TB, findings ...string) {
	t.Helper()
	// The more exact expectations choose first.
	open := slices.SortedStableFunc(slices.Values(findings), func(a, b string) int { return len(b) - len(a) })
	var got []string
	for _, f := range r.Findings() {
		at := f.Location
		line := f.Rule + " :" + strconv.Itoa(at.Line)
		forms := []string{f.Rule, f.Rule + " " + at.Pointer, line, line + ":" + strconv.Itoa(at.Column)}
		if i := slices.IndexFunc(open, func(want string) bool { return slices.Contains(forms, want) }); i >= 0 {
			got, open = append(got, open[i]), slices.Delete(open, i, i+1)
		} else {
			got = append(got, forms[1]+" ("+at.String()+": "+f.Message+")")
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(findings)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
}
