package cli

import (
	"context"
	"slices"

	"github.com/agentready/agentready"
)

type validateCommand struct {
	*setup
	root   string
	unread int // files that got no report
}

func validate(ctx context.Context, c console, flags flagSet, args []string) (int, error) {
	v := &validateCommand{setup: newSetup(c, flags)}
	v.flags.registerForOne(flags.FlagSet)
	flags.StringVar(&v.root, "root", "", "let references reach all of `DIR` (default: the working folder, or a file's own if it lies elsewhere)")
	paths, err := flags.parse(c, args)
	if err != nil {
		return 0, err
	}
	if len(paths) == 0 {
		return 0, flags.misused("no file to validate")
	}
	c.limitHeap(heapOfOne)
	if err = v.load(ctx, flags); err == nil {
		err = v.run(ctx, paths)
	}
	status, err := v.finish(err)
	if v.unread > 0 {
		status = exitUsage
	}
	return status, err
}

func (v *validateCommand) run(ctx context.Context, paths []string) error {
	scanner, err := v.scanner(nil)
	if err != nil {
		return err
	}
	var files []agentready.File
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			continue
		}
		found, err := v.find(ctx, scanner, path)
		if err != nil {
			return err
		}
		files = append(files, found...)
	}
	w, err := v.output.writer(v.console, v.inputs(paths...)...)
	if err != nil {
		return err
	}
	for _, file := range files {
		r, err := scanner.Validate(ctx, file)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil { // the other files are still worth their reports
			v.warn("%v", err)
			v.unread++
			continue
		}
		if err := v.gate.add(r); err != nil {
			return err
		}
		if err := w.Write(r); err != nil {
			return err
		}
	}
	if v.unread == len(files) {
		return nil
	}
	return w.Close()
}
