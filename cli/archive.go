package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/agentready/agentready/report"
)

// An archive gives the last stored report of each site in a file, and holds in
// memory only where they lie.
type archive struct {
	name      string
	file      *os.File
	temporary bool
	sites     []string // in the order first met
	places    map[string]place
}

type place struct {
	offset int64
	size   int
}

// openArchive indexes a file that has one report a line where it lies. Any
// other form, and a pipe, is copied to a temporary file.
func openArchive(ctx context.Context, c console, name string) (*archive, error) {
	a := &archive{name: label(name)}
	var err error
	if !isRegular(name) || !a.index(ctx, name) {
		a.close()
		err = a.spill(ctx, c, name)
	}
	if err == nil && len(a.sites) == 0 {
		err = noReports(name)
	}
	if err != nil {
		a.close()
		return nil, err
	}
	return a, nil
}

func noReports(name string) error {
	return fmt.Errorf("%s holds no report; store one with scan --format json", label(name))
}

func (a *archive) note(site string, at place) {
	if _, known := a.places[site]; !known {
		a.sites = append(a.sites, site)
	}
	a.places[site] = at
}

// index reports whether it could find a report on every line. It leaves the
// wording of any fault to spill.
func (a *archive) index(ctx context.Context, name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	a.file, a.sites, a.places = file, nil, map[string]place{}
	const longest = 16 << 20
	lines, at := bufio.NewScanner(interruptible(ctx, file)), place{}
	lines.Buffer(nil, longest)
	lines.Split(func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		if advance, line, err = bufio.ScanLines(data, atEOF); advance > 0 {
			at = place{at.offset + int64(at.size), advance}
		}
		return advance, line, err
	})
	for lines.Scan() {
		var head struct {
			Format int    `json:"format_version"`
			Target string `json:"target"`
			Base   string `json:"base"`
		}
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if json.Unmarshal(lines.Bytes(), &head) != nil || head.Format < 1 || head.Format > report.FormatVersion || head.Target == "" {
			return false
		}
		a.note((&report.Report{Target: head.Target, Base: head.Base}).Site(), at)
	}
	return lines.Err() == nil
}

func (a *archive) spill(ctx context.Context, c console, name string) error {
	in, err := c.open(ctx, name)
	if err != nil {
		return err
	}
	defer in.Close()
	if a.file, err = os.CreateTemp("", "agentready-*.jsonl"); err != nil {
		return fmt.Errorf("keeping a copy of %s: %w", a.name, err)
	}
	// Where an open file can lose its name, not even a crash leaves it behind.
	a.temporary, a.sites, a.places = os.Remove(a.file.Name()) != nil, nil, map[string]place{}
	var at place
	for r, err := range report.Read(in) {
		if err != nil {
			return fmt.Errorf("%s: %w", a.name, err)
		}
		r.Requests = nil // no comparison reads them
		stored, err := json.Marshal(r)
		if err == nil {
			_, err = a.file.Write(stored)
		}
		if err != nil {
			return fmt.Errorf("keeping a copy of %s: %w", a.name, err)
		}
		at = place{at.offset + int64(at.size), len(stored)}
		a.note(r.Site(), at)
	}
	return nil
}

// report returns the report of a site, or nil if there is none.
func (a *archive) report(site string) (*report.Report, error) {
	at, ok := a.places[site]
	if !ok {
		return nil, nil
	}
	stored, r := make([]byte, at.size), new(report.Report)
	_, err := a.file.ReadAt(stored, at.offset)
	if err == nil {
		err = r.UnmarshalJSON(stored)
	}
	if errors.Is(err, io.EOF) || err == nil && r.Site() != site {
		err = errors.New("the file changed while it was read")
	}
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
