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
	o.register(flags, "text (default), json, sarif, markdown, html, csv or badge")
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
