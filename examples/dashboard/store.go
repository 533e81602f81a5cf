package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentready/agentready/report"
)

// A store follows a file of reports, which other programs may add to or replace.
// It holds a summary of each site, and reads a report when a page needs it.
type store struct {
	file dataFile

	mu    sync.Mutex
	seen  fs.FileInfo // as the file was last read, or nil
	shown *snapshot
}

// A snapshot is what the pages show. It never changes, so requests share it.
type snapshot struct {
	*report.Archive
	histories map[string]*report.History
	overview  func() (*overview, error) // worked out when a page first asks
	notice    string
	unusable  error // the file is something else than reports
}

// openStore refuses a path that can be neither read nor created, and a file of
// something else. A damaged or missing file only gives a notice.
func openStore(path string) (*store, error) {
	s := &store{file: dataFile(path), shown: new(snapshot)}
	_, err := os.Stat(filepath.Dir(path))
	if err = cmp.Or(err, s.current().unusable); err != nil {
		return nil, fmt.Errorf("-data %s: %w", path, err)
	}
	return s, nil
}

// current returns all the reports, with any that another program has just written.
func (s *store) current() *snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	info, err := os.Stat(string(s.file)) // first, so that a write during the read counts as a change
	same := err == nil && s.seen != nil && os.SameFile(s.seen, info)
	if same && info.Size() == s.seen.Size() && info.ModTime().Equal(s.seen.ModTime()) {
		return s.shown
	}
	earlier, now := s.shown.Archive, &snapshot{Archive: new(report.Archive)}
	if !same || info.Size() <= s.seen.Size() {
		earlier = nil
	}
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a file")
	} else if err == nil {
		var unread error
		now.Archive, err = report.Index(s.file, earlier)
		now.histories, unread = now.Histories(s.shown.histories)
		err = cmp.Or(err, unread)
	}
	switch {
	case err == nil:
	case errors.Is(err, fs.ErrNotExist):
		now.notice = fmt.Sprintf("%s does not exist. Check the path, or add a site to create it.", s.file)
	case len(now.Entries) > 0 || errors.Is(err, io.ErrUnexpectedEOF):
		now.notice = fmt.Sprintf("%s is damaged at %v. Its whole reports are shown.", s.file, err)
	default:
		now.notice, now.unusable = fmt.Sprintf("%s cannot be read: %v", s.file, err), err
	}
	now.overview = sync.OnceValues(now.survey)
	s.seen, s.shown = info, now
	return now
}

// A dataFile is open only while it is read, so that it can be replaced on any system.
type dataFile string

func (f dataFile) ReadAt(p []byte, offset int64) (int, error) {
	file, err := os.Open(string(f))
	if err != nil {
		return 0, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	return file.ReadAt(p, offset)
}

var errLocked = errors.New("a scan is writing to the data file; try again when it has ended")

// appending keeps this program's own writers from finding the lock taken.
var appending sync.Mutex

// add appends r on a line of its own, under the lock that "agentready scan
// --output" holds: that scan would write over a report added behind its back.
// "scan >> file" takes no lock, so the line goes to the end in one write.
func (s *store) add(r *report.Report) (err error) {
	appending.Lock()
	defer appending.Unlock()
	path := string(s.file)
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	lock := flock.New(path)
	if runtime.GOOS == "windows" { // as the command does
		lock = flock.New(path + ":lock")
	}
	defer lock.Close() //nolint:errcheck // the lock ends either way
	if locked, unlockable := lock.TryLock(); !locked && unlockable == nil {
		return errLocked
	}
	now, first := s.current(), []byte{0}
	if _, _ = file.ReadAt(first, 0); first[0] >= 0xfe { // an empty file is in no encoding
		return fmt.Errorf("%s is in UTF-16, and cannot be added to; convert it with agentready render --format json --output", path)
	} else if now.unusable != nil {
		return fmt.Errorf("%s: %w", path, now.unusable)
	}
	var line bytes.Buffer
	if open, err := dropTornEnd(file, now.End()); err != nil {
		return err
	} else if open {
		line.WriteByte('\n')
	}
	if err := render(&line, report.JSON, report.WriterOptions{}, r); err != nil {
		return err
	}
	_, err = file.Write(line.Bytes())
	return cmp.Or(err, file.Sync())
}

// dropTornEnd cuts off a last line that is only the start of a report, which the
// command would complain of ever after. End is that of the last whole report. It
// reports whether the file is left in the middle of a line.
func dropTornEnd(file *os.File, end int64) (open bool, err error) {
	tail, err := io.ReadAll(io.NewSectionReader(file, end, 1<<62))
	open = (end > 0 || len(tail) > 0) && !bytes.HasSuffix(tail, []byte("\n"))
	start := bytes.LastIndexByte(bytes.TrimRight(tail, " \t\r\n"), '\n') + 1
	last, damage := report.Index(bytes.NewReader(tail[start:]), nil)
	if err != nil || start == 0 && end > 0 || len(last.Entries) > 0 || !errors.Is(damage, io.ErrUnexpectedEOF) {
		return open, err
	}
	time.Sleep(200 * time.Millisecond) // a line that is being written looks torn too
	if now, err := file.Stat(); err != nil || now.Size() != end+int64(len(tail)) {
		return open, err
	}
	return false, os.Truncate(file.Name(), end+int64(start))
}
