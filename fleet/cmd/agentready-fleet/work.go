package main

import (
	"context"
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
	if err := c.parse(args); err != nil {
		return 0, err
	}
	scanner, err := scan.Scanner()
	if err != nil {
		return 0, err
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(heapLimit)
	}
	f, err := fleet.Open(ctx, c.database)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	err = f.Work(ctx, c.run, scanner, fleet.WorkOptions{
		Concurrency: scan.Concurrency, Timeout: scan.Timeout, UntilDone: *untilDone,
		Logger: slog.New(slog.NewTextHandler(c.err, &slog.HandlerOptions{Level: slog.LevelWarn})),
	})
	switch {
	case ctx.Err() != nil && !*untilDone: // a signal is its only end
		return exitOK, nil
	case err != nil:
		return 0, err
	}
	status, err := c.describe(ctx, f)
	if status.Failed > 0 {
		return exitUnfinished, err
	}
	return exitOK, err
}
