package agentsjson

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/internal/formats/schema"
)

// The roots of a field path.
const (
	rootParameters = "parameters"
	rootBody       = "requestBody"
	rootSuccess    = "responses.success"
)

// maxPathSegments is deeper than any document may nest.
const maxPathSegments = 256

// A fieldPath addresses a value at run time.
type fieldPath struct {
	root     string
	segments []string
}

// parseFieldPath is false if text starts with no root.
func parseFieldPath(text string) (fieldPath, bool) {
	for _, root := range []string{rootParameters, rootBody, rootSuccess} {
		switch rest, ok := strings.CutPrefix(text, root); {
		case ok && rest == "":
			return fieldPath{root: root}, true
		case ok && (rest[0] == '.' || rest[0] == '['):
			return fieldPath{root, strings.SplitN(strings.TrimPrefix(rest, "."), ".", maxPathSegments)}, true
		}
	}
	return fieldPath{}, false
}

// meantPath returns what a path with no root most likely meant, or "".
func meantPath(text string, reads bool) string {
	text = strings.TrimLeft(text, "$.")
	if _, ok := parseFieldPath(text); ok {
		return text
	}
	head, rest, _ := strings.Cut(text, ".")
	var root string
	switch strings.ToLower(head) {
	case "response", "responses", "responsebody", "result", "output", "outputs":
		root = rootSuccess
		if next, after, _ := strings.Cut(rest, "."); next == "success" || next == "body" || len(next) == 3 && next[0] == '2' {
			rest = after
		}
	case "query", "path", "header", "headers", "params", "parameter", "parameters", "input", "inputs":
		root = rootParameters
	case "body", "request", "requestbody", "request_body":
		root = rootBody
	case "":
		return ""
	default:
		if root, rest = rootParameters, text; reads {
			root = rootSuccess
		}
	}
	return strings.TrimSuffix(root+"."+rest, ".")
}

// cutIndices splits "items[0][-1]" into its name and indices. Brackets that hold
// anything else are part of the name.
func cutIndices(segment string) (name string, indices []string) {
	for strings.HasSuffix(segment, "]") && len(indices) < maxPathSegments {
		open := strings.LastIndexByte(segment, '[')
		if open < 0 || !isIndex(segment[open+1:len(segment)-1]) {
			break
		}
		segment, indices = segment[:open], append(indices, segment[open+1:len(segment)-1])
	}
	slices.Reverse(indices)
	return segment, indices
}

func isIndex(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return digits != "" && strings.Trim(digits, "0123456789") == ""
}

// A pathFault says where a path leaves its schema.
type pathFault struct {
	syntax bool   // it could resolve against no schema
	reason string // completes "…, but "
	name   string // the undeclared field, if that is the reason
	among  iter.Seq[string]
	fix    string
}

// follow walks p through the shape of its root. It returns the shape at the end,
// and the name of the first field.
func (p fieldPath) follow(shape schema.Shape) (end schema.Shape, top string, fault *pathFault) {
	if len(p.segments) > 2 && p.root == rootBody && p.segments[0] == "content" && strings.Contains(p.segments[1], "/") {
		return end, "", &pathFault{
			syntax: true, reason: "that walks through the schema, not the value",
			fix: "Name the body's fields directly, as in requestBody.name.",
		}
	}
	for i := 0; i < len(p.segments) && fault == nil; i++ {
		segment, at := p.segments[i], i
		// A declared name wins, whatever it holds: "tweet.fields", "ids[]" or "200".
		next, answer := shape.Field(segment)
		for end := i + 2; answer != schema.Declared && end <= min(i+3, len(p.segments)); end++ {
			dotted := strings.Join(p.segments[at:end], ".")
			if field, found := shape.Field(dotted); found == schema.Declared {
				segment, next, answer, i = dotted, field, found, end-1
			}
		}
		if answer != schema.Declared {
			segment, next, fault = p.step(shape, at)
		}
		if shape = next; at == 0 {
			top = segment
		}
	}
	return shape, top, fault
}

// step takes segment i when it is not simply a declared name.
func (p fieldPath) step(shape schema.Shape, i int) (name string, next schema.Shape, fault *pathFault) {
	holder := func() string { return prose.Name(strings.Join(append([]string{p.root}, p.segments[:i]...), ".")) }
	name, indices := cutIndices(p.segments[i])
	literal := p.root == rootParameters && len(p.segments) == 1 && shape.Types() == schema.AnyType
	switch {
	case name == "*" || strings.Contains(name, "[*]") || strings.Contains(name, "[]") && !literal:
		return name, next, &pathFault{syntax: true, reason: "a wildcard does not resolve", fix: "Pick one item with a number, as in items.0.id, or link the whole array."}
	case name == "" && indices == nil:
		return name, next, &pathFault{syntax: true, reason: "a segment is empty", fix: "Remove the extra dot."}
	case isIndex(name) && shape.Types()&schema.Array != 0:
		indices = append(indices, name)
	case name != "":
		if shape, fault = member(shape, name, holder); fault != nil {
			return name, next, fault
		}
	}
	for range indices {
		item, answer := shape.Item()
		if answer == schema.WrongType {
			return name, next, &pathFault{reason: fmt.Sprintf("%q indexes a value of type %s, not an array", prose.Name(p.segments[i]), shape.Types())}
		}
		shape = item
	}
	return name, shape, nil
}

func member(shape schema.Shape, name string, holder func() string) (schema.Shape, *pathFault) {
	field, answer := shape.Field(name)
	// filter[search] is also how one member of the object filter is sent.
	if outer, _, nested := strings.Cut(name, "["); nested && answer == schema.Undeclared {
		if object, found := shape.Field(outer); found == schema.Declared && object.Types()&schema.Object != 0 {
			return schema.Shape{}, nil
		}
	}
	switch {
	case answer == schema.Undeclared && isIndex(name):
		return field, &pathFault{reason: holder() + " is not a list at run time", fix: "Name the field, not its position."}
	case answer == schema.Undeclared:
		return field, &pathFault{reason: fmt.Sprintf("%s has no field %q", holder(), prose.Name(name)), name: name, among: shape.Names()}
	case answer == schema.WrongType && shape.Types()&schema.Array != 0:
		return field, &pathFault{reason: holder() + " is an array", fix: fmt.Sprintf("Link the whole array, or pick an item first, as in %s.0.%s.", holder(), prose.Name(name))}
	case answer == schema.WrongType:
		return field, &pathFault{reason: fmt.Sprintf("%s is of type %s and has no fields", holder(), shape.Types())}
	}
	return field, nil
}
