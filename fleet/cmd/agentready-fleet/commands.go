package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/agentready/agentready/fleet"
	"github.com/agentready/agentready/sitelist"
)

func (c *command) enqueue(ctx context.Context) error {
	opts := sitelist.Options{KeepPaths: c.keepPaths, Merged: func(first, second string) {
		c.warn("%s and %s count as one site; add --keep-paths to scan each", first, second)
	}}
	if c.input == "" {
		return errors.New("name the list with --input")
	}
	list, name := c.in, "standard input"
	if c.input != "-" {
		file, err := os.Open(c.input)
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // it is only read
		list, name = file, c.input
	}

	var listed, badLines int
	var readErr error
	added, err := c.fleet.Enqueue(ctx, c.run, func(yield func(string) bool) {
		for site, err := range sitelist.Read(interruptible(ctx, list), opts) {
			switch _, badLine := errors.AsType[*sitelist.LineError](err); {
			case badLine:
				badLines++
				c.warn("%s, %v", name, err)
			case err != nil:
				readErr = fmt.Errorf("reading %s: %w", name, err)
			default:
				if listed++; !yield(site) {
					return
				}
			}
		}
	})
	if err = errors.Join(err, readErr); err != nil {
		if added > 0 {
			c.warn("stopped after adding %d; enqueue the list again for the rest", added)
		}
		return err
	}
	if listed == 0 {
		return fmt.Errorf("%s names no site", name)
	}
	_, err = fmt.Fprintf(c.out, "%s: %d added, %d already there\n", c.run, added, listed-added)
	if badLines > 0 {
		return cmp.Or(err, errUnfinished)
	}
	return err
}

func (c *command) retry(ctx context.Context) error {
	queued, err := c.fleet.Retry(ctx, c.run)
	if err == nil {
		_, err = fmt.Fprintf(c.out, "%s: %d queued again\n", c.run, queued)
	}
	return err
}

// interruptible returns a reader of r that ends with ctx, even if r is blocked.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	out, in := io.Pipe()
	context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	return out
}

// heapLimit is the soft limit that "agentready scan" sets for a list.
const heapLimit = 800 << 20

func (c *command) work(ctx context.Context) error {
	var settings []string
	for _, name := range []string{"allow-private", "offline", "user-agent"} {
		settings = append(settings, fmt.Sprintf("--%s=%s", name, c.flags.Lookup(name).Value))
	}
	scanner, err := c.scan.Scanner()
	if err != nil {
		return err
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(heapLimit)
	}
	err = c.fleet.Work(ctx, c.run, scanner, fleet.WorkOptions{
		Concurrency: c.scan.Concurrency, Timeout: c.scan.Timeout, Settings: settings, TrustNetwork: c.trustNetwork, UntilDone: c.untilDone,
		Logger: slog.New(slog.NewTextHandler(c.err, &slog.HandlerOptions{Level: slog.LevelWarn})),
	})
	switch {
	case ctx.Err() != nil && !c.untilDone: // a signal is its only end
		return nil
	case errors.Is(err, fleet.ErrCutOff):
		return fmt.Errorf("%w; if they are all down, add --trust-network", err)
	case err != nil:
		return err
	}
	status, err := c.describe(ctx)
	if status.Failed > 0 {
		return cmp.Or(err, errUnfinished)
	}
	return err
}

func (c *command) status(ctx context.Context) error {
	_, err := c.describe(ctx)
	return err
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

func (c *command) export(ctx context.Context) error {
	reports, err := c.fleet.Export(ctx, c.run, c.out)
	if err != nil {
		return err
	}
	s, err := c.fleet.Status(ctx, c.run)
	if err == nil && reports < s.Sites {
		c.warn("only %d of the run's %d sites have a report; see agentready-fleet status", reports, s.Sites)
	}
	return err
}
