package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"

	"github.com/agentready/agentready/report"
)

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
