package tree_test

import (
	"slices"
	"testing"

	"github.com/agentready/agentready/check/tree"
)

func TestChildren(t *testing.T) {
	for text, want := range map[string][]string{
		`["a", ["b"], "c"]`:                     {"=a", "=", "=c"},
		`{"x": "a", "y": {"z": "b"}, "x": "c"}`: {"x=a", "y=", "x=c"},
		`"c"`:                                   nil,
		`{}`:                                    nil,
	} {
		root, err := tree.ParseJSON(t.Context(), []byte(text), tree.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for child := range root.Children() {
			got = append(got, child.Key().Text()+"="+child.Text())
		}
		is := func(text string) func(tree.Node) bool { return func(n tree.Node) bool { return n.Text() == text } }
		if !slices.Equal(got, want) || root.Any(is("c")) != (want != nil) || root.Any(is("b")) {
			t.Errorf("%s: children %q, want %q, or Any disagrees", text, got, want)
		}
	}
}
