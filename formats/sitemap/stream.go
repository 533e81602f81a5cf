package sitemap

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/formats/gunzip"
	"github.com/agentready/agentready/internal/lazy"
)

var errTooLarge = errors.New("larger than the protocol allows")

// A stream yields a file's text as UTF-8, byte by byte, and knows its position.
type stream struct {
	lenient  bool // to a bare &
	source   *source
	text     *bufio.Reader
	encoding string // if not UTF-8

	line, column int32
	last         byte
	sinceMark    int64
	recent       [128]byte // a ring, for quoting a packed file
	read         uint
	buffer       []byte
}

func newStream(ctx context.Context, doc *check.Document, limits check.Limits) *stream {
	from := &source{ctx: ctx, limits: limits}
	var text io.Reader = from
	packed := isGzip(doc.Body)
	if packed {
		from.r, text = gunzip.NewReader(bytes.NewReader(doc.Body)), transform.NewReader(from, unicode.BOMOverride(transform.Nop))
	} else {
		from.r = bytes.NewReader(doc.Text())
	}
	s := &stream{source: from, text: bufio.NewReader(text), line: 1, column: 1}
	if name := doc.Encoding(); !packed && !strings.HasPrefix(name, "UTF-8") {
		s.encoding = name
	}
	head, _ := s.text.Peek(256) // the source repeats its error to the next read
	if declared := declaration().FindStringSubmatch(string(head)); declared != nil {
		encoding, name := charset.Lookup(declared[1])
		if encoding != nil && !strings.HasPrefix(name, "utf-") && (packed || !utf8.Valid(doc.Text())) {
			s.text, s.encoding = bufio.NewReader(encoding.NewDecoder().Reader(s.text)), prose.Name(declared[1])
		}
	}
	return s
}

// declaration matches the start of an XML declaration, up to the encoding that it names.
var declaration = lazy.Regexp(`^\s*<\?xml[^>]*?encoding[ ='"]*([^ ='"?]+)`)

// mark returns the position of the next byte, which starts a token or a line.
func (s *stream) mark() Value {
	s.sinceMark = 0
	return Value{Line: s.line, Column: s.column}
}

// Read is there for xml.NewDecoder, which then uses only ReadByte.
func (s *stream) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

// ReadByte bounds what may be read between two marks, as its caller keeps that
// much in memory.
func (s *stream) ReadByte() (byte, error) {
	if s.sinceMark++; s.sinceMark > s.source.limits.DocumentBytes {
		if _, err := io.Copy(io.Discard, s.source); err != nil {
			return 0, err // the size of the whole says more
		}
		return 0, &fetch.LimitError{Limit: "DocumentBytes", Max: prose.Bytes(s.source.limits.DocumentBytes) + " in one tag, text or line"}
	}
	c, err := s.text.ReadByte()
	switch {
	case err != nil:
		return 0, err
	case c == '\n' && s.last == '\r':
	case c == '\n', c == '\r':
		s.line, s.column = s.line+1, 1
	case utf8.RuneStart(c):
		s.column++
	}
	s.recent[s.read%uint(len(s.recent))], s.last = c, c
	s.read++
	return c, nil
}

// skipSpace returns the next other byte, and leaves it unread.
func (s *stream) skipSpace() (byte, error) {
	for s.mark(); ; {
		next, err := s.text.Peek(1)
		if err != nil {
			return 0, err
		}
		if c := next[0]; c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c, nil
		}
		if _, err := s.ReadByte(); err != nil {
			return 0, err
		}
	}
}

// readLine returns the rest of the line, which is valid until the next call.
func (s *stream) readLine() ([]byte, error) {
	for s.buffer = s.buffer[:0]; ; {
		c, err := s.ReadByte()
		if errors.Is(err, io.EOF) || c == '\n' || c == '\r' {
			return s.buffer, nil
		} else if err != nil {
			return nil, err
		}
		s.buffer = append(s.buffer, c)
	}
}

// here returns the place of the last byte read, with the text around it if quote is set.
func (s *stream) here(quote bool) evidence.Location {
	at := evidence.Location{Line: int(s.line), Column: max(int(s.column)-1, 1)}
	if !quote {
		return at
	}
	size := uint(len(s.recent))
	before := string(s.recent[s.read%size:]) + string(s.recent[:s.read%size])
	before = before[strings.LastIndexAny(before, "\r\n\x00")+1:]
	if len(before) == len(s.recent) { // a cut could hide the shape of a secret
		before = before[strings.IndexAny(before+" ", " <>"):]
	}
	after, _ := s.text.Peek(256)
	if end := bytes.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	at.Excerpt, at.ExcerptColumn = before+string(after), utf8.RuneCountInString(before)
	return at
}

// A source counts a file's bytes against the limits. Its first error is final.
type source struct {
	ctx    context.Context
	r      io.Reader
	limits check.Limits
	size   int64
	err    error
}

func (s *source) Read(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	n, err := s.r.Read(p)
	switch s.size += int64(n); {
	case s.size > MaxBytes:
		s.err = errTooLarge
	case s.size > s.limits.LargeDocumentBytes:
		s.err = &fetch.LimitError{Limit: "LargeDocumentBytes", Max: prose.Bytes(s.limits.LargeDocumentBytes)}
	case s.ctx.Err() != nil:
		s.err = context.Cause(s.ctx)
	case errors.Is(err, io.EOF):
		s.err = io.EOF
	case errors.Is(err, io.ErrUnexpectedEOF):
		s.err = &Defect{Reason: "its gzip data is cut short", Kind: DefectBrokenGzip}
	case err != nil:
		s.err = &Defect{Reason: "its gzip data is damaged (" + err.Error() + ")", Kind: DefectBrokenGzip}
	}
	return n, s.err
}

func isGzip(body []byte) bool { return bytes.HasPrefix(body, []byte("\x1f\x8b")) }
