package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/agentready/agentready/checks"
	"github.com/agentready/agentready/report"
)

func printVersion(c console, args []string) error {
	if err := noArguments(c, "version", args); err != nil {
		return err
	}
	// The go command records a tag or a pseudo-version, unless it was built
	// outside version control or told not to look.
	version := "devel"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		version = info.Main.Version
	}
	suite := checks.SuiteV1()
	_, err := fmt.Fprintf(c.out, "agentready %s (suite %s %s, report format %d, %s %s/%s)\n",
		version, suite.Name, suite.Version, report.FormatVersion, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
