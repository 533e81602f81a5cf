package report

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// A Format is a way to write reports.
type Format string

// The formats. Only JSON can be read back.
const (
	Text     Format = "text"     // for a terminal, within 100 columns
	JSON     Format = "json"     // one report a line
	SARIF    Format = "sarif"    // SARIF 2.1.0, for code scanning
	Markdown Format = "markdown" // for a pull request
	HTML     Format = "html"     // one page that makes no request
	CSV      Format = "csv"      // a row for each finding, or check without one
)

// WriterOptions configures [NewWriter] and [WriteDiffs].
type WriterOptions struct {
	// Color adds ANSI colours to text.
	Color bool
	// Verbose makes text and Markdown show all that they otherwise only count:
	// info findings, every repeat of a rule, and a diff's unchanged findings.
	Verbose bool
}

// A Writer renders any number of reports as one output, in bounded memory.
// Every format but HTML passes each report on at once, in a single write. The
// strings in a report are not trusted: each format escapes them itself.
//
// A Writer is not safe for concurrent use. After a failed write, every call
// returns that error.
type Writer struct {
	w        io.Writer
	renderer renderer
	buffer   bytes.Buffer
	err      error
}

// A renderer is one format.
type renderer interface {
	add(b *bytes.Buffer, r *Report) error
	finish(b *bytes.Buffer) error
}

// NewWriter returns a Writer of the given format. It writes nothing yet.
func NewWriter(w io.Writer, format Format, opts WriterOptions) (*Writer, error) {
	var r renderer
	switch format {
	case Text:
		r = &textRenderer{opts: opts}
	case JSON:
		r = jsonRenderer{}
	case SARIF:
		r = &sarifRenderer{}
	case Markdown:
		r = &markdownRenderer{opts: opts}
	case HTML:
		r = &htmlRenderer{}
	case CSV:
		r = &csvRenderer{}
	default:
		return nil, fmt.Errorf("unknown format %q: use text, json, sarif, markdown, html or csv", format)
	}
	return &Writer{w: w, renderer: r}, nil
}

var errClosed = errors.New("report: the Writer is closed")

// Write adds a report. It neither changes nor keeps r.
func (w *Writer) Write(r *Report) error {
	switch {
	case w.err != nil:
		return w.err
	case r == nil:
		return errors.New("report: cannot write a nil report")
	}
	w.buffer.Reset()
	if err := w.renderer.add(&w.buffer, r); err != nil {
		return fmt.Errorf("report: rendering %q: %w", r.Target, err)
	}
	return w.flush()
}

// Close finishes the output, which is not whole until then. It does not close
// the underlying writer, and does nothing the second time.
func (w *Writer) Close() error {
	if errors.Is(w.err, errClosed) {
		return nil
	}
	if w.err != nil {
		return w.err
	}
	w.buffer.Reset()
	if w.err = w.renderer.finish(&w.buffer); w.err != nil || w.flush() != nil {
		return w.err
	}
	w.err = errClosed
	return nil
}

func (w *Writer) flush() error {
	if w.buffer.Len() > 0 {
		_, w.err = w.buffer.WriteTo(w.w)
	}
	return w.err
}
