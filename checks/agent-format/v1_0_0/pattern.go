package agentformat

import (
	"errors"
	"regexp/syntax"
	"strings"

	"github.com/agentready/agentready/check/tree"
)

// longestPattern bounds the cost of parsing one, in bytes.
const longestPattern = 2000

// pattern warns only of what the common dialects all refuse, since the standard
// is not known to name one.
func (j judge) pattern(at tree.Node) {
	text := at.Text()
	if len(text) > longestPattern || !j.schemas.Spend(len(text)) {
		j.out.Report(rulePatternUnchecked, at, "the pattern is not checked: there is too much to parse")
		return
	}
	_, err := syntax.Parse(withoutCaseFolding(text), syntax.Perl)
	switch fault, failed := errors.AsType[*syntax.Error](err); {
	case !failed:
	case refusedEverywhere(fault):
		j.out.Report(ruleMalformedPattern, at, "pattern %q is not a regular expression: %s", text, fault.Code)
	default:
		j.out.Report(rulePatternUnchecked, at, "pattern %q is not checked: it has syntax that only some dialects know", text)
	}
}

// withoutCaseFolding turns the flag i into s, which is just as well-formed. Under
// i the parser visits each character of a range, so a short pattern can be slow.
func withoutCaseFolding(pattern string) string {
	parts := strings.Split(pattern, "(?")
	for i, part := range parts[1:] {
		rest := strings.TrimLeft(part, "imsU-")
		parts[i+1] = strings.ReplaceAll(part[:len(part)-len(rest)], "i", "s") + rest
	}
	return strings.Join(parts, "(?")
}

func refusedEverywhere(fault *syntax.Error) bool {
	switch fault.Code {
	case syntax.ErrMissingBracket, syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingRepeatArgument, syntax.ErrTrailingBackslash:
		return true
	case syntax.ErrInvalidCharRange: // as in [z-a], but also a class such as \p{Script=Greek}
		return !strings.Contains(fault.Expr, `\`)
	default:
		return false
	}
}
