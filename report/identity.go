package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/lazy"
	"github.com/agentready/agentready/internal/likeness"
)

// A side is the findings of one check in one of two compared reports.
type side struct {
	verdict *Verdict
	entries []entry
	// unseen and stopped are by step. The first means skipped, or run without a
	// document that it or an earlier step wanted; the second, stopped by a fault.
	unseen, stopped map[string]bool
	omitted         map[omission]int
	// marked is set if omitted findings are told apart, and not only counted.
	marked bool
}

type omission struct {
	step, rule, mark string
	fault            bool
}

// An entry is a finding and the parts of its identity.
type entry struct {
	evidence.Finding
	step string
	// resource and message do not name the target.
	resource, message string
	// absent is set if its step found nothing published.
	absent bool
	// passing is set for a warning of an incomplete step, which may be about the outage.
	passing bool
	matched bool
}

func newEntry(r *Report, step evidence.Step, f evidence.Finding) entry {
	e := entry{Finding: f, step: step.ID, resource: f.Location.Resource, message: f.Message, absent: step.Absent}
	e.passing = step.Incomplete && f.Severity == evidence.SeverityWarn
	for _, prefix := range []string{strings.TrimSuffix(r.Site(), "/"), r.Target} {
		e.resource, e.message = strings.TrimPrefix(e.resource, prefix), strings.ReplaceAll(e.message, prefix, "//site")
	}
	return e
}

// marksAll reports whether every finding that c omits has a mark.
func marksAll(c *Check) bool {
	return c != nil && !slices.ContainsFunc(c.Steps, func(step evidence.Step) bool {
		return slices.ContainsFunc(step.Findings, func(f evidence.Finding) bool {
			return len(step.Marks[f.Rule]) != omitted(step, f.Rule)*likeness.MarkSize
		})
	})
}

func newSide(r *Report, c *Check, marked bool) *side {
	s := &side{unseen: map[string]bool{}, stopped: map[string]bool{}, omitted: map[omission]int{}, marked: marked}
	if c == nil {
		return s
	}
	s.verdict = c.verdict()
	lacking := false
	for _, step := range c.Steps {
		lacking = lacking || step.Incomplete
		s.unseen[step.ID] = lacking || step.Status == evidence.StatusSkipped
		for _, g := range groupsOf(step) {
			s.stopped[step.ID] = s.stopped[step.ID] || step.Stopped && isFault(g.Severity)
			if !marked {
				s.omitted[omission{step.ID, g.Rule, "", g.stands()}] += g.Omitted
			} else if g.Omitted > 0 {
				for mark := range slices.Chunk([]byte(step.Marks[g.Rule]), likeness.MarkSize) {
					s.omitted[omission{step.ID, g.Rule, string(mark), g.stands()}]++
				}
			}
			for _, f := range g.Findings {
				s.entries = append(s.entries, newEntry(r, step, f))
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
	key := omission{e.step, e.Rule, "", stands(e.Finding)}
	if s.marked && len(s.omitted) > 0 {
		key.mark = likeness.Mark(e.Location.Resource, e.Location.Pointer, e.Message)
	}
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
	return identity{e.Rule, e.resource, likeness.Pointer(e.Location.Pointer), message, excerpt}
}

// steady is the identity that survives the most edits elsewhere. A finding that
// a document is absent needs no message, which tends to recount the circumstances.
func (e *entry) steady() identity {
	if at := e.Location; e.absent && at.Pointer == "" && at.Line == 0 {
		return e.identity("", "")
	}
	return e.identity(likeness.Message(e.message, e.Location.Pointer), "")
}

// match pairs the findings of two sides, the surest pairs first. If reworded is
// set the messages come from different releases, and the place alone may do.
func match(then, now *side, reworded bool) {
	pair(then, now, nil, func(e *entry) identity {
		return identity{e.Rule, e.resource, e.Location.Pointer, e.message, e.Location.Excerpt}
	})
	pair(then, now, nil, func(e *entry) identity { return e.identity(e.message, e.Location.Excerpt) })
	pair(then, now, nil, func(e *entry) identity { return e.identity(e.message, "") })
	pair(then, now, noMore, (*entry).steady)
	// What is left of a finding that is partly fixed is not new.
	pair(then, now, saysLess, func(e *entry) identity { return e.identity("", "") })
	if reworded {
		pair(then, now, nil, func(e *entry) identity { return e.identity("", e.Location.Excerpt) })
	}
}

// pair matches the findings that have one identity, if accept is nil or agrees.
func pair(then, now *side, accept func(then, now *entry) bool, identify func(*entry) identity) {
	const maxCandidates = 100 // keeps the work linear
	waiting := map[identity][]*entry{}
	for i := range then.entries {
		if e := &then.entries[i]; !e.matched {
			id := identify(e)
			waiting[id] = append(waiting[id], e)
		}
	}
	for i := range now.entries {
		e := &now.entries[i]
		if e.matched {
			continue
		}
		id := identify(e)
		candidates := waiting[id]
		for at, old := range candidates[:min(len(candidates), maxCandidates)] {
			if accept == nil || accept(old, e) {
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

var others = lazy.Regexp(`\band (\d+) more\b`)

// noMore reports whether a finding that stands for others does so for no more than it did.
func noMore(then, now *entry) bool {
	count := func(e *entry) (n int) {
		if match := others().FindStringSubmatch(e.message); match != nil {
			n, _ = strconv.Atoi(match[1]) // too large a number is the largest
		}
		return n
	}
	return count(now) <= count(then)
}
