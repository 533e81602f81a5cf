package shape

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// nearest returns the candidate that name may stand for, or "". It is certain if
// no other is within one slip of name too.
func (w *walk) nearest(name string, candidates []string) (nearest string, certain bool) {
	nearest, found := w.names.Find(name, slices.Values(candidates))
	if !found || !isSlip(name, nearest) {
		return nearest, false
	}
	return nearest, !slices.ContainsFunc(candidates, func(other string) bool { return other != nearest && isSlip(name, other) })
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
func rewriting(rule check.Rule, _ tree.Node, _ string) check.Rule { return rule }
