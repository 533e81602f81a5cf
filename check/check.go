// Package check defines what a check is, and runs checks against a target.
//
// A [Check] is a table of rules and a list of weighted steps. A step reads
// documents through its [Target], which fetches and parses each one once for
// the whole scan, and reports to its [Outcome]. Built-in checks get nothing from
// this package that yours cannot. Package wellknown finds a document, shape judges
// its structure, prose words the findings, and checktest tests the check.
package check

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/agentready/agentready/internal/xslices"
)

// A Check is one version of one assessment. It is safe for concurrent use.
type Check interface {
	// Meta describes the check. The result must not be modified.
	Meta() Meta
	// Steps returns the steps in the order they run. It is called once for
	// each run, so steps can share typed state through their closure.
	Steps() []Step
}

// New returns the check that meta describes, less the rules that meta.Version
// does not have. So the versions of a check can share one table. Steps is called
// once for each run.
func New(meta Meta, steps func() []Step) Check {
	meta.Rules = xslices.Filter(meta.Rules, func(rule Rule) bool { return rule.in(meta.Version) })
	return defined{meta, steps}
}

type defined struct {
	meta  Meta
	steps func() []Step
}

func (d defined) Meta() Meta    { return d.meta }
func (d defined) Steps() []Step { return d.steps() }

// Meta describes a check.
type Meta struct {
	// ID is made of lower-case letters, digits and hyphens.
	ID string
	// Version is a semantic version such as "1.0.0". Changing a check's criteria
	// or weights calls for a new one.
	Version string
	Title   string
	// Summary says in a sentence or two what the check establishes.
	Summary string
	// Spec names the specification that it implements.
	Spec string

	// Category is the heading that it is scored under, unless a suite chooses
	// another. Subcategory, Group and Maturity only classify it.
	Category, Subcategory string
	Group, GroupID        string
	Maturity              string

	// Scope defaults to [ScopeSite].
	Scope Scope
	// Files holds [path.Match] patterns for the base names of the local files
	// that the check can validate.
	Files []string
	// Recognize, if set, tells such a file by its content, when its name matches no check.
	Recognize func(text []byte) bool
	// Paths lists the fixed paths that it asks a site for. One that does not start
	// with a slash is sought as by [Target.Upwards].
	Paths []string
	// Lists is the number of lists of which it opens a [Target.Sample].
	Lists int
	// Required says that its options demand its subject, so that no suite can
	// make it optional.
	Required bool
	// Weight is its share of a score, unless a suite chooses another. The default is 1.
	Weight float64

	// Rules lists every rule that it can raise.
	Rules []Rule
}

// Scope says what a check is pointed at.
type Scope string

// The scopes.
const (
	ScopeSite     Scope = "site"     // an origin; with Meta.Files, also a local file
	ScopeDocument Scope = "document" // only a local file
)

// A Step is one weighted part of a check.
type Step struct {
	ID, Title string
	// Weight is relative to the other steps of the check.
	Weight float64
	// Run examines the target and reports to out. An error means that it could
	// not look, which is never counted as a pass or a failure; it ends the check.
	// If the error is also a [Locator], its finding is placed there.
	// Run returns soon after ctx ends.
	Run func(ctx context.Context, target *Target, out *Outcome) error
	// Page, if set, is called for each web page that the scan's walk opens, one at a
	// time and in a steady order, perhaps before the step's turn. It may report, and
	// must not keep doc. Run waits for the walk, by site.Walk or site.Of.
	Page func(ctx context.Context, doc *Document, out *Outcome) error
}

// validate reports the first mistake in the definition of c.
func validate(c Check) error {
	if c == nil {
		return errors.New("check: a check is nil")
	}
	meta := c.Meta()
	if err := validateDefinition(meta, c.Steps()); err != nil {
		return fmt.Errorf("check %q: %w", meta.ID, err)
	}
	return nil
}

func validateDefinition(meta Meta, steps []Step) error {
	switch {
	case meta.ID == "" || strings.Trim(meta.ID, "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
		return errors.New("the id must be lower-case letters, digits and hyphens")
	case semver.Canonical("v"+meta.Version) != "v"+meta.Version:
		return fmt.Errorf("version %q is not like 1.0.0", meta.Version)
	case meta.Scope != "" && meta.Scope != ScopeSite && meta.Scope != ScopeDocument:
		return fmt.Errorf("unknown scope %q", meta.Scope)
	case !(meta.Weight >= 0) || math.IsInf(meta.Weight, 0):
		return fmt.Errorf("weight %v is not zero or more", meta.Weight)
	case meta.Lists < 0:
		return fmt.Errorf("it has %d lists", meta.Lists)
	case len(steps) == 0:
		return errors.New("it has no steps")
	}
	stepIDs, total := map[string]bool{}, 0.0
	for _, step := range steps {
		switch {
		case step.ID == "" || stepIDs[step.ID]:
			return fmt.Errorf("step id %q is empty or repeated", step.ID)
		case step.Run == nil:
			return fmt.Errorf("step %q has no Run", step.ID)
		case !(step.Weight >= 0) || math.IsInf(step.Weight, 0):
			return fmt.Errorf("step %q has weight %v", step.ID, step.Weight)
		}
		stepIDs[step.ID], total = true, total+step.Weight
	}
	if total == 0 {
		return errors.New("no step has a weight")
	}
	return validateRules(meta, stepIDs)
}
