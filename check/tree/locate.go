package tree

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

// Resource returns the URL or path of n's document.
func (n Node) Resource() string {
	if n.doc == nil {
		return ""
	}
	return n.doc.resource
}

// Locate returns where n stands. A YAML mapping or sequence is located at its
// key, and what an alias brings in is located at the anchor.
//
// The location has an end, which takes in any quotes, for every JSON scalar and
// key. A YAML one has an end if it is plain or quoted, on one line, not null,
// has no tag, and is no part of an anchor or alias. A container or a [Missing]
// node has none.
func (n Node) Locate() evidence.Location {
	if n.doc == nil {
		return evidence.Location{}
	}
	loc := evidence.Location{Resource: n.doc.resource, Pointer: n.Pointer()}
	e := n.doc.entry(n.at)
	ends := !n.missing && e.kind < Array
	if n.doc.yaml == nil {
		loc.Line, loc.Column = n.doc.lines.Position(int(e.start))
		if ends {
			loc.EndLine, loc.EndColumn = n.doc.lines.Position(int(e.end))
		}
		return loc
	}
	if n.at > 0 && (e.kind >= Array || e.kind == Null) && n.doc.entry(n.at-1).isKey {
		e, ends = n.doc.entry(n.at-1), false
	}
	loc.Line, loc.Column = int(n.doc.yaml[e.start].line), int(n.doc.yaml[e.start].column)
	if ends {
		if end, ok := n.doc.yamlEnd(e); ok {
			loc.EndLine, loc.EndColumn = n.doc.lines.Position(end)
		}
	}
	return loc
}

// Pointer returns the RFC 6901 JSON pointer of n. A name of more than 500
// characters is shortened in it.
func (n Node) Pointer() string {
	var b strings.Builder
	for child, ordinal := range n.descent() {
		b.WriteByte('/')
		if !n.doc.entry(child - 1).isKey {
			b.WriteString(strconv.Itoa(ordinal))
			continue
		}
		name := plain.Clip(n.doc.text(child-1), 500)
		b.WriteString(strings.ReplaceAll(strings.ReplaceAll(name, "~", "~0"), "/", "~1"))
	}
	return b.String()
}

// Ancestors yields the objects and arrays that hold n, from the root inwards.
func (n Node) Ancestors() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		outer := n.Root()
		for child := range n.descent() {
			if !yield(outer) {
				return
			}
			outer.at = child
		}
	}
}

// descent yields each value on the way from the root down to n, with its place
// among its siblings.
func (n Node) descent() iter.Seq2[uint32, int] {
	return func(yield func(uint32, int) bool) {
		if n.doc == nil {
			return
		}
		target := n.at
		if n.doc.entry(target).isKey {
			target++
		}
		for at := uint32(0); at != target; {
			var ordinal int
			if at, ordinal = n.doc.childToward(at, target); !yield(at, ordinal) {
				return
			}
		}
	}
}

func (d *document) childToward(container, target uint32) (child uint32, ordinal int) {
	for child := range d.children(container) {
		if target < d.next(child) {
			return child, ordinal
		}
		if ordinal++; ordinal > narrow {
			break
		}
	}
	children := d.index(container).children
	ordinal, exact := slices.BinarySearch(children, target)
	if !exact {
		ordinal--
	}
	return children[ordinal], ordinal
}

// Find returns the value that an RFC 6901 JSON pointer names, starting from n.
func (n Node) Find(pointer string) Node {
	if pointer == "" {
		return n
	}
	if pointer[0] != '/' {
		return n.absent()
	}
	for token := range strings.SplitSeq(pointer[1:], "/") {
		if n.Kind() != Array {
			n = n.Get(strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~"))
		} else if i, err := strconv.ParseUint(token, 10, 31); err == nil {
			n = n.Index(int(i))
		} else {
			return n.absent()
		}
	}
	return n
}
