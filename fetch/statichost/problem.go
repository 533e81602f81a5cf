package statichost

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// A Kind is a sort of [Problem]. Later releases may add kinds.
type Kind string

// The kinds.
const (
	KindBadRule    Kind = "bad-rule"     // the host refuses a rule, or a whole file of them
	KindUnfollowed Kind = "unfollowed"   // the host may follow it, but a Site cannot
	KindUnused     Kind = "unused-file"  // the file holds rules for another host
	KindJekyll     Kind = "jekyll-drops" // published files are lost for want of a .nojekyll
)

// A Problem is something in the folders that will not work as its author meant.
type Problem struct {
	Kind Kind
	// File is a slash-separated path; see [Options].
	File string
	// Line starts at 1. It is 0 for a file as a whole.
	Line int
	// Text is that line, if the rule is written on one.
	Text string
	// Reason says what is wrong, in lower case and without a full stop.
	Reason string
}

// String returns the place and the reason.
func (p Problem) String() string {
	if p.Line == 0 {
		return p.File + ": " + p.Reason
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Reason)
}

const maxProblems = 1000

// Problems returns the first 1,000 problems that [New] met.
func (s *Site) Problems() []Problem { return slices.Clone(s.problems) }

// A place is a file, or a line of one.
type place struct {
	file string
	line int
	text string
}

func (at place) String() string { return fmt.Sprintf("%s:%d", path.Base(at.file), max(at.line, 1)) }

func (s *Site) report(kind Kind, at place, format string, args ...any) {
	if len(s.problems) < maxProblems {
		s.problems = append(s.problems, Problem{kind, at.file, at.line, strings.ToValidUTF8(at.text, "\uFFFD"), strings.ToValidUTF8(fmt.Sprintf(format, args...), "\uFFFD")})
	}
}

// passes reports whether rule number n, from 0, is beyond those that are followed.
// What the rest would do is then in doubt.
func (s *Site) passes(n, most int, at place) bool {
	if n >= most {
		s.report(KindUnfollowed, at, "the rules from here on are not followed, as there are more than %d", most)
		s.code = append(s.code, guardAt("/*", "a rule after "+at.String()))
	}
	return n >= most
}

// reportUnused names the rule files of Netlify and Cloudflare on a host that has no use for them.
func (s *Site) reportUnused(host string) {
	for _, name := range []string{redirectsFile, headersFile} {
		if s.build.has(name) {
			s.report(KindUnused, s.build.place(name), "%s does not read %s", host, name)
		}
	}
}
