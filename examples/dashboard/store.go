package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/agentready/agentready/report"
)

// A store holds every report in memory, and follows its file if it has one. A
// larger service would keep each report's JSON in a database, by site and time.
type store struct {
	mu   sync.Mutex
	file *dataFile // nil in the demo
	contents
	shown *snapshot // of contents, or nil if they have changed
}

// A snapshot is what the pages show. It never changes, so requests share it.
type snapshot struct {
	scans   []scan // by ID
	sites   map[string]*history
	files   []scan // reports of local files, which are no sites
	notices []string
}

// openStore refuses a path that can be neither read nor created, and a file of
// something else. A damaged or missing file only gives a notice.
func openStore(path string) (*store, error) {
	s := &store{file: &dataFile{path: path}}
	err := s.reload()
	if errors.Is(err, fs.ErrNotExist) {
		_, err = os.Stat(filepath.Dir(path))
	}
	if err != nil {
		return nil, fmt.Errorf("-data %s: %w", path, err)
	}
	return s, nil
}

// current returns all the reports, with any that another program has just written.
func (s *store) current() *snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file != nil && s.file.changed() {
		_ = s.reload() // the page has its notice
	}
	if s.shown == nil {
		s.shown = snapshotOf(s.contents)
	}
	return s.shown
}

func (s *store) reload() error {
	c, err := s.file.read()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		c.notices = []string{s.file.path + " does not exist. Check the path, or add a site to create it."}
	case err != nil:
		c.notices = []string{fmt.Sprintf("%s cannot be read: %v", s.file.path, err)}
	}
	s.contents, s.shown = c, nil
	return err
}

func (s *store) knows(site string) bool { return s.current().sites[site] != nil }

func (s *store) add(r *report.Report) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file != nil {
		return s.file.append(r)
	}
	s.reports, s.shown = append(s.reports, r), nil
	return nil
}

func snapshotOf(c contents) *snapshot {
	now := &snapshot{sites: map[string]*history{}, notices: c.notices}
	bySite := map[string][]scan{}
	for id, r := range c.reports {
		s := scan{id, r}
		now.scans = append(now.scans, s)
		if s.isOfSite() {
			bySite[s.Site()] = append(bySite[s.Site()], s)
		} else {
			now.files = append(now.files, s)
		}
	}
	for site, scans := range bySite {
		now.sites[site] = historyOf(scans)
	}
	return now
}
