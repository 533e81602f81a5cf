package report

import (
	"strings"
	"unicode"

	"github.com/agentready/agentready/evidence"
)

// A side is the findings of one check in one of two compared reports.
type side struct {
	verdict *Verdict
	version string
	entries []entry
	skipped map[string]bool // by step
	omitted map[ruleInStep]int
}

type ruleInStep struct {
	step, rule string
	fault      bool
}

// An entry is a finding and the parts of its identity.
type entry struct {
	evidence.Finding
	step string
	// resource and message do not name the target.
	resource, message string
	matched           bool
}

func newEntry(target, step string, f evidence.Finding) entry {
	e := entry{Finding: f, step: step, resource: f.Location.Resource, message: f.Message}
	if target != "" {
		e.resource, e.message = strings.TrimPrefix(e.resource, target), strings.ReplaceAll(e.message, target, "")
	}
	return e
}

func newSide(r *Report, c *Check) *side {
	s := &side{skipped: map[string]bool{}, omitted: map[ruleInStep]int{}}
	if c == nil {
		return s
	}
	s.verdict, s.version = &Verdict{c.Status, c.Score}, c.Version
	for _, step := range c.Steps {
		s.skipped[step.ID] = step.Status == evidence.StatusSkipped
		for _, g := range groupsOf(step) {
			s.omitted[ruleInStep{step.ID, g.Rule, isFault(g.Severity)}] += g.Omitted
			for _, f := range g.Findings {
				s.entries = append(s.entries, newEntry(r.Target, step.ID, f))
			}
		}
	}
	return s
}

// takeOmitted reports whether e, of the other side, may be one of the findings
// that s only counted, and if so uses that one up.
func (s *side) takeOmitted(e entry) bool {
	key := ruleInStep{e.step, e.Rule, isFault(e.Severity)}
	if s.omitted[key] == 0 {
		return false
	}
	s.omitted[key]--
	return true
}

// omittedBeyond returns how many more faults s only counted than other did.
func (s *side) omittedBeyond(other *side) int {
	more := 0
	for key, count := range s.omitted {
		if key.fault && !other.skipped[key.step] {
			more += max(count-other.omitted[key], 0)
		}
	}
	return more
}

// An identity is what two findings must share to be the same one. No identity
// has a line or column.
type identity struct{ rule, resource, pointer, message, excerpt string }

// steady is the identity that survives the most edits elsewhere in the file.
func (e entry) steady() identity {
	return identity{e.Rule, e.resource, withoutIndexes(e.Location.Pointer), withoutNumbers(e.message), ""}
}

// match pairs the findings of two sides, the surest pairs first. If reworded is
// set the messages come from different releases, and the place alone may do.
func match(then, now *side, reworded bool) {
	passes := []func(entry) identity{
		func(e entry) identity {
			return identity{e.Rule, e.resource, e.Location.Pointer, e.message, e.Location.Excerpt}
		},
		func(e entry) identity {
			return identity{e.Rule, e.resource, withoutIndexes(e.Location.Pointer), e.message, e.Location.Excerpt}
		},
		func(e entry) identity {
			return identity{e.Rule, e.resource, withoutIndexes(e.Location.Pointer), e.message, ""}
		},
		entry.steady,
	}
	if reworded {
		passes = append(passes, func(e entry) identity {
			return identity{e.Rule, e.resource, withoutIndexes(e.Location.Pointer), "", e.Location.Excerpt}
		})
	}
	for _, identify := range passes {
		waiting := map[identity][]*entry{}
		for i := range then.entries {
			if e := &then.entries[i]; !e.matched {
				id := identify(*e)
				waiting[id] = append(waiting[id], e)
			}
		}
		for i := range now.entries {
			if e := &now.entries[i]; !e.matched {
				if id := identify(*e); len(waiting[id]) > 0 {
					e.matched, waiting[id][0].matched, waiting[id] = true, true, waiting[id][1:]
				}
			}
		}
	}
}

const digits = "0123456789"

// withoutIndexes blanks the array indexes of a JSON pointer.
func withoutIndexes(pointer string) string {
	tokens := strings.Split(pointer, "/")
	for i, token := range tokens {
		if strings.Trim(token, digits) == "" {
			tokens[i] = ""
		}
	}
	return strings.Join(tokens, "/")
}

// withoutNumbers drops the numbers by which a message counts or cites a line or
// an item. Digits in quotes or after a letter are part of a name, and stay.
func withoutNumbers(message string) string {
	var b strings.Builder
	quoted, escaped, inName := false, false, false
	for _, r := range message {
		isDigit := strings.ContainsRune(digits, r)
		if !isDigit || quoted || inName {
			b.WriteRune(r)
		}
		quoted = quoted != (r == '"' && !escaped)
		escaped = r == '\\' && !escaped
		inName = unicode.IsLetter(r) || inName && (isDigit || r == '-' || r == '_')
	}
	return b.String()
}
