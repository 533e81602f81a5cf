package settings

import (
	"path"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	agentaccess1 "github.com/agentready/agentready/checks/agent-access/v1_0_0"
	executability1 "github.com/agentready/agentready/checks/agent-executability/v1_0_0"
	agentformat1 "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	agentsjson1 "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	openapi2 "github.com/agentready/agentready/checks/openapi/v2_0_0"
	robotstxt "github.com/agentready/agentready/checks/robots-txt/v2_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
)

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

// builtInOptions has the options of built-in checks, by id.
func builtInOptions() map[string]keys {
	agents := keys{"agents": shape.List(shape.String().NonEmpty())}
	return map[string]keys{
		agentaccess1.ID:   agents,
		agentformat1.ID:   {"strict": shape.Bool()},
		agentsjson1.ID:    {"if_absent": shape.Enum("warn", "fail", "not_applicable")},
		executability1.ID: {"form_pages": shape.Whole(1)},
		openapi2.ID:       {"paths": shape.List(shape.Matching(`a path of the site, such as "/v3/api-docs"`, isPath))},
		robotstxt.ID:      agents,
	}
}

func optionKeys(registry *check.Registry) keys {
	all := keys{}
	for id, options := range builtInOptions() {
		all[id] = options.shape()
	}
	for _, c := range registry.All() {
		if own, ok := c.(Configurable); ok {
			all[c.Meta().ID] = own.Options()
		}
	}
	return all
}

// configure returns the same version of c with its options, if s has any.
func (s Settings) configure(c check.Check) (_ check.Check, configured bool) {
	meta := c.Meta()
	options := s.options.Get(meta.ID)
	given := options.Len() > 0
	if meta.ID == agentformat1.ID {
		given = s.Strict
	}
	if !given {
		return c, false
	}
	if own, ok := c.(Configurable); ok {
		return own.Configure(options), true
	}
	if lenient, ok := c.(interface{ Strictly() check.Check }); ok {
		return lenient.Strictly(), true
	}
	switch meta.ID + "@" + meta.Version {
	case "agent-access@1.0.0":
		return agentaccess1.New(agentaccess1.Options{Agents: texts(options.Get("agents"))}), true
	case "agents-json@1.0.0":
		return agentsjson1.New(agentsjson1.Options{IfAbsent: evidence.Status(options.Get("if_absent").Text())}), true
	case "agent-executability@1.0.0":
		return executability1.New(executability1.Options{FormPages: whole(options.Get("form_pages"))}), true
	case "openapi@2.0.0":
		return openapi2.New(openapi2.Options{Paths: texts(options.Get("paths"))}), true
	case "robots-txt@2.0.0":
		return robotstxt.New(robotstxt.Options{Agents: texts(options.Get("agents"))}), true
	}
	return c, false
}

// isPath reports whether ref can name nothing but a path of the scanned site.
func isPath(ref string) bool {
	u, err := weburl.ParseReference(ref)
	return err == nil && strings.HasPrefix(ref, "/") && u.Host == "" && u.RawQuery == "" && path.Clean(ref) == ref
}
