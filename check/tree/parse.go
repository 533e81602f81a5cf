package tree

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"unicode/utf8"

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
