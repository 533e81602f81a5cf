package fix

import (
	"bytes"
	"fmt"
	"slices"
)

const (
	// margin is the number of unchanged lines on each side of a change.
	margin = 3
	// reach is the most lines that are searched for the end of a change. Edits are
	// small; a larger one only makes the patch longer than it need be.
	reach = 32
)

// A gap says that lines from up to to of the old text became newFrom up to newTo.
type gap struct{ from, to, newFrom, newTo int }

// hunks returns the body of a unified diff. As for Git, only LF ends a line.
func hunks(before, after []byte) (out []byte) {
	a, b := slices.Collect(bytes.Lines(before)), slices.Collect(bytes.Lines(after))
	write := func(sign byte, lines [][]byte) {
		for _, line := range lines {
			if out = append(append(out, sign), line...); line[len(line)-1] != '\n' {
				out = append(out, "\n\\ No newline at end of file\n"...)
			}
		}
	}
	for gaps := compare(a, b); len(gaps) > 0; {
		n := 1
		for n < len(gaps) && gaps[n].from-gaps[n-1].to <= 2*margin {
			n++
		}
		first, last := gaps[0], gaps[n-1]
		lead, trail := min(margin, first.from), min(margin, len(a)-last.to)
		out = fmt.Appendf(out, "@@ -%s +%s @@\n", lineRange(first.from-lead, last.to+trail), lineRange(first.newFrom-lead, last.newTo+trail))
		done := first.from - lead
		for _, g := range gaps[:n] {
			write(' ', a[done:g.from])
			write('-', a[g.from:g.to])
			write('+', b[g.newFrom:g.newTo])
			done = g.to
		}
		write(' ', a[done:done+trail])
		gaps = gaps[n:]
	}
	return out
}

func lineRange(from, to int) string { return fmt.Sprintf("%d,%d", min(from+1, to), to-from) }

// compare returns where b differs from a, in time that is linear in their lengths.
func compare(a, b [][]byte) (gaps []gap) {
	for i, j := 0, 0; i < len(a) || j < len(b); {
		removed, added := rejoin(a[i:], b[j:])
		switch last := len(gaps) - 1; {
		case removed+added == 0:
			removed, added = 1, 1
		case last >= 0 && gaps[last].to == i && gaps[last].newTo == j:
			gaps[last].to, gaps[last].newTo = i+removed, j+added
		default:
			gaps = append(gaps, gap{i, i + removed, j, j + added})
		}
		i, j = i+removed, j+added
	}
	return gaps
}

// rejoin returns the fewest lines to pass over for a and b to start alike, or one
// of each if no such place is near.
func rejoin(a, b [][]byte) (removed, added int) {
	if len(a) == 0 || len(b) == 0 {
		return len(a), len(b)
	}
	for distance := range reach {
		for i := max(0, distance-len(b)+1); i <= min(distance, len(a)-1); i++ {
			if bytes.Equal(a[i], b[distance-i]) {
				return i, distance - i
			}
		}
	}
	return 1, 1
}
