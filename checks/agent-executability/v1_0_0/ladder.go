package executability

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/xslices"
)

// maxReason is the most characters of an error that evidence repeats.
const maxReason = 400

// A proof is the verdict on one requirement of a level.
type proof struct {
	state     State
	text      string // what was seen, or what is missing
	fix       string
	at        check.Locator // may be nil
	heuristic bool
	// unread is set when the state is unknown because a document could not be read.
	unread error
}

func holds(text string, at check.Locator) proof { return proof{state: StateMet, text: text, at: at} }

func lacks(text string, at check.Locator, fix string) proof {
	return proof{state: StateNotMet, text: text, at: at, fix: fix}
}

func inapplicable(reason string) proof { return proof{state: StateNotApplicable, text: reason} }

// unless makes a verdict that rests on not having seen something unknown, if a
// document that might show it could not be read.
func (p proof) unless(unread error) proof {
	if unread == nil || p.state == StateMet {
		return p
	}
	fix := fetch.AdviceOn(unread)
	if failed, ok := errors.AsType[*fetch.Error](unread); ok {
		fix = "Let " + prose.Name(weburl.Path(failed.URL)) + " be read, or answer 404 if it does not exist, and scan again."
	}
	return proof{state: StateUnknown, text: prose.Clip(unread.Error(), maxReason), fix: fix, heuristic: p.heuristic, unread: unread}
}

func (p proof) byKeyword() proof {
	p.heuristic = true
	return p
}

// String returns the proof as an entry of a rung.
func (p proof) String() string {
	text := p.text
	if p.state == StateMet && p.at != nil {
		at := p.at.Locate()
		at.Resource, at.Column = prose.Name(weburl.Path(at.Resource)), 0
		text += " at " + at.String()
	}
	if p.heuristic && p.unread == nil {
		text += " (heuristic)"
	}
	return text
}

// A verdict is the proofs of one level.
type verdict []proof

// state is not met if any requirement plainly fails, even while others are unknown.
func (v verdict) state() State {
	for _, state := range [...]State{StateNotMet, StateUnknown, StateNotApplicable} {
		if slices.ContainsFunc(v, func(p proof) bool { return p.state == state }) {
			return state
		}
	}
	return StateMet
}

func (v verdict) in(states ...State) verdict {
	return slices.DeleteFunc(slices.Clone(v), func(p proof) bool { return !slices.Contains(states, p.state) })
}

func (v verdict) stopsClimb() bool { return v.state() == StateNotMet || v.state() == StateUnknown }

// gaps returns the proofs that give a level which stops the climb its state.
func (v verdict) gaps() verdict { return v.in(v.state()) }

// isHeuristic reports whether a keyword test, had it gone the other way, could
// have changed the state.
func (v verdict) isHeuristic() bool {
	if v.stopsClimb() {
		return !slices.ContainsFunc(v.gaps(), func(p proof) bool { return !p.heuristic })
	}
	return slices.ContainsFunc(v, func(p proof) bool { return p.heuristic })
}

func (v verdict) entries() []string {
	entries := []string{}
	for _, p := range v {
		if entry := p.String(); !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// String returns gaps as one phrase, in which keyword tests come last and share
// one mark.
func (v verdict) String() string {
	var certain, guessed []string
	for _, p := range v {
		if p.heuristic {
			guessed = append(guessed, strings.TrimPrefix(p.text, noSignOf))
		} else {
			certain = append(certain, p.text)
		}
	}
	if len(guessed) > 0 {
		certain = append(certain, noSignOf+prose.Join(guessed, "or")+" (heuristic)")
	}
	return strings.Join(certain, "; ")
}

// maxUnread bounds the list of unread documents in evidence.
const maxUnread = 20

// climb judges each level.
func (r *run) climb() Ladder {
	s, stopped := r.survey, false
	ladder := Ladder{Level: LevelNone, Claimed: slices.Sorted(maps.Keys(s.claimed))}
	for _, level := range levels {
		v := level.judge(s)
		r.verdicts = append(r.verdicts, v)
		ladder.Rungs = append(ladder.Rungs, Rung{
			Level: level.level, Title: level.title, State: v.state(),
			Heuristic: v.isHeuristic(),
			Seen:      v.in(StateMet, StateNotApplicable).entries(), Missing: v.in(StateNotMet, StateUnknown).entries(),
		})
		switch {
		case stopped:
		case v.stopsClimb():
			stopped, ladder.Next = true, v.gaps()[0].fix
		case v.state() == StateMet:
			ladder.Level = level.level
		}
	}
	if len(s.Malformed) > 0 {
		ladder.Next = "Make " + prose.Name(weburl.Path(s.Malformed[0].Location.Resource)) + " valid JSON."
	}
	ladder.Manifests = xslices.Map(s.Manifests, func(root tree.Node) string { return prose.Name(root.Resource()) })
	ladder.Unread = xslices.Map(xslices.Take(s.Unread, maxUnread), func(err error) string { return prose.Clip(err.Error(), maxReason) })
	return ladder
}
