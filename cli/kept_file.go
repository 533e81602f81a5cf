package cli

import (
	"runtime"

	"github.com/gofrs/flock"

	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// A keptFile keeps its old contents until there is something to write, so a
// failed start destroys nothing. Then it keeps only the first keep bytes. One
// run at a time may have it open.
type keptFile struct {
	file                      *os.File
	lock                      *flock.Flock
	keep                      int64
	regular, created, started bool
	last                      func() error // what close does with the file, or nil
}

func openKept(path string, mode os.FileMode) (*keptFile, error) {
	_, missing := os.Lstat(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, mode)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	f := &keptFile{file: file, regular: info.Mode().IsRegular(), created: missing != nil && info.Size() == 0}
	if f.lock = flock.New(path); runtime.GOOS == "windows" { // where a lock keeps out every other handle, so it goes on a side stream
		f.lock = flock.New(path + ":lock")
	}
	if !f.regular {
		return f, nil
	}
	locked, unlockable := f.lock.TryLock() // where files cannot be locked, the run goes on without
	// A run that wrote nothing may have removed the file just before its lock ended.
	if now, err := os.Stat(path); !locked && unlockable == nil || err != nil || !os.SameFile(info, now) {
		return nil, errors.Join(fmt.Errorf("another run is writing to %s; wait for it, or choose another file", path), f.release())
	}
	return f, nil
}

func (f *keptFile) release() error { return errors.Join(f.file.Close(), f.lock.Close()) }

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

// read gives use what the file holds.
func (f *keptFile) read(use func(in *os.File) error) error {
	in, err := os.Open(f.file.Name())
	if err != nil {
		return err
	}
	return cmp.Or(use(in), in.Close())
}

// eachLine visits the lines of the file, each with its line end if it has one.
func (f *keptFile) eachLine(ctx context.Context, visit func(number int, line []byte) error) error {
	return f.read(func(in *os.File) error {
		lines := interruptible(ctx, in)
		for number := 1; ; number++ {
			line, err := lines.ReadBytes('\n')
			if errors.Is(err, io.EOF) && len(line) == 0 {
				return nil
			} else if err == nil || errors.Is(err, io.EOF) {
				err = visit(number, line)
			}
			if err != nil {
				return err
			}
		}
	})
}

// filter leaves only the lines that keep chooses, once the file is closed. It
// works on a copy, so a crash loses none.
func (f *keptFile) filter(keep func(number int, line []byte) (bool, error)) error {
	path, err := resolve(f.file.Name())
	info, statErr := f.file.Stat()
	if err := cmp.Or(err, statErr); err != nil {
		return err
	}
	out, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	err = f.eachLine(context.Background(), func(number int, line []byte) error {
		kept, err := keep(number, line)
		if kept && err == nil {
			_, err = out.Write(line)
		}
		return err
	})
	if err := cmp.Or(err, out.Chmod(info.Mode()), out.Sync(), out.Close()); err != nil {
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
		return errors.Join(f.release(), f.last())
	}
	return f.release()
}
