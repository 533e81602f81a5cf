package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/agentready/agentready"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	"github.com/agentready/agentready/report"
)

type validateCommand struct {
	*setup
	root, stdinName string
	affected        bool
	judged, unread  int // files that got a report, and that got none
}

func validate(ctx context.Context, c console, flags flagSet, args []string) (int, error) {
	v := &validateCommand{setup: newSetup(c, flags)}
	v.flags.registerForOne(flags.FlagSet)
	registerRoot(flags, &v.root)
	flags.BoolVar(&v.affected, "affected", false, "also validate the agents under the root that lead to these files")
	flags.StringVar(&v.stdinName, "stdin-name", "", "let standard input stand for the file at `PATH`")
	paths, err := flags.between(c, args, 1, len(args), "no file to validate")
	if err != nil {
		return 0, err
	}

	if v.stdinName != "" && !slices.Contains(paths, "-") {
		return 0, errors.New("--stdin-name needs - among the files")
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

func registerRoot(flags flagSet, root *string) {
	flags.StringVar(root, "root", "", "let references reach all of `DIR` (default: the working folder, or a file's own if it lies elsewhere)")
}

func (v *validateCommand) run(ctx context.Context, paths []string) error {
	scanner, err := v.scanner(nil)
	if err != nil {
		return err
	}
	folders, err := v.gather(ctx, scanner, paths)
	if err != nil {
		return err
	}
	w, err := v.output.writer(v.console, v.inputs(paths...)...)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		// A sub-agent is left to the report of its first parent.
		for ctx, name := range agentformat.Pending(ctx, folder.fsys, folder.names) {
			if err := v.judge(ctx, scanner, folder.file(name), w); err != nil {
				return err
			}
		}
	}
	if ctx.Err() != nil || v.judged == 0 {
		return ctx.Err()
	}
	return w.Close()
}

func (v *validateCommand) judge(ctx context.Context, scanner *agentready.Scanner, file agentready.File, w *report.Writer) error {
	r, err := scanner.Validate(ctx, file)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil: // the other files are still worth their reports
		v.warn("%v", err)
		v.unread++
		return nil
	}
	v.judged++
	if err := v.gate.add(r); err != nil {
		return err
	}
	return w.Write(r)
}
