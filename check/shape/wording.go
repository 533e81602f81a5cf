package shape

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// A vocabulary is the terms of one syntax.
type vocabulary struct {
	file, object, member string
	null, wrap           string // fixes
}

func wordsFor(n tree.Node) vocabulary {
	if n.IsYAML() {
		return vocabulary{
			file: "the file", object: "a mapping", member: "field",
			null: "Give it a value, or remove it if it is optional. A value that starts with # needs quotes.",
			wrap: `Write a list, with "- " before each entry.`,
		}
	}
	return vocabulary{
		file: "the document", object: "an object", member: "member",
		null: "Give it a value, or remove it if it is optional.", wrap: "Put it in a list, between [ and ].",
	}
}

// subject names a value at the start of a message.
func subject(n tree.Node) string {
	if key := n.Key(); key.Exists() {
		return prose.Name(key.Text())
	}
	name := wordsFor(n).file
	for outer := range n.Ancestors() {
		if key := outer.Key(); key.Exists() {
			name = "an entry of " + prose.Name(key.Text())
		} else if outer == n.Root() {
			name = "an entry"
		}
	}
	return name
}

// describe says what a value is.
func describe(n tree.Node) string {
	switch n.Kind() {
	case tree.String:
		return fmt.Sprintf("the string %q", prose.Clip(n.Text(), 40))
	case tree.Number, tree.Bool:
		return fmt.Sprintf("the %s %s", n.Kind(), prose.Clip(n.Scalar(), 40))
	case tree.Array:
		return "a list"
	case tree.Object:
		return wordsFor(n).object
	default:
		return n.Kind().String()
	}
}

// want completes "it must be", in the terms of the document that n is in.
func (s *Shape) want(n tree.Node) string {
	words := s.choices
	for i := range s.either {
		words = append(words, s.either[i].want(n))
	}
	plain := [...]string{
		tree.Missing: "a value", tree.Bool: "true or false", tree.Number: "a number",
		tree.String: "a string", tree.Array: "a list", tree.Object: wordsFor(n).object,
	}
	return cmp.Or(s.called, join(words, " or "), plain[s.kind])
}

// outline says what to write for a missing value.
func (s *Shape) outline(n tree.Node) string {
	var needed []string
	for _, m := range s.members {
		if m.required {
			needed = append(needed, m.name)
		}
	}
	if needed != nil {
		return wordsFor(n).object + " with " + join(needed, " and ")
	}
	return cmp.Or(s.grammar, s.want(n))
}

// fill says what to do with an empty value.
func (s *Shape) fill(n tree.Node, optional bool) string {
	fix := "Give it a value"
	if list := s.pick(tree.Array); n.Kind() == tree.Array && list.inner != nil {
		fix = "Add an entry (" + list.inner.outline(n) + ")"
	}
	if optional {
		fix += ", or remove it"
	}
	return fix + "."
}

// retype says how to give n one of the kinds of s.
func (s *Shape) retype(n tree.Node) string {
	kind, value := n.Kind(), n.Scalar()
	text, list := s.pick(tree.String), s.pick(tree.Array)
	switch {
	case kind == tree.Null && text != nil:
		return wordsFor(n).null
	case kind == tree.Null:
		return "Make it " + s.outline(n) + ", or remove it if it is optional."
	case value != "" && text != nil && text.choices == nil && (text.matches == nil || text.matches(value)):
		return "Put the value in quotes."
	case kind == tree.String && (s.allows(tree.Number) && isDecimal(value) || s.allows(tree.Bool) && (value == "true" || value == "false")):
		return "Remove the quotes."
	case kind == tree.String && s.allows(tree.Bool) && slices.Contains([]string{"yes", "no", "on", "off"}, strings.ToLower(value)):
		return "Write true or false. In JSON and YAML 1.2, yes, no, on and off are strings."
	case list != nil && list.inner != nil && list.inner.allows(kind):
		return wordsFor(n).wrap
	}
	return "Make it " + s.outline(n) + "."
}

func isDecimal(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && strings.Trim(text, "0123456789-.") == ""
}

// respell says how to correct a string, with the result if a small change will do.
func (s *Shape) respell(value string) string {
	const longest = 60
	if trimmed := strings.TrimRight(strings.TrimSpace(value), ".!"); trimmed != "" && len(trimmed) <= longest+1 {
		joined := strings.NewReplacer(" ", "_", "/", "_").Replace(trimmed)
		changes := []string{
			trimmed, strings.TrimPrefix(trimmed, "v"), joined, strings.ToLower(joined),
			strings.NewReplacer("-", "_", ".", "_").Replace(joined), trimmed + ".0",
		}
		if host, _, _ := strings.Cut(trimmed, "/"); strings.Contains(host, ".") && host[0] != '.' {
			changes = append(changes, "https://"+trimmed)
		}
		for _, changed := range changes {
			if len(changed) <= longest && s.matches(changed) {
				return fmt.Sprintf("Write %q.", changed)
			}
		}
	}
	return "Write it as " + s.grammar + "."
}

// join returns "a, b or c".
func join(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + conjunction + words[last]
}
