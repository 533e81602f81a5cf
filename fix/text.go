package fix

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/source"
)

// A text is a file as the checks see it, with the way back to its bytes.
type text struct {
	body     []byte
	lines    *source.Lines
	lineEnd  string
	mark     []byte // what precedes the body in the file
	encoding encoding.Encoding
	// legacy is set for an 8-bit encoding, which only a header may name.
	legacy bool
}

func decode(content []byte) (*text, error) {
	body, name := source.Decode(content, "")
	t := &text{body: body, lines: source.NewLines(body), lineEnd: "\n", legacy: !utf8.Valid(body)}
	if at := bytes.IndexAny(body, "\r\n"); at >= 0 && bytes.HasPrefix(body[at:], []byte("\r\n")) {
		t.lineEnd = "\r\n"
	} else if at >= 0 {
		t.lineEnd = string(body[at])
	}
	candidates := map[string][]encoding.Encoding{
		"UTF-16": {unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
		"UTF-32": {utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	}[name]
	if candidates == nil {
		t.mark, t.encoding = content[:len(content)-len(body)], encoding.Nop
		return t, nil
	}
	for _, e := range candidates {
		mark, _ := e.NewEncoder().Bytes([]byte("\ufeff")) // every one of them has it
		if !bytes.HasPrefix(content, mark) {
			mark = nil
		}
		t.mark, t.encoding = mark, e
		if again, err := t.encode(body); err == nil && bytes.Equal(again, content) {
			return t, nil
		}
	}
	return nil, fmt.Errorf("it is not valid %s; save it as UTF-8", name)
}

func (t *text) encode(body []byte) ([]byte, error) {
	encoded, err := t.encoding.NewEncoder().Bytes(body)
	return slices.Concat(t.mark, encoded), err
}

// A splice puts text in place of body[start:end].
type splice struct {
	start, end int
	text       string
}

// place returns the edits in order, with the file's own line ends.
func (t *text) place(edits []evidence.Edit) ([]splice, error) {
	splices := make([]splice, len(edits))
	lineEnds := strings.NewReplacer("\r\n", t.lineEnd, "\n", t.lineEnd)
	for i, e := range edits {
		start, startErr := t.offset(e.At.Line, e.At.Column)
		end, endErr := t.offset(e.At.EndLine, e.At.EndColumn)
		switch err := cmp.Or(startErr, endErr); {
		case err != nil:
			return nil, err
		case end < start:
			return nil, fmt.Errorf("the edit on line %d ends before it starts", e.At.Line)
		case t.legacy && !isASCII([]byte(e.Text)):
			return nil, errLegacy
		}
		splices[i] = splice{start, end, lineEnds.Replace(e.Text)}
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	splices = slices.Compact(splices)
	for i := 1; i < len(splices); i++ {
		if splices[i].start < splices[i-1].end {
			return nil, errors.New("the edits of one finding overlap")
		}
	}
	return splices, nil
}

var errLegacy = errors.New("it is not UTF-8, so its characters cannot be counted for certain; save it as UTF-8")

func (t *text) offset(line, column int) (int, error) {
	offset, _ := t.lines.Offset(line, column)
	if l, c := t.lines.Position(offset); l != line || c != column {
		return 0, fmt.Errorf("it has no line %d, column %d", line, column)
	}
	if t.legacy && !isASCII(t.body[bytes.LastIndexAny(t.body[:offset], "\r\n")+1:offset]) {
		return 0, errLegacy
	}
	return offset, nil
}

func isASCII(text []byte) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf })
}

// with returns the body after splices that are in order.
func (t *text) with(splices []splice) []byte {
	mended, done := make([]byte, 0, len(t.body)), 0
	for _, s := range splices {
		mended, done = append(append(mended, t.body[done:s.start]...), s.text...), s.end
	}
	return append(mended, t.body[done:]...)
}
