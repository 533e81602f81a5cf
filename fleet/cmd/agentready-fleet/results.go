package main

import (
	"context"
	"fmt"

	"github.com/agentready/agentready/fleet"
)

func (c *command) status(ctx context.Context, args []string) (int, error) {
	if err := c.open(ctx, args); err != nil {
		return 0, err
	}
	_, err := c.describe(ctx)
	return exitOK, err
}

// describe writes the run's counts, and then each site that could not be scanned.
func (c *command) describe(ctx context.Context) (fleet.Status, error) {
	s, err := c.fleet.Status(ctx, c.run)
	if err != nil {
		return s, err
	}
	state := "not done"
	if s.Done() {
		state = "done"
	}
	if s.Suite != "" {
		state += ", suite " + s.Suite
	}
	if _, err := fmt.Fprintf(c.out, "%s: %s\nsites     %d\nreported  %d\nscanning  %d\nwaiting   %d\nfailed    %d\n",
		c.run, state, s.Sites, s.Reported, s.Scanning, s.Waiting, s.Failed); err != nil {
		return s, err
	}
	for failure, err := range c.fleet.Failures(ctx, c.run) {
		if err == nil {
			_, err = fmt.Fprintf(c.out, "could not scan %s: %s\n", failure.Site, failure.Reason)
		}
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

func (c *command) export(ctx context.Context, args []string) (int, error) {
	if err := c.open(ctx, args); err != nil {
		return 0, err
	}
	reports, err := c.fleet.Export(ctx, c.run, c.out)
	if err != nil {
		return 0, err
	}
	s, err := c.fleet.Status(ctx, c.run)
	if err == nil && reports < s.Sites {
		c.warn("only %d of the run's %d sites have a report; see agentready-fleet status", reports, s.Sites)
	}
	return exitOK, err
}
