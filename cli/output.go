package cli

import (
	"cmp"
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
		opts.Color = isTerminal(c.out) && os.Getenv("NO_COLOR") == ""
		return c.out, opts, nil
	}
	old, err := os.Stat(o.path)
	for _, input := range inputs {
		if info, statErr := os.Stat(input); err == nil && statErr == nil && os.SameFile(old, info) {
			return nil, opts, fmt.Errorf("--output %s would overwrite the input", o.path)
		}
	}
	o.file, err = openKept(o.path)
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
	return cmp.Or(err, o.file.close())
}
