package report

import (
	"bytes"
	"cmp"
	"encoding/json"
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
	Line     Format = "line"     // file:line:column: severity: message (check/rule), for editors
	Badge    Format = "badge"    // an SVG picture of the score
)

// WriterOptions configures [NewWriter] and [NewDiffWriter].
type WriterOptions struct {
	// Color adds ANSI colours to text.
	Color bool
	// Verbose makes text and Markdown show all that they otherwise only count:
	// info findings, every repeat of a rule, whole tables and a diff's unchanged
	// findings. It lifts the limit of 1 MiB on Markdown.
	Verbose bool
	// Summary makes a [Writer] write only the [Summary] of its reports, even of
	// one. SARIF and lines have none.
	Summary bool
	// Repository, if set, ties SARIF to the files and rules behind the findings.
	Repository *Repository
	// Mendable, if set, says whether text should point to "agentready fix" after a report.
	Mendable func(*Report) bool
	// BackURL, if set, is where a link at the top of the HTML page leads.
	BackURL string
}

// A Writer renders any number of reports as one output, in bounded memory.
// Every format but HTML and the badge passes each report on at once, in a single
// write. The strings in a report are not trusted: each format escapes them itself.
//
// A Writer is not safe for concurrent use. After a failed write, every call
// returns that error.
type Writer struct {
	out      *output
	renderer renderer
}

// A renderer is one format.
type renderer interface {
	add(b *bytes.Buffer, r *Report) error
	finish(b *bytes.Buffer) error
}

// NewWriter returns a Writer of the given format. It writes nothing yet.
func NewWriter(w io.Writer, format Format, opts WriterOptions) (*Writer, error) {
	var r renderer
	out := &output{w: w}
	switch format {
	case Text, Markdown:
		r = &documentRenderer{document: newDocument(&out.buffer, format, opts)}
	case JSON:
		r = jsonRenderer{}
	case SARIF:
		r = &sarifRenderer{repository: opts.Repository}
	case HTML:
		r = &htmlRenderer{opts: opts}
	case CSV:
		r = &csvRenderer{}
	case Line:
		r = lineRenderer{opts}
	case Badge:
		opts.Summary = true
	default:
		return nil, fmt.Errorf("unknown format %q: use text, json, sarif, markdown, html, csv, line or badge", format)
	}
	switch {
	case opts.Summary && (format == SARIF || format == Line):
		return nil, fmt.Errorf("a summary cannot be written as %s: use text, json, markdown, html, csv or badge", format)
	case opts.Summary:
		r = &summaryRenderer{format: format, opts: opts}
	}
	return &Writer{out, r}, nil
}

// Write adds a report. It neither changes nor keeps r.
func (w *Writer) Write(r *Report) error {
	return w.out.write(func(b *bytes.Buffer) error {
		if r == nil {
			return errors.New("report: cannot write a nil report")
		}
		if err := w.renderer.add(b, r); err != nil {
			return fmt.Errorf("report: rendering %q: %w", r.Site(), err)
		}
		return nil
	})
}

// Copy adds the reports that [Read] finds in stored, counts them, and returns
// Read's error. Unlike Read and Write, it keeps in JSON the members that a later
// release has added.
func (w *Writer) Copy(stored io.Reader) (reports int, err error) {
	_, verbatim := w.renderer.(jsonRenderer)
	needed := everything
	if _, summary := w.renderer.(*summaryRenderer); summary {
		needed = noRequests
	}
	for s, err := range readStored(stored, needed) {
		switch {
		case err != nil:
		case verbatim:
			err = w.out.write(func(b *bytes.Buffer) error { return writeJSON(b, "", json.RawMessage(s.object), "\n") })
		default:
			err = w.Write(s.report)
		}
		if err != nil {
			return reports, err
		}
		reports++
	}
	return reports, nil
}

// Close finishes the output, which is not whole until then. It does not close
// the underlying writer, and does nothing the second time.
func (w *Writer) Close() error { return w.out.close(w.renderer.finish) }

var errClosed = errors.New("report: the Writer is closed")

// An output passes on each rendering in one write, until one fails.
type output struct {
	w      io.Writer
	buffer bytes.Buffer
	err    error
}

func (o *output) write(render func(*bytes.Buffer) error) error {
	if o.err != nil {
		return o.err
	}
	o.buffer.Reset()
	if err := render(&o.buffer); err != nil {
		return err
	}
	if o.buffer.Len() > 0 {
		_, o.err = o.buffer.WriteTo(o.w)
	}
	return o.err
}

func (o *output) close(render func(*bytes.Buffer) error) error {
	if errors.Is(o.err, errClosed) {
		return nil
	}
	err := o.write(render)
	o.err = cmp.Or(err, errClosed)
	return err
}
