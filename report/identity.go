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
	// unseen and stopped are by step. The first means skipped, or run without a
	// document that it or an earlier step wanted; the second, stopped by a fault.
	unseen, stopped map[string]bool
	omitted         map[ruleInStep]int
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
	// stopper is set for the one fault that ended the check.
	stopper bool
	// passing is set for a warning of an incomplete step, which may be about the outage.
	passing bool
	matched bool
}

func newEntry(r *Report, step string, f evidence.Finding) entry {
	e := entry{Finding: f, step: step, resource: f.Location.Resource, message: f.Message}
	for _, prefix := range []string{strings.TrimSuffix(r.Site(), "/"), r.Target} {
		e.resource, e.message = strings.TrimPrefix(e.resource, prefix), strings.ReplaceAll(e.message, prefix, "")
	}
	return e
}

func newSide(r *Report, c *Check) *side {
	s := &side{unseen: map[string]bool{}, stopped: map[string]bool{}, omitted: map[ruleInStep]int{}}
	if c == nil {
		return s
	}
	s.verdict, s.version = c.verdict(), c.Version
	lacking := false
	for _, step := range c.Steps {
		lacking = lacking || step.Incomplete
		s.unseen[step.ID] = lacking || step.Status == evidence.StatusSkipped
		groups, faults := groupsOf(step), 0
		for _, g := range groups {
			if isFault(g.Severity) {
				faults += g.Count()
			}
		}
		s.stopped[step.ID] = step.Stopped && faults > 0
		for _, g := range groups {
			s.omitted[ruleInStep{step.ID, g.Rule, g.stands()}] += g.Omitted
			for _, f := range g.Findings {
				e := newEntry(r, step.ID, f)
				e.stopper = step.Stopped && isFault(f.Severity) && faults == 1
				e.passing = step.Incomplete && f.Severity == evidence.SeverityWarn
				s.entries = append(s.entries, e)
			}
		}
	}
	return s
}

// missed reports whether s got less far in a step than other did, so that it
// may never have looked for what other found there.
func (s *side) missed(step string, other *side) bool {
	return s.unseen[step] || s.stopped[step] && !other.stopped[step]
}

// takeOmitted reports whether e, of the other side, may be one of the findings
// that s only counted, and if so uses that one up.
func (s *side) takeOmitted(e entry) bool {
	key := ruleInStep{e.step, e.Rule, stands(e.Finding)}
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
		if key.fault && !other.missed(key.step, s) {
			more += max(count-other.omitted[key], 0)
		}
	}
	return more
}

// An identity is what two findings must share to be the same one. No identity
// has a line or column.
type identity struct{ rule, resource, pointer, message, excerpt string }

// identity returns one made of e's rule and rough place, and the given text.
func (e *entry) identity(message, excerpt string) identity {
	return identity{e.Rule, e.resource, withoutIndexes(e.Location.Pointer), message, excerpt}
}

// steady is the identity that survives the most edits elsewhere. A finding about
// a whole document needs no message, which tends to recount the circumstances.
func (e *entry) steady() identity {
	if at := e.Location; at.Resource != "" && at.Pointer == "" && at.Line == 0 {
		return e.identity("", "")
	}
	return e.identity(withoutNumbers(e.message), "")
}

// A pass pairs the findings that have one identity, if accept is nil or agrees.
type pass struct {
	identify func(*entry) identity
	accept   func(then, now *entry) bool
}

// match pairs the findings of two sides, the surest pairs first. If reworded is
// set the messages come from different releases, and the place alone may do.
func match(then, now *side, reworded bool) {
	passes := []pass{
		{identify: func(e *entry) identity {
			return identity{e.Rule, e.resource, e.Location.Pointer, e.message, e.Location.Excerpt}
		}},
		{identify: func(e *entry) identity { return e.identity(e.message, e.Location.Excerpt) }},
		{identify: func(e *entry) identity { return e.identity(e.message, "") }},
		{identify: (*entry).steady},
		// What is left of a finding that is partly fixed is not new.
		{func(e *entry) identity { return e.identity("", "") }, saysLess},
		{func(e *entry) identity { return identity{rule: e.Rule} }, func(a, b *entry) bool { return a.stopper && b.stopper }},
	}
	if reworded {
		passes = append(passes, pass{identify: func(e *entry) identity { return e.identity("", e.Location.Excerpt) }})
	}
	for _, p := range passes {
		p.run(then, now)
	}
}

func (p pass) run(then, now *side) {
	const maxCandidates = 100 // keeps the work linear
	waiting := map[identity][]*entry{}
	for i := range then.entries {
		if e := &then.entries[i]; !e.matched {
			id := p.identify(e)
			waiting[id] = append(waiting[id], e)
		}
	}
	for i := range now.entries {
		e := &now.entries[i]
		if e.matched {
			continue
		}
		id := p.identify(e)
		candidates := waiting[id]
		for at, old := range candidates[:min(len(candidates), maxCandidates)] {
			if p.accept == nil || p.accept(old, e) {
				e.matched, old.matched = true, true
				candidates[at], waiting[id] = candidates[0], candidates[1:]
				break
			}
		}
	}
}

// saysLess reports whether the new message is the old one with words left out.
func saysLess(then, now *entry) bool {
	words := func(message string) []string {
		return strings.FieldsFunc(message, func(r rune) bool { return r == ' ' || r == ',' || r == ';' })
	}
	if len(now.message) >= len(then.message) {
		return false
	}
	rest := words(now.message)
	for _, word := range words(then.message) {
		if len(rest) > 0 && rest[0] == word {
			rest = rest[1:]
		}
	}
	return len(rest) == 0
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
