package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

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

var errLocked = errors.New("a scan is writing to the data file; try again when it has ended")

// A dataFile is a file of reports that other programs may add to or replace.
type dataFile struct {
	path  string
	seen  fs.FileInfo // as it was last read, or nil
	start prefix
}

// A prefix is the start of a file, which is not decoded again while it stays the same.
type prefix struct {
	size    int
	sum     [sha256.Size]byte
	reports []*report.Report
	damage  error
}

// contents are the whole reports of a data file, and notices of the rest.
type contents struct {
	reports []*report.Report
	notices []string
}

// changed reports whether read may return something else than it last did.
func (f *dataFile) changed() bool {
	now, err := os.Stat(f.path)
	return err != nil || f.seen == nil ||
		!os.SameFile(f.seen, now) || now.Size() != f.seen.Size() || !now.ModTime().Equal(f.seen.ModTime())
}

func (f *dataFile) read() (contents, error) {
	f.seen = nil
	info, err := os.Stat(f.path) // first, so that a write during the read counts as a change
	if err != nil {
		return contents{}, err
	}
	if !info.Mode().IsRegular() {
		return contents{}, errors.New("it is not a file")
	}
	data, err := os.ReadFile(f.path)
	if err != nil {
		return contents{}, err
	}
	f.seen = info
	return f.decode(data)
}

// decode returns an error only if data is something else than reports.
func (f *dataFile) decode(data []byte) (contents, error) {
	p := f.start
	if p.size > len(data) || sha256.Sum256(data[:p.size]) != p.sum {
		p = prefix{}
	}
	blank := bytes.Repeat([]byte("\n"), bytes.Count(data[:p.size], []byte("\n"))) // so that an error names the right line
	more, err := readAll(append(blank, data[p.size:]...))
	p = prefix{len(data), sha256.Sum256(data), slices.Concat(p.reports, more), cmp.Or(p.damage, err)}
	if last := data[lastLine(data):]; bytes.HasPrefix(last, []byte(opening)) && json.Valid(last) {
		f.start = p
	}
	switch {
	case p.damage == nil:
		return contents{reports: p.reports}, nil
	case len(p.reports) == 0 && !errors.Is(p.damage, io.ErrUnexpectedEOF):
		return contents{}, p.damage
	}
	return contents{p.reports, []string{fmt.Sprintf("%s is damaged at %v. Its whole reports are shown.", f.path, p.damage)}}, nil
}

func readAll(data []byte) (reports []*report.Report, err error) {
	for r, err := range report.Read(bytes.NewReader(data)) {
		if err != nil {
			return reports, err
		}
		reports = append(reports, r)
	}
	return reports, nil
}

// opening is how each line that the command writes starts.
const opening = `{"format_version":`

// lastLine returns the offset of the last line that is not blank.
func lastLine(data []byte) int {
	return bytes.LastIndexByte(bytes.TrimRight(data, " \t\r\n"), '\n') + 1
}

// append adds r on a line of its own, under the lock that "agentready scan
// --output" holds: that scan would write over a report added behind its back.
// "scan >> file" takes no lock, so the line goes to the end in one write.
func (f *dataFile) append(r *report.Report) (err error) {
	file, err := os.OpenFile(f.path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	lock := flock.New(f.path)
	if runtime.GOOS == "windows" { // as the command does
		lock = flock.New(f.path + ":lock")
	}
	defer lock.Close() //nolint:errcheck // the lock ends either way
	if locked, unlockable := lock.TryLock(); !locked && unlockable == nil {
		return errLocked
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return fmt.Errorf("%s is in UTF-16, and cannot be added to; convert it with agentready render --format json --output", f.path)
	}
	if _, err := f.decode(data); err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	f.seen = nil
	if data, err = f.dropTornEnd(data); err != nil {
		return err
	}
	var line bytes.Buffer
	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		line.WriteByte('\n')
	}
	if err := render(&line, report.JSON, report.WriterOptions{}, r); err != nil {
		return err
	}
	_, err = file.Write(line.Bytes())
	return cmp.Or(err, file.Sync())
}

// dropTornEnd cuts off a last line that is only the start of a report, which the
// command would complain of ever after, and returns what is left of data.
func (f *dataFile) dropTornEnd(data []byte) ([]byte, error) {
	start := lastLine(data)
	last := data[start:]
	if reports, err := readAll(last); len(reports) > 0 || !errors.Is(err, io.ErrUnexpectedEOF) {
		return data, nil
	}
	time.Sleep(200 * time.Millisecond) // a line that is being written looks torn too
	if now, err := os.Stat(f.path); err != nil || now.Size() != int64(len(data)) {
		return data, err
	}
	return data[:start], os.Truncate(f.path, int64(start))
}
