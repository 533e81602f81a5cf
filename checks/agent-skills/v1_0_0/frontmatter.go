package agentskills

import (
	"bytes"
	"context"
	"fmt"
	"unicode"

	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
)

// frontMatter reads the YAML at the top of a SKILL.md as strictly as the client
// does. What the client refuses is a *tree.SyntaxError, placed in the whole file.
func frontMatter(ctx context.Context, file []byte, opts tree.Options) (tree.Node, error) {
	refuse := func(at evidence.Location, format string, args ...any) error {
		return &tree.SyntaxError{Reason: fmt.Sprintf(format, args...), Location: at}
	}
	top := evidence.Location{Resource: opts.Resource, Line: 1}
	file = bytes.TrimPrefix(file, []byte("\ufeff"))
	end := bytes.Index(file, []byte("\n---"))
	switch opened := bytes.HasPrefix(file, []byte("---\n")) || bytes.HasPrefix(file, []byte("---\r\n")); {
	case bytes.HasPrefix(file, []byte("\xff\xfe")), bytes.HasPrefix(file, []byte("\xfe\xff")):
		return tree.Node{}, refuse(top, "the file is UTF-16, and is read as UTF-8")
	case !opened && bytes.HasPrefix(bytes.TrimSpace(file), []byte("---")):
		return tree.Node{}, refuse(top, `the first line must be "---" alone, with no blank line or space around it`)
	case !opened:
		return tree.Node{}, refuse(top, "the file has no front matter")
	case end < 0:
		return tree.Node{}, refuse(top, `no line of "---" closes the front matter`)
	}
	// The opening line is YAML too, and keeps the line numbers those of the file.
	root, err := tree.ParseYAML(ctx, bytes.Map(printable, file[:end+1]), opts)
	if err != nil {
		return tree.Node{}, err
	}
	for repeat := range root.Repeats() {
		return tree.Node{}, refuse(repeat.Locate(), "the front matter has %q twice", repeat.Text())
	}
	for _, name := range []string{"name", "description"} {
		if member := root.Get(name); !member.IsSet() {
			return tree.Node{}, refuse(top, "the front matter has no %q", name)
		} else if member.Kind() != tree.String {
			return tree.Node{}, refuse(member.Locate(), "YAML reads the %s as a value of type %s, not as text", name, member.Kind())
		}
	}
	return root, nil
}

// printable replaces what YAML forbids and the client's parser lets pass: control
// characters and, by way of [bytes.Map], bytes that are not UTF-8.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' {
		return unicode.ReplacementChar
	}
	return r
}
