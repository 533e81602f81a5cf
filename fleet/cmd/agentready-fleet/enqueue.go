package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/agentready/agentready/sitelist"
)

func (c *command) enqueue(ctx context.Context, args []string) (int, error) {
	opts := sitelist.Options{Merged: func(first, second string) {
		c.warn("%s and %s count as one site; add --keep-paths to scan each", first, second)
	}}
	input := c.flags.String("input", "", "read the sites from `FILE`, or - for standard input")
	c.flags.BoolVar(&opts.KeepPaths, "keep-paths", false, "scan each listed URL under its path, not its whole origin")
	if err := c.open(ctx, args); err != nil {
		return 0, err
	}
	if *input == "" {
		return 0, errors.New("name the list with --input")
	}
	list, name := c.in, "standard input"
	if *input != "-" {
		file, err := os.Open(*input)
		if err != nil {
			return 0, err
		}
		defer file.Close() //nolint:errcheck // it is only read
		list, name = file, *input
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
		return 0, err
	}
	if listed == 0 {
		return 0, fmt.Errorf("%s names no site", name)
	}
	_, err = fmt.Fprintf(c.out, "%s: %d added, %d already there\n", c.run, added, listed-added)
	if badLines > 0 {
		return exitUnfinished, err
	}
	return exitOK, err
}

func (c *command) retry(ctx context.Context, args []string) (int, error) {
	if err := c.open(ctx, args); err != nil {
		return 0, err
	}
	queued, err := c.fleet.Retry(ctx, c.run)
	if err == nil {
		_, err = fmt.Fprintf(c.out, "%s: %d queued again\n", c.run, queued)
	}
	return exitOK, err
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
