package agentformat

import (
	"fmt"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// subject names a value at the start of a message.
func subject(n tree.Node) string {
	if key := n.Key(); key.Exists() {
		return prose.Name(key.Text())
	}
	name := "the file"
	for outer := range n.Ancestors() {
		if key := outer.Key(); key.Exists() {
			name = "an entry of " + prose.Name(key.Text())
		}
	}
	return name
}

// describe says what a value is, in YAML's terms.
func describe(n tree.Node) string {
	switch n.Kind() {
	case tree.String:
		return fmt.Sprintf("the string %q", prose.Clip(n.Text(), 40))
	case tree.Number, tree.Bool:
		return fmt.Sprintf("the %s %s", n.Kind(), prose.Clip(n.Scalar(), 40))
	case tree.Array:
		return "a list"
	case tree.Object:
		return "a mapping"
	default:
		return "null"
	}
}

// orList returns "a, b or c".
func orList(words []string) string { return joinLast(words, " or ") }

func joinLast(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + conjunction + words[last]
}
