package settings

import (
	"path"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	agentaccess "github.com/agentready/agentready/checks/agent-access/v1_0_0"
	executability "github.com/agentready/agentready/checks/agent-executability/v1_0_0"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	agentsjson "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	openapi "github.com/agentready/agentready/checks/openapi/v2_0_0"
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

// A builtIn makes a built-in check [Configurable].
type builtIn struct {
	check.Check
	keys      keys
	configure func(options tree.Node) check.Check
}

func (b builtIn) Options() shape.Shape { return b.keys.shape() }

func (b builtIn) Configure(options tree.Node) check.Check { return b.configure(options) }

// configurable returns c as a check that takes options, or nil.
func configurable(c check.Check) Configurable {
	if own, ok := c.(Configurable); ok {
		return own
	}
	agents := keys{"agents": shape.List(shape.String().NonEmpty())}
	paths := keys{"paths": shape.List(shape.Matching(`a path of the site, such as "/v3/api-docs"`, isPath))}
	switch c.Meta().ID {
	case agentaccess.ID:
		return builtIn{c, agents, func(o tree.Node) check.Check {
			return agentaccess.New(agentaccess.Options{Agents: texts(o.Get("agents"))})
		}}
	case robotstxt.ID:
		return builtIn{c, agents, func(o tree.Node) check.Check { return robotstxt.New(robotstxt.Options{Agents: texts(o.Get("agents"))}) }}
	case openapi.ID:
		return builtIn{c, paths, func(o tree.Node) check.Check { return openapi.New(openapi.Options{Paths: texts(o.Get("paths"))}) }}
	case agentsjson.ID:
		return builtIn{c, keys{"if_absent": shape.Enum("warn", "fail", "not_applicable")}, func(o tree.Node) check.Check {
			return agentsjson.New(agentsjson.Options{IfAbsent: evidence.Status(o.Get("if_absent").Text())})
		}}
	case executability.ID:
		return builtIn{c, keys{"form_pages": shape.Whole(1)}, func(o tree.Node) check.Check {
			return executability.New(executability.Options{FormPages: whole(o.Get("form_pages"))})
		}}
	}
	return nil
}

func optionKeys(registry *check.Registry) keys {
	all := keys{agentformat.ID: keys{"strict": shape.Bool()}.shape()}
	for _, c := range registry.All() {
		if own := configurable(c); own != nil {
			all[c.Meta().ID] = own.Options()
		}
	}
	return all
}

// configure returns the same version of c with its options, if s has any.
func (s Settings) configure(c check.Check) (_ check.Check, configured bool) {
	if lenient, ok := c.(interface{ Strictly() check.Check }); ok && s.Strict {
		return lenient.Strictly(), true
	}
	if own, options := configurable(c), s.options.Get(c.Meta().ID); own != nil && options.Len() > 0 {
		if made := own.Configure(options); made.Meta().Version == c.Meta().Version {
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
