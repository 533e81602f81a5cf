package agentready

import (
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/score"
)

// An Option configures a [Scanner]. A mistake in one is reported by [New].
type Option func(*config)

type config struct {
	fetcher  fetch.Fetcher
	registry *check.Registry
	suite    *score.Suite
	given    []check.Check
	only     []string
	policy   score.Policy
	limits   check.Limits
	batch    Batch
}

// WithFetcher makes f the only way to the outside. The default is
// [fetch.NewHTTP] with no options; call that yourself to lend an http.Client or
// to permit private addresses.
func WithFetcher(f fetch.Fetcher) Option { return func(c *config) { c.fetcher = f } }

// WithSuite chooses the checks, their versions and their weights. The default
// is checks.SuiteV1.
func WithSuite(s score.Suite) Option {
	s.Entries = slices.Clone(s.Entries)
	return func(c *config) { c.suite = &s }
}

// WithRegistry says where the ids of the suite and of [WithOnly] are looked up.
// The default is checks.Registry.
func WithRegistry(r *check.Registry) Option { return func(c *config) { c.registry = r } }

// WithCheck adds a check of your own, or configures a built-in one. If the
// suite has its id, c takes that place, with its weight and category; otherwise
// c runs after the suite's checks. Of several versions given, the one that the
// suite or [WithOnly] pins runs, or else the last.
func WithCheck(c check.Check) Option { return func(cfg *config) { cfg.given = append(cfg.given, c) } }

// WithOnly runs just the named checks: "id", "id@1" or "id@1.0.0". A bare id
// means the version that the suite pins, if it has the check.
func WithOnly(refs ...string) Option { return func(c *config) { c.only = append(c.only, refs...) } }

// WithPolicy chooses how statuses become scores. The default is [score.DefaultPolicy].
func WithPolicy(p score.Policy) Option { return func(c *config) { c.policy = p } }

// WithLimits bounds each scan. Fields that are zero keep their defaults.
func WithLimits(l check.Limits) Option { return func(c *config) { c.limits = l } }

// WithBatch paces [Scanner.ScanAll]. Fields that are zero keep their defaults.
func WithBatch(b Batch) Option { return func(c *config) { c.batch = b } }
