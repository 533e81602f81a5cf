package agentformat

import (
	"iter"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
)

// A file is one path that was asked for, and what came of it.
type file struct {
	path  string
	doc   *check.Document // nil if it could not be had
	root  tree.Node
	err   error  // from getting or parsing it
	agent *agent // nil unless it is an agent that can be judged
	// judged is set if an earlier report has its defects.
	judged bool
}

// An agent is a file in Agent Format 1.x.
type agent struct {
	*file
	subAgents []*subAgent
	byAlias   map[string]*subAgent
	// otherAliases holds the list of action_space that each other alias is in.
	otherAliases map[string]string
	// aliasesKnown is false when local_agents is too malformed to say that an
	// alias is not in it.
	aliasesKnown bool
	hasUnknown   bool // fields

	input, output schema.Shape
	required      []string // the fields of input that a caller must supply
}

// A subAgent is an entry of local_agents.
type subAgent struct {
	entry tree.Node
	alias string
	file  *file // nil if its source is not followed
}

// definition returns the agent that s names, or nil if that is not known.
func (s *subAgent) definition() *agent {
	if s == nil || s.file == nil {
		return nil
	}
	return s.file.agent
}

func newAgent(f *file) *agent {
	space := f.root.Get("action_space")
	list := space.Get("local_agents")
	a := &agent{
		file: f, byAlias: map[string]*subAgent{}, otherAliases: map[string]string{},
		aliasesKnown: absentOr(space, tree.Object) && absentOr(list, tree.Array),
	}
	for _, entry := range list.Items() {
		sub := &subAgent{entry: entry, alias: entry.Get("alias").Text()}
		a.subAgents = append(a.subAgents, sub)
		if sub.alias == "" {
			a.aliasesKnown = false
		} else if a.byAlias[sub.alias] == nil {
			a.byAlias[sub.alias] = sub
		}
	}
	for _, name := range []string{"local_tools", "mcp_servers", "remote_agents"} {
		for _, entry := range space.Get(name).Items() {
			if alias := entry.Get("alias").Text(); alias != "" {
				a.otherAliases[alias] = name
			}
		}
	}
	return a
}

func absentOr(n tree.Node, kind tree.Kind) bool { return !n.Exists() || n.Kind() == kind }

func (a *agent) policyID() tree.Node     { return a.root.Get("execution_policy").Get("id") }
func (a *agent) policyConfig() tree.Node { return a.root.Get("execution_policy").Get("config") }

// aliases yields the aliases of the sub-agents in document order, then more.
func (a *agent) aliases(more ...string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, sub := range a.subAgents {
			if !yield(sub.alias) {
				return
			}
		}
		for _, name := range more {
			if !yield(name) {
				return
			}
		}
	}
}

// members yields the members of an object. Of repeated names it yields only the
// last, which is the one that has effect.
func members(object tree.Node) iter.Seq2[string, tree.Node] {
	return func(yield func(string, tree.Node) bool) {
		for name, value := range object.Members() {
			if object.Get(name) == value && !yield(name, value) {
				return
			}
		}
	}
}
