// Package settings holds what a site's owner decides: which checks run, which
// findings are accepted, and when a build fails. [Parse] reads that from an
// agentready.yaml file.
//
// Such a file lies in a repository, where anyone may propose a change to it. So
// it cannot say what is scanned, what is read or written, or which addresses may
// be reached.
package settings

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks"
	agentaccess "github.com/agentready/agentready/checks/agent-access/v1_0_0"
	executability "github.com/agentready/agentready/checks/agent-executability/v1_0_0"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	agentsjson "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	browser "github.com/agentready/agentready/checks/browser/v1_0_0"
	openapi "github.com/agentready/agentready/checks/openapi/v2_0_0"
	robotstxt "github.com/agentready/agentready/checks/robots-txt/v2_0_0"
	hostcheck "github.com/agentready/agentready/checks/static-host/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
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

// Configurable is a check of your own that takes options from a settings file,
// under its id.
type Configurable interface {
	check.Check
	// Options returns what they may be, as a [shape.Object].
	Options() shape.Shape
	// Configure returns a check of the same id and version with options, which
	// fit that shape. It leaves the receiver as it is.
	Configure(options tree.Node) check.Check
}

// optionsOf returns what the options of c may be, and what makes a check that has
// them. That is nil if c takes none.
func optionsOf(c check.Check) (shape.Shape, func(options tree.Node) check.Check) {
	if own, ok := c.(Configurable); ok {
		return own.Options(), own.Configure
	}
	options, configure := builtIn(c.Meta().ID)
	return options.shape(), configure
}

// builtIn is [optionsOf] for the built-in check of an id.
func builtIn(id string) (keys, func(options tree.Node) check.Check) {
	agents := keys{"agents": shape.List(shape.String().NonEmpty())}
	paths := keys{"paths": shape.List(shape.Matching(`a path of the site, such as "/v3/api-docs"`, isPath))}
	switch id {
	case agentaccess.ID:
		return agents, func(o tree.Node) check.Check {
			return agentaccess.New(agentaccess.Options{Agents: o.Get("agents").Texts()})
		}
	case robotstxt.ID:
		return agents, func(o tree.Node) check.Check {
			return robotstxt.New(robotstxt.Options{Agents: o.Get("agents").Texts()})
		}
	case openapi.ID:
		return paths, func(o tree.Node) check.Check { return openapi.New(openapi.Options{Paths: o.Get("paths").Texts()}) }
	case agentsjson.ID:
		return keys{"if_absent": shape.Enum("warn", "fail", "not_applicable")}, func(o tree.Node) check.Check {
			return agentsjson.New(agentsjson.Options{IfAbsent: evidence.Status(o.Get("if_absent").Text())})
		}
	case executability.ID:
		return keys{"form_pages": shape.Whole(1)}, func(o tree.Node) check.Check {
			return executability.New(executability.Options{FormPages: whole(o.Get("form_pages"))})
		}
	}
	return nil, nil
}

func optionKeys(registry *check.Registry) keys {
	all := keys{agentformat.ID: keys{"strict": shape.Bool()}.shape()}
	for _, c := range registry.All() {
		if options, configure := optionsOf(c); configure != nil {
			all[c.Meta().ID] = options
		}
	}
	return all
}

// configure returns the same version of c with its options, if s has any.
func (s Settings) configure(c check.Check) (_ check.Check, configured bool) {
	if lenient, ok := c.(interface{ Strictly() check.Check }); ok && s.Strict {
		return lenient.Strictly(), true
	}
	options := s.options.Get(c.Meta().ID)
	if _, configure := optionsOf(c); configure != nil && options.Len() > 0 {
		if made := configure(options); made.Meta().Version == c.Meta().Version {
			return made, true
		}
	}
	return c, false
}

// isPath reports whether ref can name nothing but a path of the scanned site.
func isPath(ref string) bool {
	u, err := weburl.ParseReference(ref)
	return err == nil && strings.HasPrefix(ref, "/") && u.Host == "" && u.RawQuery == "" && path.Clean(ref) == ref
}
