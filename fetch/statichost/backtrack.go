package statichost

import (
	"regexp/syntax"
	"unicode/utf8"
)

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
