package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/agentready/agentready/report"
)

// A keptFile keeps its old contents until there is something to write, so a
// failed start destroys nothing. Then it keeps only the first keep bytes. One
// run at a time may have it open.
type keptFile struct {
	file                      *os.File
	keep                      int64
	regular, created, started bool
	last                      func() error // what close does with the file, or nil
}

func openKept(path string) (*keptFile, error) {
	_, missing := os.Lstat(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	f := &keptFile{file: file, regular: info.Mode().IsRegular(), created: missing != nil && info.Size() == 0}
	if !f.regular {
		return f, nil
	}
	locked := lock(file)
	// A run that wrote nothing may have removed the file just before its lock ended.
	if now, err := os.Stat(path); !locked || err != nil || !os.SameFile(info, now) {
		return nil, errors.Join(fmt.Errorf("another run is writing to %s; wait for it, or choose another --output", path), file.Close())
	}
	return f, nil
}

func (f *keptFile) Write(p []byte) (int, error) {
	if err := f.dropRest(); err != nil {
		return 0, err
	}
	return f.file.Write(p)
}

// dropRest cuts the file after the bytes to keep, the first time.
func (f *keptFile) dropRest() error {
	if f.started || !f.regular {
		return nil
	}
	f.started = true
	_, err := f.file.Seek(f.keep, io.SeekStart)
	return cmp.Or(err, f.file.Truncate(f.keep))
}

// holdsSeveral reports whether there is a file, with more than one report.
func (f *keptFile) holdsSeveral(ctx context.Context) bool {
	if f == nil || !f.regular {
		return false
	}
	in, err := os.Open(f.file.Name())
	if err != nil {
		return false
	}
	defer in.Close() //nolint:errcheck // it is only read
	reports := 0
	for _, err := range report.Read(interruptible(ctx, in)) {
		if err == nil {
			if reports++; reports > 1 {
				return true
			}
		}
	}
	return false
}

// filter leaves only the lines that keep chooses, once the file is closed. It
// works on a copy, so a crash loses none.
func (f *keptFile) filter(keep func(number int, line []byte) (bool, error)) error {
	path, err := resolve(f.file.Name())
	if err != nil {
		return err
	}
	in, err := os.Open(path)
	if err != nil {
		return err
	}
	defer in.Close() //nolint:errcheck // it is only read
	info, err := in.Stat()
	if err != nil {
		return err
	}
	out, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, math.MaxInt)
	for number := 1; err == nil && lines.Scan(); number++ {
		var kept bool
		if kept, err = keep(number, lines.Bytes()); kept && err == nil {
			_, err = fmt.Fprintf(out, "%s\n", lines.Bytes())
		}
	}
	if err := cmp.Or(err, lines.Err(), out.Chmod(info.Mode()), out.Sync(), out.Close()); err != nil {
		return errors.Join(err, os.Remove(out.Name()))
	}
	f.last = func() error { return os.Rename(out.Name(), path) }
	return nil
}

// close also removes a file that this run made and did not use, or puts its copy
// in place: under the lock where an open file allows that, and otherwise after it.
func (f *keptFile) close() error {
	if f.created && !f.started {
		f.last = func() error { return os.Remove(f.file.Name()) }
	}
	if f.last != nil && f.last() != nil {
		return errors.Join(f.file.Close(), f.last())
	}
	return f.file.Close()
}
