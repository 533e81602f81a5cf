package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/agentready/agentready/report"
)

// A store holds every report in memory. A larger service would keep each one's
// JSON in a database, by target and time.
type store struct {
	path string // of the file that new reports are appended to, or ""

	mu    sync.Mutex
	scans []scan
}

// A scan is a report and its place in the store.
type scan struct {
	ID int
	*report.Report
}

func openStore(path string) (*store, error) {
	s := &store{path: path}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for r, err := range report.Read(bytes.NewReader(data)) {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		s.scans = append(s.scans, scan{len(s.scans), r})
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, fmt.Errorf("%s is in UTF-16, and cannot be added to; convert it with agentready render --format json --output", path)
	}
	return s, nil
}

func (s *store) add(r *report.Report) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.path != "" {
		if err := appendTo(s.path, r); err != nil {
			return err
		}
	}
	s.scans = append(s.scans, scan{len(s.scans), r})
	return nil
}

func appendTo(path string, r *report.Report) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(render(f, report.JSON, r), f.Close())
}

func (s *store) get(id int) (scan, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id < 0 || id >= len(s.scans) {
		return scan{}, false
	}
	return s.scans[id], true
}

// histories returns the scans of each target, oldest first.
func (s *store) histories() map[string]history {
	s.mu.Lock()
	defer s.mu.Unlock()
	byTarget := map[string]history{}
	for _, scan := range s.scans {
		byTarget[scan.Target] = append(byTarget[scan.Target], scan)
	}
	for _, h := range byTarget {
		slices.SortStableFunc(h, func(a, b scan) int { return a.StartedAt.Compare(b.StartedAt) })
	}
	return byTarget
}
