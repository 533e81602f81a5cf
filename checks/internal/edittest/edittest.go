// Package edittest applies the edits of findings, so that a test can state the
// mended text.
package edittest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
)

// Apply returns text with the edits of all the findings made. Its lines must end
// in a line feed.
func Apply(text string, findings []evidence.Finding) string {
	var edits []evidence.Edit
	for _, f := range findings {
		edits = append(edits, f.Edits.All()...)
	}
	slices.SortStableFunc(edits, func(a, b evidence.Edit) int {
		return cmp.Or(b.At.Line-a.At.Line, b.At.Column-a.At.Column)
	})
	for _, e := range edits {
		text = text[:offset(text, e.At.Line, e.At.Column)] + e.Text + text[offset(text, e.At.EndLine, e.At.EndColumn):]
	}
	return text
}

func offset(text string, line, column int) int {
	lines := strings.SplitAfter(text, "\n")
	return len(strings.Join(lines[:line-1], "")) + len(string([]rune(lines[line-1])[:column-1]))
}
