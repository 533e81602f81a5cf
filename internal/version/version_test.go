package version

import (
	"runtime/debug"
	"testing"
)

func TestFromBuild(t *testing.T) {
	host := debug.Module{Path: "example.com/scanner", Version: "v9.0.0"}
	for _, c := range []struct {
		info *debug.BuildInfo
		want string
	}{
		{nil, "devel"},
		{&debug.BuildInfo{Main: debug.Module{Path: Module, Version: "(devel)"}}, "devel"},
		{&debug.BuildInfo{Main: debug.Module{Path: Module, Version: "v1.2.0"}}, "v1.2.0"},
		{&debug.BuildInfo{Main: host, Deps: []*debug.Module{{Path: Module, Version: "v1.1.0"}}}, "v1.1.0"},
		{&debug.BuildInfo{Main: host, Deps: []*debug.Module{{Path: Module, Version: "v1.1.0", Replace: &debug.Module{Path: "../fork"}}}}, "devel"},
	} {
		if got := fromBuild(c.info); got != c.want {
			t.Errorf("fromBuild(%+v) = %q, want %q", c.info, got, c.want)
		}
	}
}
