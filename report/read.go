package report

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"

	"github.com/agentready/agentready/internal/plain"
)

// maxStored is the size of the largest report that is read.
const maxStored = 128 << 20

// Read yields the reports stored in r as JSON: one a line, pretty-printed, or in
// an array; in UTF-8 or UTF-16, with or without a byte-order mark. It holds one
// at a time. Empty input has no reports.
//
// An error names its line and ends the sequence. If the input ends inside a
// report, as after a crash, the error wraps [io.ErrUnexpectedEOF].
func Read(r io.Reader) iter.Seq2[*Report, error] {
	return func(yield func(*Report, error) bool) {
		for s, err := range readStored(r) {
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

func readStored(r io.Reader) iter.Seq2[storedReport, error] {
	return func(yield func(storedReport, error) bool) {
		s := splitter{in: asUTF8(r), line: 1}
		for {
			object, line, err := s.next()
			if object == nil && err == nil {
				return
			}
			var rep *Report
			if err == nil {
				rep, line, err = decode(object, line)
			}
			if err != nil {
				yield(storedReport{}, fmt.Errorf("line %d: %w", line, err))
				return
			}
			if !yield(storedReport{rep, object}, nil) {
				return
			}
		}
	}
}

func asUTF8(r io.Reader) *bufio.Reader {
	in := bufio.NewReader(r)
	start, err := in.Peek(2)
	if err != nil {
		// Peek has taken the error, so give it back.
		return bufio.NewReader(io.MultiReader(bytes.NewReader(start), failedReader{err}))
	}
	order := unicode.LittleEndian
	switch {
	case string(start) == "\xfe\xff", start[0] == 0 && start[1] != 0:
		order = unicode.BigEndian
	case string(start) == "\xff\xfe", start[0] != 0 && start[1] == 0:
	default:
		return in
	}
	return bufio.NewReader(unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Reader(in))
}

type failedReader struct{ err error }

func (f failedReader) Read([]byte) (int, error) { return 0, f.err }

// A splitter cuts a stream into its top-level objects. Unlike a json.Decoder it
// counts lines, and tells a torn report from a malformed one.
type splitter struct {
	in      *bufio.Reader
	line    int
	inArray bool
	object  []byte
}

// next returns an object and its first line, or nil at the end.
func (s *splitter) next() (object []byte, line int, err error) {
	for {
		r, _, err := s.in.ReadRune()
		switch {
		case errors.Is(err, io.EOF) && s.inArray:
			return nil, s.line, fmt.Errorf("the array of reports is not closed: %w", io.ErrUnexpectedEOF)
		case errors.Is(err, io.EOF):
			return nil, s.line, nil
		case err != nil:
			return nil, s.line, err
		case r == '{':
			line = s.line
			err = s.readObject()
			return s.object, line, err
		case r == '\n':
			s.line++
		case r == '[' && !s.inArray, r == ']' && s.inArray:
			s.inArray = !s.inArray
		case r == ' ', r == '\t', r == '\r', r == '\ufeff', r == ',' && s.inArray:
		default:
			return nil, s.line, s.foreign(r)
		}
	}
}

func (s *splitter) foreign(first rune) error {
	rest, _ := s.in.Peek(min(s.in.Buffered(), 80))
	if first == 0x1f && bytes.HasPrefix(rest, []byte{0x8b}) {
		return errors.New("this is compressed with gzip; decompress it first")
	}
	rest, _, _ = bytes.Cut(rest, []byte("\n"))
	found := plain.Clip(string(first)+string(bytes.TrimRight(rest, "\r")), 30)
	return fmt.Errorf("expected a report in JSON, found %q; only the json format can be read back", found)
}

var errTorn = errors.New("the report is cut short")

// readObject reads to the end of the object whose brace was just read.
func (s *splitter) readObject() error {
	s.object = append(s.object[:0], '{')
	inString, escaped := false, false
	for depth := 1; depth > 0; {
		c, err := s.in.ReadByte()
		switch {
		case errors.Is(err, io.EOF):
			return fmt.Errorf("%w: %w", errTorn, io.ErrUnexpectedEOF)
		case err != nil:
			return err
		case len(s.object) == maxStored:
			return fmt.Errorf("the report is larger than %s", plain.Bytes(maxStored))
		}
		s.object = append(s.object, c)
		switch {
		case c == '\n':
			s.line++
			if err := s.tornAtLineEnd(inString); err != nil {
				return err
			}
		case escaped:
			escaped = false
		case c == '"':
			inString = !inString
		case inString:
			escaped = c == '\\'
		case c == '{':
			depth++
		case c == '}':
			depth--
		}
	}
	return nil
}

// tornAtLineEnd reports a line of a report that ends inside a string, or that
// another report follows.
func (s *splitter) tornAtLineEnd(inString bool) error {
	const opening = `{"format_version"`
	ahead, err := s.in.Peek(len(opening))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case inString && err != nil && len(bytes.TrimSpace(ahead)) == 0:
		return fmt.Errorf("%w: %w", errTorn, io.ErrUnexpectedEOF)
	case string(ahead) == opening:
		return fmt.Errorf("%w, and another starts on line %d", errTorn, s.line)
	case inString:
		return fmt.Errorf("%w: line %d ends inside a string", errTorn, s.line-1)
	}
	return nil
}
