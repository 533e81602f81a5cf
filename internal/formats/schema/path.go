package schema

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
)

// A Path addresses a value at run time, as "items.0.id" and "items[-1].id" do.
type Path struct {
	// Root is what messages call the value that the path starts from.
	Root     string
	Segments []string
	// Each, if set, is the segment that stands for every item of an array.
	Each string
}

// NewPath splits text at its dots.
func NewPath(root, text string) Path {
	return Path{Root: root, Segments: strings.SplitN(text, ".", MaxSegments)}
}

// MaxSegments is deeper than any document may nest.
const MaxSegments = 256

// CutIndices splits "items[0][-1]" into its name and indices. Brackets that hold
// anything else are part of the name.
func CutIndices(segment string) (name string, indices []string) {
	for strings.HasSuffix(segment, "]") && len(indices) < MaxSegments {
		open := strings.LastIndexByte(segment, '[')
		if open < 0 || !IsIndex(segment[open+1:len(segment)-1]) {
			break
		}
		segment, indices = segment[:open], append(indices, segment[open+1:len(segment)-1])
	}
	slices.Reverse(indices)
	return segment, indices
}

// IsIndex reports whether text is a whole number, which may count from the end.
func IsIndex(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return digits != "" && strings.Trim(digits, "0123456789") == ""
}

// A PathFault says where a path leaves its schema.
type PathFault struct {
	Syntax bool   // it could resolve against no schema
	Reason string // completes "…, but "
	Name   string // the undeclared field, if that is the reason
	Among  iter.Seq[string]
	Fix    string
}

// Follow walks p through the shape of its root. It returns the shape at the end,
// and the name of the first field.
func (p Path) Follow(shape Shape) (end Shape, top string, fault *PathFault) {
	for i := 0; i < len(p.Segments) && fault == nil; i++ {
		segment, at := p.Segments[i], i
		// A declared name wins, whatever it holds: "tweet.fields", "ids[]" or "200".
		next, answer := shape.Field(segment)
		for end := i + 2; answer != Declared && end <= min(i+3, len(p.Segments)); end++ {
			dotted := strings.Join(p.Segments[at:end], ".")
			if field, found := shape.Field(dotted); found == Declared {
				segment, next, answer, i = dotted, field, found, end-1
			}
		}
		if answer != Declared {
			segment, next, fault = p.step(shape, at)
		}
		if shape = next; at == 0 {
			top = segment
		}
	}
	return shape, top, fault
}

// step takes segment i when it is not simply a declared name.
func (p Path) step(shape Shape, i int) (name string, next Shape, fault *PathFault) {
	holder := func() string { return prose.Name(strings.Join(append([]string{p.Root}, p.Segments[:i]...), ".")) }
	name, indices := CutIndices(p.Segments[i])
	switch {
	case name != "" && name == p.Each:
		indices = append(indices, name)
	case name == "*" || strings.Contains(name, "[*]") || strings.Contains(name, "[]"):
		return name, next, &PathFault{Syntax: true, Reason: "a wildcard does not resolve", Fix: "Pick one item with a number, as in items.0.id, or link the whole array."}
	case name == "" && indices == nil:
		return name, next, &PathFault{Syntax: true, Reason: "a segment is empty", Fix: "Remove the extra dot."}
	case IsIndex(name) && shape.Types()&Array != 0:
		indices = append(indices, name)
	case name != "":
		if shape, fault = member(shape, name, holder); fault != nil {
			return name, next, fault
		}
	}
	for range indices {
		item, answer := shape.Item()
		if answer == WrongType {
			return name, next, &PathFault{Reason: fmt.Sprintf("%q indexes a value of type %s, not an array", prose.Name(p.Segments[i]), shape.Types())}
		}
		shape = item
	}
	return name, shape, nil
}

func member(shape Shape, name string, holder func() string) (Shape, *PathFault) {
	field, answer := shape.Field(name)
	// filter[search] is also how one member of the object filter is sent.
	if outer, _, nested := strings.Cut(name, "["); nested && answer == Undeclared {
		if object, found := shape.Field(outer); found == Declared && object.Types()&Object != 0 {
			return Shape{}, nil
		}
	}
	switch {
	case answer == Undeclared && IsIndex(name):
		return field, &PathFault{Reason: holder() + " is not a list at run time", Fix: "Name the field, not its position."}
	case answer == Undeclared:
		return field, &PathFault{Reason: fmt.Sprintf("%s has no field %q", holder(), prose.Name(name)), Name: name, Among: shape.Names()}
	case answer == WrongType && shape.Types()&Array != 0:
		return field, &PathFault{Reason: holder() + " is an array", Fix: fmt.Sprintf("Link the whole array, or pick an item first, as in %s.0.%s.", holder(), prose.Name(name))}
	case answer == WrongType:
		return field, &PathFault{Reason: fmt.Sprintf("%s is of type %s and has no fields", holder(), shape.Types())}
	}
	return field, nil
}
