package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"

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

func diff(ctx context.Context, c console, flags flagSet, args []string) (int, error) {
	var out output
	out.register(flags, "text (default), json or markdown")
	names, err := flags.parse(c, args)
	if err != nil {
		return 0, err
	}
	if len(names) != 2 {
		return 0, flags.misused("two files of reports are needed")
	}
	c.limitHeap(heapOfOne)
	var sides [2]*archive
	for i, name := range names {
		if sides[i], err = openArchive(ctx, c, name); err != nil {
			return 0, err
		}
		defer sides[i].close()
	}
	var v verdict
	w, opts, err := out.open(c, names...)
	if err == nil {
		v, err = compare(ctx, w, report.Format(out.format), opts, sides[0], sides[1])
	}
	if err := out.close(err); err != nil {
		return 0, err
	}
	return v.conclude(c), nil
}

func compare(ctx context.Context, w io.Writer, format report.Format, opts report.WriterOptions, older, newer *archive) (v verdict, err error) {
	diffs, err := report.NewDiffWriter(w, format, opts)
	if err != nil {
		return v, fmt.Errorf("--format: %w", err)
	}
	for oldSite, newSite := range pairs(older, newer) {
		if err := ctx.Err(); err != nil {
			return v, err
		}
		before, err := older.report(oldSite)
		if err != nil {
			return v, err
		}
		after, err := newer.report(newSite)
		if err != nil {
			return v, err
		}
		d := report.Compare(before, after)
		if d.Regressed() {
			v.close(newSite, "it regressed")
		}
		v.unassessed = v.unassessed || after == nil || after.Incomplete
		if err := diffs.Write(d); err != nil {
			return v, err
		}
	}
	return v, diffs.Close()
}

// pairs yields the sites to compare. Two files of one site each are compared
// even if the sites differ, as a preview and production do.
func pairs(older, newer *archive) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		if len(older.sites) == 1 && len(newer.sites) == 1 {
			yield(older.sites[0], newer.sites[0])
			return
		}
		for _, site := range older.sites {
			if !yield(site, site) {
				return
			}
		}
		for _, site := range newer.sites {
			if _, paired := older.last[site]; !paired && !yield(site, site) {
				return
			}
		}
	}
}
