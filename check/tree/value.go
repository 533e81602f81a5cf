package tree

import (
	"encoding/json"
	"iter"

	"github.com/agentready/agentready/evidence"
)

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

// Decode stores n in the value that v points to, as [json.Unmarshal] would.
func (n Node) Decode(v any) error {
	data, err := json.Marshal(n.Value())
	if err != nil {
		return err
	}
	return json.Unmarshal(data, v)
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
