// Package shape holds a JSON or YAML document to a structure that is written as
// a table. Each defect becomes one placed finding, whose fix names the member or
// value that a near miss was meant to be.
//
// The table says what is right, and [Shape.Raising] says which of the check's
// rules each [Fault] raises. What has no rule is allowed, so unknown members are
// unless a table says otherwise.
package shape

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// A Shape says what a value may be. The zero Shape allows anything. Its methods
// return copies, so one Shape can serve in many tables and goroutines.
type Shape struct {
	kind     tree.Kind // Missing for any kind, or for alternatives
	either   []Shape
	called   string
	nonEmpty bool

	choices []string
	grammar string
	matches func(string) bool

	whole       bool
	least, most float64

	inner      *Shape // of each item, or of each member of a Map
	keys       *Shape
	members    []Member
	exactlyOne []string
	tag        string
	variants   map[string]Shape

	rules  []raising
	note   string
	advise func(Defect) string
}

type raising struct {
	fault Fault
	rule  check.Rule
}

// A Member is one row of an [Object].
type Member struct {
	name     string
	shape    Shape
	required bool
	mistakes []string
}

// Required returns a member that must be there.
func Required(name string, s Shape) Member { return Member{name: name, shape: s, required: true} }

// Optional returns a member that may be left out.
func Optional(name string, s Shape) Member { return Member{name: name, shape: s} }

// MistakenAs returns m with the wrong names that authors give it, beyond slips
// of spelling. They are faults as a misspelling is.
func (m Member) MistakenAs(names ...string) Member {
	m.mistakes = slices.Concat(m.mistakes, names)
	return m
}

// Any allows every value.
func Any() Shape { return Shape{} }

// Bool allows true and false.
func Bool() Shape { return Shape{kind: tree.Bool} }

// String allows any string.
func String() Shape { return Shape{kind: tree.String} }

// Enum allows only the given strings.
func Enum(choices ...string) Shape { return Shape{kind: tree.String, choices: slices.Clone(choices)} }

// Matching allows the strings that matches accepts. The grammar says in words
// what they are, such as "a date in the form 2026-01-31".
func Matching(grammar string, matches func(string) bool) Shape {
	return Shape{kind: tree.String, grammar: grammar, matches: matches}
}

// Number allows any number.
func Number() Shape { return Shape{kind: tree.Number, least: math.Inf(-1), most: math.Inf(1)} }

// Between allows the numbers from least to most.
func Between(least, most float64) Shape {
	return Shape{kind: tree.Number, least: least, most: most, called: fmt.Sprintf("a number from %v to %v", least, most)}
}

// Whole allows the whole numbers from least up.
func Whole(least int) Shape {
	return Shape{
		kind: tree.Number, whole: true, least: float64(least), most: math.Inf(1),
		called: fmt.Sprintf("a whole number, %d or more", least),
	}
}

// List allows an array whose items each have the given shape.
func List(item Shape) Shape { return Shape{kind: tree.Array, inner: &item} }

// Map allows an object whose names are the author's own, and whose values each
// have the given shape.
func Map(value Shape) Shape { return Shape{kind: tree.Object, inner: &value} }

// Object allows an object with the given members. Of repeated names only the
// last is judged, as most parsers keep that one.
func Object(members ...Member) Shape { return Shape{kind: tree.Object, members: slices.Clone(members)} }

// Either allows what any of the alternatives does. They must differ in kind, for
// a value is held to the first one of its own kind.
func Either(alternatives ...Shape) Shape { return Shape{either: slices.Clone(alternatives)} }

// NonEmpty returns s without the empty string and the empty list.
func (s Shape) NonEmpty() Shape {
	s.nonEmpty = true
	return s
}

// Keyed returns a [Map] whose names must each have the given shape.
func (s Shape) Keyed(name Shape) Shape {
	s.keys = &name
	return s
}

// ExactlyOne returns an [Object] that must set one of the named members, and
// only one.
func (s Shape) ExactlyOne(names ...string) Shape {
	s.exactlyOne = slices.Clone(names)
	return s
}

// When returns an [Object] that is held to variant instead, if its member tag is
// the string value. All the variants of one object must have the same tag.
func (s Shape) When(tag, value string, variant Shape) Shape {
	variants := map[string]Shape{}
	maps.Copy(variants, s.variants)
	variants[value] = variant
	s.tag, s.variants = tag, variants
	return s
}

// Called returns s with the words that findings use for it, such as "a JSON Schema".
func (s Shape) Called(words string) Shape {
	s.called = words
	return s
}

// Raising returns s with the rule that the given faults raise, in its value and
// at any depth inside. With no faults it covers all but [Misspelt] and [Unknown].
// The innermost rule wins, and of one shape's the last. A [Missing] member raises
// the rule of its own shape.
func (s Shape) Raising(rule check.Rule, faults ...Fault) Shape {
	s.rules = slices.Clip(s.rules)
	for fault := range faultCount {
		if slices.Contains(faults, fault) || len(faults) == 0 && fault < Misspelt {
			s.rules = append(s.rules, raising{fault, rule})
		}
	}
	return s
}

// Allowing is [Shape.Raising] with no rule: those faults are not reported.
func (s Shape) Allowing(faults ...Fault) Shape { return s.Raising(check.Rule{}, faults...) }

// Noting returns s with a clause that ends the message of each defect in or
// inside its value, such as "the Go client refuses the card". The innermost
// wins, and [Misspelt] and [Unknown] members get none.
func (s Shape) Noting(clause string) Shape {
	s.note = clause
	return s
}

// Advising returns s with a source of fixes for the defects of its own value:
// those of an object include its missing and unknown members. If advise returns
// "", the usual fix and its edit stand.
func (s Shape) Advising(advise func(Defect) string) Shape {
	s.advise = advise
	return s
}

// allows reports whether a value of the kind can have the shape.
func (s *Shape) allows(kind tree.Kind) bool { return s.pick(kind) != nil }

// pick returns s, or its alternative, for values of a kind. It is nil if there is none.
func (s *Shape) pick(kind tree.Kind) *Shape {
	for i := range s.either {
		if s.either[i].allows(kind) {
			return &s.either[i]
		}
	}
	if s.either == nil && (s.kind == tree.Missing || s.kind == kind) {
		return s
	}
	return nil
}

func (s *Shape) member(name string) *Member {
	for i := range s.members {
		if s.members[i].name == name {
			return &s.members[i]
		}
	}
	return nil
}

// A Fault is a way in which a value can depart from its shape.
type Fault uint8

// The faults.
const (
	Missing    Fault = iota // a required member is absent, or misspelt
	Null                    // an optional member is null
	WrongType               // any other value of the wrong kind
	Empty                   // see [Shape.NonEmpty]
	OutOfRange              // see [Between] and [Whole]
	NotAChoice              // see [Enum]
	Malformed               // see [Matching]
	Conflict                // see [Shape.ExactlyOne]
	Misspelt                // an unknown name that is certainly meant as an optional member's
	Unknown                 // any other unknown name

	faultCount
)

// A Defect is one fault at one place.
type Defect struct {
	Fault Fault
	// Rule is the rule that the fault raises, with a fix for this defect, and an
	// edit if the fix is certain.
	Rule check.Rule
	// At is the value, the name of an unknown or misspelt member, or the object
	// that lacks one.
	At      tree.Node
	Message string
	// Nearest is the member's name or the choice that At may stand for, or "".
	Nearest string
}

// Report raises the defect's finding.
func (d Defect) Report(out *check.Outcome) { out.Report(d.Rule, d.At, "%s", prose.Sentence(d.Message)) }

// Check reports each defect of n. It fails only if ctx ends.
func (s Shape) Check(ctx context.Context, out *check.Outcome, n tree.Node) error {
	for defect := range s.Defects(ctx, n) {
		defect.Report(out)
	}
	return context.Cause(ctx)
}

// Defects yields the defects of n that have a rule, for a check that wants to
// count or sort them. A value of the wrong kind is one defect, whatever it holds.
// The work is linear in the size of n, and stops early if ctx ends.
func (s Shape) Defects(ctx context.Context, n tree.Node) iter.Seq[Defect] {
	return func(yield func(Defect) bool) {
		w := walk{top: &s, ended: func() bool { return ctx.Err() != nil }, yield: yield}
		w.value(n, &place{shape: &s})
	}
}
