package tree

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/source"
)

// explainYAML names the mistake that a person most likely made.
func explainYAML(text []byte, err error, resource string) *SyntaxError {
	failed, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return syntaxErrorAt(resource, text, 0, err.Error())
	}
	if failed.Mark.Line == 0 {
		control := bytes.IndexFunc(text, func(r rune) bool {
			return r < ' ' && !strings.ContainsRune(jsonSpace, r) || r >= 0x7f && r < 0xa0 && r != 0x85
		})
		return syntaxErrorAt(resource, text, max(control, 0), failed.Message)
	}
	lines := source.NewLines(text)
	at := evidence.Location{Resource: resource, Line: failed.Mark.Line, Column: cmp.Or(failed.Mark.Column, 1)}
	reason := failed.Message
	if start, ok := lines.Offset(at.Line, 1); ok {
		line := text[start:]
		if indent := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]; bytes.IndexByte(indent, '\t') >= 0 {
			at.Column = bytes.IndexByte(indent, '\t') + 1
			return &SyntaxError{"the line is indented with a tab; YAML allows only spaces", at}
		}
	}
	for line := max(at.Line-1, 1); line <= at.Line; line++ {
		if offset, ok := noBreakSpace(lines, line); ok {
			return syntaxErrorAt(resource, text, offset, "a no-break space (U+00A0) stands where only a plain space may")
		}
	}
	if strings.Contains(reason, "mapping values are not allowed") {
		reason += ` (quote a value that holds ": ", or correct the indentation)`
	} else if failed.ContextMsg != "" && failed.ContextMark.Line > 0 && failed.ContextMark.Line != at.Line {
		reason += fmt.Sprintf(" %s that starts on line %d", failed.ContextMsg, failed.ContextMark.Line)
	}
	return &SyntaxError{reason, at}
}

// noBreakSpace finds one in the indent of a line or after its first colon, as in
// text that was pasted from a web page.
func noBreakSpace(lines *source.Lines, line int) (offset int, ok bool) {
	start, ok := lines.Offset(line, 1)
	_, text := lines.Around(start, 1024)
	before, _, found := bytes.Cut(text, []byte("\u00a0"))
	misplaced := len(bytes.Trim(before, " -")) == 0 || bytes.IndexByte(before, ':') == len(before)-1
	return start + len(before), ok && found && misplaced
}
