package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/agentready/agentready/cli"
	"github.com/agentready/agentready/fleet"
)

// heapLimit is the soft limit that "agentready scan" sets for a list.
const heapLimit = 800 << 20

func (c *command) work(ctx context.Context, args []string) (int, error) {
	var scan cli.ScannerFlags
	scan.Register(c.flags)
	untilDone := c.flags.Bool("until-done", false, "end when the run is done, instead of waiting for more sites")
	trust := c.flags.Bool("trust-network", false, "store sites as unreachable even while no other site answers")
	if err := c.open(ctx, args); err != nil {
		return 0, err
	}
	var header bool
	if c.flags.Visit(func(f *flag.Flag) { header = header || f.Name == "header" }); header {
		return 0, errors.New(`--header is for one site, and a run has many; use "agentready scan"`)
	}
	var settings []string
	for _, name := range []string{"allow-private", "offline", "user-agent"} {
		settings = append(settings, fmt.Sprintf("--%s=%s", name, c.flags.Lookup(name).Value))
	}
	scanner, err := scan.Scanner()
	if err != nil {
		return 0, err
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(heapLimit)
	}
	err = c.fleet.Work(ctx, c.run, scanner, fleet.WorkOptions{
		Concurrency: scan.Concurrency, Timeout: scan.Timeout, Settings: settings, TrustNetwork: *trust, UntilDone: *untilDone,
		Logger: slog.New(slog.NewTextHandler(c.err, &slog.HandlerOptions{Level: slog.LevelWarn})),
	})
	switch {
	case ctx.Err() != nil && !*untilDone: // a signal is its only end
		return exitOK, nil
	case errors.Is(err, fleet.ErrCutOff):
		return 0, fmt.Errorf("%w; if they are all down, add --trust-network", err)
	case err != nil:
		return 0, err
	}
	status, err := c.describe(ctx)
	if status.Failed > 0 {
		return exitUnfinished, err
	}
	return exitOK, err
}
