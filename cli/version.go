package cli

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/agentready/agentready/checks"
	"github.com/agentready/agentready/report"
)

func printVersion(_ context.Context, c console, flags flagSet, args []string) (int, error) {
	if err := flags.noArguments(c, args); err != nil {
		return 0, err
	}
	// The go command records a tag or a pseudo-version, unless it was built
	// outside version control or told not to look.
	version := "devel"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		version = info.Main.Version
	}
	suite := checks.SuiteV2()
	_, err := fmt.Fprintf(c.out, "agentready %s (suite %s %s, report format %d, %s %s/%s)\n",
		version, suite.Name, suite.Version, report.FormatVersion, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return exitHeld, err
}
