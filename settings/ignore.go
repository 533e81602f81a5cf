package settings

import (
	"strings"

	"github.com/agentready/agentready/evidence"
)

// An Ignore accepts the findings of one rule.
type Ignore struct {
	Check, Rule string
	// Resource, if set, limits it to the findings in some URLs or files. It is
	// held against the whole of one, and against each ending that starts at or
	// after a slash; "*" stands for any text. So "llms.txt" and "/docs/*" both
	// fit https://example.com/docs/llms.txt.
	Resource string
	// Reason is kept in each finding. An Ignore without one accepts nothing.
	Reason string
	// At is where a settings file has it.
	At evidence.Location
}

func (i Ignore) covers(check string, f evidence.Finding) bool {
	if i.Check != check || i.Rule != f.Rule || i.Reason == "" {
		return false
	}
	pattern := strings.TrimPrefix(strings.TrimPrefix(i.Resource, "./"), "/")
	return i.Resource == "" || f.Location.Resource != "" && matches("*/"+pattern, "/"+f.Location.Resource)
}

// matches reports whether all of s fits a pattern that starts with "*".
func matches(pattern, s string) bool {
	parts := strings.Split(pattern, "*")
	last := len(parts) - 1
	for _, part := range parts[:last] {
		var found bool
		if _, s, found = strings.Cut(s, part); !found {
			return false
		}
	}
	return strings.HasSuffix(s, parts[last])
}
