package statichost

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"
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

func compileLooking(text string, looks map[string]look) (expression, error) {
	parsed, err := parseSmall(text)
	if err != nil {
		return nil, err
	}
	names := parsed.CapNames()
	prog, err := syntax.Compile(parsed.Simplify())
	return func(text string) ([]string, verdict) {
		m := matcher{
			prog: prog, names: names, looks: looks, text: text,
			tried: make([]uint64, len(prog.Inst)*(len(text)+1)/64+1), marks: make([]int, 2*len(names)),
		}
		matched := m.run(uint32(prog.Start), 0) //nolint:gosec // it is an index of prog.Inst
		if m.steps > maxSteps {
			return nil, maybe
		}
		groups := []string{text}
		for i := 1; matched && i < len(names); i++ {
			if _, isLook := looks[names[i]]; !isLook {
				groups = append(groups, text[m.marks[2*i]:m.marks[2*i+1]])
			}
		}
		return groups, verdictOf(matched)
	}, err
}

// A matcher backtracks, but tries no instruction twice at one position.
type matcher struct {
	prog  *syntax.Prog
	names []string
	looks map[string]look
	text  string
	tried []uint64
	marks []int
	steps int
}

func (m *matcher) run(pc uint32, pos int) bool {
	state := int(pc)*(len(m.text)+1) + pos
	if m.steps++; m.steps > maxSteps || m.tried[state/64]&(1<<(state%64)) != 0 {
		return false
	}
	m.tried[state/64] |= 1 << (state % 64)
	switch inst := &m.prog.Inst[pc]; inst.Op {
	case syntax.InstMatch:
		return true
	case syntax.InstFail:
		return false
	case syntax.InstNop:
		return m.run(inst.Out, pos)
	case syntax.InstAlt, syntax.InstAltMatch:
		return m.run(inst.Out, pos) || m.run(inst.Arg, pos)
	case syntax.InstEmptyWidth:
		return inst.MatchEmptyWidth(orEnd(utf8.DecodeLastRuneInString(m.text[:pos])), orEnd(utf8.DecodeRuneInString(m.text[pos:]))) && m.run(inst.Out, pos)
	case syntax.InstCapture:
		if l, isLook := m.looks[m.names[inst.Arg/2]]; isLook {
			return (inst.Arg%2 == 1 || m.holds(l, pos)) && m.run(inst.Out, pos)
		}
		old := m.marks[inst.Arg]
		if m.marks[inst.Arg] = pos; m.run(inst.Out, pos) {
			return true
		}
		m.marks[inst.Arg] = old
		return false
	default:
		r, size := utf8.DecodeRuneInString(m.text[pos:])
		return size > 0 && inst.MatchRune(r) && m.run(inst.Out, pos+size)
	}
}

func (m *matcher) holds(l look, pos int) bool {
	seen := m.text[pos:]
	if l.behind {
		seen = m.text[:pos]
	}
	m.steps += len(seen)
	return l.re.MatchString(seen) != l.negated
}

func orEnd(r rune, size int) rune {
	if size == 0 {
		return -1
	}
	return r
}
