// Package checks lists the built-in checks and suites.
//
// Each version of each check is a package beneath this one, which holds its
// options and its evidence types.
package checks

import (
	"github.com/agentready/agentready/check"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	agentsjson "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	"github.com/agentready/agentready/score"
)

// Registry returns a new registry of every built-in check, with default
// options. The caller may register more in it.
func Registry() *check.Registry {
	r := new(check.Registry)
	err := r.Register(
		agentsjson.New(agentsjson.Options{}),
		agentformat.New(agentformat.Options{}),
	)
	if err != nil {
		panic(err) // a faulty built-in definition, which any test meets
	}
	return r
}

// SuiteV1 returns version 1.0.0 of the default suite. It never changes: a later
// version will have a function of its own.
func SuiteV1() score.Suite {
	return score.Suite{Name: "default", Version: "1.0.0", Entries: []score.Entry{
		{ID: agentsjson.ID, Version: "1.0.0", Category: "Agent Ease of Use", Weight: 1},
	}}
}
