package report

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/agentready/agentready/score"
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
	out    *output
	format Format
	opts   WriterOptions
	// What the formats hold until the end.
	summary Summary
	doc     document
	log     sarifLog
	page    pageList
}

// NewWriter returns a Writer of the given format. It writes nothing yet.
func NewWriter(w io.Writer, format Format, opts WriterOptions) (*Writer, error) {
	out := &output{w: w}
	switch opts.Summary = opts.Summary || format == Badge; {
	case !slices.Contains([]Format{Text, JSON, SARIF, Markdown, HTML, CSV, Line, Badge}, format):
		return nil, fmt.Errorf("unknown format %q: use text, json, sarif, markdown, html, csv, line or badge", format)
	case opts.Summary && (format == SARIF || format == Line):
		return nil, fmt.Errorf("a summary cannot be written as %s: use text, json, markdown, html, csv or badge", format)
	case format == SARIF:
		out.buffer.WriteString(sarifOpening)
	case format == CSV && !opts.Summary:
		out.buffer.WriteString(csvHeader)
	}
	doc, log := newDocument(&out.buffer, format, opts), newSARIFLog(opts.Repository)
	return &Writer{out: out, format: format, opts: opts, doc: doc, log: log}, nil
}

// Write adds a report. It neither changes nor keeps r.
func (w *Writer) Write(r *Report) error {
	return w.out.write(func(b *bytes.Buffer) error {
		if r == nil {
			return errors.New("report: cannot write a nil report")
		}
		if err := w.add(b, r); err != nil {
			return fmt.Errorf("report: rendering %q: %w", r.Site(), err)
		}
		return nil
	})
}

func (w *Writer) add(b *bytes.Buffer, r *Report) error {
	switch {
	case w.opts.Summary:
	case w.format == JSON:
		return writeJSON(b, "", r, "\n")
	case w.format == CSV:
		return csv.NewWriter(b).WriteAll(csvRows(r))
	case w.format == Line:
		w.opts.writeLines(b, r)
		return nil
	case w.format == SARIF:
		return w.log.add(b, r)
	case w.format == HTML:
		if err := w.page.add(w.summary.Reports, r); err != nil {
			return err
		}
	default:
		w.doc.add(r)
	}
	w.summary.Add(r)
	return nil
}

// Copy adds the reports that [Read] finds in stored, counts them, and returns
// Read's error. Unlike Read and Write, it keeps in JSON the members that a later
// release has added.
func (w *Writer) Copy(stored io.Reader) (reports int, err error) {
	needed := everything
	if w.opts.Summary {
		needed = noRequests
	}
	for s, err := range readStored(stored, needed) {
		switch {
		case err != nil:
		case w.format == JSON && !w.opts.Summary:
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
func (w *Writer) Close() error { return w.out.close(w.finish) }

func (w *Writer) finish(b *bytes.Buffer) error {
	switch s := &w.summary; {
	case w.format == Text, w.format == Markdown:
		w.doc.finish(s)
	case w.format == HTML:
		return writePage(b, pageView{BackURL: w.opts.BackURL, Summary: s.view(), pageList: w.page})
	case w.format == SARIF:
		return w.log.finish(b)
	case w.format == Badge:
		s.badge(b)
	case w.format == CSV && w.opts.Summary:
		return csv.NewWriter(b).WriteAll(s.figures())
	case w.format == JSON && w.opts.Summary:
		return writeJSON(b, "", struct {
			Mean   score.Score `json:"mean"`
			Median score.Score `json:"median"`
			*Summary
		}{s.Mean(), s.Median(), s}, "\n")
	}
	return nil
}

var errClosed = errors.New("report: the Writer is closed")

// An output passes on each rendering in one write, until one fails.
type output struct {
	w      io.Writer
	buffer bytes.Buffer // between writes it is empty, but for what opens the output
	err    error
}

func (o *output) write(render func(*bytes.Buffer) error) error {
	if o.err != nil {
		return o.err
	}
	opening := o.buffer.Len()
	if err := render(&o.buffer); err != nil {
		o.buffer.Truncate(opening)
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
