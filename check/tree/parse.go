package tree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/limit"
	"github.com/agentready/agentready/internal/source"
)

// Options names a document and bounds the work of parsing it. A limit of zero
// has the default, and the meaning, of the same field of check.Limits. Passing
// one is a [*fetch.LimitError].
type Options struct {
	// Resource is the URL or path that locations name.
	Resource string

	Depth, Values, Growth int
}

func (o Options) withDefaults() Options {
	o.Depth = cmp.Or(o.Depth, limit.Depth)
	o.Values = min(cmp.Or(o.Values, limit.Values), math.MaxInt32)
	o.Growth = cmp.Or(o.Growth, limit.Growth)
	return o
}

func (o Options) tooDeep() error {
	return o.passed("Depth", fmt.Sprintf("%d levels of nesting", o.Depth))
}

func (o Options) passed(name, most string) error {
	return &fetch.Error{URL: o.Resource, Cause: fetch.CauseLimit, Err: &fetch.LimitError{Limit: name, Max: most}}
}

// A SyntaxError says why a text is not JSON or YAML, and where.
type SyntaxError struct {
	// Reason names the cause, such as "a comma before the closing bracket".
	Reason   string
	Location evidence.Location
}

// Error returns the place and the reason.
func (e *SyntaxError) Error() string { return e.Location.String() + ": " + e.Reason }

// Locate returns where the text goes wrong.
func (e *SyntaxError) Locate() evidence.Location { return e.Location }

func syntaxErrorAt(resource string, text []byte, offset int, reason string) *SyntaxError {
	line, column := source.NewLines(text).Position(offset)
	return &SyntaxError{reason, evidence.Location{Resource: resource, Line: line, Column: column}}
}

// checkText refuses what neither parser can take.
func checkText(text []byte, opts Options) error {
	if uint64(len(text)) >= math.MaxUint32 {
		return opts.passed("LargeDocumentBytes", "4 GiB")
	}
	if bytes.HasPrefix(text, []byte("```")) {
		return syntaxErrorAt(opts.Resource, text, 0, "the text is wrapped in a Markdown code fence")
	}
	if utf8.Valid(text) {
		return nil
	}
	for offset := 0; ; {
		r, size := utf8.DecodeRune(text[offset:])
		if r == utf8.RuneError && size == 1 {
			reason := fmt.Sprintf("the text is not UTF-8 (byte 0x%02X); it may be Latin-1 or Windows-1252", text[offset])
			if offset == 1 && text[0] == 0x1f && text[1] == 0x8b {
				reason = "the file is gzip data, and no Content-Encoding header says so"
			}
			return syntaxErrorAt(opts.Resource, text, offset, reason)
		}
		offset += size
	}
}

// cancelEvery is how many entries are added between two looks at the context.
const cancelEvery = 1 << 14

const jsonSpace = " \t\r\n"

// ParseJSON indexes one JSON value, in UTF-8, and keeps text. Malformed text is
// a [*SyntaxError]. Repeated names are accepted; see [Node.Repeats].
func ParseJSON(ctx context.Context, text []byte, opts Options) (Node, error) {
	opts = opts.withDefaults()
	if err := checkText(text, opts); err != nil {
		return Node{}, err
	}
	d := &document{resource: opts.Resource, source: text, lines: source.NewLines(text)}
	// The text is valid UTF-8, so the second option only lets lone surrogate
	// escapes through, as browsers do.
	dec := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var open []uint32
	wantKey := false
	for {
		if d.size%cancelEvery == 0 && ctx.Err() != nil {
			return Node{}, context.Cause(ctx)
		}
		e, err := readEntry(dec)
		switch {
		case err != nil:
			return Node{}, explainJSON(text, err, opts.Resource)
		case e.kind == Missing:
			d.entry(open[len(open)-1]).end = d.size
			open = open[:len(open)-1]
		case int(d.size) >= opts.Values:
			return Node{}, opts.passed("Values", fmt.Sprintf("%d values", opts.Values))
		case e.kind < Array:
			e.isKey = wantKey
			d.add(e)
		case len(open) >= opts.Depth:
			return Node{}, opts.tooDeep()
		default:
			open = append(open, d.add(e))
		}
		if len(open) == 0 {
			break
		}
		wantKey = !e.isKey && d.entry(open[len(open)-1]).kind == Object
	}
	if rest := bytes.TrimLeft(text[dec.InputOffset():], jsonSpace); len(rest) > 0 {
		reason := "there is more text after the end of the JSON value"
		if isComment(rest) {
			reason = commentReason
		}
		return Node{}, syntaxErrorAt(opts.Resource, text, len(text)-len(rest), reason)
	}
	return Node{doc: d}, nil
}

var tokenKinds = [256]Kind{'"': String, '0': Number, 't': Bool, 'f': Bool, 'n': Null, '{': Object, '[': Array}

// readEntry reads one token. The end of a container has kind Missing.
func readEntry(dec *jsontext.Decoder) (entry, error) {
	e := entry{kind: tokenKinds[dec.PeekKind()]}
	if e.kind == Missing || e.kind >= Array {
		_, err := dec.ReadToken()
		e.start = uint32(dec.InputOffset() - 1)
		return e, err
	}
	raw, err := dec.ReadValue()
	e.end = uint32(dec.InputOffset())
	e.start = e.end - uint32(len(raw))
	e.escaped = e.kind == String && bytes.IndexByte(raw, '\\') >= 0
	return e, err
}

const commentReason = "JSON does not allow comments"

func isComment(text []byte) bool {
	return bytes.HasPrefix(text, []byte("//")) || bytes.HasPrefix(text, []byte("/*")) || bytes.HasPrefix(text, []byte("#"))
}

// explainJSON names the mistake that a person most likely made.
func explainJSON(text []byte, err error, resource string) *SyntaxError {
	if len(bytes.Trim(text, jsonSpace)) == 0 {
		return syntaxErrorAt(resource, text, 0, "the file is empty")
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return syntaxErrorAt(resource, text, len(bytes.TrimRight(text, jsonSpace)), "the text ends before its last bracket or quote is closed")
	}
	offset := min(int(syntax.ByteOffset), len(text))
	rest := text[offset:]
	r, _ := utf8.DecodeRune(rest)
	before := bytes.TrimRight(text[:offset], jsonSpace)
	after := bytes.TrimLeft(bytes.TrimPrefix(rest, []byte(",")), jsonSpace)
	closes := len(after) > 0 && (after[0] == '}' || after[0] == ']')
	reason := syntax.Err.Error()
	switch {
	case strings.Contains(reason, "in string") && r < ' ':
		reason = "a string holds a raw line break, tab or control character, or lacks its closing quote"
	case strings.Contains(reason, "in string"):
	case isComment(rest):
		reason = commentReason
	case closes && r == ',':
		reason = "JSON does not allow a trailing comma"
	case closes && bytes.HasSuffix(before, []byte(",")):
		offset, reason = len(before)-1, "JSON does not allow a trailing comma"
	case strings.ContainsRune("'“”‘’", r):
		reason = fmt.Sprintf("JSON strings need straight double quotes, not %c", r)
	case r == '\u00a0' || r == '\u200b' || r == '\ufeff':
		reason = fmt.Sprintf("an invisible character (%U) stands where only a plain space may", r)
	case len(before) == 0:
		reason = fmt.Sprintf("the text starts with %q, which starts no JSON value", r)
	case strings.Contains(reason, "after object") && text[offset-1] == '"' && !strings.ContainsRune(",:{}[]", r):
		reason = `text follows a closing quote; write a quote inside a string as \"`
	case strings.Contains(reason, "expecting ','") && strings.ContainsRune(`"{[`, r):
		reason = "a comma is missing before this value, or a quote inside a string is not escaped"
	}
	problem := syntaxErrorAt(resource, text, offset, reason)
	problem.Location.Pointer = string(syntax.JSONPointer)
	return problem
}
