package report

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/agentready/agentready/internal/lazy"
	"github.com/agentready/agentready/internal/plain"
)

// maxStored is the size of the largest report that is read.
const maxStored = 128 << 20

// Read yields every whole report stored in r as JSON: one a line, pretty-printed,
// or in an array; in UTF-8, or in UTF-16 with a byte-order mark. It holds one at
// a time. Empty input has no reports.
//
// Damage does not cost the reports after it, even one that was appended to a torn
// line. If there was any, the sequence ends with one error, which names a line. It
// wraps [io.ErrUnexpectedEOF] if all that is wrong is that something was cut short,
// as after a crash.
func Read(r io.Reader) iter.Seq2[*Report, error] {
	return func(yield func(*Report, error) bool) {
		for s, err := range readStored(r, everything) {
			if !yield(s.report, err) {
				return
			}
		}
	}
}

// A storedReport is a report and its JSON, which lasts until the next is read.
type storedReport struct {
	report *Report
	object []byte
}

func readStored(r io.Reader, d depth) iter.Seq2[storedReport, error] {
	text, _ := asUTF8(r)
	return (&window{in: text, cursor: cursor{line: 1}}).reports(d)
}

// asUTF8 decodes r if it is in UTF-16, and reports whether it is.
func asUTF8(r io.Reader) (text io.Reader, wide bool) {
	in := bufio.NewReader(r)
	if start, _ := in.Peek(2); string(start) == "\xff\xfe" || string(start) == "\xfe\xff" { // an error comes again from Read
		return transform.NewReader(in, unicode.BOMOverride(transform.Nop)), true
	}
	return in, false
}

// A cursor is all that is needed to go on reading from a place between two reports.
type cursor struct {
	offset  int64
	line    int
	inArray bool
	fault   error
}

// A window holds the input from the start of one report, so that it can be read
// again from the middle if that report proves torn.
type window struct {
	cursor
	in           io.Reader
	err          error // of in
	buffer, text []byte
	given        int // how much of text the decoder has had
}

func (w *window) reports(d depth) iter.Seq2[storedReport, error] {
	return func(yield func(storedReport, error) bool) {
		for w.skipSeparators() {
			r, size := w.next(d)
			if size == 0 {
				break
			}
			s := storedReport{r, w.text[:size]}
			if w.drop(size); r != nil && !yield(s, nil) {
				return
			}
		}
		if !errors.Is(w.err, io.EOF) {
			w.note(w.line, w.err)
		} else if w.inArray {
			w.note(w.line, fmt.Errorf("the array of reports is not closed: %w", io.ErrUnexpectedEOF))
		}
		if w.fault != nil {
			yield(storedReport{}, w.fault)
		}
	}
}

// next returns the report that the text starts with, or nil for damage, and the
// size of either. The size is 0 if the input has failed.
func (w *window) next(d depth) (*Report, int) {
	if size := w.restOfLine(); size > 0 { // where that is the report, it need not be measured
		if r, _, err := decode(w.text[:size], w.line, d); err == nil {
			return r, size
		}
	}
	size, whole := w.measure()
	if !whole && w.err != nil && !errors.Is(w.err, io.EOF) {
		return nil, 0
	} else if !whole {
		w.note(damage(w.text[:size], w.line))
		return nil, size
	}
	r, line, err := decode(w.text[:size], w.line, d)
	if err != nil {
		w.note(line, err)
		return nil, size
	}
	return r, size
}

// restOfLine returns its size, or 0 if it is very long or part of an array.
func (w *window) restOfLine() int {
	for from := 0; !w.inArray && from < 1<<20; {
		if end := bytes.IndexByte(w.text[from:], '\n'); end >= 0 {
			return from + end
		}
		if from = len(w.text); !w.grow() {
			break
		}
	}
	return 0
}

// note keeps the first fault, but a tear gives way to anything worse.
func (w *window) note(line int, err error) {
	if w.fault == nil || errors.Is(w.fault, io.ErrUnexpectedEOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		w.fault = fmt.Errorf("line %d: %w", line, err)
	}
}

// grow reports whether it could add to the text.
func (w *window) grow() bool {
	size := len(w.text)
	if size > maxStored {
		w.err = fmt.Errorf("the report is larger than %s", plain.Bytes(maxStored))
	}
	if size == cap(w.text) {
		w.buffer = append(slices.Grow(w.buffer[:0], 2*size+64<<10), w.text...)
		w.text = w.buffer
	}
	for w.err == nil && len(w.text) == size {
		var n int
		n, w.err = w.in.Read(w.text[size:cap(w.text)])
		w.text = w.text[:size+n]
	}
	return len(w.text) > size
}

func (w *window) Read(p []byte) (int, error) {
	if w.given == len(w.text) && !w.grow() {
		return 0, w.err
	}
	n := copy(p, w.text[w.given:])
	w.given += n
	return n, nil
}

func (w *window) drop(size int) {
	w.line += bytes.Count(w.text[:size], []byte("\n"))
	w.text, w.given, w.offset = w.text[size:], 0, w.offset+int64(size)
}

// skipSeparators reports whether anything else follows. Joined files have byte-order marks between them.
func (w *window) skipSeparators() bool {
	for ; len(w.text) > 0 || w.grow(); w.drop(1) {
		if c := w.text[0]; c == '[' || c == ']' {
			w.inArray = c == '['
		} else if strings.IndexByte(" \t\r\n,\ufeff", c) < 0 {
			return true
		}
	}
	return false
}

var opening = lazy.Regexp(`\{\s{0,16}"format_version"`)

// measure returns the size of the object that the text starts with. If there is no
// whole one, it returns the size of what lies before the next report.
func (w *window) measure() (size int, whole bool) {
	const longestOpening = 33
	object, err := newDecoder(w).ReadValue()
	if object.Kind() == '{' {
		return len(object), true
	}
	// A torn report may have swallowed the next, which is then the last to open before the fault.
	fault := 0
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		fault = int(syntax.ByteOffset)
	}
	for from := 1; ; {
		at := opening().FindIndex(w.text[from:])
		switch {
		case at != nil && from+at[0] < fault:
			size, from = from+at[0], from+at[1]
		case size > 0 && (at != nil || len(w.text) > fault+longestOpening):
			return size, false
		case at != nil:
			return from + at[0], false
		default:
			if from = max(from, len(w.text)-longestOpening); !w.grow() {
				return cmp.Or(size, len(w.text)), false
			}
		}
	}
}

func newDecoder(r io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(r, lenient)
}

// damage says what is wrong with text, which starts on line and is no JSON object.
func damage(text []byte, line int) (int, error) {
	text = bytes.TrimRight(text, " \t\r\n\x00") // after a crash, a file system may pad a file with zeros
	if bytes.HasPrefix(text, []byte("\x1f\x8b")) {
		return line, errors.New("this is compressed with gzip; decompress it first")
	}
	if len(text) > 0 && text[0] != '{' {
		first, _, _ := bytes.Cut(text[:min(len(text), 200)], []byte("\n"))
		found := plain.Clip(string(bytes.TrimSpace(first)), 30)
		return line, fmt.Errorf("expected a report in JSON, found %q; only the json format can be read back", found)
	}
	_, err := newDecoder(bytes.NewReader(text)).ReadValue()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		return lineAt(text, line, syntax.ByteOffset), fmt.Errorf("malformed JSON: %w", syntax.Err)
	}
	return line, fmt.Errorf("the report is cut short: %w", io.ErrUnexpectedEOF)
}
