package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"

	"github.com/agentready/agentready/fix"
	"github.com/agentready/agentready/report"
)

// An output is where results go, and in what format.
type output struct {
	format  string
	path    string
	options report.WriterOptions

	file *keptFile
}

func (o *output) register(flags flagSet, formats string) {
	flags.StringVar(&o.format, "format", "text", "write format `F`: "+formats)
	flags.StringVar(&o.path, "output", "", "write to `FILE`, not to standard output")
	flags.BoolVar(&o.options.Verbose, "verbose", false, "show info findings in full")
}

// registerForReports is register for a command that writes reports.
func (o *output) registerForReports(flags flagSet) {
	o.register(flags, "text (default), json, sarif, markdown, html, csv, line or badge")
	o.options.Mendable = fix.MayMend
	flags.BoolVar(&o.options.Summary, "summary", false, "write only the summary of all the reports")
}

// open returns the destination. What a file holds is kept until the first write.
// Inputs are the files being read, which must not be overwritten.
func (o *output) open(c console, inputs ...string) (io.Writer, report.WriterOptions, error) {
	opts := o.options
	if o.path == "" || o.path == "-" {
		opts.Color = isTerminal(c.out) && os.Getenv("NO_COLOR") == ""
		return c.out, opts, nil
	}
	old, err := os.Stat(o.path)
	for _, input := range inputs {
		if info, statErr := os.Stat(input); err == nil && statErr == nil && os.SameFile(old, info) {
			return nil, opts, fmt.Errorf("--output %s would overwrite the input", o.path)
		}
	}
	o.file, err = openKept(o.path, 0o666)
	return o.file, opts, err
}

// writer is open, with a report writer on top.
func (o *output) writer(c console, inputs ...string) (*report.Writer, error) {
	if _, err := report.NewWriter(io.Discard, report.Format(o.format), o.options); err != nil {
		return nil, fmt.Errorf("--format: %w", err)
	}
	w, opts, err := o.open(c, inputs...)
	if err != nil {
		return nil, err
	}
	return report.NewWriter(w, report.Format(o.format), opts)
}

// close closes the file, if there is one, and returns the first of err and its own.
func (o *output) close(err error) error {
	if o.file == nil {
		return err
	}
	return cmp.Or(err, o.file.close())
}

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
