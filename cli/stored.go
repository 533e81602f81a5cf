package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"os"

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
		if a.index, err = report.Index(untilDone{ctx, a.file}, nil); err != nil {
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

// untilDone reads a file until its context ends.
type untilDone struct {
	ctx  context.Context
	file *os.File
}

func (u untilDone) ReadAt(p []byte, offset int64) (int, error) {
	if err := u.ctx.Err(); err != nil {
		return 0, err
	}
	return u.file.ReadAt(p, offset)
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
