package tree

import "iter"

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
