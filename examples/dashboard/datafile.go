package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/agentready/agentready/report"
)

var errLocked = errors.New("a scan is writing to the data file; try again when it has ended")

// A dataFile is a file of reports that other programs may add to or replace.
type dataFile struct {
	path    string
	seen    fs.FileInfo // as it was last read, or nil
	decoder decoder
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
	return f.decoder.decode(f.path, data)
}

// append adds r on a line of its own, under the lock that "agentready scan
// --output" holds: that scan would write over a report added behind its back.
func (f *dataFile) append(r *report.Report) (err error) {
	file, err := os.OpenFile(f.path, os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if !lock(file) {
		return errLocked
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	if isUTF16(data) {
		return fmt.Errorf("%s is in UTF-16, and cannot be added to; convert it with agentready render --format json --output", f.path)
	}
	if _, err := f.decoder.decode(f.path, data); err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	f.seen = nil

	// A torn line goes, as the command could not read a file with one in the middle.
	whole := withoutTornEnd(data)
	var line bytes.Buffer
	if len(whole) > 0 && !bytes.HasSuffix(whole, []byte("\n")) {
		line.WriteByte('\n')
	}
	if err := render(&line, report.JSON, report.WriterOptions{}, r); err != nil {
		return err
	}
	if err := file.Truncate(int64(len(whole))); err != nil {
		return err
	}
	if _, err := file.WriteAt(line.Bytes(), int64(len(whole))); err != nil {
		return err
	}
	return file.Sync()
}
