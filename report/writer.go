package report

import (
	"encoding/json"
	"fmt"
	"io"
)

// A Format is a way to write reports.
type Format string

// The formats.
const (
	JSON Format = "json" // one report a line
)

// WriterOptions configures [NewWriter].
type WriterOptions struct {
	// Color adds ANSI colours to text.
	Color bool
	// Verbose shows every info finding in text, not only their number.
	Verbose bool
}

// A Writer renders any number of reports as one output.
type Writer struct {
	w io.Writer
}

// NewWriter returns a Writer of the given format. It writes nothing yet.
func NewWriter(w io.Writer, format Format, _ WriterOptions) (*Writer, error) {
	if format != JSON {
		return nil, fmt.Errorf("unknown format %q", format)
	}
	return &Writer{w}, nil
}

// Write adds a report.
func (w *Writer) Write(r *Report) error { return json.NewEncoder(w.w).Encode(r) }

// Close finishes the output. It does not close the underlying writer.
func (w *Writer) Close() error { return nil }
