package shape

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentready/agentready/check"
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
	return cmp.Or(s.called, prose.Join(words, "or"), plain[s.kind])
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
		return wordsFor(n).object + " with " + prose.Join(needed, "and")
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

// Suggest is for a name that refers to nothing, though the document or another
// defines the candidates. It returns rule with the nearest of them as its fix, if
// one is near. It gives no edit: getOrder and getOrders are different things.
func Suggest(rule check.Rule, names *prose.Speller, name string, candidates iter.Seq[string]) check.Rule {
	rule.Fix = names.Hint(name, candidates, rule.Fix)
	return rule
}

// Correct returns rule with an edit that writes a word of a specification in place
// of the string at, if that is only a slip away from it.
func Correct(rule check.Rule, at tree.Node, word string) check.Rule {
	if isSlip(at.Text(), word) {
		return rewriting(rule, at, word)
	}
	return rule
}

// nearest returns the candidate that name may stand for, or "". It is certain if
// it alone is within one slip of name.
func nearest(names *prose.Speller, name string, candidates iter.Seq[string]) (meant string, certain bool) {
	meant, found := names.Find(name, candidates)
	if !found || !isSlip(name, meant) {
		return meant, false
	}
	for other := range candidates { // Find's budget has paid for as long a pass
		if other != meant && len(other) <= 4*len(name) && isSlip(name, other) {
			return meant, false
		}
	}
	return meant, true
}

// shortestSlip is the fewest letters of a name in which one wrong letter is
// unlikely to make another word.
const shortestSlip = 5

// isSlip reports whether two names differ only in case and separators, and by at
// most one letter that is wrong, missing, added or swapped with the next.
func isSlip(name, meant string) bool {
	a, b := []rune(prose.Fold(name)), []rune(prose.Fold(meant))
	long := len(b) >= shortestSlip
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	differing := string(a) + string(b)
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return differing == "" || long && (len(a) <= 1 && len(b) <= 1 || swapped) && !strings.ContainsFunc(differing, unicode.IsDigit)
}

// rewriting returns rule with an edit that writes text in place of the string at.
// In YAML a plain word takes the place of one, and anything else is quoted.
func rewriting(rule check.Rule, at tree.Node, text string) check.Rule {
	place := at.Locate()
	if bare := place.EndColumn-place.Column == utf8.RuneCountInString(at.Text()); !bare || !isPlainWord(text) {
		quoted, _ := jsontext.AppendQuote(nil, text) // it came from valid text
		text = string(quoted)
	}
	return rule.WithEdit(place, text)
}

// isPlainWord reports whether every YAML parser reads text, unquoted, as that string.
func isPlainWord(text string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyz_"
	text = strings.ToLower(text)
	return text != "" && strings.Contains(letters, text[:1]) && strings.Trim(text, letters+"0123456789.-") == "" &&
		!slices.Contains([]string{"true", "false", "null", "yes", "no", "on", "off", "y", "n"}, text)
}
