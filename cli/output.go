package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/agentready/agentready/report"
)

// An output is where results go, and in what format.
type output struct {
	format  string
	path    string
	verbose bool

	file *keptFile
}

func (o *output) register(flags flagSet, formats string) {
	flags.StringVar(&o.format, "format", "text", "write format `F`: "+formats)
	flags.StringVar(&o.path, "output", "", "write to `FILE`, not to standard output")
	flags.BoolVar(&o.verbose, "verbose", false, "show info findings in full")
}

const reportFormats = "text (default), json, sarif, markdown, html or csv"

// open returns the destination. What a file holds is kept until the first write.
// Inputs are the files being read, which must not be overwritten.
func (o *output) open(c console, inputs ...string) (io.Writer, report.WriterOptions, error) {
	opts := report.WriterOptions{Verbose: o.verbose}
	if o.path == "" || o.path == "-" {
		opts.Color = c.isTerminal(c.out) && c.getenv("NO_COLOR") == ""
		return c.out, opts, nil
	}
	old, err := os.Stat(o.path)
	for _, input := range inputs {
		if info, statErr := os.Stat(input); err == nil && statErr == nil && os.SameFile(old, info) {
			return nil, opts, fmt.Errorf("--output %s would overwrite the input", o.path)
		}
	}
	o.file = &keptFile{created: err != nil}
	if o.file.file, err = os.OpenFile(o.path, os.O_WRONLY|os.O_CREATE, 0o666); err != nil {
		o.file = nil
	}
	return o.file, opts, err
}

// writer is open, with a report writer on top.
func (o *output) writer(c console, inputs ...string) (*report.Writer, error) {
	if _, err := report.NewWriter(io.Discard, report.Format(o.format), report.WriterOptions{}); err != nil {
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
	closed := o.file.file.Close()
	if o.file.created && !o.file.started {
		closed = errors.Join(closed, os.Remove(o.path))
	}
	return cmp.Or(err, closed)
}

// A keptFile keeps its old contents until there is something to write, so a
// failed start destroys nothing. Then it keeps only the first keep bytes.
type keptFile struct {
	file             *os.File
	keep             int64
	created, started bool
}

func (f *keptFile) Write(p []byte) (int, error) {
	if err := f.start(); err != nil {
		return 0, err
	}
	return f.file.Write(p)
}

func (f *keptFile) start() error {
	if f.started {
		return nil
	}
	f.started = true
	if info, err := f.file.Stat(); err != nil || !info.Mode().IsRegular() {
		return err
	}
	if err := f.file.Truncate(f.keep); err != nil {
		return err
	}
	_, err := f.file.Seek(f.keep, io.SeekStart)
	return err
}
