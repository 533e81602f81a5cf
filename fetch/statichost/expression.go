package statichost

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"sync"
)

// An expression returns a text and then its groups. It is in doubt about a text
// that would take too long.
type expression func(text string) ([]string, verdict)

const (
	maxExpression = 8 << 10
	maxGrowth     = 1000 // by counted repeats
	maxSteps      = 200_000
	lookGroup     = "agentready_look"
)

// A look is a lookahead or a lookbehind.
type look struct {
	re              *regexp.Regexp
	behind, negated bool
}

// compile reads an expression that starts with ^. It may look ahead and behind,
// as in JavaScript.
func compile(text string) (expression, error) {
	if len(text) > maxExpression {
		return nil, errTooLarge
	}
	text, looks, err := cutLooks(text)
	if err != nil {
		return nil, err
	}
	if len(looks) > 0 {
		return compileLooking(text, looks)
	}
	re, err := compileSmall(text)
	return func(text string) ([]string, verdict) {
		groups := re.FindStringSubmatch(text)
		return groups, verdictOf(groups != nil)
	}, err
}

var errTooLarge = errors.New("the pattern is too large")

// parseSmall refuses an expression whose program would be much larger than its text.
func parseSmall(text string) (*syntax.Regexp, error) {
	parsed, err := syntax.Parse(text, syntax.Perl)
	if err == nil && sizeOf(parsed) > len(text)+maxGrowth {
		err = errTooLarge
	}
	return parsed, err
}

func compileSmall(text string) (*regexp.Regexp, error) {
	if _, err := parseSmall(text); err != nil {
		return nil, err
	}
	return regexp.Compile(text)
}

func sizeOf(re *syntax.Regexp) int {
	size := 1
	if re.Op == syntax.OpLiteral {
		size = len(re.Rune)
	}
	for _, sub := range re.Sub {
		size += sizeOf(sub)
	}
	return size * max(re.Min, re.Max, 1)
}

// cutLooks puts an empty named group in place of each look, which package regexp lacks.
func cutLooks(text string) (string, map[string]look, error) {
	var b strings.Builder
	looks := map[string]look{}
	for i := 0; i < len(text); {
		kind, grouped := strings.CutPrefix(text[i:], "(?")
		kind, behind := strings.CutPrefix(kind, "<")
		if !grouped || kind == "" || kind[0] != '=' && kind[0] != '!' {
			size := atomSize(text[i:])
			b.WriteString(text[i : i+size])
			i += size
			continue
		}
		size := groupSize(text[i:])
		if size < 0 {
			return "", nil, errors.New("a bracket is not closed")
		}
		inner := text[len(text)-len(kind)+1 : i+size-1]
		anchored := "^(?:" + inner + ")"
		if behind {
			anchored = "(?:" + inner + ")$"
		}
		re, err := compileSmall(anchored)
		if err != nil {
			return "", nil, err
		}
		name := lookGroup + strconv.Itoa(len(looks))
		looks[name] = look{re, behind, kind[0] == '!'}
		b.WriteString("(?P<" + name + ">)")
		i += size
	}
	return b.String(), looks, nil
}

// atomSize returns the length of the escape, class or byte that text starts with.
func atomSize(text string) int {
	switch text[0] {
	case '\\':
		return min(2, len(text))
	case '[':
		for i := 1; i < len(text); i++ {
			switch text[i] {
			case '\\':
				i++
			case ']':
				return i + 1
			}
		}
	}
	return 1
}

// groupSize returns the length of the group that text starts with, or -1.
func groupSize(text string) int {
	depth := 0
	for i := 0; i < len(text); i += atomSize(text[i:]) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

// lazy compiles an expression when it is first used, so that an import does no work.
func lazy(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
