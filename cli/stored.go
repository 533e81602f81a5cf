package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/agentready/agentready/report"
)

func render(ctx context.Context, c console, flags flagSet, args []string) (int, error) {
	var out output
	out.registerForReports(flags)
	out.options.Repository = &report.Repository{Rule: c.ruleHelp}
	names, err := flags.between(c, args, 1, len(args), "no file of reports")
	if err != nil {
		return 0, err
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
	names, err := flags.between(c, args, 2, 2, "two files of reports are needed")
	if err != nil {
		return 0, err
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
	for _, pair := range pairs(older, newer) {
		if err := ctx.Err(); err != nil {
			return v, err
		}
		before, err := older.report(pair.older)
		if err != nil {
			return v, err
		}
		after, err := newer.report(pair.newer)
		if err != nil {
			return v, err
		}
		d := report.Compare(before, after)
		if d.Regressed() {
			v.close(pair.newer, "it regressed")
		}
		v.unassessed = v.unassessed || after == nil || after.Incomplete
		if err := diffs.Write(d); err != nil {
			return v, err
		}
	}
	return v, diffs.Close()
}

// pairs returns the sites to compare. Two files of one site each are compared
// even if the sites differ, as a preview and production do.
func pairs(older, newer *archive) (all []sitePair) {
	if len(older.sites) == 1 && len(newer.sites) == 1 {
		return []sitePair{{older.sites[0], newer.sites[0]}}
	}
	for i, site := range slices.Concat(older.sites, newer.sites) {
		if _, paired := older.last[site]; i < len(older.sites) || !paired {
			all = append(all, sitePair{site, site})
		}
	}
	return all
}

type sitePair struct{ older, newer string }

// An archive gives the last stored report of each site in a file, and holds in
// memory only where they lie.
type archive struct {
	name      string
	file      *os.File
	temporary bool
	index     *report.Archive
	sites     []string // in the order first met
	last      map[string]report.Entry
}

func openArchive(ctx context.Context, c console, name string) (*archive, error) {
	a := &archive{name: label(name), last: map[string]report.Entry{}}
	err := a.open(ctx, c, name)
	if err == nil {
		file := a.file // closing it ends an indexing that is left behind
		if a.index, err = await(ctx, func() (*report.Archive, error) { return report.Index(file, nil) }); err != nil {
			err = fmt.Errorf("%s: %w", a.name, err)
		} else if len(a.index.Entries) == 0 {
			err = noReports(name)
		}
	}
	if err != nil {
		a.close()
		return nil, err
	}
	for _, e := range a.index.Entries {
		if _, known := a.last[e.Site]; !known {
			a.sites = append(a.sites, e.Site)
		}
		a.last[e.Site] = e
	}
	return a, nil
}

func noReports(name string) error {
	return fmt.Errorf("%s holds no report; store one with scan --format json", label(name))
}

// open takes a file where it lies. A pipe, and a file in UTF-16, is copied to a temporary one.
func (a *archive) open(ctx context.Context, c console, name string) error {
	in, err := c.open(ctx, name)
	if err != nil {
		return err
	}
	defer in.Close()
	text := bufio.NewReader(in)
	if first, err := text.Peek(1); err == nil && first[0] < 0xfe && name != "-" && isRegular(name) {
		a.file, err = os.Open(name)
		return err
	}
	if a.file, err = os.CreateTemp("", "agentready-*.jsonl"); err != nil {
		return fmt.Errorf("keeping a copy of %s: %w", a.name, err)
	}
	// Where an open file can lose its name, not even a crash leaves it behind.
	a.temporary = os.Remove(a.file.Name()) != nil
	w, _ := report.NewWriter(a.file, report.JSON, report.WriterOptions{}) // the format is known
	if _, err := w.Copy(text); err != nil {
		return fmt.Errorf("%s: %w", a.name, err)
	}
	return nil
}

// report returns the report of a site, or nil if there is none.
func (a *archive) report(site string) (*report.Report, error) {
	e, ok := a.last[site]
	if !ok {
		return nil, nil
	}
	r, err := a.index.WithoutRequests(e)
	if err != nil {
		return nil, fmt.Errorf("%s: %s: %w", a.name, site, err)
	}
	return r, nil
}

func (a *archive) close() {
	if a == nil || a.file == nil {
		return
	}
	if _ = a.file.Close(); a.temporary { // nothing in it is to be kept
		_ = os.Remove(a.file.Name())
	}
	a.file = nil
}
