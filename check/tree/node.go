// Package tree reads JSON and YAML into one model that knows where each value
// stands, so that a finding can name its pointer, line and column.
//
// A document is indexed in one pass, into a flat table; a value is decoded only
// when it is asked for. Most checks get their root [Node] from check.Document,
// which parses once for the whole scan.
package tree

import (
	"iter"
	"strconv"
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
	if n.Kind() != Array || i < 0 {
		return n.absent()
	}
	if i > narrow {
		if children := n.doc.index(n.at).children; i < len(children) {
			return Node{doc: n.doc, at: children[i]}
		}
		return n.absent()
	}
	for at, item := range n.Items() {
		if at == i {
			return item
		}
	}
	return n.absent()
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
