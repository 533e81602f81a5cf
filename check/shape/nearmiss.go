package shape

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// Suggest is for a name that refers to nothing, though the document or another
// defines the candidates. It returns rule with the nearest of them as its fix, if
// one is near. It gives no edit: getOrder and getOrders are different things.
func Suggest(rule check.Rule, names *prose.Speller, name string, candidates iter.Seq[string]) check.Rule {
	if meant, found := names.Find(name, candidates); found {
		return rule.WithFix("Did you mean %q?", meant)
	}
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
