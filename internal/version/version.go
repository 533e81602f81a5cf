// Package version says which version of this module was built.
package version

import (
	"runtime/debug"
	"sync"
)

// Module is this module's path.
const Module = "github.com/agentready/agentready"

// Short returns the version that the go command recorded for this module,
// whether it is the main module or a dependency, or "devel" if it recorded none.
func Short() string { return short() }

var short = sync.OnceValue(func() string {
	info, _ := debug.ReadBuildInfo()
	return fromBuild(info)
})

func fromBuild(info *debug.BuildInfo) string {
	if info == nil {
		return "devel"
	}
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if m.Path != Module {
			continue
		}
		if m.Replace != nil {
			m = m.Replace
		}
		if m.Version != "" && m.Version != "(devel)" {
			return m.Version
		}
	}
	return "devel"
}
