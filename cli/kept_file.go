package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
)

// A keptFile keeps its old contents until there is something to write, so a
// failed start destroys nothing. Then it keeps only the first keep bytes. One
// run at a time may have it open.
type keptFile struct {
	file                      *os.File
	keep                      int64
	regular, created, started bool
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

// close also removes a file that this run made and did not use: under the lock
// where an open file can be removed, and otherwise after it.
func (f *keptFile) close() error {
	unused := f.created && !f.started
	if unused && os.Remove(f.file.Name()) != nil {
		return errors.Join(f.file.Close(), os.Remove(f.file.Name()))
	}
	return f.file.Close()
}
