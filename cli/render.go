package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/agentready/agentready/report"
)

func render(ctx context.Context, c console, flags flagSet, args []string) (int, error) {
	var out output
	out.registerForReports(flags)
	out.options.Repository = &report.Repository{Rule: c.ruleHelp}
	names, err := flags.parse(c, args)
	if err != nil {
		return 0, err
	}
	if len(names) == 0 {
		return 0, flags.misused("no file of reports")
	}
	w, err := out.writer(c, names...)
	if err != nil {
		return 0, out.close(err)
	}
	shown := 0
	var faults []error
	for _, name := range names {
		count, err := copyReports(ctx, c, w, name)
		shown, faults = shown+count, append(faults, err)
	}
	if shown > 0 { // the whole reports of a damaged file are still worth a finished page
		faults = append(faults, w.Close())
	}
	return exitHeld, out.close(cmp.Or(faults...))
}

func copyReports(ctx context.Context, c console, w *report.Writer, name string) (int, error) {
	in, err := c.open(ctx, name)
	if err != nil {
		return 0, err
	}
	defer in.Close()
	count, err := w.Copy(in)
	switch {
	case err != nil:
		return count, fmt.Errorf("%s: %w", label(name), err)
	case count == 0:
		return 0, noReports(name)
	}
	return count, nil
}
