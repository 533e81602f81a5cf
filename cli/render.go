package cli

import (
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
	for i := 0; err == nil && i < len(names); i++ {
		err = copyReports(ctx, c, w, names[i])
	}
	if err == nil {
		err = w.Close()
	}
	return exitHeld, out.close(err)
}

func copyReports(ctx context.Context, c console, w *report.Writer, name string) error {
	in, err := c.open(ctx, name)
	if err != nil {
		return err
	}
	defer in.Close()
	switch count, err := w.Copy(in); {
	case err != nil:
		return fmt.Errorf("%s: %w", label(name), err)
	case count == 0:
		return noReports(name)
	}
	return nil
}
