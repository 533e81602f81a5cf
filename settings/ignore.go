package settings

import (
	"net/url"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
)

// An Ignore accepts the findings of one rule.
type Ignore struct {
	Check, Rule string
	// Resource, if set, limits it to the findings in some URLs or files; "*"
	// stands for any text. A pattern that starts with a slash must fit the whole
	// path, and any other may start after any slash. So "llms.txt" and "/docs/*"
	// both fit https://example.com/docs/llms.txt.
	Resource string
	// Link, if set, limits it to the findings whose [evidence.Finding.Link] fits. It
	// is a pattern like Resource.
	Link string
	// Reason is kept in each finding. An Ignore without one accepts nothing.
	Reason string
	// At is where a settings file has it.
	At evidence.Location
}

func (i Ignore) covers(check string, f evidence.Finding) bool {
	return i.Check == check && i.Rule == f.Rule && i.Reason != "" && fits(i.Resource, f.Location.Resource) && fits(i.Link, f.Link)
}

func fits(pattern, place string) bool {
	if unescaped, err := url.PathUnescape(place); err == nil && !strings.Contains(pattern, "%") {
		place = unescaped
	}
	switch {
	case pattern == "" || place == "":
		return pattern == ""
	case pattern[0] == '/':
		return matches(pattern, "/"+strings.TrimPrefix(strings.TrimPrefix(place, weburl.Origin(place)), "/"))
	}
	return matches("*/"+strings.TrimPrefix(pattern, "./"), "/"+place)
}

// matches reports whether all of s fits pattern.
func matches(pattern, s string) bool {
	parts := strings.Split(pattern, "*")
	if len(parts) == 1 {
		return s == pattern
	}
	s, found := strings.CutPrefix(s, parts[0])
	for i := 1; found && i < len(parts)-1; i++ {
		_, s, found = strings.Cut(s, parts[i])
	}
	return found && strings.HasSuffix(s, parts[len(parts)-1])
}
