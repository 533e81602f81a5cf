package agentformat

import (
	"bytes"
	"context"
	"iter"
	"slices"

	"github.com/agentready/agentready/check/tree"
)

// Recognize reports whether text is meant to be an Agent Format file, even if it
// does not parse.
func (validator) Recognize(text []byte) bool {
	if root, err := tree.ParseJSON(context.Background(), text, tree.Options{}); err == nil {
		return namesAgent(root.Names())
	}
	if root, err := tree.ParseYAML(context.Background(), text, tree.Options{}); err == nil {
		return namesAgent(root.Names())
	}
	return namesAgent(apparentKeys(text))
}

// isAgent tells an agent, however incomplete, from an unrelated document.
func isAgent(root tree.Node) bool {
	for name := range root.Names() {
		if !slices.Contains(sections(), name) {
			return namesAgent(root.Names())
		}
	}
	return root.Kind() == tree.Object && root.Len() > 0
}

// namesAgent reports whether these top-level keys mark an agent. Other formats
// have a metadata or a schema_version too, so one of those is not enough.
func namesAgent(keys iter.Seq[string]) bool {
	first := ""
	for key := range keys {
		switch key {
		case "execution_policy", "action_space":
			return true
		case "schema_version", "metadata", "interface":
			if first != "" && first != key {
				return true
			}
			first = key
		}
	}
	return false
}

// apparentKeys yields each word that stands before a colon in broken text.
func apparentKeys(text []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			before, after, found := bytes.Cut(text, []byte(":"))
			if !found {
				return
			}
			before = bytes.TrimRight(before, `"' `)
			if !yield(string(before[bytes.LastIndexAny(before, "\"'{, \t\r\n")+1:])) {
				return
			}
			text = after
		}
	}
}
