package agentformat

import (
	"iter"
	"math"
	"slices"

	"github.com/agentready/agentready/check/tree"
)

// A form says what a value may be. Where the standard offers alternatives they
// differ in kind, so a value's kind picks the one that its author meant, and the
// others need not be mentioned.
type form struct {
	kinds []tree.Kind
	// want completes "it must be".
	want string
	// nonEmpty applies to a string or a list.
	nonEmpty bool

	// For a string.
	choices  []string
	spelling *spelling

	// For a number.
	whole       bool
	least, most float64

	// For a list.
	item *form

	// For a mapping.
	fields     []field
	others     otherKeys
	value      *form // of each member, when the keys are the author's own
	exactlyOne []string
	// variant returns the form that a mapping has because of its content, or nil.
	variant func(tree.Node) *form
}

// otherKeys says how a mapping treats the keys that are not its fields.
type otherKeys int

const (
	keysUnknown otherKeys = iota // tolerated, with a warning
	keysFree                     // the author's own
	keysRefused
)

type field struct {
	name     string
	form     *form
	required bool
}

// A spelling is a grammar for a string.
type spelling struct {
	matches func(string) bool
	want    string
}

func required(name string, f *form) field { return field{name, f, true} }
func optional(name string, f *form) field { return field{name, f, false} }

func ofKind(want string, kinds ...tree.Kind) *form {
	return &form{kinds: kinds, want: want, least: math.Inf(-1), most: math.Inf(1)}
}

func spelled(matches func(string) bool, want string) *form {
	f := ofKind("a string", tree.String)
	f.spelling = &spelling{matches, want}
	return f
}

func choice(choices ...string) *form {
	f := ofKind(orList(choices), tree.String)
	f.choices = choices
	return f
}

func between(least, most float64, want string) *form {
	f := ofKind(want, tree.Number)
	f.least, f.most = least, most
	return f
}

func wholeFrom(least float64, want string) *form {
	f := between(least, math.Inf(1), want)
	f.whole = true
	return f
}

func listOf(item *form) *form {
	f := ofKind("a list", tree.Array)
	f.item = item
	return f
}

func mapping(fields ...field) *form {
	f := ofKind("a mapping", tree.Object)
	f.fields = fields
	return f
}

// mapOf returns a mapping with free keys. A nil value allows anything.
func mapOf(value *form) *form {
	f := mapping()
	f.others, f.value = keysFree, value
	return f
}

func (f form) filled() *form {
	f.nonEmpty = true
	return &f
}

// or returns a copy of f that also allows values of other kinds.
func (f form) or(want string, kinds ...tree.Kind) *form {
	f.want, f.kinds = want, slices.Concat(f.kinds, kinds)
	return &f
}

func (f *form) allows(kind tree.Kind) bool { return slices.Contains(f.kinds, kind) }

func (f *form) field(name string) *field {
	for i := range f.fields {
		if f.fields[i].name == name {
			return &f.fields[i]
		}
	}
	return nil
}

// absentFrom yields the names of the fields that object does not set.
func (f *form) absentFrom(object tree.Node) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, field := range f.fields {
			if !object.Get(field.name).Exists() && !yield(field.name) {
				return
			}
		}
	}
}

func (f *form) fieldNames() []string { return slices.Collect(f.absentFrom(tree.Node{})) }
