// Package settings holds what a site's owner decides: which checks run, which
// findings are accepted, and when a build fails. [Parse] reads that from an
// agentready.yaml file.
//
// Such a file lies in a repository, where anyone may propose a change to it. So
// it cannot say what is scanned, what is read or written, or which addresses may
// be reached.
package settings

import (
	browser "github.com/agentready/agentready/checks/browser/v1_0_0"
	hostcheck "github.com/agentready/agentready/checks/static-host/v1_0_0"

	"cmp"
	"slices"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks"
	"github.com/agentready/agentready/score"
)

// FileName is the usual name of a settings file.
const FileName = "agentready.yaml"

// Settings are an owner's choices. The zero Settings are the defaults.
type Settings struct {
	Gate Gate
	// Suite names a built-in suite, such as "default@2". The default is the newest.
	Suite string
	// Require holds the ids of optional checks whose subject must be there, and
	// Skip those of checks that are left out.
	Require, Skip []string
	// Sample is the number of links that are opened for each list, or [check.SampleAll].
	Sample int
	// Host names the static host that serves a build folder, such as "netlify".
	Host string
	// Strict makes an unknown field in an Agent Format file a failure.
	Strict bool

	options tree.Node // by check id
}

// Registry returns the checks that settings can name: those of r, or the built-in
// ones if it is nil, and static-host. Only a program that serves build folders
// runs that, so [checks.Registry] spares the others its weight.
func Registry(r *check.Registry) *check.Registry {
	all := new(check.Registry)
	_ = all.Register(cmp.Or(r, checks.Registry()).All()...) // r took them
	_ = all.Register(hostcheck.New(hostcheck.Options{}))    // r may have it
	_ = all.Register(browser.New(browser.Options{}))        // with no Chromium, so that a file cannot start one
	return all
}

// ScannerOptions returns the options that make a Scanner follow s. Checks are
// looked up in registry, or among the built-in ones if it is nil, and those that
// are not built in join the suite.
func (s Settings) ScannerOptions(registry *check.Registry) ([]agentready.Option, error) {
	registry, builtIn := Registry(registry), Registry(nil)
	for _, id := range slices.Concat(s.Require, s.Skip) {
		if err := knownCheck(registry, id); err != nil {
			return nil, err
		}
	}
	suite, err := checks.Suite(cmp.Or(s.Suite, "default"))
	if err != nil {
		return nil, err
	}
	chosen := new(check.Registry)
	opts := []agentready.Option{agentready.WithRegistry(chosen), agentready.WithRequired(s.Require...)}
	if s.Suite != "" || len(s.Skip) > 0 {
		opts = append(opts, agentready.WithSuite(suite.Without(s.Skip...)))
	}
	if s.Sample != 0 {
		opts = append(opts, agentready.WithSample(s.Sample))
	}
	for _, c := range registry.All() {
		id := c.Meta().ID
		if slices.Contains(s.Skip, id) {
			continue
		}
		c, configured := s.configure(c)
		if err := chosen.Register(c); err != nil {
			return nil, err
		}
		inSuite := slices.ContainsFunc(suite.Entries, func(e score.Entry) bool { return e.ID == id })
		if knownCheck(builtIn, id) != nil || configured && inSuite {
			opts = append(opts, agentready.WithCheck(c))
		}
	}
	return opts, nil
}
