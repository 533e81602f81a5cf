// Package tree reads JSON and YAML into one model that knows where each value
// stands, so that a finding can name its pointer, line and column.
//
// A document is indexed in one pass, into a flat table; a value is decoded only
// when it is asked for. Most checks get their root [Node] from check.Document,
// which parses once for the whole scan.
package tree

import (
	"encoding/json"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds.
const (
	Missing Kind = iota // no such member or item
	Null
	Bool
	Number
	String
	Array
	Object
)

// String returns the kind's name, such as "number".
func (k Kind) String() string {
	names := [...]string{"missing", "null", "boolean", "number", "string", "array", "object"}
	if int(k) >= len(names) {
		return "Kind(" + strconv.Itoa(int(k)) + ")"
	}
	return names[k]
}

// A Node is a value in a document. Nodes are small, comparable and safe for
// concurrent use.
//
// No method fails: asking for what is not there gives a [Missing] node, which
// is located at the nearest value that exists. So
// root.Get("info").Get("title").Text() is safe on any document.
type Node struct {
	doc     *document
	at      uint32
	missing bool
}

// Kind returns the type of n.
func (n Node) Kind() Kind {
	if n.doc == nil || n.missing {
		return Missing
	}
	return n.doc.entry(n.at).kind
}

// Exists reports whether n is in the document, even as null.
func (n Node) Exists() bool { return n.Kind() != Missing }

// IsSet reports whether n is in the document and is not null.
func (n Node) IsSet() bool { return n.Kind() > Null }

func (n Node) absent() Node { return Node{n.doc, n.at, true} }

// Text returns the value of a string, and "" for any other kind.
func (n Node) Text() string {
	if n.Kind() != String {
		return ""
	}
	return n.doc.text(n.at)
}

// Scalar returns the value of a string, or a number, boolean or null as JSON
// spells it. It returns "" for any other kind.
func (n Node) Scalar() string {
	if kind := n.Kind(); kind == Missing || kind >= Array {
		return ""
	}
	return n.doc.text(n.at)
}

// Bool reports whether n is the boolean true.
func (n Node) Bool() bool { return n.Kind() == Bool && n.doc.equals(n.at, "true") }

// Float returns the value of a number. It is false for any other kind, and for
// a number beyond the range of float64.
func (n Node) Float() (float64, bool) {
	if n.Kind() != Number {
		return 0, false
	}
	f, err := strconv.ParseFloat(n.doc.text(n.at), 64)
	return f, err == nil
}

// Len returns the number of items or members of n.
func (n Node) Len() int {
	if n.Kind() < Array {
		return 0
	}
	count := 0
	for range n.doc.children(n.at) {
		if count++; count > narrow {
			return len(n.doc.index(n.at).children)
		}
	}
	return count
}

// Get returns the member of an object that is called name. Of repeated names
// the last wins, as in most parsers.
func (n Node) Get(name string) Node {
	found := n.absent()
	if n.Kind() != Object {
		return found
	}
	count := 0
	for child := range n.doc.children(n.at) {
		if count++; count > narrow {
			if child, ok := n.doc.index(n.at).member(n.doc, name); ok {
				return Node{doc: n.doc, at: child}
			}
			return n.absent()
		}
		if n.doc.equals(child-1, name) {
			found = Node{doc: n.doc, at: child}
		}
	}
	return found
}

// Index returns item i of an array.
func (n Node) Index(i int) Node {
	if n.Kind() != Array || i < 0 || i >= n.Len() {
		return n.absent()
	}
	return Node{doc: n.doc, at: n.doc.index(n.at).children[i]}
}

// Items yields the items of an array, and nothing for any other kind.
func (n Node) Items() iter.Seq2[int, Node] {
	return func(yield func(int, Node) bool) {
		if n.Kind() != Array {
			return
		}
		i := 0
		for child := range n.doc.children(n.at) {
			if !yield(i, Node{doc: n.doc, at: child}) {
				return
			}
			i++
		}
	}
}

// Texts returns the [Node.Text] of each item of an array.
func (n Node) Texts() (texts []string) {
	for _, item := range n.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Has reports whether n is an object with any of the named members.
func (n Node) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return n.Get(name).Exists() })
}

// Members yields the members of an object in document order, repeated names
// included, and nothing for any other kind.
func (n Node) Members() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		if n.Kind() != Object {
			return
		}
		for child := range n.doc.children(n.at) {
			if !yield(n.doc.text(child-1), Node{doc: n.doc, at: child}) {
				return
			}
		}
	}
}

// Names yields the names of the members of an object.
func (n Node) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range n.Members() {
			if !yield(name) {
				return
			}
		}
	}
}

// Key returns the name of the member whose value is n, as a string node that
// is located at the name. It is [Missing] for an array item or the root.
func (n Node) Key() Node {
	if !n.Exists() || n.at == 0 || !n.doc.entry(n.at-1).isKey {
		return n.absent()
	}
	return Node{doc: n.doc, at: n.at - 1}
}

// Root returns the top value of n's document.
func (n Node) Root() Node { return Node{doc: n.doc} }

// IsYAML reports whether n's document was read as YAML, not as JSON.
func (n Node) IsYAML() bool { return n.doc != nil && n.doc.yaml != nil }

// Size returns the number of values and names in n, itself included.
func (n Node) Size() int {
	if !n.Exists() {
		return 0
	}
	return int(n.doc.next(n.at) - n.at)
}

// Walk yields n and every value inside it, in document order.
func (n Node) Walk() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if !n.Exists() {
			return
		}
		for at, end := n.at, n.doc.next(n.at); at < end; at++ {
			if !n.doc.entry(at).isKey && !yield(Node{doc: n.doc, at: at}) {
				return
			}
		}
	}
}

// Value returns n as arbitrary JSON: nil, bool, [json.Number], string, []any or
// map[string]any.
func (n Node) Value() any {
	switch n.Kind() {
	case Bool:
		return n.Bool()
	case Number:
		return json.Number(n.Scalar())
	case String:
		return n.Text()
	case Array:
		items := []any{}
		for _, item := range n.Items() {
			items = append(items, item.Value())
		}
		return items
	case Object:
		members := map[string]any{}
		for name, value := range n.Members() {
			members[name] = value.Value()
		}
		return members
	default:
		return nil
	}
}

// Repeats yields each member name, in n or at any depth inside it, that its
// object has used before, together with the name's first use.
func (n Node) Repeats() iter.Seq2[Node, Node] {
	return func(yield func(repeat, first Node) bool) {
		var seen nameTable
		for object := range n.Walk() {
			if object.Kind() != Object || object.Size() <= 3 {
				continue
			}
			seen.reset(object.Len())
			for name, value := range object.Members() {
				if first := seen.slot(n.doc, name); *first == 0 {
					*first = value.at
				} else if !yield(value.Key(), Node{doc: n.doc, at: *first - 1}) {
					return
				}
			}
		}
	}
}

// NextDocument returns where a second YAML document starts in n's file, if one
// does. Only the first is read.
func (n Node) NextDocument() (evidence.Location, bool) {
	if n.doc == nil {
		return evidence.Location{}, false
	}
	return n.doc.extra, n.doc.extra.Line > 0
}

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

// Children yields the items of an array or the values of an object's members, and
// nothing for any other kind. [Node.Key] gives a member's name.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.Kind() < Array {
			return
		}
		for child := range n.doc.children(n.at) {
			if !yield(Node{doc: n.doc, at: child}) {
				return
			}
		}
	}
}

// Any reports whether test holds for one of the [Node.Children] of n.
func (n Node) Any(test func(Node) bool) bool {
	for child := range n.Children() {
		if test(child) {
			return true
		}
	}
	return false
}
