// Package prose helps a check word its findings and evidence: a site's names cut
// to length, counts, lists, and the name that a misspelt one was meant to be.
package prose

import (
	"fmt"
	"strings"

	"github.com/agentready/agentready/internal/plain"
)

// Name is [Clip] at the length of a name or value that a message repeats: 200 characters.
func Name(s string) string { return plain.Name(s) }

// Clip returns s, cut to at most n characters and an ellipsis. It never leaves
// so short a start of a secret that the scan could not redact it.
func Clip(s string, n int) string { return plain.Clip(s, n) }

// Count returns "1 flow" or "2 flows", for a noun whose plural ends in s.
func Count(n int, noun string) string { return plain.Count(n, noun) }

// Bytes returns a size as people write it, such as "4 MiB".
func Bytes(n int64) string { return plain.Bytes(n) }

// List returns the first few names quoted, and how many more there are.
func List(names []string) string {
	const shown = 6
	quoted := make([]string, 0, shown)
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, fmt.Sprintf("%q", Clip(name, 60)))
	}
	list := strings.Join(quoted, ", ")
	if len(names) > shown {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	return list
}

// More returns " (and 2 more like it)", or "" for none, to end a finding that stands for several.
func More(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more like it)", n)
}
